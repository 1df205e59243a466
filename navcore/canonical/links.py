"""The site as a graph of links: given as a list, or else the transitions that were observed."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from navcore.core.arrays import Ints, row_numbers
from navcore.core.counting import transition_counts
from navcore.core.errors import InputError
from navcore.core.sessions import Sessions

# Pages this many links apart, or more, are as different as pages can be.
FAR = 3
MAX_PAGE_PAIRS = 400_000_000


class Links:
    def __init__(self, walks: Sessions, rarest: float = 0) -> None:
        """Every step of every walk is a link, unless it has under `rarest` of its page's steps."""
        self._numbers = {page: number for number, page in enumerate(walks.pages)}
        table, size = transition_counts(walks), len(walks.pages)
        steps = sparse.csr_array(
            (
                table.values >= rarest * table.row_sums()[row_numbers(table.offsets)],
                table.columns,
                table.offsets,
            ),
            (size + 1, size + 1),
        )
        # The row of starts and the column of endings are emptied, and stand for any page that the
        # graph lacks.
        real = sparse.diags_array(np.arange(size + 1) < size, dtype=np.bool_)
        self._matrix = sparse.csr_array(real @ steps @ real)
        self._matrix.eliminate_zeros()

    def known_share(self, pages: Sequence[str]) -> float:
        return sum(page in self._numbers for page in pages) / len(pages)

    def hops(self, left: Sequence[str], right: Sequence[str]) -> Ints:
        """For each pair of pages, the links between them in the shorter direction, up to FAR."""
        if len(left) * len(right) > MAX_PAGE_PAIRS:
            raise InputError(
                "Link distance is limited to 20,000 pages. Choose a smaller group, or unit cost."
            )
        rows, columns = self._ids(left), self._ids(right)
        hops = np.full((len(rows), len(columns)), FAR, np.int8)
        for matrix in (self._matrix, self._reversed):
            into = matrix[:, columns]
            for first in range(0, len(rows), 1000):
                block, out = hops[first : first + 1000], matrix[rows[first : first + 1000]]
                block[(out @ into).toarray() & (block > 2)] = 2
                block[out[:, columns].toarray()] = 1
        column_of = {page: column for column, page in enumerate(right)}
        for row, page in enumerate(left):
            if page in column_of:
                hops[row, column_of[page]] = 0
        return hops

    def clicks_to(self, targets: Sequence[str]) -> Callable[[str], int | None]:
        """For any page, the fewest clicks to one of `targets`, or None if there is no route."""
        clicks = csgraph.dijkstra(
            self._reversed, indices=self._ids(targets), unweighted=True, min_only=True
        )

        def of(page: str) -> int | None:
            is_reached = page in self._numbers and np.isfinite(clicks[self._numbers[page]])
            return int(clicks[self._numbers[page]]) if is_reached else None

        return of

    @cached_property
    def _reversed(self) -> "sparse.csr_array[np.bool_]":
        return self._matrix.T.tocsr()

    def _ids(self, pages: Sequence[str]) -> Ints:
        return np.array([self._numbers.get(page, len(self._numbers)) for page in pages], np.int64)
