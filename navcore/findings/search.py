"""The few things that a site's owner should hear first, ranked by what is at stake."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from navcore.core.sessions import Sessions
from navcore.core.wording import counted, listed
from navcore.findings import scan
from navcore.findings.broken import broken_finding, find_broken, is_worth_telling
from navcore.findings.calendar import Calendar
from navcore.findings.groups import Division, divisions_of
from navcore.findings.incident_text import incident_finding
from navcore.findings.incidents import Incident, IncidentSearch
from navcore.findings.leaks import find_leaks, leak_finding
from navcore.findings.model import Finding, Findings
from navcore.findings.signals import Signal, find_signals
from navcore.findings.steps import FEWEST_SESSIONS, Step, Steps
from navcore.findings.study import study_findings, study_method
from navcore.findings.traffic import Surge, find_surges, traffic_finding
from navcore.studies.study import Study

MOST_FINDINGS = 8
_MOST_OF_A_KIND = {"broken": 3, "traffic": 2, "segment": 3, "arrival": 2, "task": 3}
_FEWEST_GOALS, _SMALLEST_SHARE_OF_GOALS, _ALWAYS_TOLD = 3, 0.01, 25
_FEWEST_AFFECTED = 20


@dataclass(frozen=True, eq=False)
class Evidence:
    """What findings and trends are both counted from."""

    calendar: Calendar
    signals: list[Signal]
    steps: Steps
    divisions: list[Division]
    surges: list[Surge]

    @classmethod
    def of(cls, sessions: Sessions, goal: str) -> "Evidence":
        calendar, divisions = Calendar.of(sessions), divisions_of(sessions)
        signals = find_signals(sessions, calendar)
        passing = {signal.name for signal in signals if signal.kind == "page"}
        surges = find_surges(sessions, calendar, divisions)
        return cls(calendar, signals, Steps.of(sessions, goal, passing), divisions, surges)

    @property
    def set_aside(self) -> list[Surge]:
        """The surges whose visitors can be told from the usual ones."""
        return [surge for surge in self.surges if surge.division]

    @cached_property
    def usual(self) -> Steps:
        """Without the sessions of surges, which would be taken for faults of pages."""
        if not self.set_aside:
            return self.steps
        is_usual = ~np.any([surge.members for surge in self.set_aside], axis=0)
        return replace(self.steps, steps=[s.where(is_usual[s.sessions]) for s in self.steps.steps])


def find_findings(
    evidence: Evidence, goal_value: float = 0, goal_note: str = "", study: Study | None = None
) -> Findings:
    calendar, steps, sessions = evidence.calendar, evidence.steps, evidence.steps.sessions
    divisions, broken = evidence.divisions, find_broken(sessions, calendar)
    found: list[Finding | None] = []
    if sessions.in_click_order and not study:
        usual, incidents = evidence.usual, []
        if len(calendar) >= scan.FEWEST_DAYS:
            incidents = IncidentSearch(usual, calendar, divisions, evidence.signals).run()
        found += [traffic_finding(surge, steps, calendar) for surge in evidence.surges]
        found += [
            incident_finding(one, incidents, steps, calendar, goal_value) for one in incidents
        ]
        quiet = replace(usual, steps=[_apart_from(incidents, s, calendar) for s in usual.steps])
        found += [leak_finding(leak, steps, goal_value) for leak in find_leaks(quiet, divisions)]
    kept = [one for one in found if one and _matters(one, steps)]
    kept += study_findings(study) if study else []
    told = {name for one in kept for name in one.related}
    kept += [
        broken_finding(one, steps, calendar, goal_value)
        for one in broken.items
        if is_worth_telling(one, sessions) and one.url not in told
    ]
    findings = Findings(_ranked(kept))
    findings.goal, findings.broken = steps.goal, broken.without_placeholders()
    findings.method = f"{goal_note} {study_method(study) if study else _method(evidence)}".strip()
    return findings


def _apart_from(incidents: list[Incident], step: Step, calendar: Calendar) -> Step:
    """Without the days of its incidents, for all segments alike."""
    for incident in incidents:
        if incident.step.family == step.family:
            step = step.where(~incident.window.holds(calendar.places[step.sessions]))
    return step


def _matters(finding: Finding, steps: Steps) -> bool:
    if finding.kind == "traffic":
        return True
    if finding.goals_lost is None:
        return finding.sessions_affected >= _FEWEST_AFFECTED
    least = _SMALLEST_SHARE_OF_GOALS * steps.goals
    # A bad day matters no less for lying in a long log.
    least = min(least, _ALWAYS_TOLD) if finding.first_day else least
    return finding.goals_lost.estimate >= max(_FEWEST_GOALS, least)


def _ranked(findings: list[Finding]) -> list[Finding]:
    ranked: list[Finding] = []
    for finding in sorted(
        findings,
        key=lambda finding: finding.rank,
    ):
        alike = sum(earlier.kind == finding.kind for earlier in ranked)
        ranked += [finding] * (alike < _MOST_OF_A_KIND.get(finding.kind, MOST_FINDINGS))
    return ranked[:MOST_FINDINGS]


def _method(evidence: Evidence) -> str:
    steps, divisions, days = evidence.steps, evidence.divisions, len(evidence.calendar)
    sessions = steps.sessions
    if not sessions.in_click_order:
        return "This data does not record the order of clicks, so no step could be judged."
    finished, parts = int(sessions.finished.sum()), []
    if steps.goal:
        parts.append(
            f"{steps.goals:,} of {counted(finished, 'finished session')} reach {steps.goal}."
        )
        if steps.goals < FEWEST_SESSIONS:
            parts.append("That is too few to tell where goals are lost.")
    judged = [
        s for s in steps.steps if len(s.views) >= FEWEST_SESSIONS and sessions.has_page(s.page)
    ]
    ways = [f"over {days} days"] * (days >= scan.FEWEST_DAYS)
    ways += [f"by {listed([division.name for division in divisions])}"] * bool(divisions)
    ways += ["by the way in"] * bool(steps.goal)
    if not judged:
        parts.append(
            f"No page has the {FEWEST_SESSIONS} finished sessions that it takes to judge it."
        )
    elif ways:
        parts.append(f"The {counted(len(judged), 'busiest page')} were compared {listed(ways)}.")
    else:
        parts.append("No column divides the sessions, so no segments could be compared.")
    if evidence.set_aside and judged:
        parts.append("The sessions of surges are left out of each page's figures.")
    if not days:
        parts.append("The data has no times, so no incident can be found.")
    elif days < scan.FEWEST_DAYS:
        parts.append(
            f"Incidents take {scan.FEWEST_DAYS} days of data to find, and this has {days}."
        )
    if not steps.goal:
        parts.append("With a goal, losses would be traced to their step and priced.")
    return " ".join(parts)
