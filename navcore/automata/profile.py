"""One state in detail, and the clusters of pages that the paper's learners form."""

from dataclasses import dataclass

import numpy as np

from navcore.arrays import Ints, heaviest, largest_first, row_numbers, sum_by
from navcore.automata.automaton import Automaton
from navcore.sessions.model import Sessions
from navcore.shares import Share
from navcore.wording import LEAVE, OTHER, START

_ROWS = 7


@dataclass(frozen=True)
class Traffic:
    """The sessions that an automaton was learned from, laid over its states."""

    automaton: Automaton
    sessions: Sessions
    states: Ints
    # For each state, the endings that are only the end of the log.
    open_ends: Ints

    @classmethod
    def of(cls, automaton: Automaton, sessions: Sessions) -> "Traffic":
        states = automaton.states_along(sessions)
        last = states[sessions.offsets[1:] - 1][~sessions.finished]
        return cls(automaton, sessions, states, np.bincount(last, minlength=len(automaton)))

    def exits(self, state: int) -> Share:
        cut_short = self.open_ends[state]
        ends, visits = self.automaton.ends[state], self.automaton.visits[state]
        return Share(int(ends - cut_short), int(visits - cut_short))

    def next_pages(self, state: int) -> dict[str, Share]:
        """The likeliest next pages, the rest as one row, and leaving."""
        edges, exits = self.automaton.edges_of(state), self.exits(state)
        names = [self.automaton.pages[page] for page in self.automaton.edge_pages[edges]]
        return _top(names, self.automaton.edge_counts[edges], exits.total) | {LEAVE: exits}

    def ways_in(self, state: int) -> dict[str, Share]:
        """The page viewed just before each view that reached this state."""
        sessions = self.sessions
        views = np.flatnonzero(self.states == state)
        is_entry = sessions.offsets[np.searchsorted(sessions.offsets, views)] == views
        before = np.where(is_entry, len(sessions.pages), sessions.page_ids[views - 1])
        counts = np.bincount(before, minlength=len(sessions.pages) + 1)
        return _top([*sessions.pages, START], counts, len(views))


def _top(names: list[str], counts: Ints, total: int) -> dict[str, Share]:
    order = largest_first(counts)[: min(_ROWS, np.count_nonzero(counts))]
    shares = {names[row]: Share(int(counts[row]), total) for row in order}
    rest = int(counts.sum() - counts[order].sum())
    return shares | ({OTHER: Share(rest, total)} if rest else {})


@dataclass(frozen=True)
class Cluster:
    state: int
    pages: tuple[str, ...]
    views: int
    # The share of those pages' views that lead into the state.
    purity: float


def page_clusters(automaton: Automaton) -> list[Cluster]:
    """Pages grouped by the state that most of their views lead to: busiest group first."""
    entering, size = automaton.entering, len(automaton.pages)
    cells = heaviest(entering.columns, entering.values, size)
    home, at_home = row_numbers(entering.offsets)[cells], entering.values[cells]
    views = sum_by(automaton.edge_pages, automaton.edge_counts, size)
    members: dict[int, list[int]] = {}
    for page in largest_first(views).tolist():
        members.setdefault(int(home[page]), []).append(page)
    clusters = [
        Cluster(
            state,
            tuple(automaton.pages[page] for page in pages),
            int(views[pages].sum()),
            float(at_home[pages].sum() / views[pages].sum()),
        )
        for state, pages in members.items()
        if len(pages) > 1
    ]
    return sorted(clusters, key=lambda cluster: -cluster.views)
