"""The part of the sidebar that names the project, and opens and saves others."""

import re
from collections.abc import Sequence

import streamlit as st

from navcore.core.wording import counted
from navcore.project import Source
from navcore.samples import SAMPLES, Sample
from navcore.ui.shell import start, tab
from navcore.ui.shell.shelf import SHELF
from navcore.ui.shell.workspace import Upload
from navcore.ui.widgets import files, show


def project_panel() -> None:
    own = tab.current()
    project, sessions = own.project, own.project.sessions
    show.heading(project.name)
    show.aside(
        f"{counted(len(sessions), 'session')}, {counted(len(sessions.pages), 'page')}. "
        f"{own.sample.description if own.sample else ''}"
    )
    if not sessions.in_click_order:
        show.aside(
            "The pages of these sessions are sorted, not in click order. Use them to compare with "
            "the 2004 paper only."
        )
    with st.container(horizontal=True, gap="xsmall"):
        with st.popover("Open", width="stretch", key=f"open from {own.id}"):
            _others()
        st.download_button(
            "Save",
            lambda: own.project.to_bytes(),
            re.sub(r"\W+", "-", project.name.partition(".")[0]).strip("-") + ".navcore",
            key="save-project",
            on_click="ignore",
            width="stretch",
            help="One file with the sessions, the settings and the side inputs. It holds no "
            "address, agent or raw record, so the rules are fixed once it is saved.",
        )


def _others() -> None:
    own = tab.current()
    others = [held for held in SHELF.of_browser(own.browser) if held is not own and not held.sample]
    if others:
        show.aside("Your other projects")
    for held in others:
        segment = f" ({held.project.segment})" * bool(held.project.segment)
        label = f"{held.project.name}, {counted(len(held.project.sessions), 'session')}{segment}"
        st.button(
            show.literal(label),
            type="tertiary",
            key=f"return to {held.id}",
            on_click=_return_to,
            args=(held.id,),
        )
    show.aside("Samples")
    for sample in SAMPLES:
        st.button(sample.title, type="tertiary", on_click=_open_sample, args=(sample,))
    files.file_box("A saved project", "project", _open_file)


def _return_to(workspace_id: str) -> None:
    if held := SHELF.find(tab.current().browser, workspace_id):
        tab.switch_to(held)


def _open_sample(sample: Sample) -> None:
    earlier = (held for held in SHELF.of_browser(tab.current().browser) if held.sample is sample)
    tab.switch_to(next(earlier, None) or start.sample_workspace(sample))


def _open_file(sources: Sequence[Source]) -> None:
    tab.current().upload = Upload(sources, "new")
