"""Conversion probabilities and removal effects, by sparse solves on the automaton."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lgmres

from navcore.automata.automaton import Automaton
from navcore.core.arrays import Bools, Floats, largest_first, total_by
from navcore.core.errors import InputError

_PAGES_WEIGHED = 20


@dataclass(frozen=True)
class ConversionProbabilities:
    # For each state: the probability that a session there views the goal later on,
    probabilities: Floats
    # and the clicks that this takes on average if it does (NaN if it cannot).
    clicks: Floats
    # For the busiest pages: the share of the goal's sessions that view the page on their way.
    removal_effects: dict[str, float]


def conversion_probabilities(automaton: Automaton, goal: str) -> ConversionProbabilities:
    """These follow the observed transitions. They are associations, and say nothing of causes."""
    size, goal_id = len(automaton), automaton.pages.index(goal)
    sources, targets = automaton.edge_sources, automaton.edge_targets
    shares = automaton.edge_counts / automaton.visits[sources]
    arrives = automaton.edge_pages == goal_id
    at_once = total_by(sources[arrives], shares[arrives], size)

    def solved(usable: Bools, right: Floats) -> Floats:
        """x = right + Px, over the `usable` transitions."""
        moves = sparse.csr_array((shares * usable, targets, automaton.edge_offsets), (size, size))
        answer, unfinished = lgmres(
            sparse.eye_array(size, format="csr") - moves, right, rtol=1e-10, maxiter=300
        )
        if unfinished:
            raise InputError(
                "The probabilities of this goal cannot be computed: sessions circle for too long."
            )
        return np.asarray(answer).clip(0)

    probabilities = solved(~arrives, at_once)
    probabilities[probabilities < 1e-9] = 0
    clicks = np.divide(
        solved(~arrives, probabilities),
        probabilities,
        out=np.full(size, np.nan),
        where=probabilities > 0,
    )
    promise = np.bincount(
        automaton.edge_pages, automaton.edge_counts * probabilities[targets] * ~arrives
    )
    removal_effects = {
        automaton.pages[page]: float(
            1 - solved(~arrives & (automaton.edge_pages != page), at_once)[0] / probabilities[0]
        )
        for page in largest_first(promise)[:_PAGES_WEIGHED]
        if promise[page] and probabilities[0]
    }
    return ConversionProbabilities(
        probabilities, clicks, dict(sorted(removal_effects.items(), key=lambda entry: -entry[1]))
    )
