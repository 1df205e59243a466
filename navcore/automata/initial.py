"""Where merging starts: the prefix tree, or the hypertext probabilistic automaton (HPA)."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from navcore.automata.first_order import FirstOrder
from navcore.automata.kernels.tree import prefix_tree, ranks_by_depth
from navcore.core.arrays import Floats, Ints, row_numbers, take_rows
from navcore.core.counting import Table, count_pairs, transition_counts
from navcore.core.errors import InputError
from navcore.core.sessions import Sessions
from navcore.core.settings.models import LEARNERS, AutomatonName


@dataclass(frozen=True, eq=False)
class InitialAutomaton:
    """State 0 is the start. Every other state is entered by one page.

    `parents` gives the state before it on its shortest prefix, and `ranks` orders the states by
    that prefix: by its length, then by its pages.
    """

    pages: tuple[str, ...]
    state_pages: Ints
    parents: Ints
    visits: Ints
    ends: Ints
    sources: Ints
    targets: Ints
    counts: Ints
    # The sessions that the log may have cut short, if there are any.
    open_sessions: Sessions | None = None

    def __len__(self) -> int:
        return len(self.visits)

    def prefix(self, state: int, most: int) -> list[str]:
        """The last pages of the shortest way to a state, at `most` that many."""
        pages: list[str] = []
        while state > 0 and len(pages) < most:
            pages.insert(0, self.pages[self.state_pages[state]])
            state = self.parents[state]
        return pages

    @cached_property
    def ranks(self) -> Ints:
        return ranks_by_depth(self.parents)

    @cached_property
    def priors(self) -> tuple[Floats, Floats]:
        """The smoothed first-order probability of each edge, and of ending after each page."""
        size = len(self.pages)
        counts, places = first_order_counts(
            size,
            self.state_pages,
            self.ends,
            self.sources,
            self.state_pages[self.targets],
            self.counts,
        )
        chain = FirstOrder.from_counts(counts)
        probabilities = chain.forecast(row_numbers(counts.offsets)).probabilities(counts.columns)
        return probabilities[places], chain.forecast(np.arange(size)).endings()


def first_order_counts(
    page_count: int, state_pages: Ints, ends: Ints, sources: Ints, edge_pages: Ints, counts: Ints
) -> tuple[Table, Ints]:
    """Page-to-page counts of an automaton whose states each have one page, and each edge's cell."""
    rows = np.where(state_pages < 0, page_count, state_pages)
    ending = np.flatnonzero(ends)
    table, places = count_pairs(
        np.concatenate([rows[sources], rows[ending]]),
        np.concatenate([edge_pages, np.full(len(ending), page_count, np.int32)]),
        (page_count + 1, page_count + 1),
        np.concatenate([counts, ends[ending]]),
    )
    return table, places[: len(sources)]


def initial_automaton(sessions: Sessions, model: AutomatonName) -> InitialAutomaton:
    if not len(sessions):
        raise InputError("There is no session to learn from.")
    initial = _tree(sessions) if LEARNERS[model].starts_from_tree else _hpa(sessions)
    if sessions.finished.all():
        return initial
    return replace(initial, open_sessions=sessions.select(~sessions.finished))


def _tree(sessions: Sessions) -> InitialAutomaton:
    parents, pages, visits, ends = prefix_tree(
        sessions.page_ids, sessions.offsets, len(sessions.pages)
    )
    children = np.arange(1, len(parents), dtype=np.int32)
    return InitialAutomaton(
        sessions.pages, pages, parents, visits, ends, parents[1:], children, visits[1:]
    )


def _hpa(sessions: Sessions) -> InitialAutomaton:
    size = len(sessions.pages)
    table = transition_counts(sessions)
    rows = row_numbers(table.offsets)
    # Breadth first from the start; the ending's column doubles as the start, which is seen already.
    before = np.full(size + 1, -1)
    before[size] = size
    levels = [np.array([size])]
    while len(levels[-1]):
        cells = take_rows(table.offsets, levels[-1])[0]
        cells = cells[before[table.columns[cells]] < 0]
        cells = cells[np.sort(np.unique(table.columns[cells], return_index=True)[1])]
        before[table.columns[cells]] = rows[cells]
        levels.append(table.columns[cells])
    order = np.concatenate(levels)
    number = np.argsort(order)
    moves = table.columns < size
    arrays = (
        np.where(order == size, -1, order),
        np.where(order == size, -1, number[before[order]]),
        table.row_sums()[order],
        table.at(order, np.full(size + 1, size)),
        number[rows[moves]],
        number[table.columns[moves]],
        table.values[moves],
    )
    pages, parents, visits, ends, sources, targets, counts = (a.astype(np.int32) for a in arrays)
    return InitialAutomaton(sessions.pages, pages, parents, visits, ends, sources, targets, counts)
