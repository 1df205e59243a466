"""Following sessions through a finished automaton."""

import numpy as np

from navcore.arrays import Ints
from navcore.compiled import inlined, kernel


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


@kernel
def walk(
    edge_offsets: Ints,
    edge_pages: Ints,
    targets: Ints,
    fallback: Ints,
    page_ids: Ints,
    offsets: Ints,
) -> Ints:
    """The state after each view, or -1. A page without a transition leads to `fallback[page]`."""
    reached = np.empty(len(page_ids), np.int32)
    for session in range(len(offsets) - 1):
        state = 0
        for view in range(offsets[session], offsets[session + 1]):
            page = page_ids[view]
            edge = find_in_row(edge_offsets, edge_pages, state, page) if state >= 0 else -1
            state = targets[edge] if edge >= 0 else fallback[page] if page >= 0 else -1
            reached[view] = state
    return reached
