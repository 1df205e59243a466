"""How a candidate compares with one settled state."""

import math

from navcore.automata.kernels.graph import NONE, find_edge
from navcore.automata.kernels.statistics import (
    HOEFFDING,
    MergeTest,
    could_differ_from_none,
    differ,
)
from navcore.core.arrays import Floats, Ints, Structs
from navcore.core.compiled import inner_kernel

AGREE, ENDING = -2, -1
PRIOR_STRENGTH = 30.0


@inner_kernel
def first_difference(
    states: Structs,
    edges: Structs,
    buckets: Ints,
    pairs: Ints,
    test: MergeTest,
    settled: int,
    candidate: int,
) -> tuple[int, int]:
    """Alergia's recursive test, breadth first.

    Returns the page that differs (or ENDING, or AGREE), and the row of `pairs` that holds the last
    two states compared.
    """
    # With this few visits, a state and all below it pass the Hoeffding test against anything.
    too_few = test.critical**2 if test.kind == HOEFFDING else 0.0
    pairs[0, 0], pairs[0, 1] = settled, candidate
    row, rows = 0, 1
    while row < rows:
        left, right = states[pairs[row, 0]], states[pairs[row, 1]]
        n1, n2 = left["visits"], right["visits"]
        if differ(test, n1, left["ends"], n2, right["ends"]):
            return ENDING, row
        unmatched = n1 - left["ends"]
        edge = right["first_edge"]
        while edge != NONE:
            page, target = edges[edge]["page"], edges[edge]["target"]
            twin = find_edge(states, edges, buckets, pairs[row, 0], page)
            count = 0 if twin == NONE else edges[twin]["count"]
            if differ(test, n1, count, n2, edges[edge]["count"]):
                return page, row
            unmatched -= count
            # In the HPA a page leads to one state from everywhere, so nothing is left to compare.
            if count and edges[twin]["target"] != target and states[target]["visits"] > too_few:
                pairs[rows, 0], pairs[rows, 1] = states[edges[twin]["target"]]["home"], target
                rows += 1
            edge = edges[edge]["next"]

        # Of the pages that only the settled side has, only a large count can differ.
        edge = left["first_edge"]
        worth_a_look = could_differ_from_none(test, n1, min(unmatched, left["largest_count"]), n2)
        while worth_a_look and edge != NONE:
            page, count = edges[edge]["page"], edges[edge]["count"]
            if (
                could_differ_from_none(test, n1, count, n2)
                and find_edge(states, edges, buckets, pairs[row, 1], page) == NONE
                and differ(test, n1, count, n2, 0)
            ):
                return page, row
            edge = edges[edge]["next"]
        row += 1
    return AGREE, rows - 1


@inner_kernel
def log_bayes_factor(
    states: Structs,
    edges: Structs,
    buckets: Ints,
    edge_priors: Floats,
    ending_priors: Floats,
    settled: int,
    candidate: int,
) -> float:
    """One next-page distribution for both states against one each, under a Dirichlet prior.

    This is the candidate's likelihood given the settled counts, over its likelihood given none,
    so only the pages that the candidate has take part.
    """
    left, right = states[settled], states[candidate]
    prior = PRIOR_STRENGTH * ending_priors[right["page"]]
    score = _log_gain(prior, left["ends"], right["ends"])
    edge = right["first_edge"]
    while edge != NONE:
        twin = find_edge(states, edges, buckets, settled, edges[edge]["page"])
        if twin != NONE:
            prior = PRIOR_STRENGTH * edge_priors[edge]
            score += _log_gain(prior, edges[twin]["count"], edges[edge]["count"])
        edge = edges[edge]["next"]
    return score - _log_gain(PRIOR_STRENGTH, left["visits"], right["visits"])


@inner_kernel
def _log_gain(prior: float, known: int, new: int) -> float:
    """log of the rising factorial (prior + known)^new over prior^new."""
    if known == 0 or new == 0:
        return 0.0
    if new > 24:  # up to here, the products below are quicker and cannot overflow
        with_known = math.lgamma(prior + known + new) - math.lgamma(prior + known)
        return with_known - math.lgamma(prior + new) + math.lgamma(prior)
    with_known, without = 1.0, 1.0
    for index in range(new):
        with_known *= prior + known + index
        without *= prior + index
    return math.log(with_known / without)
