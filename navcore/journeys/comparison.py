"""The next steps that differ between two sets of sessions.

A case is a session's first view of a page, so cases are independent and each count is of sessions.
"""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

import numpy as np

from navcore.core.arrays import Bools, Floats, Ints, largest_first, row_numbers
from navcore.core.counting import count_pairs
from navcore.core.errors import InputError
from navcore.core.result import Result
from navcore.core.segments import start_days
from navcore.core.sessions import Sessions
from navcore.core.stats import Share, difference_interval, exact_p_value
from navcore.core.wording import LEAVE, counted, path_text, percent, shortened

if TYPE_CHECKING:
    import pandas as pd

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


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    members: Bools


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """The next steps that differ between two sides, by more than chance would give."""

    sides: tuple[Side, Side]
    shifts: list[Shift]
    _steps: "NextSteps"

    @property
    def sentence(self) -> str:
        one, other = (side.name for side in self.sides)
        if not self.shifts:
            sizes = [counted(int(side.members.sum()), "session") for side in self.sides]
            return (
                f"No next step differs by more than chance would give: {one} ({sizes[0]}), "
                f"against {other} ({sizes[1]})."
            )
        top, count = self.shifts[0], len(self.shifts)
        return (
            f"{counted(count, 'next step')} {'differs' if count == 1 else 'differ'}. Most clearly: "
            f"after {top.page}, {percent(top.one.value)} {top.outcome_text} ({one}), against "
            f"{percent(top.other.value)} ({other})."
        )

    def to_frame(self) -> "pd.DataFrame":
        """Two rows for each shift, with the 95% interval of its difference from the other side."""
        import pandas as pd

        rows = [
            (
                shift.label,
                side.name,
                *own,
                own.value,
                *(100 * b for b in difference_interval(own, rest)),
            )
            for shift in self.shifts
            for side, own, rest in zip(
                self.sides, (shift.one, shift.other), (shift.other, shift.one), strict=True
            )
        ]
        bounds = ["difference from (points)", "to (points)"]
        return pd.DataFrame(
            rows, columns=["next step", "group", "sessions", "of", "share", *bounds]
        )

    def sessions_of(self, row: int) -> Ints:
        """Those behind a row of `to_frame`, by their positions in the segment."""
        shift = self.shifts[row // 2]
        return self._steps.sessions_that(shift.page, shift.outcome, self.sides[row % 2].members)


def sides_by_value(
    sessions: Sessions, name: str, value: str, against: str | None
) -> tuple[Side, Side]:
    """Without `against`, the other side is everyone else whose value is known."""
    attribute = sessions.attributes[name]

    def side(own: str) -> Side:
        if own not in attribute.values:
            raise InputError(f"No session here has {own} as its {name}.")
        return Side(f"{name}: {own or '(unknown)'}", attribute.codes == attribute.values.index(own))

    one = side(value)
    is_known = np.array([*map(bool, attribute.values)])[attribute.codes]
    return one, Side("all the others", is_known & ~one.members) if against is None else side(
        against
    )


def sides_by_day(days: Ints, day: date) -> tuple[Side, Side]:
    is_later = days >= day.toordinal()
    return Side(f"from {day} on", is_later), Side(f"before {day}", ~is_later)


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
        """The differences that pass a Bonferroni correction, for `comparisons` such calls."""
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
