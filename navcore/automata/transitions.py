"""An automaton as a table."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from navcore.automata.automaton import Automaton
from navcore.automata.naming import StateNames
from navcore.core.result import Result
from navcore.core.wording import LEAVE, STILL_OPEN, counted

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Transitions(Result):
    """Every transition with its count, and its share of the visits to its state."""

    automaton: Automaton
    _table: "pd.DataFrame"

    @classmethod
    def of(cls, automaton: Automaton) -> "Transitions":
        table = transitions_frame(automaton).sort_values("count", ascending=False, kind="stable")
        return cls(automaton, table.reset_index(drop=True))

    @property
    def sentence(self) -> str:
        transitions = counted(len(self.automaton.edge_pages), "transition")
        states = counted(len(self.automaton), "state")
        return f"{transitions} between {states} ({self.automaton.settings.title})."

    def to_frame(self) -> "pd.DataFrame":
        """The busiest first."""
        return self._table.copy(deep=False)


def transitions_frame(automaton: Automaton) -> "pd.DataFrame":
    """By state: a row for each transition, for leaving, and for sessions that are still open."""
    import pandas as pd

    states, size = np.arange(len(automaton)), len(automaton.pages)
    sources = np.concatenate([automaton.edge_sources, states, states])
    pages = np.append(automaton.edge_pages, np.repeat([size, size + 1], len(states)))
    targets = np.append(automaton.edge_targets, np.full(2 * len(states), -1))
    counts = np.concatenate(
        [automaton.edge_counts, automaton.ends - automaton.open_ends, automaton.open_ends]
    )
    rows = np.lexsort((-counts, sources))
    rows = rows[counts[rows] > 0]
    names = np.array([*StateNames(automaton), ""], object)
    return pd.DataFrame(
        {
            "from state": names[sources[rows]],
            "next page": np.array([*automaton.pages, LEAVE, STILL_OPEN], object)[pages[rows]],
            "to state": names[targets[rows]],
            "count": counts[rows],
            "share": counts[rows] / automaton.visits[sources[rows]],
        }
    )
