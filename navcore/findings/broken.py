"""The links, pages and assets that failed for people."""

import re
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING, Any

import numpy as np

from navcore.core.arrays import Ints, largest_first, offsets_of
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.stats import Estimate, Share, exact_p_value
from navcore.core.wording import counted, listed, percent
from navcore.findings import phrases
from navcore.findings.calendar import Calendar
from navcore.findings.model import Finding
from navcore.findings.pricing import goals_lost
from navcore.findings.steps import Steps

if TYPE_CHECKING:
    import pandas as pd

MOST_LISTED = 200
# The fewest sessions, and the smallest share of all, that make a finding. A missing asset stops
# nobody, and a URL that no page links to may be a scanner's guess, so these need more.
_LINK, _ASSET, _FROM_OUTSIDE = (3, 0.002), (5, 0.02), (10, 0.005)
# Browsers ask for these on their own, and nobody sees them fail.
_UNSEEN = re.compile(r"favicon|apple-touch-icon|browserconfig\.xml|\.map$|/\.well-known/")
_PLACEHOLDER = re.compile(r"\(rare page \d+\)$")
# A request for a password, and a visitor who did not wait.
_NO_FAULT = (401, 407, 499)


@dataclass(frozen=True, eq=False)
class Broken:
    url: str
    status: int
    is_asset: bool
    # The sessions that met it, by their positions in the segment.
    sessions: Ints
    # The pages that link to it or need it, with their sessions. The rest came from outside.
    linked_from: dict[str, int]
    # Of the finished sessions that came from a page of the site.
    left: Share
    first_day: date | None
    last_day: date | None

    @property
    def sources(self) -> str:
        return ", ".join(list(self.linked_from)[:3]) or "(other sites or bookmarks)"


@dataclass(frozen=True, eq=False, repr=False)
class BrokenLinks(Result):
    """The most met first."""

    items: list[Broken]
    total: int

    @property
    def sentence(self) -> str:
        if not self.items:
            return "No visitor met an error. Only server logs record them."
        top = self.items[0]
        return (
            f"People met errors at {counted(self.total, 'URL')}. The most met is {top.url} "
            f"({top.status}), in {counted(len(top.sessions), 'session')}."
        )

    def without_placeholders(self) -> "BrokenLinks":
        """A URL that a report may not name cannot be mended from it."""
        return replace(self, items=[one for one in self.items if not _PLACEHOLDER.match(one.url)])

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [
            (
                len(one.sessions),
                one.status,
                "asset" if one.is_asset else "page",
                one.left.value if one.left.total and not one.is_asset else None,
                one.first_day,
                one.last_day,
                one.url,
                one.sources,
            )
            for one in self.items
        ]
        names = [
            "sessions",
            "status",
            "kind",
            "then left",
            "first met",
            "last met",
            "url",
            "linked from",
        ]
        return pd.DataFrame(rows, columns=names)

    def _data(self) -> dict[str, Any]:
        rows = [{"url": b.url, "status": b.status, "sessions": len(b.sessions)} for b in self.items]
        return {"broken": rows}


def find_broken(sessions: Sessions, calendar: Calendar) -> BrokenLinks:
    errors = sessions.errors
    rows = np.flatnonzero(~np.isin(errors.statuses, _NO_FAULT))
    keys = errors.name_ids[rows].astype(np.int64) * 1024 + errors.statuses[rows]
    kinds = np.unique(keys, return_inverse=True)[1]
    firsts = np.unique(
        kinds * len(sessions) + sessions.session_index[errors.views[rows]], return_index=True
    )[1]
    rows, sizes = rows[firsts], np.bincount(kinds[firsts])
    offsets = offsets_of(sizes)
    items = [
        _broken(sessions, calendar, rows[offsets[kind] : offsets[kind + 1]])
        for kind in largest_first(sizes)[:MOST_LISTED]
    ]
    return BrokenLinks(items, len(sizes))


def is_worth_telling(one: Broken, sessions: Sessions) -> bool:
    is_linked = sum(one.linked_from.values()) >= _LINK[0]
    fewest, share = _ASSET if one.is_asset else _LINK if is_linked else _FROM_OUTSIDE
    is_common = len(one.sessions) >= max(fewest, share * len(sessions))
    return is_common and not (_UNSEEN.search(one.url) or _PLACEHOLDER.match(one.url))


def broken_finding(one: Broken, steps: Steps, calendar: Calendar, value: float) -> Finding:
    sessions, url = steps.sessions, phrases.page_name(one.url)
    # Without referrers the page before is a guess, so one session alone names no page.
    least = min(max(one.linked_from.values(), default=0), 2)
    sources = [
        phrases.page_name(page) for page, n in one.linked_from.items() if n >= least or one.is_asset
    ]
    where = listed(sources[:2] + [counted(len(sources) - 2, "other page")] * (len(sources) > 2))
    is_new, has_ended = _edges(one, calendar)
    first = one.first_day if is_new or has_ended else None
    last = one.last_day if has_ended else None
    what = f"{counted(len(one.sessions), 'session')} got error {one.status} from it"
    what += f" {phrases.period_text(first, last)}." if first else "."
    if not sources:
        what += " They came from other sites or from bookmarks."
        check = "Redirect it to the page that has taken its place."
    elif one.is_asset:
        what += f" It is loaded by {where}."
        check = "Restore the file or stop loading it, and check what on those pages depends on it."
    else:
        what += f" It is linked from {where}."
        check = "Correct the link, or redirect it."
    if one.status >= 500:
        check = "Look for the cause in the server's error log."
    lost = _loss(one, steps)
    cost = f"That is {percent(len(one.sessions) / len(sessions))} of all sessions."
    if one.left.total and not one.is_asset:
        cost = f"Of the {one.left.total:,} that clicked there, {percent(one.left.value)} then left."
    if lost:
        cost += f" It cost {phrases.goals_text(lost[0], steps.goals, value)}."
    problem = (
        "fails" if one.status >= 500 else "is missing" if one.status in (404, 410) else "is refused"
    )
    return Finding(
        kind="broken",
        headline=f"{phrases.capitalized(url)} {problem}",
        what_happened=what,
        cost=cost,
        what_to_check=check,
        sessions_affected=len(one.sessions),
        measure=f"Share that reached {steps.goal}"
        if lost
        else "Where it was met, as shares of those sessions",
        bars=lost[1] if lost else _source_bars(one),
        page=one.url,
        first_day=first,
        last_day=last,
        goals_lost=lost[0] if lost else None,
    )


def _broken(sessions: Sessions, calendar: Calendar, rows: Ints) -> Broken:
    errors = sessions.errors
    views, inner = errors.views[rows], errors.views[rows[~errors.is_entry[rows]]]
    pages, counts = np.unique(sessions.page_ids[inner], return_counts=True)
    owners = sessions.session_index[views]
    days = np.flatnonzero(calendar.daily(owners)[0])
    return Broken(
        errors.names[errors.name_ids[rows[0]]],
        int(errors.statuses[rows[0]]),
        bool(errors.is_asset[rows].mean() > 0.5),
        owners,
        {sessions.pages[pages[place]]: int(counts[place]) for place in largest_first(counts)},
        Share.of(sessions.left_after(sessions.in_finished(inner))),
        calendar.day(days[0]) if len(days) else None,
        calendar.day(days[-1]) if len(days) else None,
    )


def _edges(one: Broken, calendar: Calendar) -> tuple[bool, bool]:
    """Whether it began after the data did, and whether it ended before the data did."""
    if one.first_day is None or one.last_day is None:
        return False, False
    totals = calendar.daily(np.arange(len(calendar.places)))[0]
    before = totals[calendar.ordinals < one.first_day.toordinal()].sum()
    after = totals[calendar.ordinals > one.last_day.toordinal()].sum()
    rate = len(one.sessions) / (totals.sum() - before - after)
    # At its own rate, so many sessions would have met it there.
    return bool(before * rate > 10), bool(after * rate > 10)


def _loss(one: Broken, steps: Steps) -> tuple[Estimate, dict[str, Share]] | None:
    """Against the sessions that saw the page it is most linked from, and did not meet it."""
    sessions = steps.sessions
    if not steps.goal or not one.linked_from:
        return None
    source = next(iter(one.linked_from))
    met, saw = np.zeros(len(sessions), np.bool_), sessions.containing(source) & sessions.finished
    met[one.sessions] = True
    own, others = (Share.of(steps.converted[saw & side]) for side in (met, ~met))
    if not own.total or own.value >= others.value or exact_p_value(own, others) > 0.01:
        return None
    bars = {"met the error": own, f"others who saw {phrases.page_name(source)}": others}
    return goals_lost(own, others, Share(1, 1)), bars


def _source_bars(one: Broken) -> dict[str, Share]:
    total = len(one.sessions)
    counts = {phrases.page_name(page): n for page, n in list(one.linked_from.items())[:3]}
    counts["other pages"] = sum(list(one.linked_from.values())[3:])
    counts["other sites or bookmarks"] = total - sum(one.linked_from.values())
    return {name: Share(count, total) for name, count in counts.items() if count}
