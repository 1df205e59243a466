"""A goal page, from the automaton: the chance of reaching it from each state, by sparse solves."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lgmres

from navcore.arrays import Bools, Floats, largest_first, total_by
from navcore.automata.automaton import Automaton
from navcore.errors import InputError

_PAGES_WEIGHED = 20


@dataclass(frozen=True)
class Prospects:
    # For each state: the chance that a session there views the goal later on,
    chances: Floats
    # and the clicks that this takes on average if it does (NaN if it cannot).
    clicks: Floats
    # For the busiest pages: the share of the goal's sessions that view the page on their way.
    reliance: dict[str, float]


def prospects(automaton: Automaton, goal: str) -> Prospects:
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
                "The chances of this goal cannot be computed: sessions circle for too long."
            )
        return np.asarray(answer).clip(0)

    chances = solved(~arrives, at_once)
    chances[chances < 1e-9] = 0
    clicks = np.divide(
        solved(~arrives, chances), chances, out=np.full(size, np.nan), where=chances > 0
    )
    promise = np.bincount(automaton.edge_pages, automaton.edge_counts * chances[targets] * ~arrives)
    reliance = {
        automaton.pages[page]: float(
            1 - solved(~arrives & (automaton.edge_pages != page), at_once)[0] / chances[0]
        )
        for page in largest_first(promise)[:_PAGES_WEIGHED]
        if promise[page] and chances[0]
    }
    return Prospects(chances, clicks, dict(sorted(reliance.items(), key=lambda entry: -entry[1])))
