"""Names that say what a state means: its page, and the way in if the page has several states."""

from collections.abc import Iterator

import numpy as np

from navcore.automata.automaton import Automaton
from navcore.core.arrays import heaviest, largest_first, sum_by
from navcore.core.wording import START, counted, path_text

_LONGEST_WAY_IN = 3


class StateNames:
    """A distinct name for every state, spelled out on demand."""

    def __init__(self, automaton: Automaton) -> None:
        self._automaton = automaton
        size, sources = len(automaton), automaton.edge_sources
        self._pages = np.append(-1, automaton.state_pages[1:]).astype(np.int64)
        # A loop says nothing about how a state is reached.
        weights = np.where(sources == automaton.edge_targets, 0, automaton.edge_counts)
        self._before = sources[heaviest(automaton.edge_targets, weights, size)]
        self._before[0] = 0
        usual = self._pages[sources] == self._pages[self._before[automaton.edge_targets]]
        by_usual_way = sum_by(automaton.edge_targets, automaton.edge_counts * usual, size)
        self._usual_shares = by_usual_way / automaton.visits

        # Look one page further back for as long as that tells states apart. The busiest of a
        # kind keeps the short name.
        self._depths = np.zeros(size, np.int64)
        self._numbers = np.zeros(size, np.int64)
        states = largest_first(automaton.visits)
        kinds, earlier = self._pages[states], states
        self._is_busiest = np.zeros(size, np.bool_)
        self._is_busiest[states[np.unique(kinds, return_index=True)[1]]] = True
        for depth in range(_LONGEST_WAY_IN + 1):
            _, first, kinds, sizes = np.unique(
                kinds, return_index=True, return_inverse=True, return_counts=True
            )
            self._depths[states] = depth
            unnamed = sizes[kinds] > 1
            unnamed[first] &= depth == 0
            states, kinds, earlier = states[unnamed], kinds[unnamed], self._before[earlier[unnamed]]
            if depth < _LONGEST_WAY_IN:
                kinds = kinds * (len(automaton.pages) + 1) + self._pages[earlier] + 1
        order = np.argsort(kinds, kind="stable")
        self._numbers[states[order]] = (
            np.arange(len(order)) - np.searchsorted(kinds[order], kinds[order]) + 2
        )

    def __getitem__(self, state: int) -> str:
        return ", ".join(filter(None, (self.title(state), self.qualifier(state))))

    def __iter__(self) -> Iterator[str]:
        return map(self.__getitem__, range(len(self._automaton)))

    def title(self, state: int) -> str:
        """The page. A state of Alergia or the HPA may stand for many."""
        others = self.other_pages(state)
        return self.main_page(state) + (f" + {counted(others, 'page')}" if others else "")

    def main_page(self, state: int) -> str:
        return START if state == 0 else self._automaton.pages[self._pages[state]]

    def other_pages(self, state: int) -> int:
        offsets = self._automaton.entering.offsets
        return int(offsets[state + 1] - offsets[state]) - (state != 0)

    def qualifier(self, state: int, *, brief: bool = False) -> str:
        """The usual way in, or "" for the only state of its page."""
        if not self._depths[state]:
            return ""
        if self._is_busiest[state] and self._usual_shares[state] < 0.5:
            return "various ways in"
        way: list[str] = []
        earlier = state
        while len(way) < self._depths[state] and earlier != 0:
            earlier = self._before[earlier]
            way.insert(0, self.main_page(earlier))
        text = "on entry" if way == [START] else f"after {path_text(way)}"
        has_other_ways = bool(self._usual_shares[state] < 0.9)
        if brief:
            return f"often {text}" if has_other_ways else text
        number = f" ({self._numbers[state]})" if self._numbers[state] else ""
        return text + " and others" * has_other_ways + number
