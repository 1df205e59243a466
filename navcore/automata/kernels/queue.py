"""The candidates, in a four-way heap whose members can move up.

It keeps its own copy of what orders them, for reading the states would miss the cache each time.
"""

from typing import NamedTuple

from navcore.automata.kernels.graph import CANDIDATE
from navcore.core.arrays import Ints, Structs
from navcore.core.compiled import inlined, inner_kernel


class Queue(NamedTuple):
    size: Ints  # one number
    members: Ints
    keys: Ints
    places: Ints  # for each state that is a member


@inlined
def _put(members: Ints, keys: Ints, places: Ints, place: int, state: int, key: int) -> None:
    members[place], keys[place], places[state] = state, key, place


@inner_kernel
def enqueue(queue: Queue, states: Structs, state: int, busiest_first: bool) -> None:
    """Add a state, or move it up if it is a candidate already."""
    size, members, keys, places = queue
    record = states[state]
    if record["role"] != CANDIDATE:
        record["role"], places[state] = CANDIDATE, size[0]
        size[0] += 1
    place, key = places[state], record["rank"] - (record["visits"] * 2**32 if busiest_first else 0)
    while place > 0 and key < keys[(place - 1) >> 2]:
        above = (place - 1) >> 2
        _put(members, keys, places, place, members[above], keys[above])
        place = above
    _put(members, keys, places, place, state, key)


@inner_kernel
def drop_first(queue: Queue) -> None:
    size, members, keys, places = queue
    size[0] -= 1
    count, place = size[0], 0
    last, key = members[count], keys[count]
    while 4 * place + 1 < count:
        child = 4 * place + 1
        for other in range(child + 1, min(child + 4, count)):
            child = other if keys[other] < keys[child] else child
        if key <= keys[child]:
            break
        _put(members, keys, places, place, members[child], keys[child])
        place = child
    _put(members, keys, places, place, last, key)
