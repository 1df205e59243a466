"""Looking into a paused merge loop, for the replay."""

import numpy as np

from navcore.automata.kernels.compatibility import first_difference, log_bayes_factor
from navcore.automata.kernels.graph import NONE, find_edge
from navcore.automata.kernels.loop import Workspace
from navcore.automata.kernels.statistics import MergeTest
from navcore.core.arrays import Ints
from navcore.core.compiled import kernel


@kernel
def list_edges(work: Workspace, state: int) -> Ints:
    """One row for each edge: its page, count and target."""
    rows = np.empty((work.states[state]["degree"], 3), np.int64)
    edge = work.states[state]["first_edge"]
    for row in range(len(rows)):
        record = work.edges[edge]
        rows[row, 0], rows[row, 1] = record["page"], record["count"]
        rows[row, 2] = work.states[record["target"]]["home"]
        edge = record["next"]
    return rows


@kernel
def compare(work: Workspace, test: MergeTest, settled: int, candidate: int) -> tuple[int, int]:
    return first_difference(
        work.states, work.edges, work.buckets, work.pairs, test, settled, candidate
    )


@kernel
def successor(work: Workspace, state: int, page: int) -> int:
    edge = find_edge(work.states, work.edges, work.buckets, state, page)
    return NONE if edge == NONE else work.states[work.edges[edge]["target"]]["home"]


@kernel
def score(work: Workspace, settled: int, candidate: int) -> float:
    return log_bayes_factor(
        work.states,
        work.edges,
        work.buckets,
        work.edge_priors,
        work.ending_priors,
        settled,
        candidate,
    )
