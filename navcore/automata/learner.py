"""Learning: one merge loop, run in slices so that it can report progress, stop and be replayed."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from navcore.automata.automaton import Automaton
from navcore.automata.initial import InitialAutomaton, initial_automaton
from navcore.automata.kernels import graph, loop, search
from navcore.automata.kernels.queue import Queue
from navcore.automata.kernels.statistics import BAYES_FACTOR, HOEFFDING, PROPORTIONS, MergeTest
from navcore.core.arrays import Ints, Structs, offsets_of
from navcore.core.progress import Progress, silent
from navcore.core.sessions import Sessions
from navcore.core.settings import DEFAULTS
from navcore.core.settings.analysis import AutomatonSettings

# Comparisons between two reports of progress: a fraction of a second.
_SLICE = 1_000_000


@dataclass(frozen=True, eq=False)
class Learning:
    """An automaton with how it came about: its start, and one `loop.DECISION` for each step."""

    initial: InitialAutomaton
    trace: Structs
    automaton: Automaton

    @property
    def states_left(self) -> Ints:
        """The number of states before each step, and after the last."""
        return len(self.initial) - offsets_of(self.trace["removed"])


def learn(
    sessions: Sessions,
    settings: AutomatonSettings = DEFAULTS.automaton,
    progress: Progress = silent,
) -> Automaton:
    return learn_from(initial_automaton(sessions, settings.model), settings, progress).automaton


def learn_from(
    initial: InitialAutomaton, settings: AutomatonSettings, progress: Progress = silent
) -> Learning:
    learner = Learner(initial, settings)
    if settings.merge:
        learner.advance(len(initial), progress)
    return Learning(initial, learner.trace[: learner.step].copy(), learner.automaton())


class Learner:
    """The merge loop, paused before `step`. Given a trace, it repeats those decisions."""

    def __init__(
        self, initial: InitialAutomaton, settings: AutomatonSettings, decided: Structs | None = None
    ) -> None:
        self.initial = initial
        self.settings = settings
        self.test = _merge_test(settings)
        self.work = _workspace(initial, anchored=self.test.kind == BAYES_FACTOR)
        self.trace = np.empty(len(initial), loop.DECISION) if decided is None else decided.copy()
        self._decided = 0 if decided is None else len(decided)
        self.step = 0
        self._run(0)

    @property
    def candidate(self) -> int | None:
        """The state that the next step decides on, or None when all are settled."""
        return int(self.work.queue.members[0]) if self.work.queue.size[0] else None

    def advance(self, until: int, progress: Progress = silent) -> None:
        until = min(until, len(self.trace))
        handled = 0
        while self.step < until and self.candidate is not None:
            begun = self.step
            self._run(until)
            steps = self.trace[begun : self.step]
            handled += int(np.maximum(steps["removed"], 1).sum())
            total = len(self.initial) - 1
            progress(handled / total, f"Merging states: {handled:,} of {total:,} decided")

    def _run(self, until: int) -> None:
        work, pages = self.work, len(self.initial.pages)
        self.work = work._replace(
            settled=search.with_room(work.settled, work.states, work.edges, pages)
        )
        test = None if self.test.kind == BAYES_FACTOR else self.test
        self.step = loop.run(self.work, test, self.trace, self.step, self._decided, until, _SLICE)

    def alive(self) -> Ints:
        """The states that are left, in the order of their shortest prefixes."""
        alive = np.flatnonzero(self.work.states["role"] != graph.GONE)
        return alive[np.argsort(self.work.states["rank"][alive])]

    def automaton(self) -> Automaton:
        """The automaton as it stands. Its states are numbered as in `alive`."""
        states, edges, alive = self.work.states, self.work.edges, self.alive()
        number = np.empty(len(states), np.int32)
        number[alive] = np.arange(len(alive))
        edges = edges[edges["owner"] != graph.NONE]
        sources = number[edges["owner"]].astype(np.int64)
        order = np.argsort(sources * len(self.initial.pages) + edges["page"])
        automaton = Automaton(
            self.settings,
            self.initial.pages,
            len(states),
            states["ends"][alive].astype(np.int64),
            offsets_of(np.bincount(sources, minlength=len(alive))),
            edges["page"][order],
            edges["count"][order].astype(np.int64),
            number[states["home"][edges["target"][order]]],
            np.zeros(len(alive), np.int64),
            uses_related_pages=self.settings.learner.is_anchored,
        )
        if (unfinished := self.initial.open_sessions) is None:
            return automaton
        last = automaton.states_along(unfinished)[unfinished.offsets[1:] - 1]
        return replace(automaton, open_ends=np.bincount(last, minlength=len(alive)))


def _merge_test(settings: AutomatonSettings) -> MergeTest:
    alpha = float(settings.alpha)
    if settings.learner.is_anchored:
        return MergeTest(BAYES_FACTOR, alpha, 0.0)
    if settings.learner.test == "proportions":
        return MergeTest(PROPORTIONS, alpha, abs(NormalDist().inv_cdf(alpha / 2)))
    return MergeTest(HOEFFDING, alpha, math.sqrt(math.log(2 / alpha) / 2))


def _workspace(start: InitialAutomaton, *, anchored: bool) -> loop.Workspace:
    states, edges = np.empty(len(start), graph.STATE), np.empty(len(start.counts), graph.EDGE)
    buckets = np.full(1 << len(edges).bit_length(), graph.NONE, np.int32)
    graph.fill(
        states,
        edges,
        buckets,
        start.state_pages,
        start.ranks,
        start.visits,
        start.ends,
        start.sources,
        start.targets,
        start.counts,
    )
    return loop.Workspace(
        states,
        edges,
        buckets,
        Queue(np.zeros(1, np.int64), *(np.empty(len(states), kind) for kind in ("i4", "i8", "i4"))),
        search.empty_index(len(states), len(states) + 1 if anchored else search.UNINDEXED_STATES),
        np.full((len(start.pages) + 1, 2), graph.NONE, np.int64),
        np.empty((len(states), 2), np.int64),
        *(start.priors if anchored else (np.empty(0), np.empty(0))),
    )
