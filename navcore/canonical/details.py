"""Closer looks at a group's behaviors: detours, alignments and a map."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from rapidfuzz.distance import Levenshtein

from navcore.canonical.behaviors import BehaviorGroup
from navcore.core.arrays import Floats, Ints
from navcore.core.distinct_paths import distinct_paths
from navcore.core.sessions import Sessions
from navcore.core.wording import counted

if TYPE_CHECKING:
    from navcore.canonical.links import Links

_MAP_PATHS = 400


@dataclass(frozen=True)
class Detours:
    clicks: int
    # Returns to a page seen earlier, and those of them that undo the click just before.
    revisits: int
    backtracks: int
    fewest_clicks: int | None

    @classmethod
    def of(cls, path: Sequence[str], links: "Links") -> "Detours":
        moves = [page for step, page in enumerate(path) if step == 0 or page != path[step - 1]]
        backtracks = sum(page == earlier for page, earlier in zip(moves[2:], moves, strict=False))
        fewest = links.fewest_clicks(path[0], path[-1])
        return cls(len(moves) - 1, len(moves) - len(set(moves)), backtracks, fewest)

    @property
    def reasons(self) -> list[str]:
        """Why the path is circuitous. Empty if it is not."""
        reasons = []
        if self.backtracks:
            reasons.append(counted(self.backtracks, "backtrack"))
        if self.revisits > self.backtracks:
            reasons.append(counted(self.revisits, "revisit"))
        if self.fewest_clicks and self.clicks >= max(
            2 * self.fewest_clicks, self.fewest_clicks + 3
        ):
            reasons.append(f"{self.clicks} clicks where {self.fewest_clicks} would do")
        return reasons


@dataclass(frozen=True)
class AlignedStep:
    """`column` 2i + 1 is the canonical path's page i; the even columns lie between its pages."""

    column: int
    page: str
    edit: Literal["same", "replaced", "added", "skipped"]


def align(canonical: Sequence[str], path: Sequence[str]) -> list[AlignedStep]:
    """The fewest edits that turn the canonical path into `path`."""
    numbers = {page: number for number, page in enumerate({*canonical, *path})}
    steps = []
    for block in Levenshtein.opcodes([numbers[p] for p in canonical], [numbers[p] for p in path]):
        own = path[block.dest_start : block.dest_end]
        if block.tag == "insert":
            steps += [AlignedStep(2 * block.src_start, page, "added") for page in own]
            continue
        for offset, place in enumerate(range(block.src_start, block.src_end)):
            if block.tag == "delete":
                steps.append(AlignedStep(2 * place + 1, canonical[place], "skipped"))
            else:
                steps.append(
                    AlignedStep(
                        2 * place + 1, own[offset], "same" if block.tag == "equal" else "replaced"
                    )
                )
    return steps


def variants(group: BehaviorGroup, label: int, most: int) -> list[tuple[tuple[str, ...], int]]:
    """The commonest paths with this label, and their numbers of sessions."""
    chosen = group.compared & (group.labels == label)
    if not chosen.any():
        return []
    distinct = distinct_paths(group.sessions.select(chosen))
    return [
        (distinct.paths[place], int(count)) for place, count in enumerate(distinct.counts[:most])
    ]


@dataclass(frozen=True)
class PathMap:
    paths: Sessions
    counts: Ints
    labels: Ints
    points: Floats
    share_shown: float


def path_map(group: BehaviorGroup) -> PathMap:
    """The commonest paths and the canonical ones on a plane,
    by classical multidimensional scaling.
    """
    distinct = distinct_paths(group.sessions.select(group.compared))
    labels, distances = np.empty(len(distinct.counts), np.int64), np.empty(len(distinct.counts))
    labels[distinct.places], distances[distinct.places] = (
        group.labels[group.compared],
        group.distances[group.compared],
    )
    lots = np.random.default_rng(0).random(len(labels))
    shown = np.lexsort((lots, -distinct.counts, distances > 0))[:_MAP_PATHS]
    paths = distinct.paths.select(shown)
    squares = group.measure.distances(paths, paths).astype(np.float64) ** 2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1, keepdims=True) + squares.mean()
    strengths, axes = np.linalg.eigh(-centred / 2)
    points = (axes * np.sqrt(strengths.clip(0)))[:, :-3:-1]
    points = np.pad(points, ((0, 0), (0, 2 - points.shape[1])))
    counts = distinct.counts[shown]
    return PathMap(
        paths, counts, labels[shown], points, float(counts.sum() / distinct.counts.sum())
    )
