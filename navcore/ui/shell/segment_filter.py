"""The segment filter in the sidebar. It applies to every page."""

from datetime import date
from functools import partial

import streamlit as st

from navcore.core.segments import start_days
from navcore.core.sessions import Sessions
from navcore.core.settings import DEFAULTS
from navcore.core.wording import NOT_GIVEN, counted
from navcore.ui.shell import path_rules, tab
from navcore.ui.widgets import show
from navcore.ui.widgets.binding import Binding, change, setting


def segment_filter() -> None:
    own = tab.current()
    project = own.project
    path_rules.saved_segments()
    if project.segment:
        show.sentence(f"Segment: {project.segment}. {counted(len(project.selected), 'session')}.")
        st.button(
            "Show all sessions",
            type="tertiary",
            on_click=lambda: tab.current().update(
                lambda now: now.changed(segment=DEFAULTS.segment)
            ),
        )
    panel = st.expander("Segment", key="segment panel", on_change="rerun")
    if not panel.open:
        return
    with panel:
        path_rules.saving()
        path_rules.path_rules()
        _dates(project.sessions)
        chosen = dict(project.settings.segment.attributes)
        for name, attribute in project.sessions.attributes.items():
            values = [value for value in chosen.get(name, ()) if value in attribute.values]
            st.multiselect(
                show.literal(name),
                attribute.values,
                format_func=lambda value: value or NOT_GIVEN,
                placeholder="Any",
                **Binding(f"segment {name}", values, partial(_set_values, name)).as_default,
            )


def _dates(sessions: Sessions) -> None:
    days = start_days(sessions)
    if days is None or days.min() == days.max():
        return
    first, last = date.fromordinal(int(days.min())), date.fromordinal(int(days.max()))
    for label, name in (("From", "first_day"), ("Until", "last_day")):
        within = setting("segment", name, lambda day: min(max(day, first), last))
        st.date_input(label, min_value=first, max_value=last, **within.as_value)


def _set_values(name: str, values: list[str]) -> None:
    attributes = dict(tab.current().project.settings.segment.attributes) | {name: values}
    change("segment", attributes={attribute: own for attribute, own in attributes.items() if own})
