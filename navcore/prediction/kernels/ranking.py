"""Ranking pages under a forecast, and scoring the lists."""

import numpy as np

from navcore.arrays import Floats, Ints
from navcore.compiled import inlined, kernel


@inlined
def _beats(chance: float, tie_rank: int, other_chance: float, other_tie_rank: int) -> bool:
    return chance > other_chance or (chance == other_chance and tie_rank < other_tie_rank)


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
    length: int,
) -> tuple[Ints, Ints]:
    """Each case's best `length` pages, padded with -1, and the hidden page's rank from 1.

    `by_base` lists the pages by falling base chance, and its order breaks every tie. A page with
    no chance is not ranked: if it is the hidden one, the rank is 0.
    """
    size = len(by_base)
    tie_ranks = np.empty(size, np.int32)
    for place in range(size):
        tie_ranks[by_base[place]] = place
    top, ranks = np.full((len(rows), length), -1, np.int32), np.zeros(len(rows), np.int32)
    top_chances, chances = np.empty(length), np.empty(size)
    touched_in, touched = np.full(size, -1, np.int64), np.empty(size, np.int32)

    for case in range(len(rows)):
        floor, count = base_weights[case], 0
        for term in range(rows.shape[1]):
            row = rows[case, term]
            for cell in range(offsets[row], offsets[row + 1] if row >= 0 else 0):
                page = columns[cell]
                if page == size:
                    continue
                if touched_in[page] != case:
                    touched_in[page], touched[count], chances[page] = case, page, floor * base[page]
                    count += 1
                chances[page] += weights[case, term] * values[cell]

        # Pages in no row follow the base's order, so only its first few can make the list.
        filled = 0
        for index in range(count + min(length, size)):
            page = touched[index] if index < count else by_base[index - count]
            if index >= count and touched_in[page] == case:
                continue
            chance = chances[page] if index < count else floor * base[page]
            place = filled
            while place > 0 and _beats(
                chance, tie_ranks[page], top_chances[place - 1], tie_ranks[top[case, place - 1]]
            ):
                if place < length:
                    top[case, place], top_chances[place] = (
                        top[case, place - 1],
                        top_chances[place - 1],
                    )
                place -= 1
            if place < length and chance > 0:
                top[case, place], top_chances[place] = page, chance
                filled = min(filled + 1, length)

        target = hidden[case]
        if target < 0:
            continue
        own = chances[target] if touched_in[target] == case else floor * base[target]
        if own <= 0:
            continue
        low, high = 0, size
        while low < high:
            middle = (low + high) // 2
            if _beats(floor * base[by_base[middle]], middle, own, tie_ranks[target]):
                low = middle + 1
            else:
                high = middle
        ranks[case] = low + 1
        for index in range(count):
            page = touched[index]
            if tie_ranks[page] >= low and _beats(
                chances[page], tie_ranks[page], own, tie_ranks[target]
            ):
                ranks[case] += 1
    return top, ranks


@kernel
def list_utilities(
    top: Ints,
    page_ids: Ints,
    offsets: Ints,
    owners: Ints,
    positions: Ints,
    page_count: int,
    worth: Floats,
) -> Floats:
    """For each case: the list's utility and its maximum, then both for pages still to come.

    `worth[j]` is what a useful page earns at place j. Cases come in the order of their positions.
    """
    best = np.zeros(len(worth) + 1)
    for place in range(len(worth)):
        best[place + 1] = best[place] + worth[place]
    utilities = np.zeros((len(top), 4))
    last_view = np.full(page_count, -1, np.int64)
    session, distinct, to_come, passed = -1, 0, 0, 0
    for case in range(len(top)):
        if owners[case] != session:
            session, distinct = owners[case], 0
            for view in range(offsets[session], offsets[session + 1]):
                distinct += last_view[page_ids[view]] < offsets[session]
                last_view[page_ids[view]] = view
            to_come, passed = distinct, offsets[session]
        while passed <= positions[case]:
            to_come -= last_view[page_ids[passed]] == passed
            passed += 1
        for place in range(len(worth)):
            page = top[case, place]
            if page >= 0 and last_view[page] >= offsets[session]:
                utilities[case, 0] += worth[place]
                utilities[case, 2] += worth[place] * (last_view[page] > positions[case])
        utilities[case, 1] = best[min(distinct, len(worth))]
        utilities[case, 3] = best[min(to_come, len(worth))]
    return utilities
