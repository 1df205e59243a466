"""Narrowing sessions to a segment, rule by rule."""

from collections.abc import Callable

import numpy as np

from navcore.areas.areas import Areas
from navcore.areas.levels import Paths
from navcore.core.arrays import Ints
from navcore.core.errors import InputError
from navcore.core.progress import silent
from navcore.core.segments import in_segment
from navcore.core.sessions import Sessions
from navcore.core.settings.analysis import AutomatonSettings
from navcore.core.settings.segments import (
    Behaving,
    Ended,
    InFlow,
    OnMap,
    Saw,
    SegmentSettings,
    Started,
)
from navcore.journeys.flows import sessions_in_flow
from navcore.journeys.steps import Steps, with_steps


def narrowed(
    sessions: Sessions,
    segment: SegmentSettings,
    areas: Callable[[], Areas],
    links: Sessions | None,
) -> Sessions:
    if segment == SegmentSettings():
        return sessions
    chosen = members(sessions, segment, areas, links)
    if not len(chosen):
        raise InputError(f"No session is in the segment: {segment.text}.")
    return sessions.select(chosen)


def members(
    sessions: Sessions,
    segment: SegmentSettings,
    areas: Callable[[], Areas],
    links: Sessions | None,
) -> Ints:
    """The positions of the segment's sessions."""
    chosen = np.flatnonzero(in_segment(sessions, segment))
    for rule in segment.paths:
        if len(chosen):
            left = sessions if len(chosen) == len(sessions) else sessions.select(chosen)
            found = (
                _behaving(left, rule, areas, links)
                if isinstance(rule, Behaving)
                else _following(left, rule, areas)
            )
            follows = np.bincount(found, minlength=len(left)) > 0
            chosen = chosen[follows != rule.negated]
    return chosen


def _behaving(
    sessions: Sessions, rule: Behaving, areas: Callable[[], Areas], links: Sessions | None
) -> Ints:
    from navcore.canonical.search import sessions_behaving
    from navcore.canonical.site import Site

    if rule.has_link_list and links is None:
        raise InputError(f"The segment that {rule.text} needs the site's link list.")
    by_areas = areas() if rule.found_with.level == "areas" else None
    listed = links if rule.has_link_list else None
    return sessions_behaving(Site(sessions, np.arange(len(sessions)), listed, by_areas), rule)


def _following(
    sessions: Sessions, rule: Started | Ended | Saw | InFlow | OnMap, areas: Callable[[], Areas]
) -> Ints:
    """The positions of the sessions that do what the rule says. One may come several times."""
    if isinstance(rule, InFlow | OnMap):
        paths = Paths.of(with_steps(sessions, rule.level.apart), areas(), rule.level)
        if isinstance(rule, InFlow):
            return sessions_in_flow(paths.collapsed, rule.page, rule.stops)
        return _on_the_map(sessions, paths, rule)
    steps = Steps.of(sessions, rule.steps_named, areas)
    own = steps.sessions
    match rule:
        case Started():
            return np.flatnonzero(steps.views[0][own.offsets[:-1]])
        case Ended():
            return np.flatnonzero(steps.views[0][own.offsets[1:] - 1] & own.finished)
        case Saw():
            return own.session_index[steps.at_once() if rule.at_once else steps.in_order()[-1]]


def _on_the_map(sessions: Sessions, paths: Paths, rule: OnMap) -> Ints:
    """The map is made again, as it was of the sessions that the rule narrows."""
    from navcore.automata.arrivals import Arrivals, find_arrivals
    from navcore.automata.automaton import Automaton
    from navcore.automata.initial import initial_automaton
    from navcore.automata.learner import learn_from
    from navcore.maps.boxes import Boxes

    def learned(settings: AutomatonSettings) -> Automaton:
        return learn_from(initial_automaton(sessions, settings.model), settings, silent).automaton

    def arrivals() -> Arrivals:
        found = find_arrivals(learned(AutomatonSettings().effective()), sessions)
        return Arrivals(found, sessions.in_click_order)

    if rule.automaton:
        boxes = Boxes.of_states(paths, learned(rule.automaton[0].effective()))
    else:
        boxes = Boxes.of_labels(paths, arrivals)
    return boxes.sessions_at(*map(boxes.named, rule.boxes))
