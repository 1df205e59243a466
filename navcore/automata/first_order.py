"""The smoothed first-order chain: the Markov model, and the prior of the anchored automaton."""

from dataclasses import dataclass

import numpy as np

from navcore.automata.forecast import Forecast
from navcore.core.arrays import Floats, Ints, row_numbers
from navcore.core.counting import Table

DISCOUNT = 0.8


@dataclass(frozen=True)
class FirstOrder:
    """Absolute discounting towards continuation counts: how many pages lead to each page.

    With n pages, row n is the start of a session and column n is its ending.
    """

    discounted: Table
    backoff: Floats
    base: Floats

    @classmethod
    def from_counts(cls, counts: Table) -> "FirstOrder":
        size = counts.height
        totals = np.maximum(counts.row_sums(), 1)
        base = np.bincount(counts.columns, minlength=size) / len(counts.columns)
        backoff = DISCOUNT * np.diff(counts.offsets) / totals
        values = (counts.values - DISCOUNT) / totals[row_numbers(counts.offsets)]
        # No session ends before its first page, so the start cancels its share of the ending.
        backoff[-1] /= 1 - base[-1]
        offsets = np.append(counts.offsets[:-1], len(values) + 1)
        columns = np.append(counts.columns, np.int32(size - 1))
        return cls(
            Table(offsets, columns, np.append(values, -backoff[-1] * base[-1])), backoff, base
        )

    def forecast(self, rows: Ints) -> Forecast:
        """After an unknown page (-1), only the continuation counts are left."""
        base_weights = np.append(self.backoff, 1.0)[rows]
        weights = np.ones((len(rows), 1))
        return Forecast(self.discounted, rows[:, None], weights, self.base, base_weights)
