"""The parts of the Report page."""

import streamlit as st

from navcore.core.errors import InputError
from navcore.core.settings import Settings
from navcore.core.settings.analysis import REPORT_SECTIONS
from navcore.core.wording import counted
from navcore.ingest.io.source import Source
from navcore.report.analysis import Analysis, analyse
from navcore.report.document import render
from navcore.ui import pickers, show, uploading, work, workspace
from navcore.ui.binding import chosen, setting


def controls() -> None:
    goals = list(
        dict.fromkeys(["", *pickers.pages_by_traffic(), workspace.current().settings.report.goal])
    )
    st.text_input("Title", width=330, **setting("report", "title"))
    st.selectbox(
        "Goal page",
        goals,
        format_func=lambda page: page or "None",
        width=250,
        **setting("report", "goal"),
    )
    with st.popover("Notes and sections"):
        st.text_area("Notes for the reader", **setting("report", "notes"))
        st.pills(
            "Sections",
            REPORT_SECTIONS,
            selection_mode="multi",
            **setting("report", "sections", list),
        )
    with st.popover("Settings file"):
        show.aside("All settings of all pages, for next month's report or for the command line.")
        show.download("Download the settings", workspace.current().settings.to_toml, "navcore.toml")
        uploading.file_box("Use saved settings", "settings", _use_settings)


def _use_settings(sources: list[Source]) -> None:
    own = workspace.current()
    try:
        settings = Settings.from_toml(sources[-1].whole(), sources[-1].name)
        if settings.input != own.settings.input:
            own.pending = own.refused or own.dataset.sources
        own.use(settings)
    except InputError as error:
        own.problem = str(error)


def analysed() -> Analysis:
    settings = workspace.current().settings
    if settings.report.goal and settings.report.goal not in work.sessions().pages:
        show.notice(
            f"No session here views the goal page {settings.report.goal}, so the report has no "
            "goal."
        )
        settings = settings.changed(report=settings.report.changed(goal=""))
    links, test = chosen("links"), chosen("test set")
    key = ("analysis", settings.report.goal, settings.canonical, settings.evaluation, links, test)
    return work.computed(
        key,
        lambda progress: analyse(
            work.sessions(), settings, progress, work.remembered, links=links, test=test
        ),
    )


def document(analysis: Analysis) -> str:
    own = workspace.current()
    return render(analysis, own.loaded, own.settings, own.dataset.title)


def summary(analysis: Analysis) -> None:
    found = (
        counted(len(analysis.findings), "finding")
        if analysis.findings
        else "No finding has enough support"
    )
    show.lead(
        f"{found}. The report is one file that opens offline, and holds no address, agent or "
        "visitor id."
    )
