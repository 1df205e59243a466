"""Places on a grid for the boxes of a map, so that busy arrows are short and point to the right.

It is a quadratic assignment problem, solved by the best swap at a time from several starts.
"""

import math

import numpy as np

from navcore.core.arrays import Floats, Ints

_STARTS = 24


def grid_places(weights: Floats, last: int | None = None) -> list[tuple[int, int]]:
    """The column and the row of each box, given the weight of the arrow between each two.

    Box 0 has the first column to itself. The box `last` is drawn toward the last column.
    """
    boxes = len(weights) - 1
    columns = boxes if boxes <= 3 else max(4, round(math.sqrt(boxes * 1.1)))
    rows = math.ceil((boxes + (boxes > 3) * 2) / max(columns, 1))
    x, y = np.divmod(np.arange(columns * rows), max(rows, 1))
    # Empty places are boxes without arrows.
    between = np.zeros((len(x), len(x)))
    between[:boxes, :boxes] = weights[1:, 1:] * (1 - np.eye(boxes))
    across, down = x[None, :] - x[:, None], np.abs(y[None, :] - y[:, None])
    lengths = _length(across, down)
    fixed = np.zeros_like(between)
    entering = 2.0 * (x > 0) + 0.5 * x + 0.2 * np.abs(y - (rows - 1) / 2)
    fixed[:boxes] = np.outer(weights[0, 1:] + weights[1:, 0], entering)
    if last:
        fixed[last - 1] += (columns - 1 - x) * weights.max()

    def cost(places: Ints) -> float:
        own = fixed[np.arange(len(x)), places].sum()
        return float((between * lengths[np.ix_(places, places)]).sum() + own)

    rng = np.random.default_rng(0)
    starts = (rng.permutation(len(x)) for _ in range(_STARTS))
    best = min((_improved(places, between, lengths, fixed) for places in starts), key=cost)[:boxes]
    used_columns, used_rows = (np.unique(own[best], return_inverse=True)[1] for own in (x, y))
    return [(0, 0), *zip((used_columns + 1).tolist(), used_rows.tolist(), strict=True)]


def _length(across: Ints, down: Ints | Floats) -> Floats:
    """An arrow costs more if it passes a column, points to the left, or loops round a box."""
    passed = (np.abs(across) - 1).clip(0)
    round_a_box = (across == 0) * (down - 1).clip(0)
    length: Floats = 1 + 2.2 * passed + 0.45 * down**1.4 + 0.7 * (across < 0) + 1.5 * round_a_box
    return length


def _improved(places: Ints, between: Floats, lengths: Floats, fixed: Floats) -> Ints:
    while len(places):
        apart = lengths[np.ix_(places, places)]
        # What box i would cost in the place of box j, if nothing else moved.
        moved = between @ apart.T + between.T @ apart + fixed[:, places]
        gains = moved.diagonal()[:, None] - moved
        both_ways = apart + apart.T - 2 * lengths[0, 0]
        gains = gains + gains.T - (between + between.T) * both_ways
        one, other = np.unravel_index(gains.argmax(), gains.shape)
        if gains[one, other] <= 1e-9:
            break
        places[[one, other]] = places[[other, one]]
    return places
