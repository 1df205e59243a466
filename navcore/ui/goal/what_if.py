"""What one change to the site would bring."""

from typing import TYPE_CHECKING, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.charts.journeys import opportunity_bars, what_if_bars
from navcore.core.errors import InputError
from navcore.core.settings.report import View
from navcore.ui.widgets import show, work
from navcore.ui.widgets.binding import choice
from navcore.ui.widgets.pinning import pin_button

if TYPE_CHECKING:
    from navcore.journeys.what_if import WhatIf

_EXITS, _SKIP, _RAISE = "Change its exit rate", "Skip it", "Raise a segment"


def what_if(lead: DeltaGenerator) -> None:
    project = work.project()
    ranking = project.opportunities()
    if not ranking.exits:
        raise InputError(ranking.sentence)
    left, right = st.columns([3, 2], gap="large")
    with right:
        show.heading("Where a fix would bring the most")
        show.chart(opportunity_bars(ranking), "opportunities")
    with left:
        view = _chosen_change()
        found = cast("WhatIf", project.view(view))
        show.chart(what_if_bars(found), "what if")
        show.aside(f"This is a model's estimate. {found.assumption}")
        pin_button(view)
    with lead:
        show.lead(found.sentence)
    formats = {"exit rate": "percent", "goals gained": "%.1f"}
    show.table(ranking.to_frame(), "opportunities-by-page", formats, height=280)


def _chosen_change() -> View:
    project = work.project()
    exits, segments = project.opportunities().exits, project.followed_segments
    kinds = [_EXITS, _SKIP] + [_RAISE] * bool(segments)
    page, kind = (
        choice("what-if page", next(iter(exits)), exits),
        choice("what-if kind", _EXITS, kinds),
    )
    with st.container(horizontal=True):
        st.selectbox("Page", width=300, **page.among(exits))
        st.selectbox("Change", width=220, **kind.among(kinds))
    if kind.value == _SKIP:
        return View(view="what_if", page=page.value)
    if kind.value == _RAISE:
        segment = choice("what-if segment", segments[0], segments)
        st.selectbox("Segment", format_func=" is ".join, width=300, **segment.among(segments))
        everywhere = st.toggle("On every page", **choice("what-if everywhere", False).as_value)
        return View(
            view="what_if",
            page=page.value * (not everywhere),
            by=segment.value[0],
            values=segment.value[1:],
        )
    rate = choice(f"what-if exit rate of {page.value}", round(75 * exits[page.value].value))
    st.slider("New exit rate", 0, 100, format="%d%%", width=536, **rate.as_value)
    return View(view="what_if", page=page.value, exit_rate=rate.value / 100)
