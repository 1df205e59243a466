"""Ranking pages under a forecast, and scoring the lists."""

import numpy as np

from navcore.core.arrays import Bools, Floats, Ints
from navcore.core.compiled import inlined, inner_kernel, kernel


@inlined
def _beats(
    probability: float, tie_rank: int, other_probability: float, other_tie_rank: int
) -> bool:
    return (probability > other_probability) | (
        (probability == other_probability) & (tie_rank < other_tie_rank)
    )


@inner_kernel
def _select_best(
    tie_ranks: Ints, probabilities: Floats, count: int, by_base: Ints, top: Ints, best: Ints
) -> None:
    """Fill `top` with the best of the first `count` pages that have a probability."""
    filled, bar = 0, 0.0
    for index in range(count):
        probability, place = probabilities[index], filled
        if probability < bar or probability <= 0:
            continue
        while place > 0 and _beats(
            probability,
            tie_ranks[index],
            probabilities[best[place - 1]],
            tie_ranks[best[place - 1]],
        ):
            if place < len(top):
                best[place] = best[place - 1]
            place -= 1
        if place < len(top):
            best[place], filled = index, min(filled + 1, len(top))
            bar = probabilities[best[filled - 1]] if filled == len(top) else 0.0
    for place in range(filled):
        top[place] = by_base[tie_ranks[best[place]]]


@kernel
def rank_forecast(
    offsets: Ints,
    columns: Ints,
    values: Floats,
    rows: Ints,
    weights: Floats,
    base: Floats,
    base_weights: Floats,
    by_base: Ints,
    hidden: Ints,
    turns: Ints,
    length: int,
) -> tuple[Ints, Ints]:
    """Each case's best `length` pages, padded with -1, and the hidden page's rank from 1.

    `by_base` lists the pages by falling base probability, and its order breaks every tie. A page
    with zero probability is not ranked: if it is the hidden one, the rank is 0. Cases are taken
    in `turns`,
    and one with the same forecast as the one before reuses its work.
    """
    size = len(by_base)
    tie_ranks = np.empty(size, np.int32)
    for place in range(size):
        tie_ranks[by_base[place]] = place
    top, ranks = np.full((len(rows), length), -1, np.int32), np.zeros(len(rows), np.int32)
    # The tie ranks and probabilities of the pages in a case's rows, and each page's place there.
    touched, probabilities = np.empty(size, np.int32), np.empty(size)
    stamps, slots = np.full(size, -1, np.int32), np.empty(size, np.int32)
    best = np.empty(length, np.int32)

    before, stamp, count = -1, -1, 0
    for case in turns:
        floor = base_weights[case]
        is_same = before >= 0 and floor == base_weights[before]
        for term in range(rows.shape[1]):
            is_same &= rows[case, term] == rows[before, term]
            is_same &= weights[case, term] == weights[before, term]
        if is_same:
            for place in range(length):
                top[case, place] = top[before, place]
        else:
            stamp, count = case, 0
            for term in range(rows.shape[1]):
                row = rows[case, term]
                for cell in range(offsets[row], offsets[row + 1] if row >= 0 else 0):
                    page = columns[cell]
                    if page == size:
                        continue
                    if stamps[page] != stamp:
                        stamps[page], slots[page] = stamp, count
                        touched[count], probabilities[count] = tie_ranks[page], floor * base[page]
                        count += 1
                    probabilities[slots[page]] += weights[case, term] * values[cell]
            # Pages in no row follow the base's order, so only its first few can make the list.
            listed = count
            for tie_rank in range(min(length, size)):
                if stamps[by_base[tie_rank]] != stamp:
                    touched[listed], probabilities[listed] = (
                        tie_rank,
                        floor * base[by_base[tie_rank]],
                    )
                    listed += 1
            _select_best(touched, probabilities, listed, by_base, top[case], best)
        before = case

        target = hidden[case]
        if target < 0:
            continue
        own = probabilities[slots[target]] if stamps[target] == stamp else floor * base[target]
        if own <= 0:
            continue
        low, high = 0, size
        while low < high:
            middle = (low + high) // 2
            if _beats(floor * base[by_base[middle]], middle, own, tie_ranks[target]):
                low = middle + 1
            else:
                high = middle
        ahead, own_tie = low, tie_ranks[target]
        for index in range(count):
            ahead += (touched[index] >= low) & _beats(
                probabilities[index], touched[index], own, own_tie
            )
        ranks[case] = ahead + 1
    return top, ranks


@kernel
def useful_places(
    top: Ints,
    page_ids: Ints,
    requested: Bools,
    offsets: Ints,
    session_index: Ints,
    positions: Ints,
    page_count: int,
) -> Ints:
    """How many lists hold a page of their session at each place, and how many ideal lists would.

    Two more rows count only pages still to come. Views that were not `requested` count in none.
    Cases come in the order of their positions.
    """
    length = top.shape[1]
    counts = np.zeros((4, length), np.int64)
    last_view = np.full(page_count, -1, np.int64)
    session, distinct, to_come, passed = -1, 0, 0, 0
    for case in range(len(top)):
        if session_index[case] != session:
            session, distinct = session_index[case], 0
            for view in range(offsets[session], offsets[session + 1]):
                if requested[view]:
                    distinct += last_view[page_ids[view]] < offsets[session]
                    last_view[page_ids[view]] = view
            to_come, passed = distinct, offsets[session]
        while passed <= positions[case]:
            to_come -= last_view[page_ids[passed]] == passed
            passed += 1
        for place in range(length):
            page = top[case, place]
            if page >= 0:
                counts[0, place] += last_view[page] >= offsets[session]
                counts[2, place] += last_view[page] > positions[case]
            counts[1, place] += place < distinct
            counts[3, place] += place < to_come
    return counts
