"""Reordering and hiding the report's findings, and removing its pins."""

from functools import partial

import streamlit as st

from navcore.core.errors import InputError
from navcore.project import Project
from navcore.ui.shell import tab
from navcore.ui.widgets import show, work
from navcore.ui.widgets.binding import Binding, change


def findings() -> None:
    project = work.project()
    try:
        found = project.report_findings(with_hidden=True)
    except InputError:
        return  # the page says why
    keys, hidden = [finding.key for finding in found], project.settings.report.hidden_findings
    for place, finding in enumerate(found):
        with st.container(horizontal=True, vertical_alignment="center", width=620, wrap=False):
            raised = [*keys[: max(place - 1, 0)], finding.key, *keys[max(place - 1, 0) :]]
            st.button(
                "Up",
                key=f"raise {finding.key}",
                disabled=not place,
                on_click=partial(change, "report", first_findings=[*dict.fromkeys(raised)]),
            )
            is_shown = Binding(
                f"show {finding.key}", finding.key not in hidden, partial(_show, finding.key)
            )
            st.checkbox(show.literal(finding.headline), **is_shown.as_value)


def _show(key: str, is_shown: bool) -> None:
    others = [own for own in tab.current().project.settings.report.hidden_findings if own != key]
    change("report", hidden_findings=others + [key] * (not is_shown))


def pins() -> None:
    pinned = tab.current().project.settings.report.pins
    for place, pin in enumerate(pinned):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Unpin", key=f"unpin {place}", on_click=_unpin, args=(place,))
            show.sentence(pin.note or f"{pin.view.replace('_', ' ')} {pin.page or pin.by}")
    show.aside("Pin a view with the button below it, on its own page." * (not pinned))


def _unpin(place: int) -> None:
    tab.current().update(partial(Project.unpin, place=place))
