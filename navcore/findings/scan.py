"""The run of days in which a rate is lowest: a scan statistic for daily binomial counts.

A window's score is the log-likelihood ratio of two rates, inside and outside, against one
(Kulldorff's Bernoulli scan), divided by how much more the days differ than coin tosses would.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from navcore.core.arrays import Bools, Floats, Ints
from navcore.core.stats import Share

FEWEST_DAYS = 6
_FEWEST_DAYS_OUTSIDE, _SMALLEST_SHARE_OUTSIDE = 3, 0.15
# A window that reaches the last day is preferred unless it is this much less likely.
_LASTING_MARGIN = 2.5
# A window is free to choose its days, so it must beat a steady drift by this much.
_DRIFT_MARGIN = 3.0
# The mean of a chi-square variable with one degree of freedom, without its top twentieth.
_TRIMMED_MEAN = 0.759


@dataclass(frozen=True)
class Window:
    """The days `first` to `end - 1`."""

    first: int
    end: int
    inside: Share
    outside: Share
    dispersion: float

    @classmethod
    def over(cls, totals: Ints, hits: Ints, first: int, end: int) -> "Window":
        inside = Share(int(hits[first:end].sum()), int(totals[first:end].sum()))
        outside = Share(int(hits.sum()) - inside.hits, int(totals.sum()) - inside.total)
        return cls(first, end, inside, outside, _dispersion(totals, hits, first, end))

    @property
    def ratio(self) -> float:
        return float(log_likelihood_ratio(*self.inside, *self.outside))

    @property
    def score(self) -> float:
        return self.ratio / self.dispersion

    @property
    def gap(self) -> float:
        return self.outside.value - self.inside.value

    def holds(self, days: Ints) -> Bools:
        return (days >= self.first) & (days < self.end)

    def overlap(self, other: "Window") -> float:
        """The share of the shorter one's days that are in both."""
        shared = min(self.end, other.end) - max(self.first, other.first)
        return max(shared, 0) / min(self.end - self.first, other.end - other.first)


def threshold(series: int, days: int) -> float:
    """A score that chance passes in well under one search in twenty. Benchmarks check this."""
    return math.log(max(series, 1) * days * days / 2) + 0.5


def log_likelihood_ratio(
    hits: ArrayLike, total: ArrayLike, other_hits: ArrayLike, other_total: ArrayLike
) -> Floats:
    """Zero unless the first rate is the lower one."""
    a, n, b, m = (np.asarray(x, np.float64) for x in (hits, total, other_hits, other_total))
    ratio = _log_likelihood(a, n) + _log_likelihood(b, m) - _log_likelihood(a + b, n + m)
    return np.where(a * m < b * n, ratio, 0)


def is_a_drift(totals: Ints, hits: Ints, window: Window, least: float) -> bool:
    """Whether a steady slide explains as much as the window, which adds under `least` to it.

    Both are score tests, the first being Cochran and Armitage's.
    """
    rate, days = hits.sum() / totals.sum(), np.arange(len(totals))
    slide, step = (term - np.average(term, weights=totals) for term in (days, window.holds(days)))
    beyond = step - slide * (totals @ (step * slide)) / (totals @ slide**2)
    by_slide, by_step, added = (
        (hits @ term) ** 2
        / max(2 * window.dispersion * rate * (1 - rate) * (totals @ term**2), 1e-9)
        for term in (slide, step, beyond)
    )
    return bool(by_step - by_slide < _DRIFT_MARGIN and added < least)


def promising(totals: Ints, hits: Ints, least: float) -> Ints:
    """The rows that could score `least`, by a normal approximation over a grid of lengths."""
    days, rates = totals.shape[1], hits.sum(axis=1) / np.maximum(totals.sum(axis=1), 1)
    size, excess = (
        np.pad(counts, ((0, 0), (1, 0))).cumsum(axis=1, dtype=np.float32)
        for counts in (totals, totals * rates[:, None] - hits)
    )
    best = np.zeros(len(totals))
    for length in _lengths(days):
        inside, missing = (sums[:, length:] - sums[:, :-length] for sums in (size, excess))
        spread = inside * (1 - inside / np.maximum(size[:, -1:], 1)) + 1
        best = np.maximum(best, (missing * np.abs(missing) / spread).max(axis=1))
    return np.flatnonzero(best > least * rates * (1 - rates))


def lowest_window(totals: Ints, hits: Ints) -> Window:
    """Begins on a grid of lengths, and then moves each edge in turn to its best day."""
    days = len(totals)
    size, found = np.append(0, totals.cumsum()), np.append(0, hits.cumsum())

    def ratios(firsts: Ints, ends: Ints) -> Floats:
        n, h = size[ends] - size[firsts], found[ends] - found[firsts]
        is_allowed = (ends > firsts) & (ends - firsts <= _longest(days))
        n, h = n * is_allowed, h * is_allowed
        return np.where(is_allowed, log_likelihood_ratio(h, n, found[-1] - h, size[-1] - n), -1)

    lengths = _lengths(days)
    firsts = np.concatenate([np.arange(days - length + 1) for length in lengths])
    ends = firsts + np.repeat(lengths, days - lengths + 1)
    best = ratios(firsts, ends).argmax()
    first, end, edges = firsts[best], ends[best], np.arange(days + 1)
    for _ in range(3):
        end = ratios(np.full(days + 1, first), edges).argmax()
        # Of equal windows the shortest, since days without a case show nothing.
        first = days - ratios(edges, np.full(days + 1, end))[::-1].argmax()
    own, lasting = ratios(np.array([first, first]), np.array([end, days]))
    window = Window.over(totals, hits, int(first), int(end))
    is_lasting = lasting > 0 and own - lasting < _LASTING_MARGIN * window.dispersion
    return Window.over(totals, hits, int(first), days) if is_lasting else window


def _longest(days: int) -> int:
    return days - max(_FEWEST_DAYS_OUTSIDE, round(_SMALLEST_SHARE_OUTSIDE * days))


def _lengths(days: int) -> Ints:
    return np.unique(np.geomspace(1, _longest(days), 24).round().astype(np.int64))


def _log_likelihood(hits: Floats, total: Floats) -> Floats:
    misses, total = total - hits, np.maximum(total, 1)
    return hits * np.log(np.maximum(hits, 1) / total) + misses * np.log(
        np.maximum(misses, 1) / total
    )


def _dispersion(totals: Ints, hits: Ints, first: int, end: int) -> float:
    """From the differences between neighbouring days on one side of the window's edges."""
    days = np.flatnonzero(totals)
    is_inside, n, h = (days >= first) & (days < end), totals[days], hits[days]
    pooled = np.array([h[side].sum() / max(n[side].sum(), 1) for side in (~is_inside, is_inside)])
    variance = (pooled * (1 - pooled))[is_inside[1:].astype(int)] * (1 / n[1:] + 1 / n[:-1])
    usable = (is_inside[1:] == is_inside[:-1]) & (variance > 0)
    squares = np.sort(np.diff(h / n)[usable] ** 2 / variance[usable])
    if len(squares) < 2:
        return 1.0
    trimmed = len(squares) // 20
    estimate = squares[: len(squares) - trimmed].mean() / (_TRIMMED_MEAN if trimmed else 1)
    # Few days say little, so what they show of extra noise is taken at its upper end.
    return 1 + max(float(estimate) - 1, 0) * (1 + 3 / math.sqrt(len(squares)))
