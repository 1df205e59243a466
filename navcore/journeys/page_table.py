"""One table of a site's pages and areas."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from navcore.areas.areas import Areas
from navcore.core.arrays import Floats, Ints, median_by
from navcore.core.counting import count_pairs
from navcore.core.errors import InputError
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.stats import MOST_STILL_OPEN
from navcore.core.timing import timed_views
from navcore.core.wording import counted, percent
from navcore.journeys.steps import views_at

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class PageTable(Result):
    """The most viewed first. An area of one page has no row of its own.

    A bounce is a finished session of one view. The goal rate is that of the finished sessions which
    view the page, counting only a goal that comes with that view or after it. Errors are those met
    on the page, or by a click there.
    """

    _table: "pd.DataFrame"

    @classmethod
    def of(cls, sessions: Sessions, areas: Areas, goal: str) -> "PageTable":
        import pandas as pd

        numbers, names = areas.numbers_in(sessions), np.array(areas.names, object)
        before_goal = _up_to_the_goal(sessions, goal) if goal else None
        pages = pd.DataFrame(
            {"name": sessions.pages, "area": names[numbers], "pages": 1}
            | _figures(sessions, sessions.page_ids, len(numbers), before_goal)
        )
        groups = pd.DataFrame(
            {"name": names, "area": "", "pages": np.bincount(numbers, minlength=len(names))}
            | _figures(sessions, numbers[sessions.page_ids], len(names), before_goal)
        )
        is_several = (groups["pages"] > 1) & ~groups["name"].isin(sessions.pages)
        table = pd.concat([groups[is_several], pages])
        return cls(table.sort_values("views", ascending=False, kind="stable", ignore_index=True))

    def within(self, area: str) -> "PageTable":
        rows = self._table[(self._table["area"] == area) | (self._table["name"] == area)]
        if rows.empty:
            raise InputError(f"No session here views a page of the area {area}.")
        return PageTable(rows.reset_index(drop=True))

    @property
    def sentence(self) -> str:
        table = self._table
        pages, areas = table[table["area"] != ""], table[table["area"] == ""]
        top = pages.iloc[0]
        return (
            f"{counted(len(pages), 'page')}, and {counted(len(areas), 'area')} of several pages. "
            f"The most viewed page is {top['name']}, with "
            f"{percent(top['views'] / pages['views'].sum())} of the views."
        )

    def to_frame(self) -> "pd.DataFrame":
        return self._table.copy(deep=False)


def _figures(
    sessions: Sessions, groups: Ints, size: int, before_goal: Ints | None
) -> dict[str, Ints | Floats]:
    """`groups` has one of `size` for each view."""

    def count(views: Ints) -> Ints:
        return np.bincount(groups[views], minlength=size)

    def sessions_with(views: Ints) -> Ints:
        pairs = count_pairs(sessions.session_index[views], groups[views], (len(sessions), size))[0]
        return np.bincount(pairs.columns, minlength=size)

    firsts, lasts, errors = sessions.offsets[:-1], sessions.offsets[1:] - 1, sessions.errors
    views, exits = np.bincount(groups, minlength=size), count(lasts[sessions.finished])
    is_known = count(lasts[~sessions.finished]) <= MOST_STILL_OPEN * views
    figures: dict[str, Ints | Floats] = {
        "views": views,
        "entries": count(firsts),
        "bounces": count(firsts[sessions.finished & (sessions.lengths == 1)]),
        "exits": exits,
        "exit rate": np.where(is_known, exits / views.clip(1), np.nan),
    }
    if sessions.times is not None:
        timed, seconds = timed_views(sessions)
        figures["median seconds"] = median_by(groups[timed], seconds, size)
    if before_goal is not None:
        viewers = sessions_with(sessions.in_finished(np.arange(len(groups))))
        rates = sessions_with(sessions.in_finished(before_goal)) / viewers.clip(1)
        figures["goal rate"] = np.where(viewers, rates, np.nan)
    return figures | {"errors": count(errors.views[~errors.is_entry])}


def _up_to_the_goal(sessions: Sessions, goal: str) -> Ints:
    """The views that the goal comes with or after, in their session."""
    is_page = sessions.has_page(goal)
    goals = views_at(sessions, goal) if is_page else sessions.actions.views_with(goal)
    last = np.full(len(sessions), -1)
    last[sessions.session_index[goals]] = goals
    return np.flatnonzero(np.arange(sessions.page_views) <= last[sessions.session_index])
