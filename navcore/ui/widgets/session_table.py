"""A list of sessions to browse and download."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.core.arrays import Ints
from navcore.core.wording import counted, path_text
from navcore.ui.shell import tab
from navcore.ui.widgets import show
from navcore.ui.widgets.binding import Binding, change, choice

_ROWS, _PAGES_SHOWN = 200, 40
_SUFFIXES = (".jsonl", ".csv", ".parquet")
KEEP_IDS_HELP = (
    "The file's own participant and session ids go into every download and into the saved "
    "project. The report never has them."
)


def counts_table(
    table: pd.DataFrame,
    name: str,
    sessions_of: Callable[[int], Ints],
    behind: DeltaGenerator | None = None,
    formats: Mapping[str, str] | None = None,
    **options: Any,
) -> None:
    """A table in which a chosen row lists its sessions, below it or in `behind`."""
    if table.empty:
        show.aside("None.")
        return
    file_name = name.lower().replace(" ", "-")
    # A selection is a row number, so it must not outlive the rows it was made among.
    content = int(pd.util.hash_pandas_object(table).sum())
    event = show.table(
        table,
        file_name,
        formats,
        key=f"{name} {content}",
        on_select="rerun",
        selection_mode="single-row",
        hint="Tick a row to list its sessions.",
        **options,
    )
    for row in event.selection.rows:
        with behind or st.container():
            show.heading(f"{name}, row {row + 1}: the sessions")
            session_table(sessions_of(row), f"{file_name}-sessions")


def keep_ids_switch(name: str) -> None:
    """Beside a download. Nothing is shown where there are no ids."""
    project = tab.current().project
    if project.sessions.own_ids:
        bound = Binding(
            f"ids in {name}",
            project.settings.input.keep_ids,
            lambda on: change("input", keep_ids=on),
        )
        st.toggle("With ids", help=KEEP_IDS_HELP, **bound.as_value)


def session_table(numbers: Ints, name: str) -> None:
    """`numbers` are places in the present sessions."""
    project = tab.current().project
    sessions = project.selected
    row = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    firsts = range(0, len(numbers), _ROWS)
    first = 0
    if len(firsts) > 1:
        bound = choice(f"{name} page of {hash(numbers.tobytes())}", 1, range(1, len(firsts) + 1))
        row.number_input(
            "Page", 1, len(firsts), width=130, label_visibility="collapsed", **bound.as_value
        )
        first = firsts[bound.value - 1]
    shown = numbers[first : first + _ROWS]
    part = sessions.select(shown)
    table = pd.DataFrame({"session": project.session_numbers[shown]})
    for title, ids in part.own_ids.items():
        table[title] = ids.texts()
    if part.starts is not None:
        table["start (UTC)"] = pd.to_datetime(part.starts, unit="us")
    table["views"] = part.lengths
    for title, values in part.descriptions.items():
        if title not in part.own_ids:
            table[title if title not in table else f"{title} "] = values.texts()
    table["path"] = [
        path_text(path[:_PAGES_SHOWN]) + " …" * (len(path) > _PAGES_SHOWN) for path in part
    ]
    with row:
        st.text(
            f"{min(first + 1, len(numbers)):,} to {first + len(shown):,} of "
            f"{counted(len(numbers), 'session')}"
        )
        for suffix in _SUFFIXES if len(numbers) else ():
            content = partial(project.export_sessions, suffix, numbers)
            show.download(suffix[1:].upper(), content, f"{name}{suffix}")
        keep_ids_switch(name)
    st.dataframe(
        table,
        hide_index=True,
        key=f"{name} table",
        column_config={"path": st.column_config.TextColumn(width=1400)},
    )
