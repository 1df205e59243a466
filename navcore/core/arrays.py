"""Array types, and helpers for ragged data kept as one flat array plus offsets."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Structs = NDArray[Any]


def offsets_of(lengths: Ints) -> Ints:
    """Where each row starts, and after them where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def row_numbers(offsets: Ints) -> Ints:
    """For each item of the flat array, the row it belongs to."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def take_rows(offsets: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """The flat positions of the items of `rows`, and the offsets of those rows once gathered."""
    lengths = offsets[rows + 1] - offsets[rows]
    gathered = offsets_of(lengths)
    return np.repeat(offsets[rows] - gathered[:-1], lengths) + np.arange(gathered[-1]), gathered


def total_by(groups: Ints, values: Ints | Floats, size: int) -> Floats:
    """The total of `values` in each of `size` groups."""
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def sum_by(groups: Ints, values: Ints, size: int) -> Ints:
    return total_by(groups, values, size).astype(np.int64)


def largest_first(values: Ints | Floats) -> Ints:
    """Positions by falling value, ties in their present order."""
    return np.argsort(-values, kind="stable")


def heaviest(groups: Ints, weights: Ints | Floats, size: int) -> Ints:
    """For each of `size` groups, the position of its first heaviest item, or -1 if it has none."""
    most = np.full(size, -np.inf)
    np.maximum.at(most, groups, weights.astype(np.float64))
    winners = np.flatnonzero(weights == most[groups])
    first = np.full(size, len(groups))
    np.minimum.at(first, groups[winners], winners)
    return np.where(first < len(groups), first, -1)


def median_by(groups: Ints, values: Floats, size: int) -> Floats:
    """The median of `values` in each of `size` groups, or NaN where there is none."""
    offsets = offsets_of(np.bincount(groups, minlength=size))
    by_value = np.argsort(values)
    order = by_value[np.argsort(groups[by_value].astype(np.min_scalar_type(size)), kind="stable")]
    ordered, ends = np.append(values[order], np.nan), offsets[:-1] + offsets[1:]
    return np.where(np.diff(offsets), (ordered[(ends - 1) // 2] + ordered[ends // 2]) / 2, np.nan)
