"""The mapping screen: how a file is read, beside the file and its first sessions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import pandas as pd
import streamlit as st

from navcore.core.settings import DEFAULTS, Settings
from navcore.core.settings.input import NO_COLUMN
from navcore.core.wording import path_text
from navcore.project import SEPARATOR_NAMES, Preview, Project
from navcore.ui.shell import tab, uploads
from navcore.ui.shell.workspace import Upload
from navcore.ui.widgets import files, show
from navcore.ui.widgets.binding import Binding, choice

# Each role's label and help.
_ROLES = {
    "page": ("Page", "A URL, or the name of a page or screen."),
    "visitor": ("Visitor", "Who it was. A silence longer than the timeout starts a new session."),
    "session": ("Session", "The file's own session id. No timeout applies to it."),
    "time": ("Time", "Dates with times, or clock times that go with the date column."),
    "date": ("Date", "Where the date has a column of its own."),
    "step": ("Step", "A number that orders the rows where time does not."),
    "event": ("Event", "What happened. Without a page column, events stand for the pages."),
    "value": ("Value", "What an event is worth, such as an order's total."),
    "path": ("Path", "A whole session in one cell, such as home > cart."),
    "count": ("Count", "How many sessions took the path in this row."),
    "task": ("Task", "In a study, each attempt at a task is a session."),
    "outcome": ("Outcome", "In a study, whether the attempt succeeded."),
}
_ROLES_IN_A_ROW = 6
_CHOICES = {
    "header_row": ("Header", {"first": "The first row", "none": "No header"}),
    "row_order": ("Row order", {"oldest-first": "Oldest first", "newest-first": "Newest first"}),
    "date_order": ("Date order", {"day-first": "Day first", "month-first": "Month first"}),
}
_AUTOMATIC = "Automatic"
_SESSIONS_SHOWN, _PAGES_SHOWN = 8, 12


@dataclass(frozen=True)
class _Mapping:
    """The file that is being corrected, and what a correction does."""

    preview: Preview
    settings: Settings
    roles: Mapping[str, str]
    apply: Callable[[Settings], None]

    def bound(self, name: str, shown_as: Callable[[Any], Any] = str) -> Binding:
        def changed(value: Any) -> None:
            entered = getattr(DEFAULTS.input, name) if value is None else value
            self.apply(self.settings.with_keys(input={name: entered}))

        return Binding(f"input.{name}", shown_as(getattr(self.settings.input, name)), changed)


def uploader() -> None:
    files.file_box("Your own logs, event tables, sequences or projects", "data", uploads.take)


def reading() -> None:
    own = tab.current()
    project, refused = own.project, own.upload if own.upload and own.upload.fault else None
    file = _file_to_correct(project, refused)
    if refused and refused.preview and not file:
        show.sentence(f"{refused.preview.file} was not read. Each change here tries it again.")
        settings = uploads.settings_of(refused)
        _controls(_Mapping(refused.preview, settings, refused.preview.roles, uploads.retry_with))
        _start_of_file(refused.preview)
        return
    show.lines(project.how_read)
    if (preview := project.preview(file)) is None:
        show.notice("This project was saved, so its files are read already.")
        return
    roles = next((plan.columns for plan in project.plans if plan.file == preview.file), {})
    _controls(_Mapping(preview, project.settings, roles, uploads.correct))
    left, right = st.columns([3, 2], gap="large")
    with left:
        _start_of_file(preview)
    with right:
        show.heading("The first sessions")
        sessions = project.sessions
        paths = (sessions[place] for place in range(min(len(sessions), _SESSIONS_SHOWN)))
        texts = [
            path_text(path[:_PAGES_SHOWN]) + " …" * (len(path) > _PAGES_SHOWN) for path in paths
        ]
        st.dataframe(pd.DataFrame({"Path": texts}), hide_index=True)


def _file_to_correct(project: Project, refused: Upload | None) -> str:
    """Empty for the file that was refused."""
    layouts = {(plan.format, *plan.columns.values()): plan.file for plan in project.plans[::-1]}
    titles = {file: file for file in reversed(layouts.values())}
    if refused and refused.preview:
        titles = {"": f"{refused.preview.file} (not read)"} | (titles if refused.sources else {})
    bound = choice("file to correct", next(iter(titles), ""), titles)
    if len(titles) > 1:
        st.selectbox("File", format_func=titles.__getitem__, width=420, **bound.among(titles))
    return str(bound.value)


def _controls(mapping: _Mapping) -> None:
    names = list(mapping.preview.columns)
    chosen = mapping.settings.input.chosen_columns()
    roles = list(_ROLES) if names else list(chosen)
    for start in range(0, len(roles), _ROLES_IN_A_ROW):
        for column, role in zip(st.columns(_ROLES_IN_A_ROW), roles[start:], strict=False):
            with column:
                _role_box(mapping, role, names)
    header, order, dates, separator, zone = st.columns([1, 1, 1, 1, 2])
    for column, (name, (label, titles)) in zip(
        (header, order, dates), _CHOICES.items(), strict=True
    ):
        options = {"auto": _AUTOMATIC} | titles
        column.selectbox(
            label, format_func=options.__getitem__, **mapping.bound(name).among(options)
        )
    separators = {"": _AUTOMATIC} | {
        mark: name.capitalize() for mark, name in SEPARATOR_NAMES.items()
    }
    separator.selectbox(
        "Path separator",
        format_func=lambda mark: separators.get(mark, mark),
        accept_new_options=True,
        help="What stands between the pages of a path. You can type another.",
        **mapping.bound("path_separator").among(separators),
    )
    zone.selectbox(
        "Default time zone",
        help="For the times in a table that name no zone.",
        **mapping.bound("time_zone").among(["UTC", *_time_zones()]),
    )
    attributes, log_format = st.columns(2) if names else (None, st.container())
    if attributes:
        bound = mapping.bound("attribute_columns", list)
        attributes.multiselect(
            "Attributes",
            list(dict.fromkeys([*names, *bound.value, NO_COLUMN])),
            placeholder=_AUTOMATIC,
            help="The columns that describe a session, to filter and compare by.",
            **bound.as_default,
        )
    log_format.text_input(
        "Apache LogFormat or nginx log_format",
        placeholder='%h %l %u %t "%r" %>s %b',
        **mapping.bound("log_format").as_value,
    )


def _role_box(mapping: _Mapping, role: str, names: list[str]) -> None:
    label, explanation = _ROLES[role]
    bound = mapping.bound(f"{role}_column")
    stand_in = {"page": "request", "visitor": "address"}.get(role, role)
    found = mapping.roles.get(role) or mapping.roles.get(stand_in)
    # Once a column is chosen, what detection would say is no longer known.
    titles = {"": _AUTOMATIC if bound.value else f"{found} (found)" if found else "Not found"}
    st.selectbox(
        f"{label} column",
        format_func=lambda name: titles.get(name, name),
        accept_new_options=True,
        help=explanation,
        **bound.among(dict.fromkeys(["", NO_COLUMN, *names])),
    )


def _start_of_file(preview: Preview) -> None:
    show.heading(f"The start of {preview.file}")
    if preview.columns:
        st.dataframe(pd.DataFrame(preview.columns), hide_index=True, placeholder="")
    else:
        st.code("\n".join(preview.lines), language=None)


@cache
def _time_zones() -> list[str]:
    return sorted(name for name in available_timezones() if "/" in name)
