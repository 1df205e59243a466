"""A project's results as a page of HTML."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from navcore.charts.cards import behavior_cards
from navcore.charts.html_bars import finding_cards, html_bars
from navcore.charts.sheets import BARS_CSS, CARDS_CSS, DIAGRAM_CSS
from navcore.charts.site_map import MAP_KEY, map_diagram
from navcore.charts.studies import MEASURES_KEY, task_table, turn_table
from navcore.charts.task_graph import TaskGraph
from navcore.charts.trend import trend_svg
from navcore.core import wording
from navcore.core.errors import InputError
from navcore.core.ledger import title_of
from navcore.core.output import write_file
from navcore.core.privacy import shareable_settings
from navcore.core.settings import DEFAULTS
from navcore.core.settings.models import TITLES
from navcore.core.stats import Share
from navcore.project import Project

if TYPE_CHECKING:
    from navcore.findings.model import Findings

_MOST_PAGES, _MOST_GROUPS, _MOST_CARDS, _MOST_LINKS, _MOST_BROKEN = 8, 12, 10, 8, 10
# In a study people leave when their task is done, so exits and predictions say nothing.
_ABOUT_A_SITE = ("map", "links", "trust")


@dataclass(frozen=True, repr=False)
class Report:
    findings: "Findings"
    html: str

    def save(self, path: str | Path) -> None:
        """Write the report as one file, which opens offline."""
        write_file(path, self.html.encode())

    def __repr__(self) -> str:
        return f"<Report: {wording.counted(len(self.findings), 'finding')}>"

    def _repr_html_(self) -> str:
        frame = 'sandbox style="width:100%;height:900px;border:0"'
        return f'<iframe {frame} srcdoc="{escape(self.html)}"></iframe>'


def report_on(project: Project) -> Report:
    """Only the data, the segment, the funnel and `[report]` shape it. No page's controls do."""
    options, findings = project.settings.report, project.findings()
    parts = {
        name: _PARTS[name](project)
        for name in options.sections
        if name in _PARTS
        and (project.selected.in_click_order or name in ("map", "trust"))
        and not (project.selected.is_study and name in _ABOUT_A_SITE)
    }
    html = _template().render(
        project=project,
        options=options,
        findings=findings,
        cards=finding_cards(findings),
        trend=trend_svg(project.trend()) if project.has_trend else "",
        broken=findings.broken.items[:_MOST_BROKEN],
        parts=parts,
        titles=TITLES,
        settings_text=shareable_settings(project.settings).with_keys(notes="").to_toml().decode(),
        style=DIAGRAM_CSS + CARDS_CSS + BARS_CSS + _source("report.css"),
    )
    return Report(findings, html)


def _map(project: Project) -> dict[str, Any]:
    sessions, hidden = project.selected, project.placeholders
    top_pages = (
        (
            hidden.get(page, page),
            Share(int(sessions.views_per_page[sessions.id_of(page)]), sessions.page_views),
        )
        for page in sessions.pages_by_traffic[:_MOST_PAGES]
    )
    found = project.map() if sessions.in_click_order else None
    return {
        "diagram": found and map_diagram(found),
        "caption": found and f"{found.sentence} {MAP_KEY}",
        "top_pages": html_bars(top_pages, "The most viewed pages, as shares of all views"),
    }


def _study(project: Project) -> dict[str, Any] | None:
    if not (study := project.shared_study()):
        return None
    return {
        "result": study,
        "table": task_table(study, len(study.tasks)),
        "key": MEASURES_KEY,
        "tasks": [(task, TaskGraph(task), turn_table(task)) for task in study.tasks[:_MOST_GROUPS]],
    }


def _behaviors(project: Project) -> dict[str, Any]:
    own, hidden = project.settings.report.behaviors, project.placeholders
    keys = own.differences(DEFAULTS.report.behaviors)
    chosen = ", ".join(f"{key.rstrip('_').replace('_', ' ')} = {getattr(own, key)}" for key in keys)
    try:
        groups = project.shared_behaviors(_MOST_GROUPS)
    except InputError as error:
        return {"groups": [], "note": str(error)}
    return {
        "groups": [
            (
                wording.path_text(
                    [hidden.get(part, part) for part in group.name.split(wording.PATH_SEPARATOR)]
                ),
                group,
                behavior_cards(group, _MOST_CARDS, hidden),
            )
            for group in groups
        ],
        "note": f"Found with these settings: {chosen}." * bool(chosen),
    }


def _links(project: Project) -> list[tuple[Any, ...]]:
    rows = (
        project.suggested_links(shortcuts=_MOST_LINKS).to_frame().itertuples(index=False, name=None)
    )
    return [row for row in rows if not {row[0], row[2]} & project.placeholders.keys()]


def _trust(project: Project) -> object:
    """The evaluation, or why there is none."""
    try:
        return project.changed(evaluation=DEFAULTS.evaluation).evaluate(
            models=("anchored", "markov", "popular")
        )
    except InputError as error:
        return str(error)


_PARTS: dict[str, Callable[[Project], object]] = {
    "study": _study,
    "map": _map,
    "behaviors": _behaviors,
    "links": _links,
    "trust": _trust,
}


@cache
def _source(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {
        "percent": wording.percent,
        "grouped": "{:,}".format,
        "reason": title_of,
    }
    return environment.from_string(_source("report.html"))
