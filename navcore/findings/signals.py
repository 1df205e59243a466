"""Pages, actions and errors that are met only within one run of days."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from navcore.core.arrays import Ints, largest_first
from navcore.core.sessions import Sessions
from navcore.findings import scan
from navcore.findings.calendar import Calendar

_FEWEST_SESSIONS, _MOST_OF_A_KIND = 10, 200
_SHARE_INSIDE = 0.9


@dataclass(frozen=True, eq=False)
class Signal:
    kind: Literal["page", "action", "error"]
    name: str
    sessions: Ints
    window: scan.Window


def find_signals(sessions: Sessions, calendar: Calendar) -> list[Signal]:
    if len(calendar) < scan.FEWEST_DAYS:
        return []
    candidates = list(_candidates(sessions))
    totals = calendar.daily(np.arange(len(sessions)))[0]
    without = np.array([totals - calendar.daily(found)[0] for _, _, found in candidates])
    least, signals = scan.threshold(len(candidates), len(calendar)), []
    rows = (
        scan.promising(np.broadcast_to(totals, without.shape), without, least) if candidates else ()
    )
    for row in rows:
        window = scan.lowest_window(totals, without[row])
        inside, outside = (side.total - side.hits for side in (window.inside, window.outside))
        if window.score > least and inside >= _SHARE_INSIDE * (inside + outside):
            kind, name, found = candidates[row]
            signals.append(Signal(kind, name, found, window))
    return signals


def _candidates(
    sessions: Sessions,
) -> Iterator[tuple[Literal["page", "action", "error"], str, Ints]]:
    views, offsets = sessions.first_views
    for page in _commonest(np.diff(offsets)):
        yield (
            "page",
            sessions.pages[page],
            sessions.session_index[views[offsets[page] : offsets[page + 1]]],
        )
    tables = (("action", sessions.actions), ("error", sessions.errors))
    for kind, table in tables:
        for name in _commonest(np.bincount(table.name_ids)):
            found = np.unique(sessions.session_index[table.views[table.name_ids == name]])
            yield ("action" if kind == "action" else "error"), table.names[name], found


def _commonest(counts: Ints) -> list[int]:
    order = largest_first(counts)[:_MOST_OF_A_KIND]
    return [int(place) for place in order if counts[place] >= _FEWEST_SESSIONS]
