"""Frames for the state-merge view, made by running the learner along its trace again."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from navcore.automata.explanation import Judgement, edges_of, judge, parent_of, state_name
from navcore.automata.kernels import graph, inspection
from navcore.automata.learner import Learner, Learning
from navcore.core.arrays import largest_first
from navcore.core.wording import START

# A starting point up to this size is drawn whole; a larger one around the current step.
WHOLE_STATES = 32
REEL_STEPS = 60
_COLUMNS, _ROWS = 5, 8
_ROLES = {graph.UNTOUCHED: "untouched", graph.CANDIDATE: "waiting", graph.SETTLED: "settled"}

Places = dict[int, tuple[int, int]]


@dataclass(frozen=True)
class FrameState:
    id: int
    page: str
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
    is_whole: bool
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
    is_whole = len(learning.initial) <= WHOLE_STATES
    columns, rows = (
        np.max(list(_tree_places(learning).values()), axis=0) + 1 if is_whole else (_COLUMNS, _ROWS)
    )
    return Overview(
        len(trace),
        is_whole,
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
    whole = _tree_places(learning) if len(learning.initial) <= WHOLE_STATES else None
    left = learning.states_left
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
    edges = _edges_among(learner, places, most=200 if whole else 22)
    learner.advance(step + 1)
    states = [
        FrameState(
            state,
            learner.initial.pages[record["page"]] if state else START,
            state_name(learner, state),
            "candidate" if state == candidate else _ROLES[record["role"]],
            int(record["visits"]),
            *places[state],
            into=int(records["home"][state]) if records["role"][state] == graph.GONE else None,
        )
        for state, record in before.items()
    ]
    return Frame(step, states_left, states, edges, candidate, judgement)


def _edges_among(learner: Learner, places: Places, most: int) -> list[tuple[int, int, int]]:
    shown = np.array(list(places))
    counts: dict[tuple[int, int], int] = defaultdict(int)
    for state in places:
        rows = inspection.list_edges(learner.work, state)
        for _, count, target in rows[(rows[:, 2, None] == shown).any(axis=1)].tolist():
            counts[state, target] += count
    roles = learner.work.states["role"]
    # Edges into states that are not settled show the subtree, so they are never left out.
    ranked = sorted(counts, key=lambda pair: (roles[pair[1]] == graph.SETTLED, -counts[pair]))
    return [(*pair, counts[pair]) for pair in ranked[:most]]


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
        level = list(dict.fromkeys(target for _, _, target in onward if target not in places))[:4]
        places |= {state: (column, 2 * row) for row, state in enumerate(level)}
    return places


def _tree_places(learning: Learning) -> Places:
    """One column for each depth and one row for each leaf.
    A state is level with its first child.
    """
    parents = learning.initial.parents
    places: Places = {}

    def place(state: int, column: int, row: int) -> int:
        places[state] = (column, row)
        children = np.flatnonzero(parents == state).tolist()
        for child in children:
            row = place(child, column + 1, row)
        return row + (not children)

    place(0, 0, 0)
    return places
