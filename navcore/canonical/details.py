"""Closer looks at a group's behaviors: alignments and a map."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from rapidfuzz.distance import Levenshtein

from navcore.canonical.behaviors import BehaviorGroup
from navcore.core.arrays import Floats, Ints
from navcore.core.sessions import Sessions

_MAP_PATHS = 400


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
    distinct = group.distinct
    labels, distances = group.by_path(group.labels), group.by_path(group.distances)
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
