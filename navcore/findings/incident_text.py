"""An incident in an owner's words."""

from collections.abc import Sequence

from navcore.core.wording import counted, percent
from navcore.findings import phrases
from navcore.findings.calendar import Calendar
from navcore.findings.incidents import Incident
from navcore.findings.model import Finding
from navcore.findings.pricing import incident_loss
from navcore.findings.steps import Steps

_SIGNALS = {
    "page": "met {name}, which is hardly seen on other days",
    "action": "had the action {name}, which is hardly seen on other days",
    "error": "got an error from {name}, which hardly fails on other days",
}


def incident_finding(
    found: Incident, incidents: Sequence[Incident], steps: Steps, calendar: Calendar, value: float
) -> Finding:
    window, step, signal = found.window, found.step, found.signal
    first, is_lasting = calendar.day(window.first), window.end == len(calendar)
    last = None if is_lasting else calendar.day(window.end - 1)
    segment = found.segment and {found.segment[0].name: found.segment[0].values[found.segment[1]]}
    who = "".join(f" {phrases.segment_phrase(*pair)}" for pair in (segment or {}).items())
    page, when = phrases.page_name(step.page), phrases.period_text(first, last)
    if window.first == 0 and last:
        when = f"until {phrases.day_text(last)}"
    what = (
        f"Of the {counted(window.inside.total, 'session')}{who} that reached it then, "
        f"{percent(window.inside.value)} {steps.got_further}, against "
        f"{percent(window.outside.value)} "
        f"{'before' if is_lasting else 'on other days'}."
    )
    if signal:
        sign = _SIGNALS[signal.kind].format(name=phrases.page_name(signal.name))
        what += f" In that time {counted(len(signal.sessions), 'session')} {sign}."
    affected, lost = round(window.gap * window.inside.total), None
    cost = f"That is about {counted(affected, 'more session')} lost there than usual."
    if steps.goal:
        lost = incident_loss(found, incidents, steps, calendar)
        cost = (
            f"{'So far it has' if is_lasting else 'It'} cost "
            f"{phrases.goals_text(lost, steps.goals, value)}."
        )
    suspect = phrases.page_name(signal.name) if signal else ""
    headline = f"{phrases.capitalized(page)} lost more visitors{who} {when}"
    check = f"It has passed. Check what was released or was failing at {page}{who} in that time"
    if is_lasting:
        day = phrases.day_text(first, with_year=False)
        cause = f", when {suspect} appeared" * bool(signal and signal.kind == "page")
        headline = f"{phrases.capitalized(page)} has been losing more visitors{who} {when}{cause}"
        check = f"It is still going on. Check what was changed at {page}{who} around {day}"
    return Finding(
        kind="change" if is_lasting else "incident",
        headline=headline,
        what_happened=what,
        cost=cost,
        what_to_check=check + f", starting with {suspect}" * bool(signal) + ".",
        sessions_affected=affected,
        measure=f"Share that {steps.got_further}",
        bars={when: window.inside, "before" if is_lasting else "on other days": window.outside},
        page=step.page,
        segment=segment or None,
        first_day=first,
        last_day=last,
        goals_lost=lost,
        related=(signal.name,) if signal else (),
    )
