"""Counting pairs of numbers, and looking them up in sorted sparse rows."""

import numpy as np

from navcore.core.arrays import Floats, Ints
from navcore.core.compiled import inlined, inner_kernel, kernel


@inner_kernel
def shell_sort(values: Ints, size: int) -> None:
    """Most nodes have two or three children, and numba's own sort takes seconds to compile."""
    gap = 1
    while gap * 3 < size:
        gap = gap * 3 + 1
    while gap > 0:
        for index in range(gap, size):
            value, place = values[index], index
            while place >= gap and values[place - gap] > value:
                values[place] = values[place - gap]
                place -= gap
            values[place] = value
        gap //= 3


@kernel
def distinct_pairs(
    rows: Ints, columns: Ints, row_count: int, column_count: int
) -> tuple[Ints, Ints, Ints]:
    """The sorted distinct pairs, as row offsets and columns, and each input pair's place there."""
    if row_count * column_count <= 3 * len(rows):
        return _few_distinct_pairs(rows, columns, row_count, column_count)
    starts = np.zeros(row_count + 2, np.int64)
    for row in rows:
        starts[row + 2] += 1
    for row in range(row_count):
        starts[row + 2] += starts[row + 1]
    by_row = np.empty(len(rows), np.int32)
    for item in range(len(rows)):
        by_row[starts[rows[item] + 1]] = item
        starts[rows[item] + 1] += 1

    offsets = np.zeros(row_count + 1, np.int64)
    kept, place = np.empty(len(rows), np.int32), np.empty(len(rows), np.int32)
    last_row, slot = np.zeros(column_count, np.int32), np.empty(column_count, np.int32)
    size = 0
    for row in range(row_count):
        for index in range(starts[row], starts[row + 1]):
            column = columns[by_row[index]]
            if last_row[column] != row + 1:
                last_row[column], kept[size] = row + 1, column
                size += 1
        if size - offsets[row] > 1:
            shell_sort(kept[offsets[row] :], size - offsets[row])
        for index in range(offsets[row], size):
            slot[kept[index]] = index
        for index in range(starts[row], starts[row + 1]):
            place[by_row[index]] = slot[columns[by_row[index]]]
        offsets[row + 1] = size
    return offsets, kept[:size], place


@kernel
def occurrences(places: Ints, size: int) -> Floats:
    """As numpy's bincount, which would first widen `places` in a copy."""
    counts = np.zeros(size)
    for place in places:
        counts[place] += 1
    return counts


@kernel
def _few_distinct_pairs(
    rows: Ints, columns: Ints, row_count: int, column_count: int
) -> tuple[Ints, Ints, Ints]:
    """With few cells for each pair, a dense table is small and needs no sorting."""
    slots = np.zeros((row_count, column_count), np.int32)
    for item in range(len(rows)):
        slots[rows[item], columns[item]] = 1
    offsets, size = np.zeros(row_count + 1, np.int64), 0
    kept = np.empty(min(slots.size, len(rows)), np.int32)
    for row in range(row_count):
        for column in range(column_count):
            if slots[row, column]:
                slots[row, column], kept[size] = size, column
                size += 1
        offsets[row + 1] = size
    place = np.empty(len(rows), np.int32)
    for item in range(len(rows)):
        place[item] = slots[rows[item], columns[item]]
    return offsets, kept[:size], place


@inlined
def find_in_row(offsets: Ints, columns: Ints, row: int, column: int) -> int:
    """The place of `column` in a sorted row of a sparse table, or -1."""
    low, high = offsets[row], offsets[row + 1]
    while low < high:
        middle = (low + high) // 2
        if columns[middle] < column:
            low = middle + 1
        else:
            high = middle
    return low if low < offsets[row + 1] and columns[low] == column else -1


@kernel
def find_in_rows(offsets: Ints, columns: Ints, rows: Ints, wanted: Ints) -> Ints:
    """`find_in_row` for many pairs. A negative row has nothing in it."""
    places = np.empty(len(rows), np.int64)
    for item in range(len(rows)):
        row = rows[item]
        places[item] = find_in_row(offsets, columns, row, wanted[item]) if row >= 0 else -1
    return places
