"""Taking in files, and telling Navcore how to read them. A failure leaves the present data as it
is.
"""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from navcore.errors import InputError
from navcore.ingest.source import Source
from navcore.ui import show, work, workspace
from navcore.ui.binding import change, setting
from navcore.ui.dataset import Dataset

_DATE_ORDERS = {"auto": "As the dates show", "day-first": "Day first", "month-first": "Month first"}
_ROLES = ("page", "time", "visitor", "session")


def uploader() -> None:
    # A new key empties the widget, and frees the uploaded bytes.
    key = f"upload {st.session_state.setdefault('uploads', 0)}"

    def take() -> None:
        workspace.current().pending = [
            Source(file.name, file.getvalue()) for file in st.session_state[key]
        ]
        st.session_state["uploads"] += 1

    st.file_uploader(
        "Your own logs, event tables or sequences",
        accept_multiple_files=True,
        key=key,
        on_change=take,
    )


def read_pending() -> None:
    own = workspace.current()
    if not own.pending:
        return
    sources = own.pending
    try:
        with work.progress_bar() as progress:
            own.open(Dataset.read(sources, own.settings.input, progress))
    except InputError as error:
        own.pending, own.refused, own.problem = (), sources, str(error)
    st.rerun()


def reading() -> None:
    own = workspace.current()
    layout = own.loaded.inventory.layouts[0]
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
    order, log_format = st.columns([1, 3])
    order.selectbox(
        "Date order", _DATE_ORDERS, format_func=_DATE_ORDERS.__getitem__, **_rereading("date_order")
    )
    log_format.text_input(
        "Apache LogFormat or nginx log_format",
        placeholder='%h %l %u %t "%r" %>s %b',
        **_rereading("log_format"),
    )
    if names:
        st.dataframe(pd.DataFrame(layout.preview), hide_index=True)


def _column_title(guess: str, name: str) -> str:
    return name or f"Recognised: {guess}"


def _rereading(name: str) -> dict[str, Any]:
    options = setting("input", name)

    def reread() -> None:
        own = workspace.current()
        change("input", **{name: st.session_state[options["key"]] or ""})
        own.pending = own.refused or own.dataset.sources

    return options | {"on_change": reread}
