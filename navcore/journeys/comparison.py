"""The next steps that differ between two sets of sessions.

A case is a session's first view of a page, so cases are independent and each count is of sessions.
"""

from dataclasses import dataclass
from datetime import date

import numpy as np

from navcore.core.arrays import Bools, Floats, Ints, largest_first, row_numbers
from navcore.core.counting import count_pairs
from navcore.core.segments import start_days
from navcore.core.sessions import Sessions
from navcore.core.stats import Share, exact_p_value
from navcore.core.wording import shortened

LEVEL = 0.01
_FEWEST_SESSIONS, _SMALLEST_DIFFERENCE = 20, 0.03
_FEWEST_DAYS, _MOST_PERIODS, _MOST_TESTED = 4, 60, 300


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

    def compare(self, one: Bools, other: Bools, comparisons: int = 1) -> list[Shift]:
        """The differences that pass a Bonferroni correction,
        for `comparisons` such calls in all.
        """
        cells = len(self._table.values)
        first, second = (
            np.bincount(self._cells[side[self._session_index]], minlength=cells)
            for side in (one, other)
        )
        return [shift for _, shift in self._shifts(first, second, comparisons)]

    def clearest_change(self) -> tuple[date, list[Shift]] | None:
        """The day that best divides the sessions, and what differs from then on."""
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
            found = self._shifts(totals - earlier, earlier, len(bounds))
            if found and found[0][0] > strongest:
                strongest, best = (
                    found[0][0],
                    (date.fromordinal(int(day)), [shift for _, shift in found]),
                )
        return best

    def exits(self) -> dict[str, Share]:
        size = len(self._sessions.pages)
        ends, totals = self._table.at(np.arange(size), np.full(size, size)), self._table.row_sums()
        return {
            page: Share(int(hits), int(total))
            for page, hits, total in zip(self._sessions.pages, ends, totals, strict=True)
        }

    def sessions_that(self, page: str, outcome: str | None, among: Bools) -> Ints:
        sessions = self._sessions
        column = len(sessions.pages) if outcome is None else sessions.id_of(outcome)
        cell = self._table.places(np.array([sessions.id_of(page)]), np.array([column]))[0]
        numbers = self._session_index[self._cells == cell]
        chosen: Ints = numbers[among[numbers]]
        return chosen

    def _shifts(self, one: Ints, other: Ints, comparisons: int) -> list[tuple[float, Shift]]:
        """Each with its z statistic, the largest first."""
        n_one, n_other = (
            np.bincount(self._cell_pages, side)[self._cell_pages].astype(np.int64)
            for side in (one, other)
        )
        cells = np.flatnonzero(
            (np.minimum(n_one, n_other) >= _FEWEST_SESSIONS) & (one + other >= 10)
        )
        level = LEVEL / max(len(cells) * comparisons, 1)
        one, other, n_one, n_other = one[cells], other[cells], n_one[cells], n_other[cells]
        gaps = np.abs(one / n_one - other / n_other)
        pooled = (one + other) / (n_one + n_other)
        z: Floats = (
            gaps
            / np.sqrt(pooled * (1 - pooled) * (1 / n_one + 1 / n_other) + 1e-300)
            * (gaps >= _SMALLEST_DIFFERENCE)
        )
        names = [*self._sessions.pages, None]
        shifts = []
        for place in largest_first(z)[: min(_MOST_TESTED, int((z > 2.5).sum()))]:
            shares = (
                Share(int(one[place]), int(n_one[place])),
                Share(int(other[place]), int(n_other[place])),
            )
            if exact_p_value(*shares) < level:
                page = self._sessions.pages[self._cell_pages[cells[place]]]
                shifts.append(
                    (
                        float(z[place]),
                        Shift(page, names[self._table.columns[cells[place]]], *shares),
                    )
                )
        return shifts
