"""Narrowing sessions to a segment, rule by rule."""

from collections.abc import Callable

import numpy as np

from navcore.areas.areas import Areas
from navcore.areas.levels import Paths
from navcore.core.arrays import Ints
from navcore.core.errors import InputError
from navcore.core.segments import in_segment
from navcore.core.sessions import Sessions
from navcore.core.settings.segments import Ended, InFlow, PathRule, Saw, SegmentSettings, Started
from navcore.journeys.flows import sessions_in_flow
from navcore.journeys.steps import Steps, with_steps


def narrowed(sessions: Sessions, segment: SegmentSettings, areas: Callable[[], Areas]) -> Sessions:
    if segment == SegmentSettings():
        return sessions
    chosen = members(sessions, segment, areas)
    if not len(chosen):
        raise InputError(f"No session is in the segment: {segment.text}.")
    return sessions.select(chosen)


def members(sessions: Sessions, segment: SegmentSettings, areas: Callable[[], Areas]) -> Ints:
    """The positions of the segment's sessions."""
    chosen = np.flatnonzero(in_segment(sessions, segment))
    for rule in segment.paths:
        if len(chosen):
            left = sessions if len(chosen) == len(sessions) else sessions.select(chosen)
            follows = np.bincount(_following(left, rule, areas), minlength=len(left)) > 0
            chosen = chosen[follows != rule.negated]
    return chosen


def _following(sessions: Sessions, rule: PathRule, areas: Callable[[], Areas]) -> Ints:
    """The positions of the sessions that do what the rule says. One may come several times."""
    if isinstance(rule, InFlow):
        paths = Paths.of(with_steps(sessions, rule.level.apart), areas(), rule.level)
        return sessions_in_flow(paths.collapsed, rule.page, rule.stops)
    steps = Steps.of(sessions, rule.steps_named, areas)
    own = steps.sessions
    match rule:
        case Started():
            return np.flatnonzero(steps.views[0][own.offsets[:-1]])
        case Ended():
            return np.flatnonzero(steps.views[0][own.offsets[1:] - 1] & own.finished)
        case Saw():
            return own.session_index[steps.at_once() if rule.at_once else steps.in_order()[-1]]
