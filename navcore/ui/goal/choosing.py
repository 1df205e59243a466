"""Asking for a goal where the project has none."""

import streamlit as st

from navcore.ui.shell import tab
from navcore.ui.widgets import pickers, show, work
from navcore.ui.widgets.binding import Binding, change, choose


def suggestions() -> None:
    with st.container(horizontal=True):
        for goal in work.project().suggested_goals:
            label = show.literal(f"Use {goal} as the goal")
            st.button(label, on_click=change, args=("report",), kwargs={"goal": goal})
    pickers.steps_in_order(
        "Or follow some steps, with no goal", Binding("first funnel", [], _begin)
    )


def _begin(steps: list[str]) -> None:
    choose("goal view", "Funnel")
    tab.current().update(lambda project: project.save_funnel("Funnel", steps))
