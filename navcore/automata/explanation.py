"""Why the learner decided a step as it did: each comparison again, in numbers and in words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from navcore.automata.kernels import compatibility, graph, inspection, loop, statistics
from navcore.automata.learner import Learner
from navcore.core.wording import LEAVE, OTHER, START, counted, path_text, percent, shortened

Verdict = Literal["similar", "too little data", "different", "first of its page"]

MOST_COMPARISONS = 3
_ROWS = 6
# A test that would miss a gap this wide, or odds short of 3 to 1 on few visits, show no likeness.
_USELESS_MARGIN = 0.5
_CONVINCING_SCORE = math.log(3)


@dataclass(frozen=True)
class Comparison:
    """The candidate against one settled state, shown where the test was decided."""

    state: int
    name: str
    outcome: Literal["accepted", "rejected", "passed over"]
    reason: str
    # The pages from the two states down to the pair that the rows describe.
    below: tuple[str, ...]
    candidate_visits: int
    settled_visits: int
    # A next page, its share on the candidate's side, its share on the settled side.
    rows: list[tuple[str, float, float]]
    deciding_row: str | None
    measure: str


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    sentence: str
    tried: int
    comparisons: list[Comparison]


def judge(learner: Learner) -> Judgement:
    """Explain the step that a learner which follows a trace is about to take."""
    candidate, target, visits, removed = learner.trace[learner.step].tolist()
    anchored = learner.test.kind == statistics.BAYES_FACTOR
    tried = list(_settled_states(learner, candidate if anchored else None))
    if not anchored and target != graph.NONE:
        tried = tried[: tried.index(target) + 1]
    subject = f"{state_name(learner, candidate)} ({counted(visits, 'visit')})"
    if not tried:
        return Judgement(
            "first of its page", f"{subject} is the first state of its page, so it stays.", 0, []
        )

    if anchored:
        comparisons, is_convincing = _by_score(learner, candidate, target, tried)
    else:
        shown = sorted(tried, key=lambda state: state != target)[:MOST_COMPARISONS]
        comparisons = [_by_test(learner, candidate, state) for state in shown]
        is_convincing = _margin(learner, comparisons[0]) < _USELESS_MARGIN
    if target == graph.NONE:
        others = (
            "the one state it could join"
            if len(tried) == 1
            else f"all {len(tried):,} states it could join"
        )
        sentence = f"{subject} differs from {others}, so it stays as a state of its own."
        return Judgement("different", sentence, len(tried), comparisons)

    folded = f" Folding takes {counted(removed - 1, 'more state')} with it." if removed > 1 else ""
    into = state_name(learner, target)
    if is_convincing:
        sentence = f"{subject} behaves like {into} and merges into it.{folded}"
        return Judgement("similar", sentence, len(tried), comparisons)
    sentence = f"There is too little data to tell {subject} from {into}, so they merge.{folded}"
    return Judgement("too little data", sentence, len(tried), comparisons)


def state_name(learner: Learner, state: int) -> str:
    """By the way that first reached it."""
    pages = [shortened(page, 28) for page in learner.initial.prefix(state, 4)]
    return f"“{path_text(['…', *pages[1:]] if len(pages) == 4 else pages or [START])}”"


def edges_of(learner: Learner, state: int) -> list[tuple[int, int, int]]:
    """The page, count and target of each edge of a state, busiest first."""
    rows = inspection.list_edges(learner.work, state)
    return [
        (page, count, target)
        for page, count, target in rows[np.lexsort((rows[:, 0], -rows[:, 1]))].tolist()
    ]


def parent_of(learner: Learner, state: int) -> int:
    """The state just before one that is not settled yet."""
    if not learner.settings.learner.starts_from_tree:
        return int(learner.work.states["home"][learner.initial.parents[state]])
    # A tree's edges are numbered by the state they enter, and move with it.
    return int(learner.work.edges["owner"][state - 1])


def _settled_states(learner: Learner, of_page_of: int | None) -> Iterator[int]:
    states = learner.work.states
    links = states["link"]
    state = learner.work.groups[0 if of_page_of is None else states["page"][of_page_of] + 1, 0]
    while state != graph.NONE:
        yield int(state)
        state = links[state]


def _by_score(
    learner: Learner, candidate: int, target: int, tried: list[int]
) -> tuple[list[Comparison], bool]:
    work = learner.work
    visits = work.states["visits"][tried]
    factors = np.array([inspection.score(work, state, candidate) for state in tried])
    scores = factors + np.log(visits / visits.sum())
    order = sorted(range(len(tried)), key=lambda place: (tried[place] != target, -scores[place]))
    comparisons = []
    for place in order[:MOST_COMPARISONS]:
        state, score = tried[place], scores[place]
        rows = _rows(learner, candidate, state, None)
        widest = max((row for row in rows if row[0] != OTHER), key=lambda row: abs(row[1] - row[2]))
        outcome: Literal["accepted", "rejected", "passed over"]
        if state == target:
            outcome, reason = "accepted", "The best score, and not below the threshold."
        elif score < loop.PROMOTE_BELOW:
            outcome, reason = "rejected", f"Below the threshold. The widest gap: {_gap(widest)}."
        else:
            outcome, reason = "passed over", "Not below the threshold, but another scores higher."
        comparisons.append(
            Comparison(
                state,
                state_name(learner, state),
                outcome,
                reason,
                (),
                int(work.states["visits"][candidate]),
                int(visits[place]),
                rows,
                widest[0] if outcome == "rejected" else None,
                f"Score {score:.1f}, threshold {loop.PROMOTE_BELOW:.0f}",
            )
        )
    fewer_visits = min(comparisons[0].candidate_visits, comparisons[0].settled_visits)
    needed = 0 if fewer_visits >= compatibility.PRIOR_STRENGTH else _CONVINCING_SCORE
    return comparisons, bool(factors[order[0]] >= needed)


def _by_test(learner: Learner, candidate: int, state: int) -> Comparison:
    work, test = learner.work, learner.test
    page, row = inspection.compare(work, test, state, candidate)
    agree = page == compatibility.AGREE
    left, right = (state, candidate) if agree else work.pairs[row].tolist()
    n_left, n_right = work.states["visits"][[left, right]].tolist()
    deciding = None if agree else _label(learner, page)
    rows = _rows(learner, right, left, deciding)
    below: list[str] = []
    while right != candidate:
        below.insert(0, _label(learner, work.states["page"][right]))
        right = parent_of(learner, right)
    if agree:
        reason = "No next page differs by more than the test allows, here or further on."
    else:
        where = (
            f"At depth {len(below)}, after {path_text([shortened(p, 28) for p in below])}"
            if below
            else "At depth 0"
        )
        reason = f"{where}: {_gap(next(row for row in rows if row[0] == deciding))}."
    if test.kind == statistics.HOEFFDING:
        measure = (
            f"Hoeffding bound: {100 * statistics.hoeffding_bound(test, n_left, n_right):.0f} points"
        )
    else:
        measure = f"Proportions test at alpha {test.alpha:g}"
    outcome: Literal["accepted", "rejected"] = "accepted" if agree else "rejected"
    return Comparison(
        state,
        state_name(learner, state),
        outcome,
        reason,
        tuple(below),
        n_right,
        n_left,
        rows,
        deciding,
        measure,
    )


def _margin(learner: Learner, comparison: Comparison) -> float:
    """About the widest gap in a share that the test would let pass."""
    sizes = comparison.settled_visits, comparison.candidate_visits
    if learner.test.kind == statistics.HOEFFDING:
        return statistics.hoeffding_bound(learner.test, *sizes)
    return max(learner.test.critical, 2) / 2 * math.sqrt(1 / sizes[0] + 1 / sizes[1])


def _label(learner: Learner, page: int) -> str:
    return LEAVE if page == compatibility.ENDING else learner.initial.pages[page]


def _gap(row: tuple[str, float, float]) -> str:
    action = "leave" if row[0] == LEAVE else f"go to {shortened(row[0], 28)}"
    return f"{percent(row[1])} {action}, against {percent(row[2])}"


def _rows(
    learner: Learner, candidate: int, settled: int, keep: str | None
) -> list[tuple[str, float, float]]:
    shares = np.zeros((len(learner.initial.pages) + 1, 2))
    for side, state in enumerate((candidate, settled)):
        edges, record = inspection.list_edges(learner.work, state), learner.work.states[state]
        shares[edges[:, 0], side] = edges[:, 1] / record["visits"]
        shares[compatibility.ENDING, side] = record["ends"] / record["visits"]
    larger = shares.max(axis=1)
    if keep is not None:
        larger[-1 if keep == LEAVE else learner.initial.pages.index(keep)] += 1
    used = np.flatnonzero(larger)
    used = used[np.argsort(-larger[used], kind="stable")]
    labels = [*learner.initial.pages, LEAVE]
    rows = [(labels[page], *shares[page].tolist()) for page in used[:_ROWS]]
    return rows + (
        [(OTHER, *shares[used[_ROWS:]].sum(axis=0).tolist())] if len(used) > _ROWS else []
    )
