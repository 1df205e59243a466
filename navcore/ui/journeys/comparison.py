"""The Journeys page for two segments or periods."""

from typing import TYPE_CHECKING

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.charts.journeys import shift_bars
from navcore.ui.widgets import show, work
from navcore.ui.widgets.binding import choice, setting
from navcore.ui.widgets.session_table import counts_table

if TYPE_CHECKING:
    from navcore.journeys.comparison import Comparison

_PERIOD, _REST = "(period)", "(all the others)"


def comparison(lead: DeltaGenerator) -> None:
    found = _chosen_comparison()
    if found is None:
        show.notice(
            "These sessions are alike in every attribute, and not from several days, so there "
            "are no two groups to compare."
        )
        return
    with lead:
        show.lead(found.sentence)
    if not found.shifts:
        return
    show.chart(shift_bars(found), "shifts")
    table = found.to_frame()
    formats = {"share": "percent"} | dict.fromkeys(table.columns[-2:], "%+.0f")
    counts_table(table, "Differences", found.sessions_of, formats=formats)
    show.aside(
        "Only differences that pass a correction for the number of comparisons are listed. They "
        "are associations, not causes."
    )


def _chosen_comparison() -> "Comparison | None":
    project = work.project()
    first, last = project.overview().period or (None, None)
    ways = [name for name, own in project.selected.attributes.items() if len(own.values) > 1]
    ways += [_PERIOD] * (first != last)
    if not ways:
        return None
    row, way = (
        st.container(horizontal=True, vertical_alignment="bottom"),
        choice("compare by", ways[0], ways),
    )
    row.selectbox("Compare by", width=200, **way.among(ways))
    if way.value == _PERIOD and first and last:
        day = project.dividing_day
        row.date_input(
            "The later period starts on",
            min_value=min(first, day),
            max_value=max(last, day),
            width=200,
            **setting("journeys", "dividing_day", lambda _: day).as_value,
        )
        return project.compare_periods()
    values = project.values_of(way.value)
    one = choice("this group", values[1], values)
    others = [_REST, *(value for value in values if value != one.value)]
    other = choice("against", _REST, others)
    for label, bound, options in (("This group", one, values), ("Against", other, others)):
        row.selectbox(
            label, format_func=lambda value: value or "(unknown)", width=220, **bound.among(options)
        )
    return project.compare(way.value, one.value, None if other.value == _REST else other.value)
