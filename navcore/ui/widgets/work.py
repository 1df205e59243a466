"""The project as a page asks it: with a progress bar, and with a way to stop."""

import time
from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.core.progress import COMPILING, Progress, compiling, silent
from navcore.project import Project
from navcore.ui.shell import tab
from navcore.ui.widgets import show

_PATIENCE_SECONDS, _UPDATE_SECONDS = 0.4, 0.1


class Stopped(Exception):
    """The user has stopped the work on this page."""


def project() -> Project:
    """For this run only. A download is made later, and takes the workspace's own project."""
    return tab.current().project.reporting_to(st.session_state.get("progress", silent))


def begin(page: str) -> None:
    stopped = tab.current().stopped
    st.session_state["progress slot"] = slot = st.empty()
    if compiling.is_set():
        slot.caption(COMPILING)
    is_stopped = page in stopped
    st.session_state["progress"] = (
        _refuse if is_stopped else progress_bar(slot, partial(stopped.add, page))
    )


def end() -> None:
    st.session_state.pop("progress", None)
    if slot := st.session_state.pop("progress slot", None):
        slot.empty()


def progress_bar(slot: DeltaGenerator, on_stop: Callable[[], None] | None = None) -> Progress:
    """Appears only once the work has taken a moment. Any click ends the run at its next update."""
    due = time.monotonic() + _PATIENCE_SECONDS
    bars: list[DeltaGenerator] = []

    def report(share: float, activity: str) -> None:
        nonlocal due
        if time.monotonic() < due:
            return
        due = time.monotonic() + _UPDATE_SECONDS
        if not bars:
            row = slot.container(horizontal=True, vertical_alignment="bottom")
            bars.append(row.container().empty())
            if on_stop:
                row.button("Stop", on_click=on_stop, key="stop")
        bars[0].progress(min(share, 1.0), show.literal(activity))

    return report


def _refuse(share: float, activity: str) -> None:
    raise Stopped
