"""Taking in files, and how to read them. A failure leaves the present data as it is."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any
from zoneinfo import available_timezones

import pandas as pd
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from navcore.core.errors import InputError
from navcore.core.settings import DEFAULTS
from navcore.core.wording import listed
from navcore.ingest.io.source import Source
from navcore.ui import show, work, workspace
from navcore.ui.binding import change, choose, chosen, setting
from navcore.ui.dataset import Dataset

_DATE_ORDERS = {"auto": "As the dates show", "day-first": "Day first", "month-first": "Month first"}
_ROLES = ("page", "time", "visitor", "session")


def uploader() -> None:
    def take(sources: list[Source]) -> None:
        workspace.current().pending, workspace.current().is_new_upload = sources, True

    file_box("Your own logs, event tables or sequences", "data", take)


def side_files(label: str, name: str, read: Callable[[list[Source]], object]) -> None:
    """Files that go with the data. What `read` makes of them is the choice `name`,
    until removed.
    """

    def take(sources: list[Source]) -> None:
        try:
            choose(name, read(sources))
            choose(f"{name} files", [source.name for source in sources])
        except InputError as error:
            workspace.current().problem = str(error)

    file_box(label, name, take)
    if chosen(name) is not None:
        with st.container(horizontal=True, vertical_alignment="center"):
            show.aside(f"In use: {listed(chosen(f'{name} files'))}")
            st.button("Remove", key=f"remove {name}", on_click=choose, args=(name, None))


def file_box(label: str, name: str, take: Callable[[list[Source]], None]) -> None:
    # A new key empties the widget.
    key = f"{name} upload {st.session_state.setdefault('uploads', 0)}"

    def changed() -> None:
        st.session_state["uploads"] += 1
        if files := st.session_state[key]:
            take([Source(file.name, file.getvalue()) for file in files])
        # Streamlit would hold every upload's bytes until the browser tab closes.
        if context := get_script_run_ctx():
            context.uploaded_file_mgr.remove_session_files(context.session_id)

    st.file_uploader(label, accept_multiple_files=True, key=key, on_change=changed)


def read_pending() -> None:
    own = workspace.current()
    if not own.pending:
        return
    sources = own.pending
    # Column names or a format that were set for earlier files must not stand in the way of these.
    attempts = dict.fromkeys([own.settings.input, DEFAULTS.input][: 1 + own.is_new_upload])
    faults = []
    for reading in attempts:
        try:
            with work.progress_bar() as progress:
                own.open(Dataset.read(sources, reading, progress))
            own.settings = own.settings.changed(input=reading)
            break
        except InputError as error:
            faults.append(str(error))
    else:
        own.pending, own.refused, own.problem = (), sources, faults[0]
    own.is_new_upload = False
    st.rerun()


def reading() -> None:
    own = workspace.current()
    layout = own.dataset.layout
    if own.refused:
        show.sentence(f"{own.refused[0].name} was not read. Any change here tries it again.")
    elif layout.preview:
        show.sentence(
            "The first rows, and the columns that Navcore took for each role. Choose others if "
            "it took the wrong ones."
        )
    else:
        show.sentence(
            f"Read as: {layout.format}. These settings are for tables with unusual column names, "
            "and for logs in a format of their own."
        )
    names = [] if own.refused else list(layout.preview)
    for column, role in zip(st.columns(len(_ROLES)), _ROLES, strict=True):
        given = getattr(own.settings.input, f"{role}_column")
        guess = "by its name" if own.refused else layout.roles.get(role, "by its name")
        options = list(dict.fromkeys(["", *names, given]))
        column.selectbox(
            f"{role.capitalize()} column",
            options,
            format_func=partial(_column_title, guess),
            accept_new_options=True,
            **_rereading(f"{role}_column"),
        )
    order, zone, log_format = st.columns([1, 1, 2])
    order.selectbox(
        "Date order", _DATE_ORDERS, format_func=_DATE_ORDERS.__getitem__, **_rereading("date_order")
    )
    zone.selectbox(
        "Zone of times that name none",
        list(dict.fromkeys(["UTC", own.settings.input.time_zone, *_time_zones()])),
        **_rereading("time_zone"),
    )
    log_format.text_input(
        "Apache LogFormat or nginx log_format",
        placeholder='%h %l %u %t "%r" %>s %b',
        **_rereading("log_format"),
    )
    if names:
        st.dataframe(pd.DataFrame(layout.preview), hide_index=True)


@cache
def _time_zones() -> list[str]:
    return sorted(name for name in available_timezones() if "/" in name)


def _column_title(guess: str, name: str) -> str:
    return name or f"Recognised: {guess}"


def _rereading(name: str) -> dict[str, Any]:
    options = setting("input", name)

    def reread() -> None:
        own = workspace.current()
        change("input", **{name: st.session_state[options["key"]] or ""})
        own.pending = own.refused or own.dataset.sources

    return options | {"on_change": reread}
