"""Finding the first settled state that a candidate passes Alergia's test against.

There may be thousands, and nearly all fail. Two shortcuts rule them out, and neither can rule out
a state that would pass. An index finds those whose share of a page is surely too small, many at
once. The others first meet the probes: the comparisons that ruled out earlier states.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from navcore.automata.kernels.compatibility import AGREE, ENDING, first_difference
from navcore.automata.kernels.graph import NONE, find_edge
from navcore.automata.kernels.statistics import HOEFFDING, MergeTest, differ, least_count
from navcore.core.arrays import Bools, Floats, Ints, Structs
from navcore.core.compiled import inlined, inner_kernel

_VISITS, _ROOT, _ENDS, _GOING_ON, _FIRST_PAGE_ROW = range(5)
_MOST_PAGE_ROWS, _BLOCK = 256, 256
_FILTERS, _PROBES, _DEEPEST_PROBE = 6, 12, 8
# Keeping the counts up to date slows every fold, which pays only with more states than these.
UNINDEXED_STATES = 1024

# The candidate has `count` in `row` and its `twin`. The other fields are those of `least_count`.
_FILTER = np.dtype(
    [
        ("row", "i4"),
        ("twin", "i4"),
        ("count", "i4"),
        ("per_visit", "f4"),
        ("per_root", "f4"),
        ("constant", "f4"),
    ]
)
# `count` of `visits` went to `page`, after the pages of the path, which is stored backwards.
_PROBE = np.dtype([("page", "i4"), ("count", "i4"), ("visits", "i4"), ("depth", "i4")])


class Index(NamedTuple):
    """The settled states in their order. While they are few, `counts` has no rows."""

    size: Ints  # one number
    members: Ints
    places: Ints  # for each state that is a member
    # [row, place]. Pages may share a row, which then holds the largest of their counts.
    counts: Floats
    # Room to work in.
    filters: Structs
    plausible: Bools
    probes: Structs
    probe_paths: Ints
    probe_order: Ints


def empty_index(states: int, capacity: int) -> Index:
    return Index(
        np.zeros(1, np.int64),
        np.empty(states, np.int32),
        np.empty(states, np.int32),
        np.zeros((0, capacity), np.float32),
        np.empty(_FILTERS, _FILTER),
        np.empty(_BLOCK, np.bool_),
        np.empty(_PROBES, _PROBE),
        np.empty((_PROBES, _DEEPEST_PROBE), np.int32),
        np.empty(_PROBES, np.int32),
    )


def with_room(index: Index, states: Structs, edges: Structs, pages: int) -> Index:
    """A full index is made anew from the automaton, at twice the size."""
    size = int(index.size[0])
    if size < index.counts.shape[1]:
        return index
    counts = np.zeros((_FIRST_PAGE_ROW + min(pages, _MOST_PAGE_ROWS), 2 * size), np.float32)
    visits, ends = (states[field][index.members[:size]] for field in ("visits", "ends"))
    counts[:_FIRST_PAGE_ROW, :size] = visits, np.sqrt(visits), ends, visits - ends
    is_member = np.zeros(len(states) + 1, np.bool_)  # the last is for edges without an owner
    is_member[index.members[:size]] = True
    own = edges[np.flatnonzero(is_member.take(edges["owner"]))]
    for rows in _rows_of(own["page"]):
        np.maximum.at(counts, (rows, index.places[own["owner"]]), own["count"].astype(np.float32))
    return index._replace(counts=counts)


@inlined
def _rows_of(page: Any) -> tuple[Any, Any]:
    """As in a Bloom filter, pages that share one row seldom share both. The first 256 have one."""
    other = page + page // _MOST_PAGE_ROWS * 37
    return _FIRST_PAGE_ROW + page % _MOST_PAGE_ROWS, _FIRST_PAGE_ROW + other % _MOST_PAGE_ROWS


@inlined
def note_visits(counts: Floats, place: int, visits: int, ends: int) -> None:
    counts[_VISITS, place], counts[_ROOT, place] = visits, math.sqrt(visits)
    counts[_ENDS, place], counts[_GOING_ON, place] = ends, visits - ends


@inlined
def note_count(counts: Floats, place: int, page: int, count: int) -> None:
    for row in _rows_of(page):
        if counts[row, place] < count:
            counts[row, place] = count


@inner_kernel
def first_compatible(
    states: Structs,
    edges: Structs,
    buckets: Ints,
    pairs: Ints,
    index: Index,
    test: MergeTest,
    candidate: int,
) -> tuple[int, int]:
    """The state, or NONE, and about how many comparisons it took."""
    members, plausible, probes = index.members, index.plausible, index.probes
    paths, order = index.probe_paths, index.probe_order
    if test.kind == HOEFFDING and states[candidate]["visits"] <= test.critical**2:
        return members[0], 1  # with so few visits it passes against anything
    filters = (
        _choose_filters(states, edges, index.filters, test, candidate) if len(index.counts) else 0
    )
    known, effort = 0, 0
    for first in range(0, index.size[0], _BLOCK):
        width = min(_BLOCK, index.size[0] - first)
        effort += 1
        if filters and not _filter(index.counts, index.filters, filters, first, width, plausible):
            continue
        for place in range(width):
            if filters and not plausible[place]:
                continue
            settled = members[first + place]
            effort += 1
            if _fails_a_probe(states, edges, buckets, probes, paths, order, known, test, settled):
                continue
            page, row = first_difference(states, edges, buckets, pairs, test, settled, candidate)
            effort += row
            if page == AGREE:
                return settled, effort
            # The new probe takes a free place, or that of the least useful one.
            slot = known if known < _PROBES else order[_PROBES - 1]
            if _record(states, edges, buckets, probes, paths, slot, candidate, pairs[row, 1], page):
                known = min(known + 1, _PROBES)
                order[known - 1] = slot
    return NONE, effort


@inner_kernel
def _choose_filters(
    states: Structs, edges: Structs, filters: Structs, test: MergeTest, candidate: int
) -> int:
    """For ending, going on and each next page of the candidate. Those with the most counts stay."""
    state, used = states[candidate], 0
    edge, row, twin, count = state["first_edge"], _ENDS, _ENDS, state["ends"]
    while True:
        slot = used
        if used == _FILTERS:
            slot = 0
            for other in range(1, _FILTERS):
                slot = other if filters[other]["count"] < filters[slot]["count"] else slot
        if count > (filters[slot]["count"] if used == _FILTERS else 0):
            filters[slot]["row"], filters[slot]["twin"], filters[slot]["count"] = row, twin, count
            used = min(used + 1, _FILTERS)
        if row == _ENDS:
            row, twin, count = _GOING_ON, _GOING_ON, state["visits"] - state["ends"]
        elif edge != NONE:
            row, twin = _rows_of(edges[edge]["page"])
            count, edge = edges[edge]["count"], edges[edge]["next"]
        else:
            break
    for slot in range(used):
        own = filters[slot]
        own["per_visit"], own["per_root"], own["constant"] = least_count(
            test, state["visits"], own["count"]
        )
    return used


@inner_kernel
def _filter(
    counts: Floats, filters: Structs, used: int, first: int, width: int, plausible: Bools
) -> bool:
    """Mark the plausible states of one block, and tell whether there are any."""
    visits, roots = counts[_VISITS, first:], counts[_ROOT, first:]
    for number in range(used):
        own, left = filters[used - 1 - number], False  # pages rule out most, so they go first
        row, twin = counts[own["row"], first:], counts[own["twin"], first:]
        per_visit, per_root, constant = own["per_visit"], own["per_root"], own["constant"]
        for place in range(width):
            least = per_visit * visits[place] + per_root * roots[place] + constant
            enough = (row[place] >= least) & (twin[place] >= least)
            plausible[place] = enough & (plausible[place] | (number == 0))
            left |= plausible[place]
        if not left:
            return False
    return True


@inlined
def _count(states: Structs, edges: Structs, buckets: Ints, state: int, page: int) -> int:
    edge = NONE if page == ENDING else find_edge(states, edges, buckets, state, page)
    ends = states[state]["ends"] if page == ENDING else 0
    return int(ends if edge == NONE else edges[edge]["count"])


@inlined
def _fails_a_probe(
    states: Structs,
    edges: Structs,
    buckets: Ints,
    probes: Structs,
    paths: Ints,
    order: Ints,
    known: int,
    test: MergeTest,
    settled: int,
) -> bool:
    """A probe that rules the state out moves up in the `order`."""
    for turn in range(known):
        slot, state = order[turn], settled
        probe, depth = probes[slot], probes[slot]["depth"]
        while depth and state != NONE:
            depth -= 1
            edge = find_edge(states, edges, buckets, state, paths[slot, depth])
            state = NONE if edge == NONE else states[edges[edge]["target"]]["home"]
        if state == NONE:
            continue
        count = _count(states, edges, buckets, state, probe["page"])
        if differ(test, states[state]["visits"], count, probe["visits"], probe["count"]):
            order[turn], order[turn // 2] = order[turn // 2], slot
            return True
    return False


@inner_kernel
def _record(
    states: Structs,
    edges: Structs,
    buckets: Ints,
    probes: Structs,
    paths: Ints,
    slot: int,
    candidate: int,
    state: int,
    page: int,
) -> bool:
    """Keep the comparison of `page` at a state below the candidate, unless it lies too deep."""
    # Only a tree is compared below the candidate. Its edges are numbered by the state they enter.
    above, depth = state, 0
    while above != candidate:
        above, depth = edges[above - 1]["owner"], depth + 1
    if depth > _DEEPEST_PROBE:
        return False
    probe = probes[slot]
    probe["page"], probe["count"] = page, _count(states, edges, buckets, state, page)
    probe["visits"], probe["depth"] = states[state]["visits"], depth
    for step in range(depth):
        paths[slot, step], state = states[state]["page"], edges[state - 1]["owner"]
    return True
