"""Two sets of sessions side by side."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from navcore.core.arrays import Bools, Ints
from navcore.core.errors import InputError
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.stats import Share, difference_interval, exact_p_value
from navcore.core.wording import counted, path_text, rate_text
from navcore.journeys.differences import LEVEL
from navcore.journeys.next_steps import NextSteps, Shift
from navcore.journeys.overview import session_seconds
from navcore.journeys.sub_paths import SubPath, SubPaths

if TYPE_CHECKING:
    import pandas as pd

    from navcore.maps.site_map import SiteMap


@dataclass(frozen=True, eq=False)
class Side:
    """Its goal rate is that of its finished sessions."""

    name: str
    members: Bools
    sessions: int
    one_page: Share
    median_pages: float
    # Of the sessions of two or more pages.
    median_seconds: float | None
    goal: Share | None

    @classmethod
    def of(cls, name: str, members: Bools, sessions: Sessions, reached: Bools | None) -> "Side":
        judged = members & sessions.finished
        return cls(
            name,
            members,
            int(members.sum()),
            Share.of(sessions.lengths[members] == 1),
            float(np.median(sessions.lengths[members])),
            session_seconds(sessions, members),
            None if reached is None else Share.of(reached[judged]),
        )


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """Every difference that it lists is more than chance would give."""

    sides: tuple[Side, Side]
    # The next steps from page to page that differ, and how many had enough sessions to tell.
    shifts: list[Shift]
    tested: int
    # At the level that reads best: the same for the map, and the sub-paths.
    map_shifts: list[Shift]
    sub_paths: list[SubPath]
    _steps: NextSteps
    _sub_paths: SubPaths
    _map: Callable[[], "SiteMap"]

    @cached_property
    def map(self) -> "SiteMap":
        """Of the steps in `map_shifts`."""
        return self._map().coloured_by(self.area_number)

    @property
    def sentence(self) -> str:
        one, other = self.sides
        sizes = (
            f"The {counted(one.sessions, 'session')} of “{one.name}” beside the "
            f"{other.sessions:,} of “{other.name}”."
        )
        return " ".join(filter(None, (sizes, self._goal_sentence, self._steps_sentence)))

    @property
    def _goal_sentence(self) -> str:
        one, other = (side.goal for side in self.sides)
        if not (one and other and one.total and other.total):
            return ""
        doubt = ", which may be chance" * (exact_p_value(one, other) >= LEVEL)
        return f"{rate_text(one.value)} reach the goal, against {rate_text(other.value)}{doubt}."

    @property
    def _steps_sentence(self) -> str:
        for top in (self.shifts or self.map_shifts)[:1]:
            return (
                f"The clearest difference: after {top.page}, {rate_text(top.one.value)} "
                f"{top.outcome_text}, against {rate_text(top.other.value)}."
            )
        for path in self.sub_paths[:1]:
            return (
                f"The clearest difference: {rate_text(path.one.value)} see "
                f"{path_text(path.pages)}, against {rate_text(path.other.value)}."
            )
        if not self.tested:
            return "These are too few sessions to tell whether any next step differs."
        return (
            f"Of {counted(self.tested, 'next step')}, none differs by more than chance would give."
        )

    def figures(self) -> "pd.DataFrame":
        """The basic numbers, with one row for each side."""
        import pandas as pd

        return pd.DataFrame(self._figures())

    def to_frame(self) -> "pd.DataFrame":
        """Two rows for each next step and each sub-path, with the 95% interval of the gap."""
        import pandas as pd

        found = [("next step", own.label, own.one, own.other) for own in self.shifts]
        found += [("sub-path", path_text(own.pages), own.one, own.other) for own in self.sub_paths]
        rows = [
            (
                kind,
                label,
                side.name,
                *own,
                own.value,
                *(100 * b for b in difference_interval(own, rest)),
            )
            for kind, label, *shares in found
            for side, own, rest in zip(self.sides, shares, shares[::-1], strict=True)
        ]
        bounds = ["difference from (points)", "to (points)"]
        return pd.DataFrame(
            rows, columns=["kind", "pages", "group", "sessions", "of", "share", *bounds]
        )

    def sessions_of(self, row: int) -> Ints:
        """Those behind a row of `to_frame`, by their positions in the segment."""
        place, among = row // 2, self.sides[row % 2].members
        if place >= len(self.shifts):
            return self._sub_paths.sessions_on(
                self.sub_paths[place - len(self.shifts)].pages, among
            )
        return self._steps.sessions_that(self.shifts[place].page, self.shifts[place].outcome, among)

    def _figures(self) -> list[dict[str, Any]]:
        return [
            {
                "group": side.name,
                "sessions": side.sessions,
                "one-page share": side.one_page.value,
                "median pages": side.median_pages,
                "median seconds": side.median_seconds,
                "goal rate": side.goal and side.goal.value,
            }
            for side in self.sides
        ]

    def _data(self) -> dict[str, Any]:
        return super()._data() | {"sides": self._figures()}


def apart(sides: list[tuple[str, Bools]]) -> list[tuple[str, Bools]]:
    """A test needs sides that share no session, so the larger one gives up those that both have."""
    both = sides[0][1] & sides[1][1]
    if both.any():
        larger = int(sides[1][1].sum() >= sides[0][1].sum())
        name, members = sides[larger]
        sides[larger] = f"{name}, less the {int(both.sum()):,} in both", members & ~both
    for name, members in sides:
        if not members.any():
            raise InputError(f"There is nothing to compare: no session here is in {name}.")
    return sides
