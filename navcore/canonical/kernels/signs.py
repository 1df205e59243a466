"""Maximizing y'Qy over signs y, for a symmetric Q with a zero diagonal."""

import numpy as np

from navcore.core.arrays import Floats
from navcore.core.compiled import float_kernel, kernel

# Stepping past each vector's optimum converges several times sooner.
_OVERSHOOT = 0.8


@float_kernel
def mixing_sweeps(form: Floats, vectors: Floats, sweeps: int) -> None:
    """Turn each unit vector, a column of `vectors`, towards its optimum given the others."""
    rank, size = vectors.shape
    pull = np.empty(rank)
    for _ in range(sweeps):
        for index in range(size):
            strength = 0.0
            for axis in range(rank):
                total = 0.0
                for other in range(size):
                    total += form[index, other] * vectors[axis, other]
                pull[axis] = total
                strength += total * total
            if strength < 1e-24:
                continue
            length = 0.0
            for axis in range(rank):
                pull[axis] = (1 + _OVERSHOOT) * pull[axis] / np.sqrt(
                    strength
                ) - _OVERSHOOT * vectors[axis, index]
                length += pull[axis] ** 2
            for axis in range(rank):
                vectors[axis, index] = pull[axis] / np.sqrt(length)


@kernel
def polish(form: Floats, signs: Floats, fields: Floats) -> None:
    """Flip one sign, or failing that a pair, for as long as it helps. `fields` is Qy.

    Sign 0 is the anchor and stays +1. At least one other sign stays +1 too.
    """
    size = len(signs)
    while True:
        inside = 0
        for index in range(1, size):
            inside += signs[index] > 0
        first, second, best = 0, 0, 1e-10 if inside else -np.inf
        for index in range(1, size):
            gain = -signs[index] * fields[index]
            if gain > best and (signs[index] < 0 or inside > 1):
                first, best = index, gain
        for one in range(1, size if first == 0 else 0):
            if signs[one] > 0:
                for other in range(1, size):
                    gain = fields[other] - fields[one] - 2 * form[one, other]
                    if gain > best and signs[other] < 0:
                        first, second, best = one, other, gain
        if first == 0:
            return
        for index in (first, second):
            if index:
                signs[index] = -signs[index]
                for other in range(size):
                    fields[other] += 2 * signs[index] * form[index, other]
