"""Next-page distributions, mixed from the rows of a sparse table."""

from dataclasses import dataclass

import numpy as np

from navcore.automata.kernels.walking import mix_cells
from navcore.core.arrays import Floats, Ints
from navcore.core.counting import Table, as_int32


@dataclass(frozen=True)
class Forecast:
    """What comes next, for many cases at once, without a dense cases-by-pages array.

    P(column x | case c) is the sum over k of `weights[c, k] * table[rows[c, k], x]`,
    plus `base_weights[c] * base[x]`. A row of -1 adds nothing. The last column is the ending.
    """

    table: Table
    rows: Ints
    weights: Floats
    base: Floats
    base_weights: Floats

    def probabilities(self, columns: Ints) -> Floats:
        """For each case, the probability of its column, or of each in its row of distinct columns.

        A negative column has none.
        """
        wanted = as_int32(columns[:, None] if columns.ndim == 1 else columns)
        return mix_cells(*self.arrays(), wanted).reshape(columns.shape)

    def arrays(self) -> tuple[Ints, Ints, Floats, Ints, Floats, Floats, Floats]:
        """The arguments that kernels take a forecast as."""
        return *self.table, as_int32(self.rows), self.weights, self.base, self.base_weights

    def endings(self) -> Floats:
        return self.probabilities(np.full(len(self.rows), len(self.base) - 1))

    def distribution(self) -> Floats:
        """The probability of every column, for a forecast of one case."""
        return self.probabilities(np.arange(len(self.base))[None, :]).ravel()
