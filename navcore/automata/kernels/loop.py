"""The red-blue merge loop that every learner shares. Red is "settled", blue is "candidate"."""

import math
from typing import NamedTuple

import numpy as np

from navcore.automata.kernels.compatibility import log_bayes_factor
from navcore.automata.kernels.graph import (
    CANDIDATE,
    GONE,
    NONE,
    SETTLED,
    UNTOUCHED,
    attach,
    detach,
    find_edge,
)
from navcore.automata.kernels.queue import Queue, drop_first, enqueue
from navcore.automata.kernels.search import Index, first_compatible, note_count, note_visits
from navcore.automata.kernels.statistics import MergeTest
from navcore.core.arrays import Floats, Ints, Structs
from navcore.core.compiled import inner_kernel, lean_kernel

PROMOTE_BELOW = -8.0

# One top-level decision. `target` is NONE for a promotion; `removed` counts the states folded away.
DECISION = np.dtype([("candidate", "i4"), ("target", "i4"), ("visits", "i4"), ("removed", "i4")])


class Workspace(NamedTuple):
    states: Structs
    edges: Structs
    buckets: Ints
    queue: Queue
    settled: Index
    # The first and last settled state of each group: one group a page if anchored, else one in all.
    groups: Ints
    pairs: Ints
    edge_priors: Floats
    ending_priors: Floats


@lean_kernel
def run(
    work: Workspace,
    test: MergeTest | None,
    trace: Structs,
    step: int,
    decided: int,
    until: int,
    budget: int,
) -> int:
    """Take steps from `step` on, and return the number of the next one.

    Stops at `until`, when no candidate is left, when the index is full, or after about `budget`
    comparisons. Steps before `decided` repeat what `trace` holds instead of testing again. The
    anchored learner has no `test`, which spares it the wait for Alergia's to compile.
    """
    states, queue = work.states, work.queue
    anchored = test is None
    if states[0]["role"] == UNTOUCHED:
        _settle(work, states[0]["home"], anchored)
    while step < until and queue.size[0] > 0 and budget > 0:
        candidate, decision = queue.members[0], trace[step]
        if step >= decided:
            if test is None:
                target, effort = _best_scoring(work, candidate)
            else:
                target, effort = first_compatible(
                    states, work.edges, work.buckets, work.pairs, work.settled, test, candidate
                )
            decision["candidate"], decision["target"] = candidate, target
            decision["visits"], decision["removed"] = states[candidate]["visits"], 0
            budget -= effort
        drop_first(queue)
        if decision["target"] == NONE:
            _settle(work, candidate, anchored)
        else:
            decision["removed"] = _fold(work, decision["target"], candidate, anchored)
        step += 1
        if work.settled.size[0] == work.settled.counts.shape[1]:
            break
    return step


@inner_kernel
def _best_scoring(work: Workspace, candidate: int) -> tuple[int, int]:
    states, edges, buckets = work.states, work.edges, work.buckets
    settled = work.groups[states[candidate]["page"] + 1, 0]
    best, best_score, page_visits, effort = NONE, -math.inf, 0, 1
    while settled != NONE:
        score = math.log(states[settled]["visits"]) + log_bayes_factor(
            states, edges, buckets, work.edge_priors, work.ending_priors, settled, candidate
        )
        # Scores equal but for rounding go to the older state.
        if score > best_score + 1e-9:
            best, best_score = settled, score
        page_visits += states[settled]["visits"]
        effort += 1
        settled = states[settled]["link"]
    if best == NONE or best_score - math.log(page_visits) < PROMOTE_BELOW:
        return NONE, effort
    return best, effort


@inner_kernel
def _settle(work: Workspace, state: int, anchored: bool) -> None:
    states, edges, groups = work.states, work.edges, work.groups
    states[state]["role"], states[state]["link"] = SETTLED, NONE
    group = states[state]["page"] + 1 if anchored else 0
    if groups[group, 0] == NONE:
        groups[group, 0] = state
    else:
        states[groups[group, 1]]["link"] = state
    groups[group, 1] = state
    index, place = work.settled, work.settled.size[0]
    index.members[place], index.places[state], index.size[0] = state, place, place + 1
    if len(index.counts):
        note_visits(index.counts, place, states[state]["visits"], states[state]["ends"])
    edge = states[state]["first_edge"]
    while edge != NONE:
        if len(index.counts):
            note_count(index.counts, place, edges[edge]["page"], edges[edge]["count"])
        if states[edges[edge]["target"]]["role"] == UNTOUCHED:
            enqueue(work.queue, states, edges[edge]["target"], anchored)
        edge = edges[edge]["next"]


@inner_kernel
def _fold(work: Workspace, target: int, candidate: int, anchored: bool) -> int:
    """Merge the candidate into the target, and every pair that determinism then asks for."""
    states, edges, buckets, pairs, queue = (
        work.states,
        work.edges,
        work.buckets,
        work.pairs,
        work.queue,
    )
    indexed, places = work.settled.counts, work.settled.places
    pairs[0, 0], pairs[0, 1] = target, candidate
    pending, removed = 1, 0
    # First in, first out: the processor can then fetch the next pair while it waits for this one.
    while removed < pending:
        kept = pairs[removed, 0]
        keeper, leaver = states[kept], states[pairs[removed, 1]]
        removed += 1
        leaver["role"], leaver["home"] = GONE, kept
        keeper["visits"] += leaver["visits"]
        keeper["ends"] += leaver["ends"]
        keeper["rank"] = min(keeper["rank"], leaver["rank"])
        if keeper["role"] == CANDIDATE:
            enqueue(queue, states, kept, anchored)
        is_indexed = len(indexed) > 0 and keeper["role"] == SETTLED
        if is_indexed:
            note_visits(indexed, places[kept], keeper["visits"], keeper["ends"])
        edge = leaver["first_edge"]
        while edge != NONE:
            following, child = edges[edge]["next"], edges[edge]["target"]
            detach(states, edges, buckets, edge)
            twin = find_edge(states, edges, buckets, kept, edges[edge]["page"])
            if twin == NONE:
                attach(states, edges, buckets, edge, kept)
                if keeper["role"] == SETTLED and states[child]["role"] == UNTOUCHED:
                    enqueue(queue, states, child, anchored)
            else:
                edges[twin]["count"] += edges[edge]["count"]
                keeper["largest_count"] = max(keeper["largest_count"], edges[twin]["count"])
                if edges[twin]["target"] != child:
                    edges[twin]["target"] = states[edges[twin]["target"]]["home"]
                    pairs[pending, 0], pairs[pending, 1] = edges[twin]["target"], child
                    pending += 1
            if is_indexed:
                own = edges[edge if twin == NONE else twin]
                note_count(indexed, places[kept], own["page"], own["count"])
            edge = following
    return removed
