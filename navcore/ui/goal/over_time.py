"""The goal rate, or one step's rate, over time."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.charts.html_bars import finding_card
from navcore.charts.trend import trend_diagram
from navcore.core.settings.report import View
from navcore.ui.widgets import components, show, work
from navcore.ui.widgets.binding import choice
from navcore.ui.widgets.pinning import pin_button

_EVERYONE = ("", "")


def over_time(lead: DeltaGenerator) -> None:
    project = work.project()
    steps, segments = ["", *project.followed_steps], [_EVERYONE, *project.followed_segments]
    step, segment = choice("trend step", "", steps), choice("trend segment", _EVERYONE, segments)
    with st.container(horizontal=True):
        st.selectbox(
            "Step",
            format_func=lambda page: page or "The whole site",
            width=340,
            **step.among(steps),
        )
        st.selectbox(
            "For",
            format_func=lambda pair: "Everyone" if pair == _EVERYONE else " is ".join(pair),
            width=280,
            **segment.among(segments),
        )
    trend = project.trend(step.value, dict([segment.value] if segment.value != _EVERYONE else []))
    with lead:
        show.lead(trend.sentence)
    components.diagram(trend_diagram(trend, 240), "trend")
    for number, finding in trend.marks.items() if trend.step else ():
        st.html(finding_card(number, finding))
    show.table(trend.to_frame(), "trend-days", {"rate": "percent"}, height=250)
    if trend.step and project.goal:
        show.aside(
            "A session gets further if it reaches the goal, or a page that the goal follows more "
            "often than it follows this one. The sessions of surges are left out."
        )
    pin_button(View(view="trend", page=step.value, by=segment.value[0], values=segment.value[1:]))
