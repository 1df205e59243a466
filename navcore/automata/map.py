"""The busiest part of an automaton, or the surroundings of one page, in columns."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from navcore.automata.automaton import Automaton
from navcore.automata.layers import grow
from navcore.automata.naming import StateNames
from navcore.core.arrays import Ints, largest_first, sum_by
from navcore.core.result import Result
from navcore.core.stats import Share
from navcore.core.wording import counted, percent

if TYPE_CHECKING:
    import pandas as pd

_ARROWS_PER_STATE = 1.7


@dataclass(frozen=True)
class MapState:
    state: int
    column: int
    name: str
    page: str
    # The usual way in, in brief, and how many other pages the state takes in.
    way_in: str
    other_pages: int
    visits: int
    exit_rate: Share | None


@dataclass(frozen=True, eq=False, repr=False)
class AutomatonMap(Result):
    states: list[MapState]
    # The transitions from one of `states` to another, by their places in that list.
    flows: dict[tuple[int, int], int]
    caption: str

    @property
    def sentence(self) -> str:
        return self.caption

    def to_frame(self) -> "pd.DataFrame":
        """One row for each arrow."""
        import pandas as pd

        rows = [
            (self.states[source].name, self.states[target].name, count)
            for (source, target), count in self.flows.items()
        ]
        return pd.DataFrame(rows, columns=["from state", "to state", "count"])


def whole_map(automaton: Automaton, names: StateNames, size: int, columns: int) -> AutomatonMap:
    def onward(state: int) -> list[tuple[int, int]]:
        """A busy state may be entered by many thin edges, so its own visits count too."""
        edges = automaton.edges_of(state)
        counts = sum_by(automaton.edge_targets[edges], automaton.edge_counts[edges], 0)
        targets = np.flatnonzero(counts)
        return [
            (int(target), int(counts[target] * automaton.visits[target]))
            for target in targets[largest_first(counts[targets])[:size]]
        ]

    placed = grow(0, onward, size, columns=columns + 4 * (size > 30), rows=max(6, size // 4))
    states = list(placed)
    flows = _flows(automaton, states, states)
    # Every box keeps its heaviest arrow from the column before, so none floats free.
    kept = {}
    for (source, target), count in reversed(flows.most_common()):
        if placed[states[source]] == placed[states[target]] - 1:
            kept[target] = ((source, target), count)
    shown = dict(kept.values())
    for pair, count in flows.most_common():
        if len(shown) < max(_ARROWS_PER_STATE * len(states), 24):
            shown[pair] = count
    return _assemble(
        automaton, names, list(placed.items()), shown, int(automaton.edge_counts.sum()), "all"
    )


def focus_map(automaton: Automaton, names: StateNames, page: str, size: int) -> AutomatonMap:
    """The page's states in the middle, where views came from before and where they went after."""
    rows = max(3, size // 3)
    sources, targets, counts = automaton.edge_sources, automaton.edge_targets, automaton.edge_counts

    def busiest(states: Ints, edges: Ints) -> list[int]:
        totals = sum_by(states[edges], counts[edges], len(automaton))
        return [
            int(state) for state in largest_first(totals)[: min(rows, np.count_nonzero(totals))]
        ]

    entering = np.flatnonzero(automaton.edge_pages == automaton.pages.index(page))
    middle = busiest(targets, entering)
    leaving = np.flatnonzero(np.isin(sources, targets[entering]))
    before = busiest(sources, entering[np.isin(targets[entering], middle)])
    after = busiest(targets, leaving[np.isin(sources[leaving], middle)])
    flows = {
        (s, len(before) + t): n for (s, t), n in _flows(automaton, before, middle, entering).items()
    }
    onward = _flows(automaton, middle, after)
    flows |= {(len(before) + s, len(before) + len(middle) + t): n for (s, t), n in onward.items()}
    placed = [
        (state, column) for column, states in enumerate((before, middle, after)) for state in states
    ]
    total = int(counts[entering].sum() + counts[leaving].sum())
    return _assemble(automaton, names, placed, flows, total, "these states'")


def _flows(
    automaton: Automaton, sources: list[int], targets: list[int], among: Ints | None = None
) -> Counter[tuple[int, int]]:
    """Transitions between two lists of states, by their places in the lists."""
    edges = np.arange(len(automaton.edge_pages)) if among is None else among
    edges = edges[np.isin(automaton.edge_sources[edges], sources)]
    edges = edges[np.isin(automaton.edge_targets[edges], targets)]
    flows: Counter[tuple[int, int]] = Counter()
    for edge in edges.tolist():
        pair = (
            sources.index(automaton.edge_sources[edge]),
            targets.index(automaton.edge_targets[edge]),
        )
        flows[pair] += int(automaton.edge_counts[edge])
    return flows


def _assemble(
    automaton: Automaton,
    names: StateNames,
    placed: list[tuple[int, int]],
    flows: dict[tuple[int, int], int],
    total: int,
    whose: str,
) -> AutomatonMap:
    states = [
        MapState(
            state,
            column,
            names[state],
            names.main_page(state),
            names.qualifier(state, brief=True),
            names.other_pages(state),
            int(automaton.visits[state]),
            automaton.exit_rate(state),
        )
        for state, column in placed
    ]
    caption = (
        f"Showing {percent(sum(flows.values()) / total)} of {whose} transitions, between "
        f"{len(dict(placed)):,} of {counted(len(automaton), 'state')}."
    )
    return AutomatonMap(states, flows, caption)
