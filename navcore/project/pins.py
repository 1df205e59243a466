"""The views that are pinned to the report."""

from datetime import date
from typing import Any, Self

import msgspec

from navcore.core.errors import InputError
from navcore.core.privacy import withheld_columns
from navcore.core.result import Result
from navcore.core.settings.report import Pin, View, ViewName
from navcore.project.baseline import Baselines

# The section of the settings that shapes a view, beside the segment.
_SHAPED_BY: dict[ViewName, str] = {
    "map": "automaton",
    "transitions": "automaton",
    "behaviors": "canonical",
    "evaluate": "evaluation",
}


class Pins(Baselines):
    def pin(self, view: ViewName | View, note: str = "", **keys: Any) -> Self:
        """Put a view into the report, under the present segment and settings.

        Args:
            view: The name of a method, such as "map", "flows", "funnel" or "compare".
            note: For the report's reader.
            keys: What the view shows, such as `page`, `steps`, `by` or `values`.

        Returns:
            A new project. Raises InputError if a report could not show the view.

        >>> "See the cart." in shop.pin("flows", "See the cart.", page="/cart").report().html
        True
        """
        own = view if isinstance(view, View) else View(view="map").changed(view=view, **keys)
        names = filter(None, ("segment", _SHAPED_BY.get(own.view)))
        sections = {name: getattr(self.settings, name) for name in names}
        new = Pin(**msgspec.structs.asdict(own), note=note.strip(), **sections)
        pinned = self._with_pins([*dict.fromkeys([*self.settings.report.pins, new])])
        pinned.pinned(new)
        return pinned

    def unpin(self, place: int) -> Self:
        """A new project without this one of `settings.report.pins`."""
        return self._with_pins(
            [pin for own, pin in enumerate(self.settings.report.pins) if own != place]
        )

    def pinned(self, pin: Pin) -> tuple[Result, str]:
        """A pin's result as the report may show it, and its segment in words."""
        own = self._as_pinned(pin)
        if pin.by and pin.by in withheld_columns(self.sessions, self.settings.privacy):
            raise InputError(f"A report shows {pin.by} only if it is among privacy.shared_columns.")
        if pin.view == "behaviors" and self.has_baseline:
            settings = own.settings.with_keys(behaviors=pin.canonical)
            for group in own._with(settings=settings).report_behaviors(pin.group + 1)[0][
                pin.group :
            ]:
                return group, own.shared_segment
        # A view that chooses its own days is about those, also where they are the baseline's.
        has_days = (pin.segment.first_day, pin.segment.last_day) != (date.min, date.max)
        period = (
            own if has_days or pin.view in ("trend", "compare_periods") else own.report_period()
        )
        return period.shared().view(pin), own.shared_segment

    def _as_pinned(self, pin: Pin) -> Self:
        """Under a pin's settings. The days of the present segment still hold."""
        now = self.settings.segment
        days = type(now)(first_day=now.first_day, last_day=now.last_day)
        sections = {name: getattr(pin, name) for name in {*_SHAPED_BY.values()}}
        return self._with(settings=self.settings.with_keys(segment=pin.segment & days, **sections))

    def _with_pins(self, pins: list[Pin]) -> Self:
        return self._with(settings=self.settings.with_keys(pins=pins))
