"""Edit distance with a price for each substitution."""

import numpy as np

from navcore.arrays import Floats, Ints
from navcore.compiled import kernel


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
    distances = np.empty((len(left_offsets) - 1, len(right_offsets) - 1), np.float32)
    row = np.empty(len(right_ids) + 1, np.int32)
    for left in range(len(distances)):
        for right in range(distances.shape[1]):
            start = right_offsets[right]
            length = right_offsets[right + 1] - start
            for column in range(length + 1):
                row[column] = column * gap_price
            for view in range(left_offsets[left], left_offsets[left + 1]):
                diagonal = row[0]
                row[0] += gap_price
                for column in range(length):
                    replaced = diagonal + prices[left_ids[view], right_ids[start + column]]
                    diagonal = row[column + 1]
                    row[column + 1] = min(replaced, min(row[column], diagonal) + gap_price)
            distances[left, right] = row[length]
    return distances
