"""A conditional logit over candidate pages, fitted by stochastic gradient steps.

A candidate's score is linear in its features and in a small ReLU layer over them, plus one
weight for each pair of the candidate and a cue, such as a page seen earlier. Features are laid out
as [feature, candidate], so the inner loops run over candidates and vectorise.
"""

from typing import NamedTuple

import numpy as np

from navcore.core.arrays import Floats, Ints
from navcore.core.compiled import float_kernel

_BATCH = 16


class Weights(NamedTuple):
    # Row 0 is the linear part. Each other row is a ReLU unit, with its own weight last.
    dense: Floats
    # For each hashed pair: its weight, and the sum of its squared gradients.
    pairs: Floats


@float_kernel
def _score_case(
    dense: Floats,
    pairs: Floats,
    features: Floats,
    candidates: Ints,
    cues: Ints,
    units: Floats,
    probabilities: Floats,
) -> None:
    """Leave each candidate's probability in `probabilities`, and the hidden layer in `units`."""
    width, mask = len(candidates), len(pairs) - 1
    for unit in range(len(dense)):
        for slot in range(width):
            units[unit, slot] = 0
        for feature in range(len(features)):
            weight = dense[unit, feature]
            for slot in range(width):
                units[unit, slot] += weight * features[feature, slot]
    for slot in range(width):
        probabilities[slot] = units[0, slot]
    for unit in range(1, len(dense)):
        weight = dense[unit, -1]
        for slot in range(width):
            units[unit, slot] = max(units[unit, slot], np.float32(0))
            probabilities[slot] += weight * units[unit, slot]
    for cue in cues:
        if cue >= 0:
            for slot in range(width):
                probabilities[slot] += pairs[(cue + candidates[slot]) & mask, 0]
    best, total = np.float32(-1e30), np.float32(0)
    for slot in range(width):
        if candidates[slot] >= 0:
            best = max(best, probabilities[slot])
    for slot in range(width):
        probabilities[slot] = (
            np.exp(max(probabilities[slot] - best, np.float32(-60))) if candidates[slot] >= 0 else 0
        )
        total += probabilities[slot]
    for slot in range(width):
        probabilities[slot] /= total


@float_kernel
def score(weights: Weights, features: Floats, candidates: Ints, cues: Ints) -> Floats:
    dense, pairs = weights
    probabilities = np.empty(candidates.shape, np.float32)
    units = np.empty((len(dense), candidates.shape[1]), np.float32)
    for case in range(len(candidates)):
        _score_case(
            dense, pairs, features[case], candidates[case], cues[case], units, probabilities[case]
        )
    return probabilities


@float_kernel
def _add_gradient(
    dense: Floats, features: Floats, units: Floats, errors: Floats, blame: Floats, gradient: Floats
) -> None:
    """Of minus the answer's log-probability. `errors` are the probabilities, less 1 at the answer.

    They are also the gradient of each candidate's pair weights. `blame` is room to work in.
    """
    for unit in range(len(dense)):
        weight, total = dense[unit, -1], np.float32(0)
        for slot in range(len(errors)):
            through = weight if units[unit, slot] > 0 else np.float32(0)
            blame[slot] = errors[slot] * (through if unit else np.float32(1))
            total += errors[slot] * units[unit, slot]
        if unit:
            gradient[unit, -1] += total
        for feature in range(len(features)):
            total = np.float32(0)
            for slot in range(len(errors)):
                total += blame[slot] * features[feature, slot]
            gradient[unit, feature] += total


@float_kernel
def fit(
    weights: Weights,
    features: Floats,
    candidates: Ints,
    cues: Ints,
    answers: Ints,
    order: Ints,
    pairs_from: int,
    dense_rate: float,
    pair_rate: float,
    pair_damping: float,
) -> None:
    """One step for each case in `order`.

    `dense` moves by Adam with a falling rate, and `pairs` by AdaGrad from step `pairs_from` on.
    """
    dense, pairs = weights
    width, mask = candidates.shape[1], len(pairs) - 1
    units, errors = np.empty((len(dense), width), np.float32), np.empty(width, np.float32)
    blame = np.empty(width, np.float32)
    gradient, mean, square = np.zeros_like(dense), np.zeros_like(dense), np.zeros_like(dense)
    for step in range(len(order)):
        case = order[step]
        own, pages = features[case], candidates[case]
        _score_case(dense, pairs, own, pages, cues[case], units, errors)
        errors[answers[case]] -= 1
        _add_gradient(dense, own, units, errors, blame, gradient)
        for slot in range(width if step >= pairs_from else 0):
            if abs(errors[slot]) > 1e-3:
                for cue in cues[case]:
                    if cue >= 0:
                        pair = (cue + pages[slot]) & mask
                        pairs[pair, 1] += errors[slot] ** 2
                        pairs[pair, 0] -= (
                            pair_rate * errors[slot] / np.sqrt(pair_damping + pairs[pair, 1])
                        )
        if step % _BATCH == _BATCH - 1:
            warmth = np.sqrt(1 - 0.999 ** (step // _BATCH + 1))
            rate = np.float32(dense_rate * warmth * (1 - step / len(order)))
            for unit in range(len(dense)):
                for feature in range(dense.shape[1]):
                    slope = gradient[unit, feature]
                    mean[unit, feature] += np.float32(0.1) * (
                        slope + np.float32(1e-12) - mean[unit, feature]
                    )
                    square[unit, feature] += np.float32(0.001) * (
                        slope * slope - square[unit, feature]
                    )
                    dense[unit, feature] -= (
                        rate
                        * mean[unit, feature]
                        / np.sqrt(square[unit, feature] + np.float32(1e-8))
                    )
                    gradient[unit, feature] = 0
