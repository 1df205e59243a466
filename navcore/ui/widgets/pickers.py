"""Choosing pages, and the goal."""

from typing import Any

import streamlit as st

from navcore.core.errors import InputError
from navcore.core.settings.analysis import NO_GOAL
from navcore.ui.shell import tab
from navcore.ui.widgets.binding import Binding, change, setting

_PAGES_BEFORE_ACTIONS = 50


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


def steps() -> list[str]:
    """The busiest pages, then the actions, then the other pages."""
    sessions = tab.current().project.sessions
    pages = sessions.pages_by_traffic
    return list(dict.fromkeys([*pages[:_PAGES_BEFORE_ACTIONS], *sessions.actions.names, *pages]))


def goal() -> None:
    project = tab.current().project
    chosen = project.settings.report.goal
    bound = setting("report", "goal", lambda _: chosen or project.goal or NO_GOAL)
    names = {NO_GOAL: "No goal"} | (
        {chosen: name_of(chosen)} if chosen not in ("", NO_GOAL) else {}
    )
    st.selectbox(
        "Goal of the project",
        format_func=lambda step: names.get(step, step),
        width=280,
        help="A page or an action that visitors should reach. The likely ones come first.",
        **bound.among(dict.fromkeys([NO_GOAL, *project.suggested_goals, *steps()])),
    )


def goal_value() -> None:
    project = tab.current().project
    typed = project.settings.report.goal_value or None
    bound = Binding("goal value", typed, lambda new: change("report", goal_value=new or 0))
    hint = f"{project.goal_value:,.2f} in the data" if project.goal_value and not typed else "None"
    st.number_input(
        "Value of a goal", 0.0, 1e12, step=10.0, width=210, placeholder=hint, **bound.as_value
    )


def name_of(page: str) -> str:
    """A page in the settings may since have been grouped by a rule, or be missing from the data."""
    try:
        now = tab.current().project.step(page)
    except InputError:
        return f"{page} (not in the data)"
    return page if now == page else f"{now} (chosen as {page})"
