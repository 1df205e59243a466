"""Texts kept as codes into a sorted list of the distinct ones."""

from collections.abc import Sequence

import numpy as np

from navcore.core.arrays import Ints, offsets_of

Coded = tuple[Ints, tuple[str, ...]]


def coded(texts: Sequence[str]) -> Coded:
    values = tuple(sorted(set(texts)))
    position = {value: number for number, value in enumerate(values)}
    return np.array([position[text] for text in texts], np.int32), values


def in_one_list(parts: Sequence[Coded]) -> Coded:
    """Codes into several lists of texts, as codes into one."""
    recoded, values = coded([text for _, texts in parts for text in texts])
    starts = offsets_of(np.array([len(texts) for _, texts in parts]))
    codes = [recoded[start + own] for (own, _), start in zip(parts, starts, strict=False)]
    return without_unused(np.concatenate(codes), values)


def without_unused(codes: Ints, values: tuple[str, ...]) -> Coded:
    used = np.zeros(len(values), np.bool_)
    used[codes] = True
    renumbered = np.cumsum(used, dtype=np.int32) - 1
    return renumbered[codes], tuple(values[code] for code in np.flatnonzero(used).tolist())
