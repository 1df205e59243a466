"""Counts out of a total, and whether two such shares really differ."""

import math
from typing import NamedTuple

import numpy as np

from navcore.core.arrays import Bools, Ints

Z_95 = 1.959964


class Share(NamedTuple):
    hits: int
    total: int

    @classmethod
    def of(cls, hits: Bools) -> "Share":
        return cls(int(hits.sum()), len(hits))

    @property
    def value(self) -> float:
        return self.hits / self.total if self.total else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson score interval."""
        widened = self.total + Z_95**2
        centre = (self.hits + Z_95**2 / 2) / widened
        margin = Z_95 * math.sqrt(self.hits * (1 - self.value) + Z_95**2 / 4) / widened
        return max(0.0, min(centre - margin, self.value)), min(
            1.0, max(centre + margin, self.value)
        )


class Estimate(NamedTuple):
    """With its 95% interval."""

    estimate: float
    low: float
    high: float


def difference_interval(one: Share, other: Share) -> tuple[float, float]:
    """Newcombe's 95% interval for the first share minus the second."""
    (low, high), (other_low, other_high) = one.interval, other.interval
    gap = one.value - other.value
    return gap - math.hypot(one.value - low, other_high - other.value), gap + math.hypot(
        high - one.value, other.value - other_low
    )


def exact_p_value(one: Share, other: Share) -> float:
    """Twice the smaller tail of the hypergeometric distribution. It holds for rare outcomes too."""
    hits = one.hits + other.hits
    fewest, most = max(0, hits - other.total), min(hits, one.total)
    x = np.arange(fewest, most, dtype=np.float64)
    steps = np.log((one.total - x) * (hits - x) / ((x + 1) * (other.total - hits + x + 1)))
    logs = np.append(0, np.cumsum(steps))
    probabilities, place = np.exp(logs - logs.max()), one.hits - fewest
    return min(
        1.0,
        float(
            2
            * min(probabilities[: place + 1].sum(), probabilities[place:].sum())
            / probabilities.sum()
        ),
    )


class Contrast(NamedTuple):
    difference: float
    p_value: float


def contrast(in_group: Bools, hit: Bools, strata: Ints) -> Contrast:
    """How much more often the group hits than the rest, comparing only within each stratum.

    The Mantel-Haenszel risk difference, with the p-value of the Cochran-Mantel-Haenszel test.
    """
    cells = np.bincount(strata * 4 + in_group * 2 + hit, minlength=4 * (int(strata.max()) + 1))
    tables = cells.reshape(-1, 2, 2).astype(np.float64)
    tables = tables[tables.sum(axis=2).all(axis=1)]
    rest, group = tables.sum(axis=2).T
    hits, total = tables[:, :, 1].sum(axis=1), rest + group
    excess = float((tables[:, 1, 1] - group * hits / total).sum())
    variance = float((group * rest * hits * (total - hits) / (total**2 * (total - 1))).sum())
    if not variance:
        return Contrast(0.0, 1.0)
    z = max(abs(excess) - 0.5, 0) / math.sqrt(variance)
    return Contrast(excess / float((group * rest / total).sum()), math.erfc(z / math.sqrt(2)))


# With more of a page's views than this at the end of an open session, its exit rate is unknown.
MOST_STILL_OPEN = 0.05


def exit_rate(exits: int, still_open: int, views: int) -> Share | None:
    return None if still_open > MOST_STILL_OPEN * views else Share(exits, views)
