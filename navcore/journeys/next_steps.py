"""The next steps that differ between two sets of sessions.

A case is a session's first view of a page, so cases are independent and each count is of sessions.
"""

from dataclasses import dataclass
from datetime import date

import numpy as np

from navcore.core.arrays import Bools, Ints, row_numbers
from navcore.core.counting import count_pairs
from navcore.core.segments import start_days
from navcore.core.sessions import Sessions
from navcore.core.stats import Share
from navcore.core.wording import LEAVE, path_text, shortened
from navcore.journeys.differences import Differences, differences

_FEWEST_DAYS, _MOST_PERIODS = 4, 60


@dataclass(frozen=True)
class Shift:
    page: str
    # None is leaving the site.
    outcome: str | None
    one: Share
    other: Share

    @property
    def difference(self) -> float:
        return self.one.value - self.other.value

    @property
    def label(self) -> str:
        return path_text((self.page, self.outcome or LEAVE))

    @property
    def outcome_text(self) -> str:
        if self.outcome is None:
            return "leave"
        return (
            "view it again"
            if self.outcome == self.page
            else f"go on to {shortened(self.outcome, 60)}"
        )


class NextSteps:
    """What each session did after its first view of each page."""

    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions
        views = sessions.in_finished(sessions.first_views[0])
        size = len(sessions.pages)
        self._session_index = sessions.session_index[views]
        self._table, self._cells = count_pairs(
            sessions.page_ids[views], sessions.pages_near(views, 1), (size, size + 1)
        )
        self._cell_pages = row_numbers(self._table.offsets)

    def compare(self, one: Bools, other: Bools, tries: int = 1) -> tuple[list[Shift], int]:
        """Those that pass a correction for `tries` such calls, and how many were tested."""
        first, second = (
            np.bincount(self._cells[side[self._session_index]], minlength=len(self._table.values))
            for side in (one, other)
        )
        found, tested = self._differences(first, second, tries)
        names, pages, outcomes = (
            [*self._sessions.pages, None],
            self._cell_pages,
            self._table.columns,
        )
        return [
            Shift(
                self._sessions.pages[pages[own.place]],
                names[outcomes[own.place]],
                own.one,
                own.other,
            )
            for own in found
        ], tested

    def clearest_change(self) -> date | None:
        """The day that best divides the sessions, if any does."""
        days = start_days(self._sessions)
        if days is None or days.max() - days.min() + 1 < _FEWEST_DAYS:
            return None
        bounds = np.unique(
            np.linspace(days.min(), days.max(), _MOST_PERIODS).round().astype(np.int64)
        )
        order = np.argsort(days[self._session_index], kind="stable")
        cuts = np.searchsorted(days[self._session_index][order], bounds)
        totals = self._table.values.astype(np.int64)
        earlier, best, strongest = np.zeros_like(totals), None, 0.0
        for day, first, last in zip(bounds[1:], cuts, cuts[1:], strict=False):
            earlier += np.bincount(self._cells[order[first:last]], minlength=len(totals))
            found = self._differences(totals - earlier, earlier, len(bounds)).found
            if found and found[0].z > strongest:
                strongest, best = found[0].z, date.fromordinal(int(day))
        return best

    def sessions_that(self, page: str, outcome: str | None, among: Bools) -> Ints:
        sessions = self._sessions
        column = len(sessions.pages) if outcome is None else sessions.id_of(outcome)
        cell = self._table.places(np.array([sessions.id_of(page)]), np.array([column]))[0]
        numbers = self._session_index[self._cells == cell]
        chosen: Ints = numbers[among[numbers]]
        return chosen

    def _differences(self, one: Ints, other: Ints, tries: int) -> Differences:
        of_one, of_other = (
            np.bincount(self._cell_pages, side)[self._cell_pages].astype(np.int64)
            for side in (one, other)
        )
        return differences(one, of_one, other, of_other, tries)
