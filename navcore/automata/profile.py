"""One state in detail, and the clusters of pages that the paper's learners form."""

from dataclasses import dataclass

import numpy as np

from navcore.automata.automaton import Automaton
from navcore.core.arrays import Ints, heaviest, largest_first, row_numbers, sum_by
from navcore.core.sessions import Sessions
from navcore.core.stats import Share
from navcore.core.wording import LEAVE, OTHER, START

_ROWS = 7


@dataclass(frozen=True)
class Traffic:
    """The sessions that an automaton was learned from, laid over its states."""

    automaton: Automaton
    sessions: Sessions
    states: Ints
    # For each state, within finished sessions only.
    finished_views: Ints
    finished_ends: Ints

    @classmethod
    def of(cls, automaton: Automaton, sessions: Sessions) -> "Traffic":
        states, finished = automaton.states_along(sessions), sessions.finished
        views = np.bincount(states[np.repeat(finished, sessions.lengths)], minlength=len(automaton))
        views[0] += finished.sum()
        ends = np.bincount(states[sessions.offsets[1:] - 1][finished], minlength=len(automaton))
        return cls(automaton, sessions, states, views, ends)

    def exits(self, state: int) -> Share | None:
        """None where most of the state's views are in sessions that may still be open."""
        if 2 * self.finished_views[state] < self.automaton.visits[state]:
            return None
        return Share(int(self.finished_ends[state]), int(self.finished_views[state]))

    def next_pages(self, state: int) -> dict[str, Share]:
        """The likeliest next pages, the rest as one row, and leaving if that is known."""
        sessions, exits = self.sessions, self.exits(state)
        views = np.flatnonzero(self.states == state)
        pages = sessions.pages_near(sessions.in_finished(views) if exits else views, 1)
        if state == 0:
            pages = np.append(pages, sessions.entries[sessions.finished | (exits is None)])
        counts = np.bincount(pages, minlength=len(sessions.pages))[: len(sessions.pages)]
        if exits is None:
            return _top(sessions.pages, counts, int(counts.sum()))
        return _top(sessions.pages, counts, exits.total) | {LEAVE: exits}

    def ways_in(self, state: int) -> dict[str, Share]:
        """The page viewed just before each view that reached this state."""
        before = self.sessions.pages_near(np.flatnonzero(self.states == state), -1)
        return _top((*self.sessions.pages, START), np.bincount(before), len(before))


def _top(names: tuple[str, ...], counts: Ints, total: int) -> dict[str, Share]:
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
