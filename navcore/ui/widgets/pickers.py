"""Choosing pages."""

from typing import Any

import streamlit as st

from navcore.core.errors import InputError
from navcore.ui.shell import tab
from navcore.ui.widgets.binding import Binding


def page(
    label: str, bound: Binding, *, none: str = "", in_segment: bool = False, **options: Any
) -> None:
    """The busiest first. With `none`, that stands for the value "", which is no page."""
    project = tab.current().project
    pages = (project.selected if in_segment else project.sessions).pages_by_traffic
    shown = name_of(bound.value) if bound.value else none
    st.selectbox(
        label,
        format_func=lambda page: shown if page == bound.value else page or none,
        **bound.among(("", *pages) if none else pages),
        **options,
    )


def name_of(page: str) -> str:
    """A page in the settings may since have been grouped by a rule, or be missing from the data."""
    try:
        now = tab.current().project.page(page)
    except InputError:
        return f"{page} (not in the data)"
    return page if now == page else f"{now} (chosen as {page})"
