"""Asking for a goal where the project has none."""

import streamlit as st

from navcore.ui.widgets import show, work
from navcore.ui.widgets.binding import change


def suggestions() -> None:
    with st.container(horizontal=True):
        for goal in work.project().suggested_goals:
            label = show.literal(f"Use {goal} as the goal")
            st.button(label, on_click=change, args=("report",), kwargs={"goal": goal})
