"""How well the cut agrees with people who sorted the paths into groups."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from navcore.canonical.cut import canonical_cut, check_size
from navcore.canonical.measures import Measure
from navcore.core.arrays import Floats
from navcore.core.distinct_paths import distinct_paths
from navcore.core.progress import Progress, silent
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.ingest.formats.side_tables import Coding

if TYPE_CHECKING:
    import pandas as pd

LAMBDAS = tuple(round(0.05 * step, 2) for step in range(1, 20))
ERROR_TITLES = ("size error", "cover error", "overall error")
Path = tuple[str, ...]


class Errors(NamedTuple):
    size: float
    cover: float
    overall: float


def agreement_errors(groups: Sequence[Collection[Path]], canonical: Collection[Path]) -> Errors:
    """Size: |#groups - #canonical| / #groups. Cover: the share of groups with no canonical path."""
    size = abs(len(groups) - len(canonical)) / len(groups)
    cover = sum(not any(path in group for path in canonical) for group in groups) / len(groups)
    return Errors(size, cover, (size + cover) / 2)


def adjusted_rand_index(one: Sequence[str], other: Sequence[str]) -> float:
    """How alike two groupings of the same items are: 1 if the same, and about 0 by chance.

    Unlike kappa, it needs no shared names for the groups.
    """
    first, second, both = (
        sum(math.comb(size, 2) for size in Counter(labels).values())
        for labels in (one, other, list(zip(one, other, strict=True)))
    )
    expected, most = first * second / math.comb(len(one), 2), (first + second) / 2
    return 1.0 if most == expected else (both - expected) / (most - expected)


@dataclass(frozen=True)
class Agreement:
    """One coder against the cut."""

    coder: str
    # For each task, the paths in each of the coder's groups, with repeats.
    groupings: dict[str, dict[str, list[Path]]]
    # For each task and each of LAMBDAS, the three Errors.
    task_errors: Floats

    @property
    def errors(self) -> Floats:
        """One row for each of LAMBDAS, averaged over tasks."""
        mean: Floats = self.task_errors.mean(axis=0)
        return mean

    @property
    def best_lambda(self) -> float:
        return LAMBDAS[int(self.errors[:, 2].argmin())]

    @property
    def best(self) -> Errors:
        return Errors(*self.errors[LAMBDAS.index(self.best_lambda)].tolist())


class CoderPair(NamedTuple):
    """Two coders on the attempts at one task that both sorted."""

    coder: str
    other: str
    task: str
    attempts: int
    rand_index: float


@dataclass(frozen=True, eq=False, repr=False)
class Agreements(Result):
    coders: list[Agreement]
    pairs: list[CoderPair]

    @property
    def sentence(self) -> str:
        sentences = [
            f"The cut agrees best with {one.coder} at lambda {one.best_lambda:g}, with an error of "
            f"{one.best.overall:.2f}."
            for one in self.coders
        ]
        if self.pairs:
            mean = np.mean([pair.rand_index for pair in self.pairs])
            sentences.append(f"Between the coders, the mean adjusted Rand index is {mean:.2f}.")
        return " ".join(sentences)

    def to_frame(self) -> "pd.DataFrame":
        """One row for each coder, with the errors averaged over tasks."""
        import pandas as pd

        rows = [(a.coder, len(a.groupings), a.best_lambda, *a.best) for a in self.coders]
        return pd.DataFrame(rows, columns=["coder", "tasks", "best lambda", *ERROR_TITLES])

    def tasks_frame(self) -> "pd.DataFrame":
        """One row for each coder and task, with the errors at that coder's best lambda."""
        import pandas as pd

        rows = [
            (a.coder, task, len(groups), a.best_lambda, *errors[LAMBDAS.index(a.best_lambda)])
            for a in self.coders
            for (task, groups), errors in zip(a.groupings.items(), a.task_errors, strict=True)
        ]
        return pd.DataFrame(rows, columns=["coder", "task", "groups", "lambda", *ERROR_TITLES])

    def pairs_frame(self) -> "pd.DataFrame":
        """One row for each two coders and task."""
        import pandas as pd

        titles = ["coder", "other coder", "task", "attempts", "adjusted Rand index"]
        return pd.DataFrame(self.pairs, columns=titles)


def compare_with_coders(
    codings: Sequence[Coding], measure: Measure, progress: Progress = silent
) -> Agreements:
    """For each task, the cut runs on exactly the paths that the coder sorted."""
    coders: dict[str, dict[str, dict[str, list[Path]]]] = defaultdict(dict)
    for row in codings:
        coders[row.coder].setdefault(row.task, {}).setdefault(row.group, []).append(row.path)
    total, done = sum(map(len, coders.values())), 0
    agreements = []
    for coder, tasks in coders.items():
        errors = []
        for groups in tasks.values():
            progress(done / total, f"Comparing with {coder}")
            done += 1
            errors.append(_errors_by_lambda(list(groups.values()), measure))
        agreements.append(Agreement(coder, tasks, np.array(errors)))
    return Agreements(agreements, list(_pairs(codings)))


def _errors_by_lambda(groups: list[list[Path]], measure: Measure) -> list[Errors]:
    paths = distinct_paths(Sessions.from_paths(path for group in groups for path in group)).paths
    check_size(len(paths), "low-rank")
    similarities = measure.similarities(paths, paths)
    cuts = (canonical_cut(similarities, lambda_) for lambda_ in LAMBDAS)
    return [agreement_errors(groups, [paths[member] for member in cut.members]) for cut in cuts]


def _pairs(codings: Sequence[Coding]) -> Iterator[CoderPair]:
    tasks: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)
    for row in codings:
        tasks[row.task].setdefault(row.coder, {})[row.session] = row.group
    for task, coders in tasks.items():
        for (coder, own), (other, theirs) in combinations(coders.items(), 2):
            if len(shared := list(own.keys() & theirs.keys())) > 1:
                index = adjusted_rand_index([own[s] for s in shared], [theirs[s] for s in shared])
                yield CoderPair(coder, other, task, len(shared), index)
