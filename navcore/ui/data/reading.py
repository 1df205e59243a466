"""The mapping screen: how a file is read, beside the file and its first sessions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice
from typing import Any
from zoneinfo import available_timezones

import pandas as pd
import streamlit as st

from navcore.core.outcomes import CODES
from navcore.core.settings import DEFAULTS, Settings
from navcore.core.settings.input import NO_COLUMN
from navcore.core.wording import path_text
from navcore.project import SEPARATOR_NAMES, Preview, Project
from navcore.ui.shell import tab, uploads
from navcore.ui.shell.workspace import Upload
from navcore.ui.widgets import files, show
from navcore.ui.widgets.binding import Binding, choice
from navcore.ui.widgets.session_table import KEEP_IDS_HELP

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
_IN_A_ROW = 3
_CHOICES = {
    "header_row": ("Header", {"first": "The first row", "none": "No header"}),
    "row_order": ("Row order", {"oldest-first": "Oldest first", "newest-first": "Newest first"}),
    "date_order": ("Date order", {"day-first": "Day first", "month-first": "Month first"}),
}
_AUTOMATIC = "Automatic"
_SESSIONS_SHOWN, _PAGES_SHOWN = 5, 12


@dataclass(frozen=True)
class _Mapping:
    """The file that is being corrected, and what a correction does."""

    preview: Preview
    settings: Settings
    roles: Mapping[str, str]
    apply: Callable[[Settings], None]
    outcomes: Mapping[str, str] = field(default_factory=dict)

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
    file = _file_to_correct(project, refused, offers_own=not own.sample)
    if refused and refused.preview and not file:
        show.sentence(f"{refused.preview.file} was not read. Each change here tries it again.")
        preview, settings = refused.preview, uploads.settings_of(refused)
        mapping = _Mapping(preview, settings, preview.roles, uploads.retry_with)
    elif shown := project.preview(file):
        show.lines(project.how_read)
        plan = next((plan for plan in project.plans if plan.file == shown.file), None)
        roles, outcomes = (plan.columns, plan.outcomes) if plan else ({}, {})
        mapping = _Mapping(shown, project.settings, roles, uploads.correct, outcomes)
    else:
        show.lines(project.how_read)
        show.notice("This project was saved, so its files are read already.")
        return
    controls, previews = st.columns(2, gap="large")
    with controls:
        _column_controls(mapping)
        _outcome_controls(mapping)
        _layout_controls(mapping)
    with previews:
        _start_of_file(mapping.preview)
        if mapping.apply is uploads.correct:
            _first_sessions(project)


def _file_to_correct(project: Project, refused: Upload | None, *, offers_own: bool) -> str:
    """Empty for the file that was refused."""
    layouts = {(plan.format, *plan.columns.values()): plan.file for plan in project.plans[::-1]}
    titles = {file: file for file in reversed(layouts.values())}
    if refused and refused.preview:
        others = titles if refused.sources and offers_own else {}
        titles = {"": f"{refused.preview.file} (not read)"} | others
    bound = choice("file to correct", next(iter(titles), ""), titles)
    if len(titles) > 1:
        st.selectbox("File", format_func=titles.__getitem__, width=420, **bound.among(titles))
    return str(bound.value)


def _column_controls(mapping: _Mapping) -> None:
    names = list(mapping.preview.columns)
    roles = list(_ROLES if names else mapping.settings.input.chosen_columns())
    for start in range(0, len(roles), _IN_A_ROW):
        for column, role in zip(st.columns(_IN_A_ROW), roles[start:], strict=False):
            with column:
                _role_box(mapping, role, names)
    if names:
        bound = mapping.bound("attribute_columns", list)
        st.multiselect(
            "Attributes",
            list(dict.fromkeys([*names, *bound.value, NO_COLUMN])),
            placeholder=_AUTOMATIC,
            accept_new_options=True,
            help="The columns that describe a session, to filter and compare by.",
            **bound.as_default,
        )


def _outcome_controls(mapping: _Mapping) -> None:
    def choose(value: str, meaning: str) -> None:
        lists = {}
        for kind in CODES:
            earlier = getattr(mapping.settings.input, f"{kind}_values")
            others = [own for own in earlier if own.casefold() != value.casefold()]
            lists[f"{kind}_values"] = others + [value] * (kind == meaning)
        mapping.apply(mapping.settings.with_keys(input=lists))

    values = list(mapping.outcomes)
    for start in range(0, len(values), _IN_A_ROW):
        for column, value in zip(st.columns(_IN_A_ROW), values[start:], strict=False):
            bound = Binding(f"outcome {value}", mapping.outcomes[value], partial(choose, value))
            label = f"The outcome {show.literal(value)} means" if value else "A blank outcome means"
            column.selectbox(label, format_func=str.capitalize, **bound.among(CODES))


def _layout_controls(mapping: _Mapping) -> None:
    for column, name in zip(st.columns(_IN_A_ROW), _CHOICES, strict=True):
        label, titles = _CHOICES[name]
        titles = {"auto": _AUTOMATIC} | titles
        column.selectbox(label, format_func=titles.__getitem__, **mapping.bound(name).among(titles))
    separator, zone = st.columns([1, 2])
    marks = {"": _AUTOMATIC} | {mark: name.capitalize() for mark, name in SEPARATOR_NAMES.items()}
    separator.selectbox(
        "Path separator",
        format_func=lambda mark: marks.get(mark, mark),
        accept_new_options=True,
        help="What stands between the pages of a path. You can type another.",
        **mapping.bound("path_separator").among(marks),
    )
    zone.selectbox(
        "Default time zone",
        help="For the times in a table that name no zone.",
        **mapping.bound("time_zone").among(["UTC", *_time_zones()]),
    )
    st.text_input(
        "Apache LogFormat or nginx log_format",
        placeholder='%h %l %u %t "%r" %>s %b',
        **mapping.bound("log_format").as_value,
    )
    st.toggle(
        "Keep the file's own ids", help=KEEP_IDS_HELP, **mapping.bound("keep_ids", bool).as_value
    )


def _role_box(mapping: _Mapping, role: str, names: list[str]) -> None:
    label, explanation = _ROLES[role]
    bound = mapping.bound(f"{role}_column", lambda name: name or None)
    stand_in = {"page": "request", "visitor": "address"}.get(role, role)
    found = mapping.roles.get(role) or mapping.roles.get(stand_in)
    st.selectbox(
        f"{label} column",
        format_func=lambda name: name or _AUTOMATIC,
        placeholder=f"Found: {found}" if found else "Not found",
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


def _first_sessions(project: Project) -> None:
    show.heading("The first sessions")
    paths = islice(project.sessions, _SESSIONS_SHOWN)
    texts = [path_text(path[:_PAGES_SHOWN]) + " …" * (len(path) > _PAGES_SHOWN) for path in paths]
    st.dataframe(pd.DataFrame({"Path": texts}), hide_index=True)


@cache
def _time_zones() -> list[str]:
    return sorted(name for name in available_timezones() if "/" in name)
