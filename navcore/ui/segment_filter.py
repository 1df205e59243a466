"""The segment filter in the sidebar. It applies to every page."""

from datetime import date
from functools import partial

import streamlit as st

from navcore.core.segments import describe_segment, start_days
from navcore.core.sessions import Sessions
from navcore.core.settings.sessions import SegmentSettings
from navcore.core.wording import counted
from navcore.ui import show, workspace
from navcore.ui.binding import change, setting


def segment_filter(everyone: Sessions, chosen: Sessions) -> None:
    own = workspace.current()
    segment = own.settings.segment
    if text := describe_segment(segment):
        show.sentence(f"Segment: {text}. {counted(len(chosen), 'session')}.")
        st.button(
            "Show all sessions",
            type="tertiary",
            on_click=lambda: own.use(own.settings.changed(segment=SegmentSettings())),
        )
    panel = st.expander("Segment", key="segment panel", on_change="rerun")
    if not panel.open:
        return
    with panel:
        _dates(everyone)
        for name, attribute in everyone.attributes.items():
            key = f"segment {name}"
            st.session_state[key] = [
                value
                for value in dict(segment.attributes).get(name, ())
                if value in attribute.values
            ]
            st.multiselect(
                show.literal(name),
                attribute.values,
                format_func=lambda value: value or "(unknown)",
                placeholder="Any",
                key=key,
                on_change=partial(_set_values, name, key),
            )
        pages = ["", *everyone.pages_by_traffic]
        st.selectbox(
            "Visits the page",
            pages,
            format_func=lambda page: page or "Any",
            **setting("segment", "visits_page"),
        )


def _dates(sessions: Sessions) -> None:
    days = start_days(sessions)
    if days is None or days.min() == days.max():
        return
    first, last = date.fromordinal(int(days.min())), date.fromordinal(int(days.max()))
    for label, name in (("From", "first_day"), ("Until", "last_day")):
        st.date_input(
            label,
            min_value=first,
            max_value=last,
            **setting("segment", name, lambda day: min(max(day, first), last)),
        )


def _set_values(name: str, key: str) -> None:
    attributes = dict(workspace.current().settings.segment.attributes) | {
        name: st.session_state[key]
    }
    change(
        "segment",
        attributes=[(attribute, values) for attribute, values in attributes.items() if values],
    )
