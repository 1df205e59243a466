"""A study's findings: hard tasks, wrong turns and strategies that fail."""

from collections.abc import Iterator

import numpy as np

from navcore.core.outcomes import FAILURE, success_of
from navcore.core.stats import Share, exact_p_value
from navcore.core.wording import counted, percent, shortened
from navcore.findings.model import Finding
from navcore.studies.study import Study, Task
from navcore.studies.turns import ALPHA, Turn

# A task is hard if even the top of its interval is below this success rate.
_USUAL_SUCCESS = 0.8
_LONGEST_NAME = 70


def study_findings(study: Study) -> list[Finding]:
    return [
        finding
        for task in study.tasks
        for finding in (
            *_hard(task),
            *(_wrong_turn(task, turn) for turn in task.turns.clear),
            *_failing_strategies(task),
        )
    ]


def study_method(study: Study) -> str:
    untold = sum(not task.turns.tested for task in study.tasks)
    return (
        f"In each of {counted(len(study.tasks), 'task')}, the clicks on each page and the "
        "strategies were compared by success and by turning back."
        + f" In {untold:,} of them, too few failed or turned back to judge any click."
        * bool(untold)
        + " No outcomes are recorded. With a target for each task, ending there counts as success."
        * (not study.success.total)
    )


def _named(task: Task) -> str:
    return f"“{shortened(task.name, _LONGEST_NAME)}”"


def _hard(task: Task) -> Iterator[Finding]:
    own = task.measures.success
    if own.total and own.interval[1] < _USUAL_SUCCESS:
        ends = task.site.sessions.exits[task.positions[task.attempts.outcomes == FAILURE]]
        page, there = task.site.sessions.pages[np.bincount(ends).argmax()], np.bincount(ends).max()
        yield Finding(
            kind="task",
            headline=f"{percent(1 - own.value)} fail at {_named(task)}",
            what_happened=(
                f"{own.hits:,} of {own.total:,} succeed. The true rate may lie between "
                f"{percent(own.interval[0])} and {percent(own.interval[1])}."
            ),
            cost="",
            what_to_check=f"Of the {len(ends):,} who fail, {there:,} stop on {page}.",
            sessions_affected=len(ends),
            measure="Share of the attempts with a known outcome",
            bars={"fail": Share(len(ends), own.total), "succeed": own},
            page=page,
            segment={"task": task.name},
        )


def _wrong_turn(task: Task, turn: Turn) -> Finding:
    return Finding(
        kind="wrong-turn",
        headline=f"{shortened(turn.to, _LONGEST_NAME)} is a wrong turn in {_named(task)}",
        what_happened=turn.sentence,
        cost="",
        what_to_check=f"Check what its link on {turn.page} seems to promise.",
        sessions_affected=turn.harmed.hits,
        measure=f"Share that then {turn.harm}",
        bars={f"to {turn.to}": turn.harmed, "another click": turn.others},
        page=turn.page,
        segment={"task": task.name},
        related=(turn.to,),
    )


def _failing_strategies(task: Task) -> Iterator[Finding]:
    """Those whose failures no wrong turn has told of."""
    outcomes = task.attempts.outcomes
    if not (outcomes == FAILURE).any():
        return
    group, is_told = task.strategies, np.zeros(len(outcomes), np.bool_)
    for turn in task.turns.clear:
        is_told[turn.takers] |= turn.harm == "fail"
    for behavior in group.behaviors:
        is_own = group.labels == behavior.label
        own, rest = success_of(outcomes[is_own]), success_of(outcomes[~is_own])
        is_worse = own.value < rest.value and exact_p_value(own, rest) <= ALPHA / len(
            group.behaviors
        )
        if is_worse and Share.of(is_told[is_own & (outcomes == FAILURE)]).value < 0.5:
            yield Finding(
                kind="strategy",
                headline=f"The strategy “{behavior.name}” fails in {_named(task)}",
                what_happened=(
                    f"Of the {own.total:,} who go much like {behavior.path_text}, {own.hits:,} "
                    f"succeed, against {rest.hits:,} of the {rest.total:,} others."
                ),
                cost="",
                what_to_check=f"Check what is missing on {behavior.pages[-1]}.",
                sessions_affected=own.total - own.hits,
                measure="Share of attempts that succeed",
                bars={"this strategy": own, "the others": rest},
                page=behavior.pages[-1],
                segment={"task": task.name},
            )
