"""What a session's own past says about each candidate page."""

import numpy as np

from navcore.core.arrays import Floats, Ints
from navcore.core.compiled import kernel

# Looking no further back keeps the cost of a case independent of the session's length.
MEMORY = 100
HISTORY_FEATURES = 12


@kernel
def pages_back(page_ids: Ints, positions: Ints, seen: Ints, distance: int, start: int) -> Ints:
    """Each case's page `distance` views ago: `start` just before its first, and -1 before that."""
    pages = np.empty(len(positions), np.int32)
    for case in range(len(positions)):
        page = page_ids[max(positions[case] - distance, 0)]
        pages[case] = page if distance < seen[case] else start if distance == seen[case] else -1
    return pages


@kernel
def recent_pages(page_ids: Ints, positions: Ints, seen: Ints, count: int) -> Ints:
    """Each case's latest distinct known pages, newest first, padded with -1."""
    recent = np.full((len(positions), count), -1, np.int32)
    for case in range(len(positions)):
        found = 0
        for distance in range(min(seen[case], MEMORY)):
            page = page_ids[positions[case] - distance]
            is_new = page >= 0
            for slot in range(found):
                is_new &= recent[case, slot] != page
            if is_new:
                recent[case, found] = page
                found += 1
                if found == count:
                    break
    return recent


@kernel
def describe_history(
    page_ids: Ints, positions: Ints, seen: Ints, candidates: Ints, page_count: int, features: Floats
) -> None:
    """Fill the first HISTORY_FEATURES of `features[case, :, slot]`, which start as zeros."""
    slots = np.full(page_count + 1, -1, np.int32)  # the extra entry takes unknown pages
    trail = np.empty(MEMORY, np.int32)
    for case in range(len(positions)):
        for slot in range(candidates.shape[1]):
            if candidates[case, slot] >= 0:
                slots[candidates[case, slot]] = slot
        here, span = positions[case], min(seen[case], MEMORY)
        first, own = here - span + 1, features[case]
        depth, repeats, run = 0, 0, 0
        for view in range(first, here + 1):
            page, distance = page_ids[view], here - view
            run = run + 1 if view > first and page == page_ids[view - 1] else 1
            # The trail is the browser's history: returning to a page on it goes back to there.
            place = 0
            while place < depth and trail[place] != page:
                place += 1
            repeats += place < depth
            trail[place], depth = page, place + 1
            slot = slots[page]
            if slot < 0:
                continue
            own[0, slot] = 1
            own[1, slot] += 1
            own[2, slot] = 1 / (1 + distance)
            if 0 < distance <= 2:
                own[2 + distance, slot] = 1
            if view > first and page_ids[view - 1] == page_ids[here]:
                own[5, slot] += 1
        for slot in range(candidates.shape[1]):
            if own[0, slot]:
                own[1, slot], own[5, slot] = np.log1p(own[1, slot]), np.log1p(own[5, slot])
            own[9, slot], own[10, slot] = np.log(seen[case]), repeats / span
            own[11, slot] = np.log(run)
        for feature, place in ((6, depth - 1), (7, depth - 2), (8, 0)):
            if place >= 0 and slots[trail[place]] >= 0:
                own[feature, slots[trail[place]]] = 1
        for slot in range(candidates.shape[1]):
            slots[candidates[case, slot]] = -1
