"""Edit distance with a price for each substitution."""

import numpy as np

from navcore.core.arrays import Floats, Ints
from navcore.core.compiled import kernel, lean_kernel

# So many right paths of like length go through their views in step, which lets the innermost loop
# use vector instructions.
_LANES = 64


@kernel
def priced_edit_distances(
    left_ids: Ints,
    left_offsets: Ints,
    right_ids: Ints,
    right_offsets: Ints,
    prices: Ints,
    gap_price: int,
) -> Floats:
    """For every pair of paths. `gap_price` is that of an insertion or a deletion."""
    lefts, lengths = len(left_offsets) - 1, right_offsets[1:] - right_offsets[:-1]
    distances = np.empty((lefts, len(lengths)), np.float32)
    by_length = np.argsort(lengths, kind="mergesort")
    # For each view on the left: the distance from its path so far to each right path so far.
    table = np.empty((len(left_ids), _LANES), np.int32)
    lane_prices = np.zeros((len(prices), _LANES), np.int32)
    diagonal, before = np.empty(_LANES, np.int32), np.empty(_LANES, np.int32)
    for first in range(0, len(lengths), _LANES):
        rights = by_length[first : first + _LANES]
        for left in range(lefts):
            for view in range(left_offsets[left], left_offsets[left + 1]):
                table[view] = (view - left_offsets[left] + 1) * gap_price
        ended = 0
        for step in range(lengths[rights[-1]]):
            for lane in range(ended, len(rights)):
                page = right_ids[right_offsets[rights[lane]] + step]
                for left_page in range(len(prices)):
                    lane_prices[left_page, lane] = prices[left_page, page]
            _advance(table, left_ids, left_offsets, lane_prices, gap_price, step, diagonal, before)
            while ended < len(rights) and lengths[rights[ended]] == step + 1:
                for left in range(lefts):
                    distances[left, rights[ended]] = table[left_offsets[left + 1] - 1, ended]
                ended += 1
    return distances


@lean_kernel
def _advance(
    table: Ints,
    left_ids: Ints,
    left_offsets: Ints,
    lane_prices: Ints,
    gap_price: int,
    step: int,
    diagonal: Ints,
    before: Ints,
) -> None:
    """Take one more view of each right path into the table."""
    gap = np.int32(gap_price)
    for left in range(len(left_offsets) - 1):
        for lane in range(len(before)):
            diagonal[lane], before[lane] = step * gap, (step + 1) * gap
        for view in range(left_offsets[left], left_offsets[left + 1]):
            cells, replacing = table[view], lane_prices[left_ids[view]]
            for lane in range(len(before)):
                above = cells[lane]
                replaced = np.int32(diagonal[lane] + replacing[lane])
                cells[lane] = before[lane] = min(replaced, np.int32(min(above, before[lane]) + gap))
                diagonal[lane] = above
