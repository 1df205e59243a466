"""The k real paths that bring every session closest to its nearest one."""

import math
from collections.abc import Iterator

import numpy as np

from navcore.canonical.kernels.medoids import best_addition, swap_until_stable, two_nearest
from navcore.canonical.measures import Measure
from navcore.core.arrays import Bools, Floats, Ints
from navcore.core.distinct_paths import DistinctPaths

MOST_SUGGESTED = 10
# The table of distances never grows past these, whatever the number of sessions.
_CANDIDATES, _POINTS = 1500, 16_000
_LONGEST_CANDIDATE, _FEWEST_CANDIDATES, _MOST_WORK = 200, 50, 400_000_000
_VARIANT = 0.34


class Cover:
    """The distances from the commonest paths to all paths, or to a weighted sample of them."""

    def __init__(self, distinct: DistinctPaths, measure: Measure, allowed: Bools) -> None:
        """Only the `allowed` paths may be chosen."""
        paths, counts = distinct.paths, distinct.counts
        self._sessions = int(counts.sum())
        points, weights = _sample(counts)
        views, rows = int(paths.lengths[points].sum()), np.flatnonzero(allowed)
        self._candidates = rows[_candidates(counts[rows], paths.lengths[rows], views)]
        self._weights = (weights / weights.sum()).astype(np.float32)
        self._distances = measure.distances(paths.select(self._candidates), paths.select(points))

    def best(self, k: int) -> Ints:
        """Greedy additions, then swaps. Fewer than `k` paths if those leave nothing to explain."""
        chosen = np.empty(0, np.int64)
        for _ in range(k):
            chosen = self._with_one_more(chosen)
        swap_until_stable(self._distances, self._weights, chosen)
        return self._candidates[chosen]

    def suggested(self) -> Ints:
        """The largest set in which every path is worth having, up to MOST_SUGGESTED.

        A path is worth what the other sessions would lose without it. That must be a noticeable
        part of the distance around a single path, and a larger part in a small group.
        """
        solutions = self._growing(MOST_SUGGESTED)
        kept = next(solutions)
        needed = self._loss(kept) * (0.015 + 0.15 / math.sqrt(self._sessions))
        for chosen in solutions:
            slots, nearest, second = two_nearest(self._distances, chosen)
            worth = np.bincount(slots, self._weights * (second - nearest), len(chosen))
            own = np.array([second[self._distances[medoid].argmin()] for medoid in chosen])
            # A mere variant of another path has to be worth much more.
            if (worth - own / self._sessions >= np.where(own > _VARIANT, 1, 4) * needed).all():
                kept = chosen
            elif len(chosen) > len(kept) + 1:
                break
        return self._candidates[kept]

    def _growing(self, most: int) -> Iterator[Ints]:
        chosen = np.empty(0, np.int64)
        while len(chosen) < most and len(more := self._with_one_more(chosen)) > len(chosen):
            swap_until_stable(self._distances, self._weights, chosen := more)
            yield chosen

    def _with_one_more(self, chosen: Ints) -> Ints:
        candidate, gain = best_addition(
            self._distances, self._weights, two_nearest(self._distances, chosen)[1]
        )
        return np.append(chosen, candidate) if gain > 0 else chosen

    def _loss(self, chosen: Ints) -> float:
        return float(self._weights @ two_nearest(self._distances, chosen)[1])


def _candidates(counts: Ints, lengths: Ints, views_to_compare: int) -> Ints:
    """The commonest paths, and fewer of them where paths are long.
    Equally common ones draw lots.
    """
    lots = np.random.default_rng(0).random(len(counts))
    order = np.lexsort((lots, -counts, lengths > _LONGEST_CANDIDATE))[:_CANDIDATES]
    # Edit distance takes 64 pages of one path at a time.
    work = np.cumsum(lengths[order] // 64 + 1) * views_to_compare
    return np.sort(order[: max(_FEWEST_CANDIDATES, int((work <= _MOST_WORK).sum()))])


def _sample(counts: Ints) -> tuple[Ints, Floats]:
    """The commonest paths as they are, and evenly spaced draws from the sessions of the rest."""
    if len(counts) <= _POINTS:
        return np.arange(len(counts)), counts.astype(np.float64)
    head = _POINTS // 4
    reach = np.cumsum(counts[head:])
    spacing = reach[-1] / (_POINTS - head)
    drawn, times = np.unique(
        np.searchsorted(reach, (np.arange(_POINTS - head) + 0.5) * spacing), return_counts=True
    )
    return np.append(np.arange(head), drawn + head), np.append(counts[:head], times * spacing)
