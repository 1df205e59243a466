"""Choosing pages, and the goal."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from navcore.core.errors import InputError
from navcore.core.settings.analysis import NO_GOAL
from navcore.ui.shell import tab
from navcore.ui.widgets.binding import Binding, change, setting

_PAGES_BEFORE_ACTIONS = 50
# A longer list would slow every run. Other pages are found by typing a part of their name.
_MOST_LISTED = 1000


def page(
    label: str,
    bound: Binding,
    *,
    none: str = "",
    in_segment: bool = False,
    also: Sequence[str] = (),
    **options: Any,
) -> None:
    """`also`, then the busiest pages. `none` names the value "", which is no page."""
    project = tab.current().project
    pages = (project.selected if in_segment else project.sessions).pages_by_traffic
    shown = (
        none if not bound.value else bound.value if bound.value in also else name_of(bound.value)
    )
    st.selectbox(
        label,
        format_func=lambda page: shown if page == bound.value else page or none,
        **bound.among(dict.fromkeys([*[""] * bool(none), *also, *pages[:_MOST_LISTED]])),
        **_typing(bound, pages, also),
        **options,
    )


def steps_in_order(label: str, bound: Binding, without: str = "", **options: Any) -> None:
    """Pages, areas and actions."""
    project = tab.current().project
    areas = [area for area in project.areas().names if not project.sessions.has_page(area)]
    listed = _steps(areas)
    st.multiselect(
        label,
        [step for step in dict.fromkeys([*listed[:_MOST_LISTED], *bound.value]) if step != without],
        placeholder="Pages, areas or actions",
        **bound.as_default,
        **_typing(bound, listed),
        **options,
    )


def _steps(areas: Sequence[str] = ()) -> list[str]:
    """The busiest pages, then the areas and the actions, then the other pages."""
    sessions = tab.current().project.sessions
    pages = sessions.pages_by_traffic
    return [
        *dict.fromkeys([*pages[:_PAGES_BEFORE_ACTIONS], *areas, *sessions.actions.names, *pages])
    ]


def _typing(bound: Binding, names: Sequence[str], also: Sequence[str] = ()) -> dict[str, Any]:
    """Past the list's end, what is typed stands for the first of `names` that holds it."""
    if len(names) <= _MOST_LISTED:
        return {}

    def meant(typed: str) -> str:
        if not typed or typed in also or typed in names:
            return typed
        part = typed.strip().casefold()
        if found := next((name for name in names if part in name.casefold()), None):
            return found
        raise InputError(f"No page has {typed} in its name.")

    bound.translating(lambda new: [*map(meant, new)] if isinstance(new, list) else meant(new))
    return {"accept_new_options": True}


def goal() -> None:
    project = tab.current().project
    chosen, steps = project.settings.report.goal, _steps()
    bound = setting("report", "goal", lambda _: chosen or project.goal or NO_GOAL)
    names = {NO_GOAL: "No goal"} | (
        {chosen: name_of(chosen)} if chosen not in ("", NO_GOAL) else {}
    )
    st.selectbox(
        "Goal of the project",
        format_func=lambda step: names.get(step, step),
        width=280,
        help="A page or an action that visitors should reach. The likely ones come first.",
        **bound.among(dict.fromkeys([NO_GOAL, *project.suggested_goals, *steps[:_MOST_LISTED]])),
        **_typing(bound, steps, [NO_GOAL]),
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
