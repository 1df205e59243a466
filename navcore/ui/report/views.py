"""The parts of the Report page."""

from datetime import date, time
from functools import partial

import streamlit as st

from navcore.core.errors import InputError
from navcore.core.settings import DEFAULTS, Settings
from navcore.core.settings.report import REPORT_SECTIONS
from navcore.core.wording import counted
from navcore.project import Source
from navcore.ui.report import arranging
from navcore.ui.shell import tab, uploads
from navcore.ui.widgets import files, pickers, show, work
from navcore.ui.widgets.binding import Binding, change, setting

_SLOW_VIEWS = 300_000


def controls() -> None:
    own = tab.current()
    st.text_input("Title", width=240, **setting("report", "title").as_value)
    pickers.goal()
    with st.popover("Notes and sections"):
        st.text_area("Notes for the reader", **setting("report", "notes").as_value)
        st.pills(
            "Sections",
            REPORT_SECTIONS,
            selection_mode="multi",
            **setting("report", "sections", list).as_default,
        )
        _behavior_settings(own.project.settings)
    with st.popover("Findings and pins"):
        arranging.findings()
        arranging.pins()
    _baseline()
    with st.popover("Settings file"):
        show.aside("All settings of all pages, for next month's report or for the command line.")
        show.download(
            "Download the settings", lambda: own.project.settings.to_toml(), "navcore.toml"
        )
        files.file_box("Use saved settings", "settings", _use_settings)


def _baseline() -> None:
    project = tab.current().project
    first, last = project.overview().period or (None, None)
    if not (first and last and (first < last or project.has_baseline)):
        return
    since = project.settings.report.since if project.has_baseline else None
    bound = Binding(
        "report since",
        since,
        lambda day: change("report", since=day or date.min, since_time=time.min),
    )
    with st.popover("Baseline"):
        st.date_input(
            "Report on the days from",
            min_value=min(first, since or first),
            max_value=max(last, since or last),
            **bound.as_value,
        )
        show.aside(
            "The days before are the baseline, and the report leads with what changed. For last "
            "month's project, open it and add this month's files to it."
        )
        st.button(
            "No baseline", disabled=not since, on_click=partial(change, "report", since=date.min)
        )


def _behavior_settings(settings: Settings) -> None:
    offers = {
        "Find behaviors as the Canonical page does now": settings.canonical,
        "Find behaviors in the usual way": DEFAULTS.canonical,
    }
    for label, offered in offers.items():
        st.button(
            label,
            type="tertiary",
            disabled=offered == settings.report.behaviors,
            on_click=change,
            args=("report",),
            kwargs={"behaviors": offered},
        )


def _use_settings(sources: list[Source]) -> None:
    """They apply whole or not at all. An upload that was refused is tried with them."""
    own, file = tab.current(), sources[-1]
    try:
        settings = Settings.from_toml(file.whole(), file.name)
    except InputError as error:
        own.problem = str(error)
        return
    if own.upload and own.upload.fault:
        uploads.retry_with(settings)
    else:
        own.update(lambda project: project.changed(settings))


def summary() -> None:
    findings = work.project().report_findings()
    found = counted(len(findings), "finding") if findings else "No finding has enough support"
    show.lead(
        f"{found}. The report is one file that opens offline, and holds no address, agent or "
        "visitor id."
    )


def preview() -> str:
    """Shows the report and returns it. On large data, its findings come while the rest is made."""
    project, frame = work.project(), st.empty()
    sessions, settings = project.selected, project.settings
    is_new = st.session_state.get("previewed") != sessions.digest
    if is_new and sessions.page_views > _SLOW_VIEWS and "findings" in settings.report.sections:
        first = project.changed(report={"sections": ["findings"], "pins": ()}, segments=())
        with frame.container():
            show.aside("The map, the flows and the kinds of visit are still being made.")
            st.iframe(first.report().html, height=900, alt="The report's findings")
    report = project.report()
    with frame.container():
        for omission in report.omissions:
            show.notice(omission)
        st.iframe(report.html, height=900, alt="The report")
    st.session_state["previewed"] = sessions.digest
    return report.html
