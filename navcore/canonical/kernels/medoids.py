"""Weighted k-medoids on a candidates-by-points table of distances from 0 to 1."""

import numpy as np

from navcore.core.arrays import Floats, Ints
from navcore.core.compiled import float_kernel, kernel


@float_kernel
def best_addition(distances: Floats, weights: Floats, nearest: Floats) -> tuple[int, float]:
    """The candidate that lowers the weighted distance most, and by how much."""
    best, best_gain = 0, np.float32(-1)
    for candidate in range(len(distances)):
        gain = np.float32(0)
        for point in range(len(weights)):
            gain += weights[point] * max(
                nearest[point] - distances[candidate, point], np.float32(0)
            )
        if gain > best_gain:
            best, best_gain = candidate, gain
    return best, float(best_gain)


@kernel
def two_nearest(distances: Floats, chosen: Ints) -> tuple[Ints, Floats, Floats]:
    """For each point: its nearest medoid's slot, the distance to it, and that to the second."""
    points = distances.shape[1]
    slots = np.zeros(points, np.int32)
    nearest, second = np.full(points, 2, np.float32), np.full(points, 2, np.float32)
    for slot in range(len(chosen)):
        for point in range(points):
            distance = distances[chosen[slot], point]
            if distance < nearest[point]:
                slots[point], nearest[point], second[point] = slot, distance, nearest[point]
            elif distance < second[point]:
                second[point] = distance
    return slots, nearest, second


@kernel
def swap_until_stable(distances: Floats, weights: Floats, chosen: Ints) -> None:
    """Make each swap that helps as soon as it is found (Schubert and Rousseeuw's FasterPAM)."""
    removal, change = np.empty(len(chosen)), np.empty(len(chosen))
    slots, nearest, second = two_nearest(distances, chosen)
    candidate, unchanged = 0, 0
    while unchanged < len(distances):
        if unchanged == 0:
            removal[:] = 0
            for point in range(len(weights)):
                removal[slots[point]] += weights[point] * (
                    np.float64(second[point]) - nearest[point]
                )
        shared, best = 0.0, 0
        for slot in range(len(chosen)):
            change[slot] = removal[slot]
        for point in range(len(weights)):
            distance = np.float64(distances[candidate, point])
            if distance < second[point]:
                shared += weights[point] * min(distance - nearest[point], 0)
                change[slots[point]] += weights[point] * (
                    max(distance, nearest[point]) - second[point]
                )
        for slot in range(len(chosen)):
            if change[slot] < change[best]:
                best = slot
        unchanged += 1
        if change[best] + shared < -1e-7:
            chosen[best], unchanged = candidate, 0
            slots, nearest, second = two_nearest(distances, chosen)
        candidate = (candidate + 1) % len(distances)
