"""A project's results as one page of HTML."""

import base64
import gzip
import hashlib
import json
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from navcore.charts import sheets
from navcore.core.errors import InputError
from navcore.core.output import write_file
from navcore.core.privacy import shareable_settings
from navcore.core.progress import silent
from navcore.core.settings import DEFAULTS
from navcore.core.threads import both
from navcore.core.wording import counted
from navcore.project import Project
from navcore.report import appendix, views
from navcore.report.body import Body
from navcore.report.omissions import Omissions
from navcore.report.templates import render, source

if TYPE_CHECKING:
    from navcore.findings.changes import Changes
    from navcore.findings.model import Findings

MOST_SEGMENTS = 8


@dataclass(frozen=True, repr=False)
class Report:
    findings: "Findings"
    # Since the baseline, where there is one.
    changes: "Changes | None"
    html: str
    # The pins, funnels and segments that could not be made, each with its cause.
    omissions: tuple[str, ...]

    def save(self, path: str | Path) -> None:
        """Write the report as one file, which opens offline."""
        write_file(path, self.html.encode())

    def __repr__(self) -> str:
        return f"<Report: {counted(len(self.findings), 'finding')}>"

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts allow-downloads" style="width:100%;height:900px;border:0"'
        return f'<iframe {frame} srcdoc="{escape(self.html)}"></iframe>'


def report_on(project: Project) -> Report:
    """Only the data, the segments, areas and funnels, and `[report]` shape it.

    The first body stands in the page. The script unpacks the rest, which is drawn here too.
    """
    project = project.changed(automaton=DEFAULTS.automaton).with_the_baselines_areas()
    options, whole = project.settings.report, Body(project)
    omissions, pins, segments = Omissions(), list[views.Shown](), list[str]()
    for number, pin in enumerate(options.pins, 1):
        with omissions.of(f"Pin {number} ({pin.note or pin.view})"):
            pins.append(views.pinned(project, pin))
    # The models' kernels run beside the drawing. Only this thread may report progress.
    quiet = whole.period.reporting_to(silent)
    has_scores = "trust" in options.sections and not whole.study
    (page, parts), (scores, links) = both(
        lambda: (whole.html(omissions, pins), [whole.explorable_parts()]),
        lambda: (
            appendix.scores(quiet) if has_scores else None,
            appendix.links(quiet) if "links" in options.sections else "",
        ),
    )
    for name, segment in project.saved_segments.items():
        with omissions.of(f"The segment {name}"):
            if len(segments) == MOST_SEGMENTS:
                raise InputError(f"A report has up to {MOST_SEGMENTS} saved segments.")
            narrowed = project.changed(segment=project.settings.segment & segment)
            body = Body(narrowed, is_saved_segment=True)
            parts.append(body.explorable_parts() | {"body": body.html(Omissions())})
            segments.append(name)
    script = sheets.DIAGRAM_JS + sheets.SAVING_JS + source("report.js")
    html = render(
        "report.html",
        project=project,
        options=options,
        title=options.title.strip() or DEFAULTS.report.title,
        segments=segments,
        body=page,
        scores=scores,
        links=links,
        trust=appendix.Trust(whole.period),
        settings_text=shareable_settings(project.settings).changes_as_toml(),
        style=sheets.DIAGRAM_CSS
        + sheets.CARDS_CSS
        + sheets.BARS_CSS
        + sheets.SAVING_CSS
        + source("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        parts=base64.b64encode(gzip.compress(json.dumps(parts).encode(), 6, mtime=0)).decode(),
    )
    return Report(whole.findings, whole.changes, html, tuple(omissions))
