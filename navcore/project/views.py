"""Views that are described by settings."""

from collections.abc import Callable
from datetime import date

from navcore.core.result import Result
from navcore.core.settings.report import View, ViewName
from navcore.project.findings import FindingAnalyses
from navcore.project.prediction import PredictionAnalyses


class Views(FindingAnalyses, PredictionAnalyses):
    def view(self, own: View) -> Result:
        """The result that a view describes."""
        opened = [area for area in own.opened if area in self._areas().names]
        level = "pages" if own.level == "states" else own.level
        segment = {own.by: own.values[0]} if own.by and own.values else {}
        is_skipped = own.exit_rate < 0 and not segment
        results: dict[ViewName, Callable[[], Result]] = {
            "map": lambda: self.map(own.page, own.level, opened, own.boxes),
            "flows": lambda: self.flows(
                own.page, own.before, own.after, level=level, opened=opened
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
