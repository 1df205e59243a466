"""The parts of the Report page."""

import streamlit as st

from navcore.core.errors import InputError
from navcore.core.settings import DEFAULTS, Settings
from navcore.core.settings.analysis import REPORT_SECTIONS
from navcore.core.wording import counted
from navcore.project import Source
from navcore.ui.shell import tab, uploads
from navcore.ui.widgets import files, pickers, show, work
from navcore.ui.widgets.binding import change, setting


def controls() -> None:
    own = tab.current()
    st.text_input("Title", width=300, **setting("report", "title").as_value)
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
    with st.popover("Settings file"):
        show.aside("All settings of all pages, for next month's report or for the command line.")
        show.download(
            "Download the settings", lambda: own.project.settings.to_toml(), "navcore.toml"
        )
        files.file_box("Use saved settings", "settings", _use_settings)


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
    findings = work.project().findings()
    found = counted(len(findings), "finding") if findings else "No finding has enough support"
    show.lead(
        f"{found}. The report is one file that opens offline, and holds no address, agent or "
        "visitor id."
    )
