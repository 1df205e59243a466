"""The sessions in a few numbers."""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

import numpy as np

from navcore.core.arrays import Bools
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
        days = start_days(sessions)
        return cls(
            sessions,
            float(np.median(sessions.lengths)),
            float((sessions.lengths == 1).mean()),
            session_seconds(sessions, np.ones(len(sessions), np.bool_)),
            None
            if days is None
            else (date.fromordinal(int(days.min())), date.fromordinal(int(days.max()))),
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
        """The key figures, in one row."""
        import pandas as pd

        figures = {
            "sessions": len(self.sessions),
            "views": self.sessions.page_views,
            "pages": len(self.sessions.pages),
            "median pages": self.median_pages,
            "one-page share": self.one_page_share,
            "median seconds": self.median_seconds,
        }
        return pd.DataFrame([figures])


def session_seconds(sessions: Sessions, among: Bools) -> float | None:
    """The median length of those of these sessions that have two or more pages."""
    rows = np.flatnonzero(among & (sessions.lengths > 1))
    if sessions.times is None or not len(rows):
        return None
    spans = sessions.times[sessions.offsets[rows + 1] - 1] - sessions.times[sessions.offsets[rows]]
    return float(np.median(spans)) / 1e6
