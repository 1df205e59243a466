"""A project's journeys: flows, sub-paths and the table of pages."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from navcore.core.errors import InputError
from navcore.core.settings.areas import LevelName
from navcore.journeys.flows import Flows, flows_around
from navcore.journeys.patterns import PagePatterns
from navcore.project.goals import GoalAnalyses

if TYPE_CHECKING:
    from navcore.journeys.page_table import PageTable


class JourneyAnalyses(GoalAnalyses):
    @property
    def most_clicked_page(self) -> str:
        """It has both a before and an after."""
        sessions = self.selected
        is_click = np.diff(sessions.page_ids, prepend=-1) != 0
        is_click[sessions.offsets[:-1]] = False
        return sessions.pages[int(np.bincount(sessions.page_ids[is_click], minlength=1).argmax())]

    def flows(
        self,
        page: str = "",
        before: int = 2,
        after: int = 3,
        *,
        widths: Mapping[int, int] | None = None,
        level: LevelName = "auto",
        opened: Sequence[str] = (),
    ) -> Flows:
        """Where sessions were before their first view of a page, and where they went after it.

        Args:
            page: A page, an area or an action. By default, the page that is clicked to most.
            before: How many clicks to look back.
            after: How many clicks to look ahead.
            widths: For a step such as -1 or 2, how many pages to name. The rest are "other".
            level: "pages" or "areas", for what comes before and after. "auto" reads best.
            opened: Areas that show their busiest pages.

        Returns:
            The stops and the moves between them. In a notebook it draws a Sankey diagram.

        >>> shop.flows("/cart", before=1, after=1).to_frame().columns.tolist()
        ['step', 'from', 'to', 'sessions']
        """
        if min(before, after) < 0:
            raise InputError("The numbers of clicks before and after cannot be negative.")
        page = self._step_or_area(page or self.most_clicked_page)
        if self.sessions.has_page(page) or page in self.sessions.actions.names:
            chosen = self._level(level, opened, [page])
        else:
            chosen = self._level(
                "areas",
                [area for area in opened if area != page],
                [page] * (page not in self._areas().names),
            )
        paths = self._paths(chosen)
        if not paths.labelled.has_page(page):
            raise InputError(f"No session in the segment views {page}.")
        return self._result(
            (
                "flows",
                page,
                before,
                after,
                tuple((widths or {}).items()),
                chosen,
                self._areas_key(chosen),
            ),
            lambda: flows_around(paths, page, before, after, widths),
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

    def pages(self, area: str = "") -> PageTable:
        """The pages and the areas in one table.

        Args:
            area: Only this area and its pages.

        Returns:
            For each: its views, entries, bounces, exits, median time, goal rate and errors.

        >>> shop.pages().to_frame()["name"][0]
        '/product/*'
        """
        from navcore.journeys.page_table import PageTable

        goal = self.goal
        key = ("pages", goal, self.settings.areas)
        whole = self._kept(key, lambda: PageTable.of(self.selected, self._areas(), goal))
        return self._result((key, area), lambda: whole.within(area) if area else whole)
