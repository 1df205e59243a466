"""Sessions that took the same path, counted once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from navcore.core.arrays import Ints
from navcore.core.sessions import Sessions


@dataclass(frozen=True)
class DistinctPaths:
    """Commonest first, then shortest first. The order of the sessions plays no part."""

    paths: Sessions
    counts: Ints
    # For each of the original sessions, its place in `paths`.
    places: Ints


def distinct_paths(sessions: Sessions) -> DistinctPaths:
    _, first, places, counts = np.unique(
        path_hashes(sessions), return_index=True, return_inverse=True, return_counts=True
    )
    order = np.lexsort((sessions.lengths[first], -counts))
    bare = Sessions(sessions.page_ids, sessions.offsets, sessions.pages)
    return DistinctPaths(bare.select(first[order]), counts[order], np.argsort(order)[places])


def path_hashes(sessions: Sessions) -> NDArray[np.uint64]:
    """The sum of a well-mixed 64-bit hash of each (step, page) identifies a path."""
    steps = np.arange(sessions.page_views) - np.repeat(sessions.offsets[:-1], sessions.lengths)
    mixed = ((steps << 32) + sessions.page_ids + 1).view(np.uint64)
    for multiplier in (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93, 0xD6E8FEB86659FD93):
        mixed *= np.uint64(multiplier)
        mixed ^= mixed >> np.uint64(32)
    return np.add.reduceat(mixed, sessions.offsets[:-1])
