"""The busiest part of an automaton, or the surroundings of one page, as a diagram."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from navcore.automata.naming import StateNames
from navcore.automata.profile import Traffic
from navcore.charts.diagram import Arrow, Box, arrow_width
from navcore.charts.layers import grow
from navcore.charts.style import GREY, page_colour
from navcore.core.arrays import Ints, largest_first, sum_by
from navcore.core.wording import counted, percent

DEFAULT_STATES = 20
_ARROWS_PER_STATE = 1.7


@dataclass(frozen=True)
class AutomatonMap:
    boxes: list[Box]
    arrows: list[Arrow]
    caption: str


def whole_map(
    traffic: Traffic, names: StateNames, size: int = DEFAULT_STATES, columns: int = 8
) -> AutomatonMap:
    automaton = traffic.automaton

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
    flows = _flows(traffic, states, states)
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
        traffic, names, list(placed.items()), shown, int(automaton.edge_counts.sum()), "all"
    )


def focus_map(
    traffic: Traffic, names: StateNames, page: str, size: int = DEFAULT_STATES
) -> AutomatonMap:
    """The page's states in the middle, where views came from before and where they went after."""
    automaton, rows = traffic.automaton, max(3, size // 3)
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
        (s, len(before) + t): n for (s, t), n in _flows(traffic, before, middle, entering).items()
    }
    onward = _flows(traffic, middle, after)
    flows |= {(len(before) + s, len(before) + len(middle) + t): n for (s, t), n in onward.items()}
    placed = [
        (state, column) for column, states in enumerate((before, middle, after)) for state in states
    ]
    total = int(counts[entering].sum() + counts[leaving].sum())
    return _assemble(traffic, names, placed, flows, total, "these states'")


def _flows(
    traffic: Traffic, sources: list[int], targets: list[int], among: Ints | None = None
) -> Counter[tuple[int, int]]:
    """Transitions between two lists of states, by their places in the lists."""
    automaton = traffic.automaton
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
    traffic: Traffic,
    names: StateNames,
    placed: list[tuple[int, int]],
    flows: dict[tuple[int, int], int],
    total: int,
    whose: str,
) -> AutomatonMap:
    boxes = [_box(traffic, names, state, column) for state, column in placed]
    largest = max(flows.values(), default=1)
    arrows = [
        Arrow(
            source,
            target,
            arrow_width(count, largest),
            f"{names[placed[source][0]]}\n→ "
            f"{names[placed[target][0]]}\n{counted(count, 'transition')}",
        )
        for (source, target), count in flows.items()
    ]
    states = len({state for state, _ in placed})
    caption = (
        f"Showing {percent(sum(flows.values()) / total)} of {whose} transitions, between "
        f"{states:,} of "
        f"{counted(len(traffic.automaton), 'state')}. Wider arrows carry more views; the orange "
        "bar is the share that leaves."
    )
    return AutomatonMap(boxes, arrows, caption)


def _box(traffic: Traffic, names: StateNames, state: int, column: int) -> Box:
    visits, exits = int(traffic.automaton.visits[state]), traffic.exits(state)
    others = names.other_pages(state)
    if state == 0 and not others:
        return Box(
            0, column, "Start", "", f"{visits:,}", counted(visits, "session"), GREY, is_small=True
        )
    leaving = f" · {percent(exits.value)} leave" if exits else ""
    return Box(
        state,
        column,
        names.main_page(state),
        f"+ {counted(others, 'page')}" if others else names.qualifier(state, brief=True),
        f"{visits:,}{leaving}",
        f"{names[state]}\n{counted(visits, 'view')}{leaving}",
        page_colour(names.main_page(state)),
        exits.value if exits else 0,
    )
