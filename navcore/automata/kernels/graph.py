"""The automaton while it is being merged: states and edges as records in two flat arrays.

A state's edges form a linked list. Those of a wide state are also in one shared hash table, so a
lookup takes constant time and memory does not depend on the number of pages.
"""

import numpy as np

from navcore.core.arrays import Ints, Structs
from navcore.core.compiled import inlined, lean_kernel

NONE = -1
UNTOUCHED, CANDIDATE, SETTLED, GONE = 0, 1, 2, 3
_WIDE = 6

STATE = np.dtype(
    [
        ("page_bits", "i8"),  # bit p mod 64 is set if it has an edge for page p
        ("visits", "i4"),
        ("ends", "i4"),
        ("first_edge", "i4"),
        ("degree", "i4"),
        ("largest_count", "i4"),
        ("page", "i4"),  # the page that first entered it
        ("rank", "i4"),  # the lowest among the initial states that were merged into it
        ("home", "i4"),  # itself, or the state it was merged into
        ("role", "i4"),
        ("link", "i4"),  # the next settled state of its group
    ]
)
EDGE = np.dtype(
    [
        ("owner", "i4"),
        ("page", "i4"),
        ("count", "i4"),
        ("target", "i4"),
        ("next", "i4"),
        ("next_in_bucket", "i4"),
    ]
)


@inlined
def _bucket(buckets: Ints, state: int, page: int) -> int:
    return (state * 40_503 + page * 7_919 + (state >> 7)) & (len(buckets) - 1)


@inlined
def find_edge(states: Structs, edges: Structs, buckets: Ints, state: int, page: int) -> int:
    if not states[state]["page_bits"] >> (page & 63) & 1:
        edge = NONE
    elif states[state]["degree"] <= _WIDE:
        edge = states[state]["first_edge"]
        while edge != NONE and edges[edge]["page"] != page:
            edge = edges[edge]["next"]
    else:
        edge = buckets[_bucket(buckets, state, page)]
        while edge != NONE and (edges[edge]["page"] != page or edges[edge]["owner"] != state):
            edge = edges[edge]["next_in_bucket"]
    return int(edge)


@inlined
def attach(states: Structs, edges: Structs, buckets: Ints, edge: int, owner: int) -> None:
    state = states[owner]
    edges[edge]["owner"], edges[edge]["next"] = owner, state["first_edge"]
    state["first_edge"] = edge
    state["degree"] += 1
    state["page_bits"] |= 1 << (edges[edge]["page"] & 63)
    state["largest_count"] = max(state["largest_count"], edges[edge]["count"])
    if state["degree"] > _WIDE:
        listed = edge
        for _ in range(state["degree"] if state["degree"] == _WIDE + 1 else 1):
            bucket = _bucket(buckets, owner, edges[listed]["page"])
            edges[listed]["next_in_bucket"], buckets[bucket] = buckets[bucket], listed
            listed = edges[listed]["next"]


@inlined
def detach(states: Structs, edges: Structs, buckets: Ints, edge: int) -> None:
    """Take an edge from a state that is going away."""
    owner = edges[edge]["owner"]
    edges[edge]["owner"] = NONE
    if states[owner]["degree"] > _WIDE:
        bucket = _bucket(buckets, owner, edges[edge]["page"])
        before = buckets[bucket]
        if before == edge:
            buckets[bucket] = edges[edge]["next_in_bucket"]
        else:
            while edges[before]["next_in_bucket"] != edge:
                before = edges[before]["next_in_bucket"]
            edges[before]["next_in_bucket"] = edges[edge]["next_in_bucket"]


@lean_kernel
def fill(
    states: Structs,
    edges: Structs,
    buckets: Ints,
    state_pages: Ints,
    ranks: Ints,
    visits: Ints,
    ends: Ints,
    sources: Ints,
    targets: Ints,
    counts: Ints,
) -> None:
    for number in range(len(states)):
        state = states[number]
        state["visits"], state["ends"] = visits[number], ends[number]
        state["first_edge"], state["degree"], state["largest_count"] = NONE, 0, 0
        state["page"], state["rank"], state["home"] = state_pages[number], ranks[number], number
        state["role"], state["link"], state["page_bits"] = UNTOUCHED, NONE, 0
    for number in range(len(edges) - 1, -1, -1):
        edge = edges[number]
        edge["page"], edge["count"] = state_pages[targets[number]], counts[number]
        edge["target"] = targets[number]
        attach(states, edges, buckets, number, sources[number])
