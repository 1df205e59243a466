"""Building the prefix tree of the sessions."""

import numpy as np

from navcore.core.arrays import Ints
from navcore.core.compiled import kernel
from navcore.core.kernels.counting import shell_sort


@kernel
def prefix_tree(page_ids: Ints, offsets: Ints, page_count: int) -> tuple[Ints, Ints, Ints, Ints]:
    """For each node: its parent, the page that enters it, its visits and its endings.

    Nodes are numbered depth first, so that a subtree lies together in memory. The sessions at a
    node lie side by side in `cursors`, and sorting them by their next page gives its children.
    """
    sessions = len(offsets) - 1
    stream = np.empty(len(page_ids) + sessions, np.int32)
    cursors = np.empty(sessions, np.int64)
    for session in range(sessions):
        cursors[session] = offsets[session] + session
        for view in range(offsets[session], offsets[session + 1]):
            stream[view + session] = page_ids[view]
        stream[offsets[session + 1] + session] = -1

    # Sized for the worst case. Memory that is never written is never claimed.
    capacity = len(page_ids) + 1
    parent, page = np.empty(capacity, np.int32), np.empty(capacity, np.int32)
    visits, ends = np.empty(capacity, np.int32), np.empty(capacity, np.int32)
    tally, present = np.zeros(page_count, np.int32), np.empty(page_count, np.int32)
    moving, moving_page = np.empty(sessions, np.int64), np.empty(sessions, np.int32)
    # Nodes that have no number yet: their parent, page, first cursor and visits.
    waiting = np.empty((sessions + 1, 4), np.int32)
    waiting[0, 0], waiting[0, 1], waiting[0, 2], waiting[0, 3] = -1, -1, 0, sessions

    node, pending = 0, 1
    while pending:
        pending -= 1
        parent[node], page[node] = waiting[pending, 0], waiting[pending, 1]
        first, visits[node] = waiting[pending, 2], waiting[pending, 3]
        going_on, distinct = 0, 0
        for slot in range(first, first + visits[node]):
            following = stream[cursors[slot]]
            if following >= 0:
                moving[going_on], moving_page[going_on] = cursors[slot] + 1, following
                going_on += 1
                if tally[following] == 0:
                    present[distinct] = following
                    distinct += 1
                tally[following] += 1
        ends[node] = visits[node] - going_on
        if distinct > 1:
            shell_sort(present, distinct)
        for index in range(distinct - 1, -1, -1):
            following = present[index]
            waiting[pending, 0], waiting[pending, 1] = node, following
            waiting[pending, 2], waiting[pending, 3] = first, tally[following]
            tally[following] = first
            first += waiting[pending, 3]
            pending += 1
        for index in range(going_on):
            cursors[tally[moving_page[index]]] = moving[index]
            tally[moving_page[index]] += 1
        for index in range(distinct):
            tally[present[index]] = 0
        node += 1
    return parent[:node], page[:node], visits[:node], ends[:node]


@kernel
def ranks_by_depth(parents: Ints) -> Ints:
    """Each node's place when they are ordered by depth, and otherwise stay in their order."""
    ranks, starts = np.zeros(len(parents), np.int32), np.zeros(len(parents) + 1, np.int32)
    starts[1], deepest = 1, 0
    for node in range(1, len(parents)):
        depth = ranks[parents[node]] + 1
        ranks[node], deepest = depth, max(deepest, depth)
        starts[depth + 1] += 1
    for depth in range(deepest):
        starts[depth + 1] += starts[depth]
    for node in range(len(parents)):
        depth = ranks[node]
        ranks[node] = starts[depth]
        starts[depth] += 1
    return ranks
