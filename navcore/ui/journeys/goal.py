"""The Journeys page for a goal."""

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.charts.journeys import funnel_bars, removal_effect_bars
from navcore.core.settings.analysis import FunnelSettings
from navcore.ui.shell import tab
from navcore.ui.widgets import pickers, show, work
from navcore.ui.widgets.binding import Binding, change, setting
from navcore.ui.widgets.session_table import counts_table, session_table


def goal_picker() -> None:
    pickers.page("Goal of the project", setting("report", "goal"), none="No goal", width=300)


def has_goal(lead: DeltaGenerator) -> bool:
    """A goal is the whole project's, so it is never guessed in silence."""
    project = work.project()
    if not project.goal:
        with lead:
            show.lead("The project has no goal yet. Choose the page that visitors should reach.")
        label = show.literal(f"Use {project.suggested_goal} as the goal")
        st.button(label, on_click=change, args=("report",), kwargs={"goal": project.suggested_goal})
    return bool(project.goal)


def counted_from_sessions(lead: DeltaGenerator) -> None:
    found = work.project().goal_summary()
    with lead:
        show.lead(found.sentence)
    left, right = st.columns([3, 2], gap="large")
    behind = st.container()
    with left:
        _funnel(behind)
    with right:
        show.heading("Where the others give up")
        others = found.rate.total - found.rate.hits
        rows = [
            (page, len(numbers), len(numbers) / others)
            for page, numbers in found.last_pages.items()
        ]
        table = pd.DataFrame(rows, columns=["last page", "sessions", "share"])
        counts_table(
            table,
            "Last pages",
            list(found.last_pages.values()).__getitem__,
            behind,
            {"share": "percent"},
        )

    show.heading("The last clicks before the goal")
    counts_table(found.to_frame(), "Routes", list(found.routes.values()).__getitem__)

    show.heading("What goes with reaching it")
    shares = ["reach the goal", "of the others"]
    table = pd.DataFrame(
        [(t.name, t.with_it.total, t.with_it.value, t.without_it.value) for t in found.traits],
        columns=["where", "sessions", *shares],
    )
    counts_table(
        table,
        "Differences",
        lambda row: np.flatnonzero(found.traits[row].members),
        formats=dict.fromkeys(shares, "percent"),
    )
    show.aside("These are associations, not causes. Sessions that may still be open are left out.")


def _funnel(behind: DeltaGenerator) -> None:
    project = work.project()
    funnel = project.funnel()
    show.heading("Funnel")
    st.multiselect(
        "Steps before the goal, in order",
        project.sessions.pages_by_traffic,
        **Binding("funnel", list(funnel.steps[:-1]), _set_steps).as_default,
    )
    for step in show.clickable_bars(funnel_bars(funnel), f"funnel {funnel.steps}"):
        with behind:
            show.heading(f"The sessions that get as far as {funnel.steps[step]}")
            session_table(funnel.passed[step], "funnel-sessions")
    if funnel.by_other_ways:
        show.aside(
            f"{funnel.by_other_ways:,} more reach the goal without taking these steps in this "
            "order."
        )


def _set_steps(steps: list[str]) -> None:
    settings = tab.current().project.settings
    goal = settings.report.goal
    others = [saved for saved in settings.journeys.funnels if saved.steps[-1] != goal]
    change("journeys", funnels=[FunnelSettings(steps=(*steps, goal)), *others])


def from_the_automaton(lead: DeltaGenerator) -> None:
    project = work.project()
    found = project.conversion_probabilities()
    with lead:
        show.lead(found.sentence)
    left, right = st.columns([3, 2], gap="large")
    with left:
        show.heading("From each state")
        formats = {"conversion probability": "percent", "clicks left, if reached": "%.1f"}
        show.table(
            found.to_frame(), "conversion-probabilities", formats, height=480, placeholder=""
        )
    with right:
        show.heading("Removal effect of each page")
        if found.removal_effects:
            show.chart(removal_effect_bars(found), "removal effects")
    show.aside(
        "These are the model's figures. They are associations, not causes: taking a page away "
        "would send its visitors other ways."
    )
