"""Surges of one kind of visitor. They move the site's rates, and are no fault of any page."""

from dataclasses import dataclass

import numpy as np

from navcore.core.arrays import Bools, Ints
from navcore.core.sessions import Sessions
from navcore.core.stats import Share, exact_p_value
from navcore.core.wording import counted
from navcore.findings import phrases, scan
from navcore.findings.calendar import Calendar
from navcore.findings.groups import ENTRY, Division, by_entry
from navcore.findings.model import Finding
from navcore.findings.steps import Steps

_SURGE, _NEIGHBOURS, _MOST_SURGES = 1.6, 14, 6
_SMALLEST_SHARE_TOLD = 0.02


@dataclass(frozen=True, eq=False)
class Surge:
    # None where the whole site had more visits, and nothing tells the newcomers apart.
    division: Division | None
    code: int
    window: scan.Window
    # For each session, whether it is of this kind and starts in the window.
    members: Bools

    @property
    def extra(self) -> float:
        """The sessions beyond this kind's usual share."""
        inside, outside = self.window.inside, self.window.outside
        return inside.total - inside.hits / max(outside.value, 1e-9)


def find_surges(sessions: Sessions, calendar: Calendar, divisions: list[Division]) -> list[Surge]:
    """The clearest first. Each is taken out before the next is sought, so none is told twice."""
    if len(calendar) < scan.FEWEST_DAYS:
        return []
    kinds = [d for d in divisions if phrases.ACQUISITION.search(d.name)] + [by_entry(sessions)]
    least = scan.threshold(sum(len(kind.values) for kind in kinds), len(calendar))
    surges: list[Surge] = []
    is_left = np.ones(len(sessions), np.bool_)

    def restored(daily: Ints) -> Ints:
        """The days that earlier surges have emptied would make the days after them look high."""
        days = np.arange(len(calendar))
        is_emptied = np.any([days < 0, *(surge.window.holds(days) for surge in surges)], axis=0)
        return np.where(is_emptied, np.maximum(daily, int(np.median(daily))), daily)

    while len(surges) < _MOST_SURGES:
        left, found = np.flatnonzero(is_left), []
        for kind in kinds:
            counts = calendar.daily(left, kind.codes[left], len(kind.values) + 1)
            totals, others = counts.sum(axis=0), counts.sum(axis=0) - counts[:-1]
            for code in scan.promising(np.broadcast_to(totals, others.shape), others, least):
                window = scan.lowest_window(totals, others[code])
                if window.score > least and _is_surge(window, restored(counts[code])):
                    # Where they came from says more than where they landed.
                    found.append(
                        (window.score * (0.5 if kind.name == ENTRY else 1), kind, code, window)
                    )
        if not found:
            break
        _, kind, code, window = max(found, key=lambda entry: entry[0])
        members = is_left & (kind.codes == code) & window.holds(calendar.places)
        surges.append(Surge(kind, int(code), window, members))
        is_left &= ~members
    # Against a steady stream, a rise in the count is a rise in a share.
    counts = calendar.daily(np.flatnonzero(is_left))[0]
    steady = np.full(len(calendar), max(int(np.median(counts)), 1))
    window = scan.lowest_window(counts + steady, steady)
    if window.score > least and _is_surge(window, restored(counts)):
        surges.append(Surge(None, 0, window, is_left & window.holds(calendar.places)))
    return surges


def growth(daily: Ints, window: scan.Window) -> float:
    """The count a day as the window begins, over that of the days just before it, or after."""
    before = daily[max(window.first - _NEIGHBOURS, 0) : window.first]
    inside = daily[window.first : window.end]
    if len(before) >= 3:
        return float(inside[:_NEIGHBOURS].mean() / max(before.mean(), 1e-9))
    beside = np.append(before, daily[window.end :][:_NEIGHBOURS])
    return float(inside[-_NEIGHBOURS:].mean() / max(beside.mean(), 1e-9))


def traffic_finding(surge: Surge, steps: Steps, calendar: Calendar) -> Finding | None:
    """None for a surge that is small, or whose visitors do as others do."""
    sessions, kind = steps.sessions, surge.division
    name, value = (kind.name, kind.values[surge.code]) if kind else (ENTRY, "")
    is_other = ~surge.members & sessions.finished
    own, others = (
        Share.of(steps.succeeded[side]) for side in (surge.members & sessions.finished, is_other)
    )
    if (
        surge.extra < _SMALLEST_SHARE_TOLD * len(sessions)
        or not own.total
        or exact_p_value(own, others) > 0.01
    ):
        return None
    is_entry, is_worse = name == ENTRY, own.value < others.value
    who = f"to {phrases.page_name(value) or 'the whole site'}" if is_entry else f"from {value}"
    first = calendar.day(surge.window.first)
    last = calendar.day(surge.window.end - 1) if surge.window.end < len(calendar) else None
    doing = steps.success
    return Finding(
        kind="traffic",
        headline=f"A surge of visits {who} {phrases.period_text(first, last)}",
        what_happened=(
            f"About {counted(round(surge.extra), 'more session')} than usual came {who}. Of all "
            f"{own.total:,}, {own.value:.1%} {doing}, against {others.value:.1%} of the site's "
            "others."
        ),
        cost=f"That alone {'lowers' if is_worse else 'raises'} the site's rates on those days.",
        what_to_check=(
            "Check what brought them, and whether the page they land on offers what they came for."
            if is_worse
            else "Check what brought them, and whether it can be repeated."
        ),
        sessions_affected=round(surge.extra),
        measure=f"Share that {doing}",
        bars={f"the surge {who}": own, "all other sessions": others},
        page=value or None if is_entry else None,
        segment=None if is_entry else {name: value},
        first_day=first,
        last_day=last,
    )


def _is_surge(window: scan.Window, daily: Ints) -> bool:
    """Its share rises, and by its own numbers, not because the others stay away."""
    inside, outside = (1 / max(side.value, 1e-9) - 1 for side in (window.inside, window.outside))
    is_short = 2 * (window.end - window.first) <= len(daily) or window.end == len(daily)
    return inside > _SURGE * outside and growth(daily, window) > _SURGE and is_short
