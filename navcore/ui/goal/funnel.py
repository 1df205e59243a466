"""The funnel to the goal, and who takes it."""

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.charts.journeys import funnel_bars
from navcore.core.settings.journeys import FunnelSettings
from navcore.ui.shell import tab
from navcore.ui.widgets import pickers, show, work
from navcore.ui.widgets.binding import Binding, change
from navcore.ui.widgets.session_table import counts_table, session_table


def funnel(lead: DeltaGenerator) -> None:
    found = work.project().goal_summary()
    with lead:
        show.lead(found.sentence)
    left, right = st.columns([3, 2], gap="large")
    behind = st.container()
    with left:
        _steps(behind)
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


def _steps(behind: DeltaGenerator) -> None:
    project = work.project()
    funnel = project.funnel()
    show.heading("Funnel")
    st.multiselect(
        "Steps before the goal, in order",
        pickers.steps(),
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
    project = tab.current().project
    settings, goal = project.settings, project.goal
    others = [saved for saved in settings.journeys.funnels if saved.steps[-1] != goal]
    change("journeys", funnels=[FunnelSettings(steps=(*steps, goal)), *others])
