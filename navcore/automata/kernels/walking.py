"""Looking things up in sorted sparse rows: cells of tables, and transitions of an automaton."""

import numpy as np

from navcore.core.arrays import Floats, Ints
from navcore.core.compiled import kernel
from navcore.core.kernels.counting import find_in_row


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
    """The probabilities of the `wanted` columns under a `Forecast`."""
    probabilities = np.zeros(wanted.shape)
    slots = np.full(len(base), -1, np.int32)
    for case in range(len(wanted)):
        for slot in range(wanted.shape[1]):
            if wanted[case, slot] >= 0:
                slots[wanted[case, slot]] = slot
                probabilities[case, slot] = base_weights[case] * base[wanted[case, slot]]
        for term in range(rows.shape[1]):
            row, weight = rows[case, term], weights[case, term]
            if row < 0:
                continue
            if offsets[row + 1] - offsets[row] < 12 * wanted.shape[1]:  # a scan beats searches
                for cell in range(offsets[row], offsets[row + 1]):
                    if slots[columns[cell]] >= 0:
                        probabilities[case, slots[columns[cell]]] += weight * values[cell]
            else:
                for slot in range(wanted.shape[1]):
                    cell = find_in_row(offsets, columns, row, wanted[case, slot])
                    if cell >= 0:
                        probabilities[case, slot] += weight * values[cell]
        for slot in range(wanted.shape[1]):
            slots[wanted[case, slot]] = -1
    return probabilities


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
