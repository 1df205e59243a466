"""Frames for the state-merge view, made by running the learner along its trace again."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from navcore.automata.explanation import Judgement, edges_of, judge, parent_of, state_name
from navcore.automata.kernels import graph, inspection
from navcore.automata.learner import Learner, Learning
from navcore.automata.naming import StateNames
from navcore.core.arrays import largest_first
from navcore.core.wording import START

# A starting point up to this size is drawn whole; a larger one around the current step.
WHOLE_STATES = 32
REEL_STEPS = 60
_COLUMNS, _ROWS = 5, 8
# With more columns than these, or more arrows, the labels could not be read.
_MOST_COLUMNS, _MOST_ARROWS = 6, 26
_ROLES = {graph.UNTOUCHED: "untouched", graph.CANDIDATE: "waiting", graph.SETTLED: "settled"}

Places = dict[int, tuple[int, int]]
Labels = dict[int, tuple[str, str, str]]


@dataclass(frozen=True)
class FrameState:
    id: int
    page: str
    # In the last frame, what the graph says after the page, such as "+ 3 pages".
    note: str
    name: str
    role: str
    visits: int
    # Where it goes if it is not on the screen already.
    column: int
    row: int
    # The state it is folded into by this step.
    into: int | None


@dataclass(frozen=True)
class Frame:
    """The automaton just before `step`. The frame after the last step has no judgement."""

    step: int
    states_left: int
    states: list[FrameState]
    edges: list[tuple[int, int, int]]
    candidate: int | None
    judgement: Judgement | None


@dataclass(frozen=True)
class Overview:
    steps: int
    columns: int
    rows: int
    curve: list[tuple[int, int]]
    promotions: list[int]
    heaviest_merges: list[int]


def overview(learning: Learning) -> Overview:
    trace, left = learning.trace, learning.states_left
    # Most states go in the first steps, so the curve is sampled most densely there.
    samples = np.unique(np.geomspace(1, len(trace) + 1, 300).round().astype(int) - 1)
    merges = np.flatnonzero(trace["target"] != graph.NONE)
    whole = _whole_places(learning)
    columns, rows = np.max(list(whole.values()), axis=0) + 1 if whole else (_COLUMNS, _ROWS)
    return Overview(
        len(trace),
        int(columns),
        int(rows),
        list(zip(samples.tolist(), left[samples].tolist(), strict=True)),
        np.flatnonzero(trace["target"] == graph.NONE).tolist(),
        sorted(merges[largest_first(trace["removed"][merges])[:10]].tolist()),
    )


def reel(learning: Learning, first: int, count: int = REEL_STEPS) -> list[Frame]:
    """The frames from step `first` on."""
    learner = Learner(learning.initial, learning.automaton.settings, learning.trace)
    learner.advance(first)
    whole, left = _whole_places(learning), learning.states_left
    steps = range(first, min(first + count, len(learning.trace) + 1))
    return [_frame(learner, step, int(left[step]), whole) for step in steps]


def _frame(learner: Learner, step: int, states_left: int, whole: Places | None) -> Frame:
    records = learner.work.states
    is_last = step == len(learner.trace)
    judgement = None if is_last else judge(learner)
    candidate = None if is_last else learner.candidate
    if whole is not None:
        places = {state: at for state, at in whole.items() if records["role"][state] != graph.GONE}
    elif candidate is None or judgement is None:
        places = _from_the_start(learner)
    else:
        places = _neighbourhood(learner, candidate, judgement)

    before = {state: records[state].copy() for state in places}
    edges = _edges_among(learner, places)
    labels = _final_labels(learner, places) if is_last else _labels(learner, places)
    learner.advance(step + 1)
    states = [
        FrameState(
            state,
            *labels[state],
            "candidate" if state == candidate else _ROLES[record["role"]],
            int(record["visits"]),
            *places[state],
            into=int(records["home"][state]) if records["role"][state] == graph.GONE else None,
        )
        for state, record in before.items()
    ]
    return Frame(step, states_left, states, edges, candidate, judgement)


def _labels(learner: Learner, places: Places) -> Labels:
    pages, names = learner.work.states["page"], learner.initial.pages
    return {
        state: (names[pages[state]] if state else START, "", state_name(learner, state))
        for state in places
    }


def _final_labels(learner: Learner, places: Places) -> Labels:
    """The names that the graph and the tables give the learned states."""
    names, alive = StateNames(learner.automaton()), learner.alive()
    labels = {}
    for number in np.flatnonzero(np.isin(alive, list(places))).tolist():
        page, name = names.main_page(number), names[number]
        labels[int(alive[number])] = page, name.removeprefix(page).lstrip(", "), name
    return labels


def _edges_among(learner: Learner, places: Places) -> list[tuple[int, int, int]]:
    """The busiest way into each state, or else out of it, and then the busiest others."""
    shown = np.array(list(places))
    counts: dict[tuple[int, int], int] = defaultdict(int)
    for state in places:
        rows = inspection.list_edges(learner.work, state)
        for _, count, target in rows[(rows[:, 2, None] == shown).any(axis=1)].tolist():
            counts[state, target] += count
    ranked = sorted(counts, key=lambda pair: -counts[pair])
    between = [pair for pair in reversed(ranked) if pair[0] != pair[1]]
    kept = {*{pair[1]: pair for pair in between}.values()}
    unlinked = places.keys() - {state for pair in kept for state in pair}
    kept |= {*{pair[0]: pair for pair in between if pair[0] in unlinked}.values()}
    others = [pair for pair in ranked if pair not in kept][: max(_MOST_ARROWS - len(kept), 0)]
    return [(*pair, counts[pair]) for pair in sorted([*kept, *others])]


def _neighbourhood(learner: Learner, candidate: int, judgement: Judgement) -> Places:
    """The candidate's subtree below, and the states it would fold into above."""
    half = _ROWS // 2
    places = {candidate: (1, half + 1)}
    tried = [comparison.state for comparison in judgement.comparisons]
    for row, state in zip((1, 2, 0), tried, strict=False):
        places.setdefault(state, (1, row))
    places.setdefault(parent_of(learner, candidate), (0, half))
    merges = learner.trace["target"][learner.step] != graph.NONE
    level = [(candidate, tried[0] if merges else graph.NONE)]
    for column in range(2, _COLUMNS):
        children = [
            (
                count,
                child,
                graph.NONE
                if twin == graph.NONE
                else inspection.successor(learner.work, twin, page),
            )
            for state, twin in level
            for page, count, child in edges_of(learner, state)[:3]
            if child not in places
        ]
        busiest = sorted(children, key=lambda child: -child[0])[: 3 if column < _COLUMNS - 1 else 2]
        level = [(child, twin) for _, child, twin in busiest]
        for row, (child, twin) in enumerate(level):
            places.setdefault(child, (column, half + row))
            if twin != graph.NONE:
                places.setdefault(twin, (column, row))
    return places


def _from_the_start(learner: Learner) -> Places:
    places, level = {0: (0, _ROWS // 2)}, [0]
    for column in range(1, _COLUMNS):
        onward = sorted(
            (edge for state in level for edge in edges_of(learner, state)),
            key=lambda edge: -edge[1],
        )
        level = [*dict.fromkeys(target for _, _, target in onward if target not in places)][:_ROWS]
        top = (_ROWS - len(level)) // 2
        places |= {state: (column, row) for row, state in enumerate(level, top)}
    return places


def _whole_places(learning: Learning) -> Places | None:
    """One column for each depth and one row for each leaf, or a snake if those would not fit."""
    if len(learning.initial) > WHOLE_STATES:
        return None
    parents = learning.initial.parents
    places: Places = {}

    def place(state: int, column: int, row: int) -> int:
        places[state] = (column, row)
        children = np.flatnonzero(parents == state).tolist()
        for child in children:
            row = place(child, column + 1, row)
        return row + (not children)

    if place(0, 0, 0) <= _ROWS and max(places.values())[0] < _MOST_COLUMNS:
        return places
    cells = (divmod(number, _COLUMNS) for number in range(len(places)))
    return {
        state: (_COLUMNS - 1 - column if row % 2 else column, row)
        for state, (row, column) in zip(places, cells, strict=True)
    }
