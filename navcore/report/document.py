"""The analysis as a page of HTML."""

from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path

import jinja2

from navcore.charts.diagram import draw
from navcore.charts.sheets import CARDS_CSS, DIAGRAM_CSS
from navcore.core import wording
from navcore.core.output import write_file
from navcore.core.progress import Progress, silent
from navcore.core.segments import describe_segment, narrowed, start_days
from navcore.core.settings import DEFAULTS, Settings
from navcore.core.settings.models import TITLES
from navcore.core.stats import Share
from navcore.findings.search import Finding
from navcore.report.analysis import Analysis, analyse
from navcore.sessionize.load import Loaded

_MOST_PAGES = 8


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    html: str

    def save(self, path: str | Path) -> None:
        write_file(path, self.html.encode())


def make_report(
    loaded: Loaded,
    *,
    goal: str | None = None,
    source: str = "",
    settings: Settings = DEFAULTS,
    progress: Progress = silent,
) -> Report:
    """The report on the segment that `settings` names. `source` says what the data is."""
    settings = settings.changed(report=settings.report.changed(goal=goal))
    analysis = analyse(narrowed(loaded.sessions, settings.segment), settings, progress)
    return Report(analysis.findings, render(analysis, loaded, settings, source))


def render(analysis: Analysis, loaded: Loaded, settings: Settings, source: str) -> str:
    sessions, site_map = analysis.sessions, analysis.site_map
    days = start_days(sessions)
    return _template().render(
        analysis=analysis,
        sessions=sessions,
        loaded=loaded,
        options=settings.report,
        source=source,
        segment=describe_segment(settings.segment),
        period=sorted({date.fromordinal(int(day)) for day in (days.min(), days.max())})
        if days is not None
        else [],
        site_map=draw(site_map.boxes, site_map.arrows, site_map.caption),
        top_pages={
            page: Share(int(sessions.views_per_page[sessions.id_of(page)]), sessions.page_views)
            for page in sessions.pages_by_traffic[:_MOST_PAGES]
        },
        cards=analysis.cards,
        links=analysis.shortcuts,
        settings_text=settings.changed(report=settings.report.changed(notes="")).to_toml().decode(),
        titles=TITLES,
        style=DIAGRAM_CSS + CARDS_CSS + Path(__file__).with_name("report.css").read_text("utf-8"),
    )


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters |= {
        "percent": wording.percent,
        "counted": wording.counted,
        "grouped": "{:,}".format,
    }
    return environment.from_string(Path(__file__).with_name("report.html").read_text("utf-8"))
