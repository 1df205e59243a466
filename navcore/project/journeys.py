"""A project's journeys: flows, sub-paths and comparisons."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date
from typing import TYPE_CHECKING

import numpy as np

from navcore.core.arrays import Ints, largest_first
from navcore.core.errors import InputError
from navcore.core.segments import start_days
from navcore.core.settings import DEFAULTS
from navcore.core.wording import listed
from navcore.journeys.flows import Flows, flows_around
from navcore.journeys.patterns import PagePatterns
from navcore.project.automata import AutomatonAnalyses

if TYPE_CHECKING:
    from navcore.journeys.comparison import Comparison, NextSteps


class JourneyAnalyses(AutomatonAnalyses):
    @property
    def most_clicked_page(self) -> str:
        """It has both a before and an after."""
        sessions = self.selected
        entries = np.bincount(sessions.entries, minlength=len(sessions.pages))
        return sessions.pages[int((sessions.views_per_page - entries).argmax())]

    def flows(
        self,
        page: str = "",
        before: int = 2,
        after: int = 3,
        *,
        widths: Mapping[int, int] | None = None,
        among: Ints | None = None,
    ) -> Flows:
        """Where sessions were before their first view of a page, and where they went after it.

        Args:
            page: By default, the one that is clicked to most.
            before: How many clicks to look back.
            after: How many clicks to look ahead.
            widths: For a step such as -1 or 2, how many pages to name. The rest are "other".
            among: Only these sessions, as `Flows.sessions_at` gives them.

        Returns:
            The stops and the moves between them. In a notebook it draws a Sankey diagram.

        >>> shop.flows("/cart", before=1, after=1).to_frame().columns.tolist()
        ['step', 'from', 'to', 'sessions']
        """
        page = self._viewed(page or self.most_clicked_page)
        if min(before, after) < 0:
            raise InputError("The numbers of clicks before and after cannot be negative.")
        narrowing = None if among is None else hash(np.asarray(among).tobytes())
        return self._result(
            ("flows", page, before, after, tuple((widths or {}).items()), narrowing),
            lambda: flows_around(self.selected, page, before, after, widths, among),
        )

    def patterns(self, page: str = "", length: int = 3) -> PagePatterns:
        """The commonest sub-paths and loops through a page, and the time spent on it.

        Args:
            page: By default, the one that is clicked to most.
            length: The pages in a sub-path.

        Returns:
            The runs of pages, each with the sessions that take it at least once.

        >>> "/cart" in shop.patterns("/cart").sub_paths[0].pages
        True
        """
        page = self._viewed(page or self.most_clicked_page)
        return self._result(
            ("patterns", page, length), lambda: PagePatterns.of(self.selected, page, length)
        )

    def compare(self, by: str, value: str | None = None, against: str | None = None) -> Comparison:
        """Find the next steps that differ between two values of an attribute.

        Args:
            by: The attribute, such as "device".
            value: By default, its second commonest.
            against: By default, all its other known values.

        Returns:
            The differences that pass a correction for the number of comparisons.

        >>> shop.compare("device", "mobile").shifts[0].page
        '/checkout/address'
        """
        from navcore.journeys.comparison import Comparison, sides_by_value

        values = self.values_of(by)
        sides = sides_by_value(
            self.selected, by, values[:2][-1] if value is None else value, against
        )
        steps = self._next_steps()
        return self._result(
            ("compare", by, sides[0].name, against),
            lambda: Comparison(sides, steps.compare(sides[0].members, sides[1].members), steps),
        )

    def compare_periods(self, day: date | str | None = None) -> Comparison:
        """Find the next steps that differ before and after a day.

        Args:
            day: The first day of the later period. By default, `dividing_day`.

        Returns:
            The differences that pass a correction for every day that could have been picked.

        >>> shop.compare_periods("2025-03-17").shifts[0].page
        '/cart'
        """
        from navcore.journeys.comparison import Comparison, sides_by_day

        days, steps = self._days(), self._next_steps()
        chosen = self.settings.journeys.changed(dividing_day=day or self.dividing_day).dividing_day
        sides, tries = sides_by_day(days, chosen), max(int(days.max() - days.min()), 1)
        return self._result(
            ("periods", chosen),
            lambda: Comparison(
                sides, steps.compare(sides[0].members, sides[1].members, tries), steps
            ),
        )

    @property
    def dividing_day(self) -> date:
        """The one in the settings, or else the day of the clearest change, or the middle one."""
        if self.settings.journeys.dividing_day != DEFAULTS.journeys.dividing_day:
            return self.settings.journeys.dividing_day
        change = self._kept("clearest change", self._next_steps().clearest_change)
        return change[0] if change else date.fromordinal(int(np.median(self._days())))

    def values_of(self, attribute: str) -> list[str]:
        """An attribute's values in the segment, the commonest first. "" is unknown."""
        if attribute not in self.selected.attributes:
            names = listed(list(self.selected.attributes)) or "none"
            raise InputError(f"The sessions have no attribute {attribute}. They have: {names}.")
        found = self.selected.attributes[attribute]
        return [found.values[code] for code in largest_first(np.bincount(found.codes))]

    def _days(self) -> Ints:
        days = start_days(self.selected)
        if days is None:
            raise InputError("These sessions have no times, so there are no periods to compare.")
        return days

    def _next_steps(self) -> NextSteps:
        from navcore.journeys.comparison import NextSteps

        return self._kept("next steps", lambda: NextSteps(self.selected))
