"""The part of the report that is about one segment."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from navcore.charts.changes import changes_picture, status_badge
from navcore.charts.html_bars import finding_card, key_figures
from navcore.charts.site_map import MAP_KEY, REPEATS_KEY
from navcore.charts.tables import html_table
from navcore.charts.trend import trend_diagram
from navcore.core.settings.report import View
from navcore.project import Project
from navcore.report import views
from navcore.report.explorer import Explorer
from navcore.report.omissions import Omissions
from navcore.report.templates import render
from navcore.report.views import Shown

if TYPE_CHECKING:
    from navcore.findings.model import Finding

_MOST_BROKEN, _MOST_FLOWS = 10, 12
# Fewer, so that the file stays small whatever the segments.
_FLOWS_OF_A_SEGMENT = 3
# The views that have a section of their own.
_SECTIONS = {"broken": "broken", "study": "tasks"}
_BROKEN_COLUMNS = ["url", "linked from", "status", "sessions", "then left", "first met"]


class Body:
    """Everything in it comes from `shared`, or from findings, which name nothing private either."""

    def __init__(self, project: Project, *, is_saved_segment: bool = False) -> None:
        self.project, self.period = project, project.report_period()
        self.shared, self.findings = self.period.shared(), project.report_findings()
        self.changes = project.changes() if project.has_baseline else None
        self._sections = project.settings.report.sections
        self.study = self.period.shared_study()
        # In a study people leave when their task is done, so maps of exits say nothing.
        self._has_map = "map" in self._sections and not self.study
        self._has_paths = project.selected.in_click_order
        self._flows = _FLOWS_OF_A_SEGMENT if is_saved_segment else _MOST_FLOWS

    @cached_property
    def explorer(self) -> Explorer | None:
        return Explorer(self.period, self._flows) if self._has_map and self._has_paths else None

    def explorable_parts(self) -> dict[str, Any]:
        return {"maps": self.explorer.maps, "flows": self.explorer.flows} if self.explorer else {}

    def html(self, omissions: Omissions, pins: Sequence[Shown] = ()) -> str:
        project, has_map = self.project, self._has_map
        return render(
            "body.html",
            body=self,
            pins=pins,
            tasks=views.tasks(self.study) if self.study and "findings" in self._sections else [],
            sections=self._sections,
            changes=self.changes and changes_picture(self.changes),
            figures=key_figures(self.period.key_figures(self.findings)),
            trend=trend_diagram(project.for_the_report(project.trend()))
            if project.has_trend and not self.study
            else "",
            cards=[self._card(number, one) for number, one in enumerate(self.findings, 1)],
            evidence=self._evidence(),
            broken=self._broken(),
            funnels=self._funnels(omissions) if has_map else [],
            map_key=f"{MAP_KEY} {REPEATS_KEY}",
            pages=has_map and views.pages(self.shared),
            behaviors=views.behaviors(project)
            if "behaviors" in self._sections and self._has_paths
            else None,
        )

    def _funnels(self, omissions: Omissions) -> list[Shown]:
        shown = []
        for name in [""] * bool(self.project.goal) + self.project.saved_funnels:
            with omissions.of(f"The funnel {name or 'to the goal'}"):
                shown.append(views.funnel(self.shared, name))
        return shown

    def _view_of(self, finding: "Finding") -> View:
        return finding.evidence(has_trend=self.project.has_trend)

    def _card(self, number: int, finding: "Finding") -> str:
        target = _SECTIONS.get(self._view_of(finding).view, f"evidence-{number}")
        statuses = [
            own.status
            for own in (self.changes.outcomes if self.changes else ())
            if own.finding is finding
        ]
        badge = "".join(map(status_badge, statuses))
        footer = f'<p>{badge} <a href="#{target}">See the evidence</a></p>'
        return finding_card(number, finding, footer)

    def _evidence(self) -> dict[int, Shown]:
        shown = {}
        for number, finding in enumerate(self.findings, 1):
            view = self._view_of(finding)
            if view.view == "trend":
                segment = {view.by: view.values[0]} if view.by else {}
                trend = self.project.for_the_report(self.project.trend(view.page, segment))
                shown[number] = Shown(trend.sentence, trend_diagram(trend, 120), finding.headline)
            elif view.view not in _SECTIONS:
                shown[number] = views.of_result(self.shared.view(view))._replace(
                    title=finding.headline
                )
        return shown

    def _broken(self) -> str:
        table = self.findings.broken.to_frame()
        return html_table(table[_BROKEN_COLUMNS], "broken", _MOST_BROKEN) if len(table) else ""
