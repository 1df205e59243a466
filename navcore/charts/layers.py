"""Places for the pages of some routes, so that the routes run from left to right, and straight."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations

import numpy as np

from navcore.core.arrays import Ints

Click = tuple[str, str]
_MOST_COLUMNS, _STARTS, _LIGHT = 10, 8, 0.3


def layered(
    pages: Sequence[str], weights: Mapping[Click, float], last: Collection[str] = ()
) -> dict[str, tuple[int, int]]:
    """The column and the row of each page.

    Args:
        pages: In the order in which routes tend to reach them.
        weights: How much it matters that each arrow is short and straight.
        last: The pages for the last column.
    """
    # A light arrow does not push a page to the right of where its heavy arrows want it.
    heaviest = {b: weight for (_, b), weight in sorted(weights.items(), key=lambda item: item[1])}
    heavy = [(a, b) for (a, b), weight in weights.items() if weight >= _LIGHT * heaviest[b]]
    columns: dict[str, int] = {}
    waiting = [page for page in pages if page not in last]
    while waiting:
        reached = {b for a, b in heavy if a in columns}
        page = next((page for page in waiting if page in reached), waiting[0])
        before = [columns[a] + 1 for a, b in heavy if b == page and a in columns]
        columns[page] = min(max(before, default=int(bool(columns))), _MOST_COLUMNS - 2)
        waiting.remove(page)
    end = max(columns.values(), default=-1) + 1
    columns |= {page: end for page in pages if page in last}
    return {page: (columns[page], row) for page, row in _rows(columns, weights).items()}


def _rows(columns: dict[str, int], weights: Mapping[Click, float]) -> dict[str, int]:
    """By swaps within a column, from several starts."""
    pages, x = list(columns), np.array([*columns.values()])
    height = int(np.bincount(x).max())
    a, b = (np.array([pages.index(click[end]) for click in weights], int) for end in (0, 1))
    weight = np.array([*weights.values()])
    # How far along each arrow each page stands, if the arrow passes its column.
    along = (x[None, :] - x[a, None]) / np.where(x[a] == x[b], 1e-9, x[b] - x[a])[:, None]
    passes = (along > 0) & (along < 1)
    is_beside = (x[a, None] == x[a]) & (x[b, None] == x[b])

    def cost(rows: Ints) -> float:
        y = np.where(x == 0, (height - 1) / 2, rows)  # the first page is drawn halfway down
        drop = y[b] - y[a]
        in_the_way = passes & (np.abs(y[a, None] + along * drop[:, None] - y) < 0.6)
        crosses = is_beside & ((y[a, None] - y[a]) * (y[b, None] - y[b]) < 0)
        trouble = np.abs(drop) ** 1.5 + 2 * in_the_way.sum(axis=1) + crosses.sum(axis=1)
        return float(weight @ trouble + 0.01 * np.abs(y - (height - 1) / 2).sum())

    def improved(rows: Ints) -> Ints:
        best, is_better = cost(rows), True
        while is_better:
            is_better = False
            for column in np.unique(x):
                for one, other in combinations(range(height), 2):
                    is_moved = (x == column) & ((rows == one) | (rows == other))
                    swapped = np.where(is_moved, one + other - rows, rows)
                    if is_moved.any() and (now := cost(swapped)) < best - 1e-9:
                        rows, best, is_better = swapped, now, True
        return rows

    rng, starts = np.random.default_rng(0), np.zeros((_STARTS, len(x)), int)
    for rows in starts:
        for column in np.unique(x):
            rows[x == column] = rng.permutation(height)[: np.count_nonzero(x == column)]
    return dict(zip(pages, min(map(improved, starts), key=cost).tolist(), strict=True))
