"""The candidates, in a binary heap whose members can move up. Slot 0 holds its size."""

from navcore.arrays import Ints, Structs
from navcore.automata.kernels.graph import CANDIDATE
from navcore.compiled import inlined, kernel


@inlined
def _goes_before(states: Structs, one: int, other: int, busiest_first: bool) -> bool:
    if busiest_first and states[one]["visits"] != states[other]["visits"]:
        return bool(states[one]["visits"] > states[other]["visits"])
    return bool(states[one]["rank"] < states[other]["rank"])


@kernel
def enqueue(queue: Ints, states: Structs, state: int, busiest_first: bool) -> None:
    """Add a state, or move it up if it is a candidate already."""
    if states[state]["role"] != CANDIDATE:
        queue[0] += 1
        states[state]["role"], states[state]["link"] = CANDIDATE, queue[0]
    place = states[state]["link"]
    while place > 1 and _goes_before(states, state, queue[place // 2], busiest_first):
        queue[place] = queue[place // 2]
        states[queue[place]]["link"] = place
        place //= 2
    queue[place], states[state]["link"] = state, place


@kernel
def drop_first(queue: Ints, states: Structs, busiest_first: bool) -> None:
    last = queue[queue[0]]
    queue[0] -= 1
    place = 1
    while 2 * place <= queue[0]:
        child = 2 * place
        if child < queue[0] and _goes_before(states, queue[child + 1], queue[child], busiest_first):
            child += 1
        if not _goes_before(states, queue[child], last, busiest_first):
            break
        queue[place] = queue[child]
        states[queue[place]]["link"] = place
        place = child
    queue[place], states[last]["link"] = last, place
