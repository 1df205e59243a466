"""How well the cut agrees with people who sorted the paths into groups."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from navcore.canonical.cut import canonical_cut, check_size
from navcore.canonical.groups import Groups, outcomes
from navcore.canonical.measures import Measure
from navcore.core.arrays import Floats
from navcore.core.distinct_paths import distinct_paths
from navcore.core.progress import Progress, silent
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.wording import path_text
from navcore.ingest.formats.side_tables import Coding

if TYPE_CHECKING:
    import pandas as pd

LAMBDAS = tuple(round(0.05 * step, 2) for step in range(1, 20))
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


@dataclass(frozen=True)
class Agreement:
    """One coder against the cut."""

    coder: str
    # For each task, the paths in each of the coder's groups, with repeats.
    groupings: dict[str, dict[str, list[Path]]]
    # One row for each of LAMBDAS, holding the three Errors averaged over tasks.
    errors: Floats

    @property
    def best_lambda(self) -> float:
        return LAMBDAS[int(self.errors[:, 2].argmin())]

    @property
    def best(self) -> Errors:
        return Errors(*self.errors[LAMBDAS.index(self.best_lambda)].tolist())


@dataclass(frozen=True, eq=False, repr=False)
class Agreements(Result):
    coders: list[Agreement]

    @property
    def sentence(self) -> str:
        return " ".join(
            f"The cut agrees best with {one.coder} at lambda {one.best_lambda:g}, with an error of "
            f"{one.best.overall:.2f}."
            for one in self.coders
        )

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [(a.coder, len(a.groupings), a.best_lambda, *a.best) for a in self.coders]
        errors = ["size error", "cover error", "overall error"]
        return pd.DataFrame(rows, columns=["coder", "tasks", "best lambda", *errors])


def compare_with_coders(
    codings: Iterable[Coding], measure: Measure, progress: Progress = silent
) -> list[Agreement]:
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
            paths = distinct_paths(
                Sessions.from_paths(p for group in groups.values() for p in group)
            ).paths
            check_size(len(paths), "low-rank")
            similarities = measure.similarities(paths, paths)
            cuts = (canonical_cut(similarities, lambda_) for lambda_ in LAMBDAS)
            errors.append(
                [
                    agreement_errors(list(groups.values()), [paths[m] for m in cut.members])
                    for cut in cuts
                ]
            )
        agreements.append(Agreement(coder, tasks, np.mean(errors, axis=0)))
    return agreements


def codings_of(sessions: Sessions, groups: Groups, attribute: str | None) -> list[Coding]:
    """Each attempt that did not fail, grouped by an attribute,
    or with coder and group left blank.
    """
    labels = sessions.attributes[attribute].texts() if attribute else [""] * len(sessions)
    usable = ~outcomes(sessions)[1] & (sessions.lengths > 1)
    return [
        Coding(
            groups.name(group), str(session), sessions[session], attribute or "", labels[session]
        )
        for group in range(len(groups))
        for session in groups.members(group).tolist()
        if usable[session]
    ]


def coding_sheet(codings: Sequence[Coding]) -> "pd.DataFrame":
    import pandas as pd

    sheet = pd.DataFrame(codings, columns=list(Coding._fields))
    return sheet.assign(path=[path_text(row.path) for row in codings])
