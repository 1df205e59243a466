"""Looking things up in sorted sparse rows: cells of tables, and transitions of an automaton."""

import numpy as np

from navcore.arrays import Floats, Ints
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
def mix_cells(
    offsets: Ints,
    columns: Ints,
    values: Floats,
    rows: Ints,
    weights: Floats,
    base: Floats,
    base_weights: Floats,
    wanted: Ints,
) -> Floats:
    """The chances of the `wanted` columns under a `tables.Forecast`."""
    chances = np.zeros(wanted.shape)
    slots = np.full(len(base), -1, np.int32)
    for case in range(len(wanted)):
        for slot in range(wanted.shape[1]):
            if wanted[case, slot] >= 0:
                slots[wanted[case, slot]] = slot
                chances[case, slot] = base_weights[case] * base[wanted[case, slot]]
        for term in range(rows.shape[1]):
            row, weight = rows[case, term], weights[case, term]
            if row < 0:
                continue
            if offsets[row + 1] - offsets[row] < 12 * wanted.shape[1]:  # a scan beats searches
                for cell in range(offsets[row], offsets[row + 1]):
                    if slots[columns[cell]] >= 0:
                        chances[case, slots[columns[cell]]] += weight * values[cell]
            else:
                for slot in range(wanted.shape[1]):
                    cell = find_in_row(offsets, columns, row, wanted[case, slot])
                    if cell >= 0:
                        chances[case, slot] += weight * values[cell]
        for slot in range(wanted.shape[1]):
            slots[wanted[case, slot]] = -1
    return chances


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
