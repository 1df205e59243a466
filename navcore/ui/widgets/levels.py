"""Choosing between areas and pages, and the areas that are open. Each view keeps its own."""

from typing import Any

import streamlit as st

from navcore.ui.widgets import show, work
from navcore.ui.widgets.binding import choice, choose, chosen


def level_switch(view: str, levels: list[str], default: str) -> Any:
    bound = choice(f"{view} level", default, levels)
    if len(levels) == 1:
        return default
    st.segmented_control(
        "Level",
        levels,
        format_func=str.capitalize,
        required=True,
        label_visibility="collapsed",
        **bound.as_default,
    )
    return bound.value


def opened_areas(view: str) -> tuple[str, ...]:
    opened = chosen(f"{view} opened", ())
    return tuple(area for area in opened if area in work.project().areas().names)


def open_area(view: str, area: str) -> None:
    choose(f"{view} opened", (*chosen(f"{view} opened", ()), area))


def closing_buttons(view: str) -> None:
    opened = opened_areas(view)
    for area in opened:
        st.button(
            show.literal(f"Close {area}"),
            key=f"close {view} {area}",
            type="tertiary",
            icon=":material/close_fullscreen:",
            on_click=choose,
            args=(f"{view} opened", tuple(other for other in opened if other != area)),
        )
