"""Comparing two of a project's segments or periods."""

from __future__ import annotations

from datetime import date, timedelta
from typing import TYPE_CHECKING

import numpy as np

from navcore.core.arrays import Ints
from navcore.core.errors import InputError
from navcore.core.segments import start_days
from navcore.core.settings import DEFAULTS
from navcore.core.settings.areas import Level
from navcore.core.settings.segments import SegmentSettings
from navcore.project.funnels import FunnelAnalyses

if TYPE_CHECKING:
    from navcore.journeys.comparison import Comparison
    from navcore.journeys.next_steps import NextSteps

NamedSide = tuple[str, SegmentSettings]


class Comparisons(FunnelAnalyses):
    def compare(self, by: str, value: str | None = None, against: str | None = None) -> Comparison:
        """Set two values of an attribute side by side.

        Args:
            by: The attribute, such as "device".
            value: By default, its second commonest. "" is unknown.
            against: By default, all other sessions, as in the findings.

        Returns:
            Each side's basic numbers, and the next steps and the sub-paths that differ by more
            than chance would give. In a notebook it draws a map of the differences.

        >>> shop.compare("device", "mobile").shifts[0].page
        '/checkout/address'
        """
        sides = dict(zip(self.values_of(by), self._sides(by), strict=True))
        value = list(sides)[:2][-1] if value is None else value
        for own in {value, against} - {None, *sides}:
            raise InputError(f"No session here has {own} as its {by}.")
        return self._comparison(sides[value], None if against is None else sides[against])

    def compare_segments(
        self, one: str | SegmentSettings, other: str | SegmentSettings | None = None
    ) -> Comparison:
        """Set any two segments side by side, within the present one.

        Args:
            one: The name of a saved segment, or `settings.segment` of another project.
            other: By default, all other sessions. Those in both count only for the smaller side.

        Returns:
            As `compare`.

        >>> searchers = shop.where(saw="/search").settings.segment
        >>> shop.compare_segments(searchers).sides[0].name
        'sees /search'
        """

        def side(own: str | SegmentSettings) -> NamedSide:
            return self._sides([own])[0] if isinstance(own, str) else (own.text or "all", own)

        return self._comparison(side(one), None if other is None else side(other))

    def compare_periods(self, day: date | str | None = None) -> Comparison:
        """Set the sessions from a day on beside those before it.

        Args:
            day: The first day of the later period. By default, `dividing_day`.

        Returns:
            As `compare`, corrected for every day that could have been picked.

        >>> shop.compare_periods("2025-03-17").shifts[0].page
        '/cart'
        """
        days = self._days()
        first = self.settings.journeys.changed(dividing_day=day or self.dividing_day).dividing_day
        return self._comparison(
            (f"from {first} on", SegmentSettings(first_day=first)),
            (f"before {first}", SegmentSettings(last_day=max(first, date(1, 1, 2)) - timedelta(1))),
            tries=max(int(days.max() - days.min()), 1),
        )

    @property
    def dividing_day(self) -> date:
        """The one in the settings, or else the day of the clearest change, or the middle one."""
        if self.settings.journeys.dividing_day != DEFAULTS.journeys.dividing_day:
            return self.settings.journeys.dividing_day
        change = self._kept(
            "clearest change", self._next_steps(self._level("pages")).clearest_change
        )
        days = self._days()
        return change or date.fromordinal(max(int(np.median(days)), int(days.min()) + 1))

    def _comparison(self, one: NamedSide, other: NamedSide | None, tries: int = 1) -> Comparison:
        from navcore.journeys.comparison import Comparison, Side, apart
        from navcore.journeys.sub_paths import SubPaths
        from navcore.maps.boxes import Boxes
        from navcore.maps.site_map import map_of_steps

        sessions, goal = self.selected, self.goal
        level, pages = self._level("auto", apart=[goal]), self._level("pages")

        def compare() -> Comparison:
            masks = [
                (side[0], np.bincount(self._members(side[1]), minlength=len(sessions)) > 0)
                for side in filter(None, (one, other))
            ]
            masks = apart([*masks, ("all the others", ~masks[0][1])][:2])
            reached = self._goal().reached if goal else None
            first, second = (Side.of(*side, sessions, reached) for side in masks)
            members, paths = (first.members, second.members, tries), self._paths(level)
            runs = self._kept(
                ("sub-paths", level, self._areas_key(level)), lambda: SubPaths(paths.collapsed)
            )
            map_shifts = self._next_steps(level).compare(*members)[0]
            steps = [(shift.page, shift.outcome) for shift in map_shifts]
            return Comparison(
                (first, second),
                *self._next_steps(pages).compare(*members),
                map_shifts,
                runs.compare(*members),
                self._next_steps(pages),
                runs,
                lambda: map_of_steps(Boxes.of_labels(paths), goal, steps),
            )

        return self._result(("compare", one, other, tries, goal, self.settings.areas), compare)

    def _days(self) -> Ints:
        days = start_days(self.selected)
        if days is None:
            raise InputError("These sessions have no times, so there are no periods to compare.")
        return days

    def _next_steps(self, level: Level) -> NextSteps:
        from navcore.journeys.next_steps import NextSteps

        return self._kept(
            ("next steps", level, self._areas_key(level)),
            lambda: NextSteps(self._paths(level).collapsed),
        )
