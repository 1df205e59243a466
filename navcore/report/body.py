"""The part of the report that is about one segment, and the views that are pinned."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from navcore.charts.cards import behavior_cards
from navcore.charts.changes import changes_picture, status_badge
from navcore.charts.html_bars import finding_card, key_figures
from navcore.charts.pictures import still_picture
from navcore.charts.site_map import MAP_KEY, REPEATS_KEY, map_diagram
from navcore.charts.studies import MEASURES_KEY, task_table, turn_table
from navcore.charts.tables import csv_link, html_table
from navcore.charts.task_graph import TaskGraph
from navcore.charts.trend import trend_diagram
from navcore.core.errors import InputError
from navcore.core.result import Result
from navcore.core.settings import DEFAULTS
from navcore.core.settings.report import Pin, View
from navcore.core.wording import letter, percent
from navcore.project import Project
from navcore.report.templates import render

if TYPE_CHECKING:
    from navcore.canonical.behaviors import BehaviorGroup
    from navcore.findings.model import Finding
    from navcore.maps.site_map import SiteMap

_MOST_GROUPS, _MOST_CARDS, _MOST_BROKEN, _MOST_FLOWS, _MOST_PAGES = 12, 10, 10, 12, 20
# Fewer, so that the file stays small whatever the segments.
_FLOWS_OF_A_SEGMENT = 3
# The views that have a section of their own.
_SECTIONS = {"broken": "broken", "study": "tasks"}
_BROKEN_COLUMNS = ["url", "linked from", "status", "sessions", "then left", "first met"]


class Shown(NamedTuple):
    """A result as the report shows it. Only `picture` is HTML."""

    sentence: str
    picture: str = ""
    title: str = ""
    note: str = ""


class Body:
    """Everything in it comes from `shared`, or from findings, which name nothing private either."""

    def __init__(self, project: Project, whole: "Body | None" = None) -> None:
        self.project, self.period = project, project.report_period()
        self.shared, self.findings = self.period.shared(), project.report_findings()
        self.changes = project.changes() if project.has_baseline else None
        self._sections, self._whole = project.settings.report.sections, whole
        self.study = self.period.shared_study()
        # In a study people leave when their task is done, so maps of exits say nothing.
        self._has_map = "map" in self._sections and not self.study
        self._has_paths = project.selected.in_click_order

    def html(self, pins: Sequence[Shown] = ()) -> str:
        project, has_map = self.project, self._has_map
        return render(
            "body.html",
            body=self,
            pins=pins,
            tasks=self._tasks() if "findings" in self._sections else [],
            sections=self._sections,
            changes=self.changes and changes_picture(self.changes),
            figures=key_figures(self.period.key_figures(self.findings)),
            trend=trend_diagram(project.for_the_report(project.trend()))
            if project.has_trend and not self.study
            else "",
            cards=[self._card(number, one) for number, one in enumerate(self.findings, 1)],
            evidence=self._evidence(),
            broken=self._broken(),
            funnels=self._funnels() if has_map else [],
            map=has_map and self._has_paths and self._map_part(()),
            map_key=f"{MAP_KEY} {REPEATS_KEY}",
            flows=has_map and self._has_paths and [*map(self._flows_part, self.flow_pages[:1])],
            pages=has_map and self._pages(),
            behaviors=self._behaviors()
            if "behaviors" in self._sections and self._has_paths
            else None,
        )

    def explorable_parts(self) -> dict[str, Any]:
        """The map with each area opened, and the flows around each busy page or area."""
        if not (self._has_map and self._has_paths):
            return {}
        areas = [box.area for box in self._map(()).boxes if box.area]
        return {
            "maps": [self._map_part(opened) for opened in ((), *((area,) for area in areas))],
            "flows": [self._flows_part(page) for page in self.flow_pages],
        }

    @cached_property
    def flow_pages(self) -> list[str]:
        """The page that is clicked to most, the busiest, the goal, and the boxes of the map."""
        shared, rare = self.shared, {*self.period.placeholders.values()}
        busiest = shared.selected.pages_by_traffic[
            : _FLOWS_OF_A_SEGMENT if self._whole else _MOST_FLOWS
        ]
        boxes = [box.area or box.label for box in self._map(()).boxes[1:]]
        return [
            page
            for page in dict.fromkeys([shared.most_clicked_page, *busiest, *boxes])
            if page not in rare
        ]

    def _map(self, opened: tuple[str, ...]) -> "SiteMap":
        return self.shared.map(opened=opened)

    def _map_part(self, opened: tuple[str, ...]) -> dict[str, Any]:
        """`leads` has, for each key of the diagram, the map or the flows that a click shows."""
        found = self._map(opened)
        areas = [box.area for box in self._map(()).boxes if box.area]
        leads = {}
        for place, box in enumerate(found.boxes):
            if (name := box.area or box.label) in self.flow_pages:
                leads[place] = ["flows", self.flow_pages.index(name)]
            if box.area:
                leads[-1 - place] = ["maps", areas.index(box.area) + 1]
        return {
            "sentence": found.sentence,
            "picture": map_diagram(found),
            "leads": leads,
            "opened": "".join(opened),
        }

    def _flows_part(self, page: str) -> dict[str, str]:
        found = self.shared.flows(page)
        return {"sentence": found.sentence, "picture": still_picture(found)}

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
                shown[number] = _shown(self.shared.view(view))._replace(title=finding.headline)
        return shown

    def _tasks(self) -> list[Shown]:
        if not (study := self.study):
            return []
        shown = [
            Shown(
                f"{study.sentence} {study.note}",
                task_table(study, len(study.tasks)),
                note=MEASURES_KEY,
            )
        ]
        for task in study.tasks[:_MOST_GROUPS]:
            graph = TaskGraph(task)
            picture = graph.diagram() + turn_table(task)
            shown.append(
                Shown(task.turns.sentence, picture, task.name, f"{graph.key_text} {graph.caption}")
            )
        return shown

    def _broken(self) -> str:
        table = self.findings.broken.to_frame()
        return html_table(table[_BROKEN_COLUMNS], "broken", _MOST_BROKEN) if len(table) else ""

    def _pages(self) -> str:
        table = self.shared.pages().to_frame()
        table = table if self.shared.readable_level == "areas" else table[table["area"] != ""]
        return html_table(table.drop(columns=["area", "pages"]), "pages", _MOST_PAGES)

    def _funnels(self) -> list[Shown]:
        shown = []
        for name in [""] * bool(self.project.goal) + self.project.saved_funnels:
            try:
                found = self.shared.funnel(name=name)
                link = csv_link(found.to_frame(), "funnel")
                picture = f'{still_picture(found)}<p class="quiet">{link}</p>'
                shown.append(Shown(found.sentence, picture, name or "To the goal"))
            except InputError:
                shown.append(Shown("One of its steps is not in this data.", title=name))
        return shown

    def _behaviors(self) -> tuple[str, list[Shown]]:
        own = self.project.settings.report.behaviors
        keys = own.differences(DEFAULTS.report.behaviors)
        chosen = ", ".join(
            f"{key.rstrip('_').replace('_', ' ')} = {getattr(own, key)}" for key in keys
        )
        note = f"Found with these settings: {chosen}." * bool(chosen)
        try:
            groups, earlier = self.project.report_behaviors(_MOST_GROUPS)
        except InputError as error:
            return str(error), []
        return note, [
            Shown(
                group.sentence,
                f'<div class="behaviors">{behavior_cards(group, _MOST_CARDS)}</div>',
                group.name * (len(groups) > 1),
                "Each shows a real session, counted with those that resemble it most."
                + "".join(_shares_in(then) for then in earlier if then.name == group.name),
            )
            for group in groups
        ]


def _shares_in(baseline: "BehaviorGroup") -> str:
    shares = (f"{letter(one.label)} {percent(one.share_of_all)}" for one in baseline.behaviors)
    return f" In the baseline: {', '.join(shares)}."


def pinned_views(project: Project) -> list[Shown]:
    return [_pinned(project, pin) for pin in project.settings.report.pins]


def _pinned(project: Project, pin: Pin) -> Shown:
    try:
        own = project.as_pinned(pin)
        shown = _shown(own.report_period().shared().view(pin), times=pin.times)
    except InputError:
        # The cause may name a rare page or a withheld value.
        return Shown(
            "This view has no data here, or needs a column that the report withholds.",
            note=pin.note,
        )
    segment = f" Only sessions where: {own.shared_segment}." * bool(own.segment)
    return shown._replace(sentence=shown.sentence + segment, note=pin.note)


def _shown(result: Result, *, times: bool = False) -> Shown:
    return Shown(result.sentence, still_picture(result, "table", "times" * times))
