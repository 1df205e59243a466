"""What is likely to follow a page where its own counts say little.

Most steps on a small site were never seen before. Two things hint at them: what follows the other
pages of the same URL folder, and the pages that lie close by in the traffic itself.
"""

from dataclasses import dataclass

import numpy as np

from navcore.automata.forecast import Forecast
from navcore.automata.url_tree import UrlTree
from navcore.core.arrays import Floats, Ints, offsets_of, row_numbers, take_rows, total_by
from navcore.core.counting import Table, count_pairs, stacked

# The shares that go to a page two clicks ahead, and to a sibling: one that follows a page before.
_AHEAD, _SIBLINGS = 0.15, 0.1
# The share that goes back to a page before, on a site where every rare step is taken both ways.
_BACK = 0.5
_FOLDER_DISCOUNT = 0.9
# Of what a folder's own counts leave, this share stays inside it. The rest goes to its parent.
_INSIDE = 0.35
# Rows are cut to their largest cells, so that the cost of a case does not grow with the site.
_FOLDER_CELLS, _NEIGHBOUR_CELLS, _WAYS_THROUGH = 64, 8, 3

_Cells = tuple[Ints, Ints, Floats]


@dataclass(frozen=True, eq=False)
class Backoff:
    """A mix of the current page's row of `table` and its deepest folder's.

    What they leave goes to the base distribution. The last row holds only the ending.
    """

    tree: UrlTree
    table: Table
    # Each row's total, and 0 for no row.
    totals: Floats
    first_rows: Ints  # of the folders at each depth

    @classmethod
    def of(cls, counts: Table, tree: UrlTree) -> "Backoff":
        """`counts` are as `transition_counts` gives them."""
        size = counts.height - 1
        sources = row_numbers(counts.offsets)
        between = (sources < size) & (counts.columns < size)
        steps = sources[between], counts.columns[between], counts.values[between]
        continuations = np.bincount(counts.columns, minlength=size + 1)[:size] + 1e-9
        tables = [_neighbour_rows(steps, size), *_folder_rows(steps, tree.folders, continuations)]
        table = stacked([*tables, Table(np.arange(2), np.array([size], np.int32), np.ones(1))])
        first_rows = np.cumsum([own.height for own in tables])[:-1]
        return cls(tree, table, np.append(table.row_sums(), 0), first_rows)

    def refine(self, forecast: Forecast, pages: Ints, folders: Ints) -> Forecast:
        """Share out anew what a forecast leaves to its base, by where each case is now.

        The forecast's table must end with this one. The probability of ending stays as it is.
        """
        spare, ending, height = forecast.base_weights, forecast.base[-1], forecast.table.height
        deepest = np.where(folders < 0, -1, folders + self.first_rows[:, None]).max(0, initial=-1)
        near, by_folder = self.totals[pages], self.totals[deepest]
        shares, going_on = near + (1 - near) * by_folder, spare * (1 - ending)
        rows = np.column_stack([pages, deepest, np.full(len(pages), self.table.height - 1)])
        rows = np.where(rows < 0, -1, rows + (height - self.table.height)).astype(np.int32)
        weights = going_on, going_on * (1 - near), spare * shares * ending
        return Forecast(
            forecast.table,
            np.column_stack([forecast.rows, rows]),
            np.column_stack([forecast.weights, *weights]),
            forecast.base,
            spare * (1 - shares),
        )


def _neighbour_rows(steps: _Cells, size: int) -> Table:
    sources, targets, counts = steps
    onward, back = (
        _largest(_summed([(a, b, counts / total_by(a, counts, size)[a])], size), _NEIGHBOUR_CELLS)
        for a, b in ((sources, targets), (targets, sources))
    )
    is_rare = (counts == 1) & (sources != targets)
    both_ways = _summed([steps], size).places(targets[is_rare], sources[is_rare]) >= 0
    return _summed(
        [
            _cells(back, _BACK * both_ways.sum() / max(len(both_ways), 1)),
            _followed_by(_cells(_largest(onward, _WAYS_THROUGH), _AHEAD), onward),
            _followed_by(_cells(_largest(back, _WAYS_THROUGH), _SIBLINGS), onward),
        ],
        size,
    )


def _folder_rows(steps: _Cells, folders: Ints, continuations: Floats) -> list[Table]:
    """A table for each depth, with a row for each folder.

    Absolute discounting towards the parent folder. Each page counts once for each next page.
    """
    sources, targets, _ = steps
    size = len(continuations)
    tables: list[Table] = []
    for depth, folder in enumerate(folders):
        members, height = np.flatnonzero(folder >= 0), int(folder.max()) + 1
        homes, leaving = folder[members], folder[sources] >= 0
        counts = count_pairs(folder[sources[leaving]], targets[leaving], (height, size))[0]
        rows, totals = row_numbers(counts.offsets), np.maximum(counts.row_sums(), 1)
        own = (counts.values - _FOLDER_DISCOUNT) / totals[rows]
        spare = 1 - total_by(rows, own, height)
        inside = continuations[members] / total_by(homes, continuations[members], height)[homes]
        cells = [(rows, counts.columns, own), (homes, members, _INSIDE * spare[homes] * inside)]
        if depth:
            parents = np.empty(height, np.int32)
            parents[homes] = folders[depth - 1, members]
            upward = np.arange(height), parents, (1 - _INSIDE) * spare
            cells.append(_followed_by(upward, tables[-1]))
        tables.append(_largest(_summed(cells, size, height), _FOLDER_CELLS))
    return tables


def _cells(table: Table, factor: float) -> _Cells:
    return row_numbers(table.offsets), table.columns, table.values * factor


def _followed_by(cells: _Cells, table: Table) -> _Cells:
    """The terms of a matrix product."""
    rows, middles, values = cells
    places, offsets = take_rows(table.offsets, middles)
    terms = row_numbers(offsets)
    return rows[terms], table.columns[places], values[terms] * table.values[places]


def _summed(parts: list[_Cells], width: int, height: int | None = None) -> Table:
    rows, columns, values = map(np.concatenate, zip(*parts, strict=True))
    return count_pairs(rows, columns, (height or width, width), values)[0]


def _largest(table: Table, most: int) -> Table:
    """Only the `most` largest cells of each row. All values are shares."""
    lengths = np.diff(table.offsets)
    places, offsets = take_rows(table.offsets, np.flatnonzero(lengths > most))
    rows = row_numbers(offsets)
    by_size = places[np.argsort(2 * rows - table.values[places], kind="stable")]
    kept = np.ones(len(table.values), np.bool_)
    kept[by_size[np.arange(len(places)) - offsets[rows] >= most]] = False
    return Table(offsets_of(np.minimum(lengths, most)), table.columns[kept], table.values[kept])
