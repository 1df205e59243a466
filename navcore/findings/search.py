"""The few things that a site owner should hear first. Each must pass a statistical test."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from navcore.automata.arrivals import Arrival
from navcore.canonical.behaviors import BehaviorGroup
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.stats import Share, exact_p_value
from navcore.core.wording import counted, path_text, percent, shortened
from navcore.journeys.comparison import LEVEL, NextSteps, Shift
from navcore.journeys.funnel import passing
from navcore.journeys.goals import NATURAL_END, Goal

if TYPE_CHECKING:
    import pandas as pd

MOST_FINDINGS = 7
_MOST_OF_A_KIND, _MOST_VALUES = 2, 8
_FEWEST_AFFECTED, _SMALLEST_SHARE_AFFECTED = 10, 0.002
_NOTABLE_DIFFERENCE = 0.08

Kind = Literal["exit", "arrival", "typical", "circuitous", "goal", "change", "segment"]


@dataclass(frozen=True)
class Finding:
    kind: Kind
    headline: str
    text: str
    sessions_affected: int
    # The chart: what its bars measure, and the bars. The first is the one that the finding is
    # about.
    measure: str
    bars: dict[str, Share]


class Findings(Result, list[Finding]):
    """A list of findings, the most important first."""

    @property
    def sentence(self) -> str:
        if not self:
            return "No finding has enough support in this data."
        return f"{counted(len(self), 'finding')}, first: {self[0].headline}."

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self._data()["findings"])

    def _data(self) -> dict[str, Any]:
        names = ("kind", "headline", "text", "sessions_affected")
        return {"findings": [{name: getattr(one, name) for name in names} for one in self]}


def find_findings(
    sessions: Sessions,
    arrivals: Sequence[Arrival],
    behaviors: BehaviorGroup | None,
    funnel: Sequence[str] = (),
) -> list[Finding]:
    """At most seven, by sessions affected.
    The best of every kind comes before the second of any.
    """
    if not sessions.in_click_order:
        return []
    steps, goal = NextSteps(sessions), "".join(funnel[-1:])
    candidates = [
        *_exits(steps, goal),
        *_arrivals([arrival for arrival in arrivals if not arrival.explained_by]),
        *_typical(sessions, behaviors),
        *(_goal(Goal(sessions, goal), funnel) if goal else ()),
        *_changes(steps),
        *_segments(sessions, steps),
    ]
    fewest = max(_FEWEST_AFFECTED, _SMALLEST_SHARE_AFFECTED * len(sessions))
    ranked = sorted(
        (c for c in candidates if c.sessions_affected >= fewest), key=lambda c: -c.sessions_affected
    )
    turns = [
        sum(earlier.kind == finding.kind for earlier in ranked[:place])
        for place, finding in enumerate(ranked)
    ]
    chosen = [place for place in np.argsort(turns, kind="stable") if turns[place] < _MOST_OF_A_KIND]
    return [ranked[place] for place in sorted(chosen[:MOST_FINDINGS])]


def _name(page: str) -> str:
    return "the home page" if page == "/" else shortened(page, 70)


def _route(pages: Sequence[str]) -> str:
    return path_text([shortened(page, 50) for page in pages])


def _exits(steps: NextSteps, goal: str) -> Iterator[Finding]:
    exits = {
        page: share
        for page, share in steps.exits().items()
        if page != goal and not NATURAL_END.search(page)
    }
    hits, total = (
        sum(share.hits for share in exits.values()),
        sum(share.total for share in exits.values()),
    )
    for page, here in exits.items():
        elsewhere = Share(hits - here.hits, total - here.total)
        gap = here.value - elsewhere.value
        if (
            gap >= _NOTABLE_DIFFERENCE
            and gap * here.total >= _FEWEST_AFFECTED
            and exact_p_value(here, elsewhere) < LEVEL / len(exits)
        ):
            yield Finding(
                "exit",
                f"People leave from {_name(page)}",
                f"Of the {here.total:,} sessions that reach {_name(page)}, {here.hits:,} "
                f"({percent(here.value)}) end at their first view of it. "
                f"On the other pages it is {percent(elsewhere.value)}.",
                round(gap * here.total),
                "Share that leaves",
                {_name(page): here, "other pages": elsewhere},
            )


def _arrivals(arrivals: Sequence[Arrival]) -> Iterator[Finding]:
    """Going straight back is a detour more than a difference, unless it is all there is to tell."""
    has_others = not all(arrival.is_return for arrival in arrivals)
    for place, arrival in enumerate(arrivals[:50]):
        is_detour = (
            arrival.is_return
            and arrival.by_this_way.value > arrival.by_other_ways.value
            and (has_others or place > 0)
        )
        yield Finding(
            "circuitous" if is_detour else "arrival",
            f"People look at {_name(arrival.page)} and go straight back"
            if is_detour
            else f"On {_name(arrival.page)}, the way in matters",
            arrival.sentence,
            round(arrival.sessions_affected),
            f"Share that then {arrival.outcome_text}",
            {arrival.way_text: arrival.by_this_way, "another way": arrival.by_other_ways},
        )


def _typical(sessions: Sessions, group: BehaviorGroup | None) -> Iterator[Finding]:
    journeys = (
        [
            b
            for b in group.behaviors
            if len(set(b.pages)) > 1 and all(map(sessions.has_page, b.pages))
        ]
        if group
        else []
    )
    for behavior in journeys[:1]:
        same_length = int((sessions.lengths == len(behavior.pages)).sum())
        if group and _is_beyond_chance(sessions, behavior.pages, behavior.exact, same_length):
            compared = int(group.compared.sum())
            yield Finding(
                "typical",
                "A typical journey",
                f"{behavior.sessions:,} of the {compared:,} sessions of two or more pages "
                f"({percent(behavior.share)}) resemble "
                f"{_route(behavior.pages)}, and {behavior.exact:,} take exactly that path.",
                behavior.exact,
                "Share of sessions of two or more pages",
                {_route(other.pages): Share(other.sessions, compared) for other in journeys[:3]},
            )


def _goal(goal: Goal, steps: Sequence[str]) -> Iterator[Finding]:
    reached = goal.rate
    if not reached.hits:
        return
    route = goal.routes(1)[0]
    if len(route.pages) < 2 or not _is_beyond_chance(
        goal.sessions, route.pages[:-1], route.sessions, reached.hits
    ):
        return
    text = (
        f"{reached.hits:,} of {reached.total:,} sessions ({percent(reached.value)}) reach "
        f"{_name(goal.page)}. "
        f"The commonest way there ends {_route(route.pages)}, which {route.sessions:,} of them "
        "take."
    )
    passed = dict(zip(steps, map(len, passing(goal.sessions, steps)), strict=True))
    if len(steps) > 2:
        before, after = min(
            pairwise(steps), key=lambda pair: passed[pair[1]] / max(passed[pair[0]], 1)
        )
        text += (
            f" In its funnel, the steepest drop is from {_name(before)} "
            f"({passed[before]:,}) to {_name(after)} ({passed[after]:,})."
        )
    bars = {_name(page): Share(count, reached.total) for page, count in passed.items()}
    if in_other_ways := reached.hits - passed[goal.page]:
        text += f" The chart leaves out the {in_other_ways:,} that skip one of its steps."
    yield Finding(
        "goal",
        f"The way to {_name(goal.page)}",
        text,
        reached.hits,
        "Share of sessions that get this far, in this order",
        bars,
    )


def _changes(steps: NextSteps) -> Iterator[Finding]:
    day, shifts = steps.clearest_change() or (None, [])
    for shift in _one_for_each_page(shifts):
        since = f"{day:%d %B %Y}".lstrip("0")
        yield _shift_finding(
            "change",
            f"{_name(shift.page)} changed around {since}",
            shift,
            f"from {since} on",
            "before then",
        )


def _segments(sessions: Sessions, steps: NextSteps) -> Iterator[Finding]:
    groups = [
        (
            name,
            value,
            attribute.codes == code,
            attribute.codes != attribute.values.index("") if "" in attribute.values else True,
        )
        for name, attribute in sessions.attributes.items()
        for code, value in enumerate(attribute.values)
        if value and 1 < len(attribute.values) <= _MOST_VALUES
    ]
    findings: dict[str, tuple[float, Finding]] = {}
    for name, value, members, is_known in groups:
        for shift in _one_for_each_page(steps.compare(members, ~members & is_known, len(groups))):
            headline = f"{_name(shift.page)} works differently where {name} is {value}"
            finding = _shift_finding(
                "segment", headline, shift, f"where {name} is {value}", "otherwise"
            )
            # Of a difference and its mirror image, tell the one about the group that leaves more.
            appeal = finding.sessions_affected * (
                1.3 if shift.outcome is None and shift.difference > 0 else 1
            )
            findings[shift.page] = max(
                findings.get(shift.page, (0, finding)),
                (appeal, finding),
                key=lambda entry: entry[0],
            )
    return (finding for _, finding in findings.values())


def _one_for_each_page(shifts: Sequence[Shift]) -> list[Shift]:
    """Shares add up to one, so a rise brings a fall with it. Leaving, then a rise, says most."""
    notable = [shift for shift in shifts if abs(shift.difference) >= _NOTABLE_DIFFERENCE]
    notable.sort(
        key=lambda s: (
            abs(s.difference) * (1.5 if s.outcome is None else 1.2 if s.difference > 0 else 1)
        )
    )
    return list({shift.page: shift for shift in notable}.values())


def _shift_finding(kind: Kind, headline: str, shift: Shift, one: str, other: str) -> Finding:
    return Finding(
        kind,
        headline[0].upper() + headline[1:] if shift.page == "/" else headline,
        f"Of the {shift.one.total:,} sessions that reach {_name(shift.page)} {one}, "
        f"{percent(shift.one.value)} then {shift.outcome_text}, "
        f"against {percent(shift.other.value)} of {shift.other.total:,} {other}.",
        round(abs(shift.difference) * min(shift.one.total, shift.other.total)),
        f"Share that then {shift.outcome_text}",
        {one: shift.one, other: shift.other},
    )


def _is_beyond_chance(sessions: Sessions, pages: Sequence[str], seen: int, chances: int) -> bool:
    """Whether more sessions take these pages than if each were drawn by popularity alone.

    A Chernoff bound on the tail, corrected for every run of this length that could have been
    picked.
    """
    shares = sessions.views_per_page[[sessions.id_of(page) for page in pages]] / sessions.page_views
    log_expected = math.log(max(chances, 1)) + float(np.log(shares).sum())
    if math.log(seen) < log_expected + math.log(1.5):
        return False
    log_tail = seen * (1 + log_expected - math.log(seen)) - math.exp(log_expected)
    return log_tail + len(pages) * math.log(len(sessions.pages)) < math.log(LEVEL)
