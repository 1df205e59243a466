"""Sparse tables of counts, with one column for each page."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from navcore.core.arrays import Floats, Ints, offsets_of, row_numbers, total_by
from navcore.core.kernels.counting import distinct_pairs, find_in_rows, occurrences
from navcore.core.sessions import Sessions


class Table(NamedTuple):
    """Row `r` has `values` for the sorted `columns` in `offsets[r]:offsets[r + 1]`."""

    offsets: Ints
    columns: Ints
    values: Floats

    @property
    def height(self) -> int:
        return len(self.offsets) - 1

    def row_sums(self) -> Floats:
        return total_by(row_numbers(self.offsets), self.values, self.height)

    def places(self, rows: Ints, columns: Ints) -> Ints:
        """Where each cell is in `values`, or -1."""
        return find_in_rows(self.offsets, self.columns, as_int32(rows), as_int32(columns))

    def at(self, rows: Ints, columns: Ints) -> Floats:
        return np.append(self.values, 0.0)[self.places(rows, columns)]


def count_pairs(
    rows: Ints, columns: Ints, shape: tuple[int, int], weights: Ints | Floats | None = None
) -> tuple[Table, Ints]:
    """How often each pair occurs, and for each given pair its place in that table."""
    offsets, kept, places = distinct_pairs(as_int32(rows), as_int32(columns), *shape)
    size = len(kept)
    counts = occurrences(places, size) if weights is None else total_by(places, weights, size)
    return Table(offsets, kept, counts), places


def transition_counts(sessions: Sessions) -> Table:
    """Page-to-page counts. With n pages, row n is the start and column n the ending."""
    size = len(sessions.pages)
    rows = np.insert(sessions.page_ids, sessions.offsets[:-1], size)
    columns = np.insert(sessions.page_ids, sessions.offsets[1:], size)
    return count_pairs(rows, columns, (size + 1, size + 1))[0]


def stacked(tables: Sequence[Table]) -> Table:
    return Table(
        offsets_of(np.concatenate([np.diff(table.offsets) for table in tables])),
        np.concatenate([table.columns for table in tables]),
        np.concatenate([table.values for table in tables]),
    )


def as_int32(values: Ints) -> Ints:
    """One array type for every call, so that each kernel is compiled once."""
    return np.require(values, np.int32, ["C", "W"])
