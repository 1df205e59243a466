"""A project's maps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from navcore.core.errors import InputError
from navcore.core.settings.areas import Level, LevelName
from navcore.project.journeys import JourneyAnalyses

if TYPE_CHECKING:
    from navcore.maps.boxes import Boxes
    from navcore.maps.profile import BoxProfile
    from navcore.maps.site_map import SiteMap


class MapAnalyses(JourneyAnalyses):
    def map(
        self,
        focus: str = "",
        level: LevelName | Literal["states"] = "auto",
        opened: Sequence[str] = (),
        boxes: int = 0,
    ) -> SiteMap:
        """How people move through the site, with the goal and the busiest pages.

        Args:
            focus: A page, to show only what comes straight before and after it.
            level: "areas", "pages", or the "states" of the automaton. Among pages, one is drawn
                twice where the next step clearly goes with the way in. "auto" reads best.
            opened: Areas that show their busiest pages.
            boxes: How many to show, up to 60. By default, enough for 80% of the transitions.

        Returns:
            The boxes and the moves between them. In a notebook it draws itself.

        >>> shop.map().shown.value >= 0.8
        True
        """
        from navcore.maps.site_map import MOST_BOXES, site_map

        if not 0 <= boxes <= MOST_BOXES:
            raise InputError(f"A map has up to {MOST_BOXES} boxes.")
        page, goal = focus and self._viewed(focus), self.goal
        key: object
        if level == "states":
            key, found = self.settings.automaton.effective(), self._state_boxes()
        else:
            chosen = self._level(level, opened, (goal, page))
            key, found = (chosen, self._areas_key(chosen)), self._label_boxes(chosen)
        return self._result(
            ("map", key, goal, page, boxes), lambda: site_map(found, goal, page, boxes)
        )

    def state(self, number: int) -> BoxProfile:
        """One state of the automaton in detail.

        Args:
            number: As in `map(level="states").boxes`. The start is 0.

        Returns:
            Its name, its exit rate, its next pages and its ways in.

        >>> shop.state(0).visits
        10000
        """
        from navcore.maps.profile import BoxProfile

        boxes = self._state_boxes()
        if number not in range(boxes.size):
            raise InputError(f"The states are numbered from 0 to {boxes.size - 1}.")
        return self._result(
            ("state", boxes.automaton, number), lambda: BoxProfile.of(boxes, number)
        )

    def _state_boxes(self) -> Boxes:
        from navcore.maps.boxes import Boxes

        automaton, paths = self.automaton(), self._paths(self._level("pages"))
        return self._kept(("states", automaton.settings), lambda: Boxes.of_states(paths, automaton))

    def _label_boxes(self, level: Level) -> Boxes:
        from navcore.maps.boxes import Boxes

        return self._kept(
            ("boxes", self._areas_key(level), level),
            lambda: Boxes.of_labels(self._paths(level), self.arrivals),
        )
