"""The sessions in a few numbers."""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

import numpy as np

from navcore.core.result import Result
from navcore.core.segments import start_days
from navcore.core.sessions import Sessions
from navcore.core.wording import counted

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Overview(Result):
    sessions: Sessions
    median_pages: float
    one_page_share: float
    # Of the sessions of two or more pages.
    median_seconds: float | None
    # The first and the last day on which a session starts.
    period: tuple[date, date] | None

    @classmethod
    def of(cls, sessions: Sessions) -> "Overview":
        is_longer, days = sessions.lengths > 1, start_days(sessions)
        seconds, period = None, None
        if sessions.times is not None and days is not None:
            spans = sessions.times[sessions.offsets[1:] - 1] - sessions.times[sessions.offsets[:-1]]
            seconds = float(np.median(spans[is_longer])) / 1e6 if is_longer.any() else None
            period = date.fromordinal(int(days.min())), date.fromordinal(int(days.max()))
        return cls(
            sessions,
            float(np.median(sessions.lengths)),
            float(1 - is_longer.mean()),
            seconds,
            period,
        )

    @property
    def sentence(self) -> str:
        sessions = self.sessions
        days = " to ".join(map(str, dict.fromkeys(self.period or ())))
        return (
            f"{counted(len(sessions), 'session')} with {counted(sessions.page_views, 'view')} of "
            f"{counted(len(sessions.pages), 'page')}{f', {days}' * bool(days)}."
        )

    def to_frame(self) -> "pd.DataFrame":
        """One row for each page, the most viewed first. Open sessions count as no exit."""
        import pandas as pd

        sessions, size = self.sessions, len(self.sessions.pages)
        table = pd.DataFrame(
            {
                "page": sessions.pages,
                "views": sessions.views_per_page,
                "entries": np.bincount(sessions.entries, minlength=size),
                "exits": np.bincount(sessions.exits[sessions.finished], minlength=size),
            }
        )
        return table.sort_values("views", ascending=False, kind="stable", ignore_index=True)
