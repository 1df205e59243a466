"""Conversion probabilities and removal effects, by sparse solves on the automaton."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lgmres

from navcore.automata.automaton import Automaton
from navcore.automata.naming import StateNames
from navcore.core.arrays import Bools, Floats, largest_first, total_by
from navcore.core.errors import InputError
from navcore.core.result import Result

if TYPE_CHECKING:
    import pandas as pd

_PAGES_WEIGHED = 20


@dataclass(frozen=True, eq=False, repr=False)
class ConversionProbabilities(Result):
    goal: str
    automaton: Automaton
    # For each state: the probability that a session there views the goal later on,
    probabilities: Floats
    # and the clicks that this takes on average if it does (NaN if it cannot).
    clicks: Floats
    # For the busiest pages: the share of conversions that would go if the page were a dead end.
    removal_effects: dict[str, float]

    @property
    def sentence(self) -> str:
        return (
            f"By the automaton, {self.probabilities[0]:.1%} of sessions reach {self.goal}, after "
            f"{self.clicks[0]:.1f} page views on average."
        )

    def to_frame(self) -> "pd.DataFrame":
        """The busiest states."""
        import pandas as pd

        names, states = StateNames(self.automaton), largest_first(self.automaton.visits)[:300]
        return pd.DataFrame(
            {
                "state": [names[state] for state in states],
                "views": self.automaton.visits[states],
                "conversion probability": self.probabilities[states],
                "clicks left, if reached": self.clicks[states],
            }
        )


def conversion_probabilities(automaton: Automaton, goal: str) -> ConversionProbabilities:
    """These follow the observed transitions. They are associations, and say nothing of causes."""
    if goal not in automaton.pages:
        raise InputError(f"No session in the segment reaches {goal}.")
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
        goal,
        automaton,
        probabilities,
        clicks,
        dict(sorted(removal_effects.items(), key=lambda entry: -entry[1])),
    )
