"""Views that are described by settings, and those of them that are pinned to the report."""

from collections.abc import Callable
from datetime import date
from typing import Any, Self

import msgspec

from navcore.core.result import Result
from navcore.core.settings.report import Pin, View, ViewName
from navcore.project.findings import FindingAnalyses
from navcore.project.prediction import PredictionAnalyses

# The section of the settings that shapes a view, beside the segment.
_SHAPED_BY: dict[ViewName, str] = {
    "map": "automaton",
    "transitions": "automaton",
    "behaviors": "canonical",
    "evaluate": "evaluation",
}


class Pins(FindingAnalyses, PredictionAnalyses):
    def view(self, own: View) -> Result:
        """The result that a view describes."""
        level = "pages" if own.level == "states" else own.level
        segment = {own.by: own.values[0]} if own.by and own.values else {}
        is_skipped = own.exit_rate < 0 and not segment
        results: dict[ViewName, Callable[[], Result]] = {
            "map": lambda: self.map(own.page, own.level, own.opened, own.boxes),
            "flows": lambda: self.flows(
                own.page, own.before, own.after, level=level, opened=own.opened
            ),
            "patterns": lambda: self.patterns(own.page, own.after),
            "pages": lambda: self.pages(own.page),
            "compare": lambda: (
                self.compare(own.by, *own.values[:2])
                if own.by
                else self.compare_segments(*(own.values or ("",))[:2])
            ),
            "compare_periods": lambda: self.compare_periods(
                own.day if own.day > date.min else None
            ),
            "funnel": lambda: self.funnel(
                own.steps, any_order=own.any_order or None, by=own.by or own.values
            ),
            "trend": lambda: self.trend(own.page, segment),
            "what_if": lambda: self.what_if(
                own.page,
                exit_rate=None if own.exit_rate < 0 else own.exit_rate,
                skip=is_skipped,
                segment=segment,
            ),
            "broken": lambda: self.broken().without_placeholders(),
            "study": lambda: self.study().task(own.values[0]) if own.values else self.study(),
            "compare_sides": lambda: self.compare_sides(own.by, *own.values[:2]),
            "behaviors": lambda: self.behaviors(own.group),
            "arrivals": self.arrivals,
            "transitions": self.transitions,
            "evaluate": self.evaluate,
            "suggested_links": self.suggested_links,
        }
        return results[own.view]()

    def pin(self, view: ViewName | View, note: str = "", **keys: Any) -> Self:
        """Put a view into the report, under the present segment and settings.

        Args:
            view: The name of a method, such as "map", "flows", "funnel" or "compare".
            note: For the report's reader.
            keys: What the view shows, such as `page`, `steps`, `by` or `values`.

        Returns:
            A new project. Raises InputError if the view cannot be had.

        >>> "See the cart." in shop.pin("flows", "See the cart.", page="/cart").report().html
        True
        """
        own = view if isinstance(view, View) else View(view="map").changed(view=view, **keys)
        self.view(own)
        names = filter(None, ("segment", _SHAPED_BY.get(own.view)))
        sections = {name: getattr(self.settings, name) for name in names}
        new = Pin(**msgspec.structs.asdict(own), note=note.strip(), **sections)
        return self._with_pins([*dict.fromkeys([*self.settings.report.pins, new])])

    def unpin(self, place: int) -> Self:
        """A new project without this one of `settings.report.pins`."""
        return self._with_pins(
            [pin for own, pin in enumerate(self.settings.report.pins) if own != place]
        )

    def as_pinned(self, pin: Pin) -> Self:
        """Under a pin's settings. The days of the present segment still hold."""
        now = self.settings.segment
        days = type(now)(first_day=now.first_day, last_day=now.last_day)
        sections = {name: getattr(pin, name) for name in {*_SHAPED_BY.values()}}
        return self._with(settings=self.settings.with_keys(segment=pin.segment & days, **sections))

    def _with_pins(self, pins: list[Pin]) -> Self:
        return self._with(settings=self.settings.with_keys(pins=pins))
