"""The Journeys page for two segments or periods."""

from typing import TYPE_CHECKING, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.charts import comparison as charts
from navcore.core.settings.report import View
from navcore.core.wording import NOT_GIVEN, counted
from navcore.ui.widgets import components, show, work
from navcore.ui.widgets.binding import choice, setting
from navcore.ui.widgets.pinning import pin_button
from navcore.ui.widgets.session_table import counts_table

if TYPE_CHECKING:
    from navcore.journeys.comparison import Comparison

_PERIOD, _SAVED, _REST = "(period)", "(saved segments)", "(all the others)"


def comparison(lead: DeltaGenerator) -> None:
    view = _chosen_comparison()
    if view is None:
        show.notice(
            "These sessions are alike in every attribute, and not from several days, so there "
            "are no two groups to compare. Save a segment in the sidebar to compare it here."
        )
        return
    found = cast("Comparison", work.project().view(view))
    with lead:
        show.lead(found.sentence)
    st.html(charts.figures_table(found))
    if found.map_shifts:
        components.diagram(charts.difference_map(found), "differences")
        show.aside(charts.difference_key(found))
    kinds = (
        ("Next steps that differ", found.shifts, charts.shift_bars),
        ("What most tells them apart", found.sub_paths, charts.sub_path_bars),
    )
    for column, (title, differences, bars) in zip(st.columns(2, gap="large"), kinds, strict=True):
        with column:
            show.heading(title)
            st.html(bars(found) if differences else "None, beyond what chance would give.")
    if len(table := found.to_frame()):
        formats = {"share": "percent"} | dict.fromkeys(table.columns[-2:], "%+.1f")
        counts_table(table, "Differences", found.sessions_of, formats=formats)
    show.aside(
        f"{counted(found.tested, 'next step')} had enough sessions to be tested. Only differences "
        "that pass a correction for the number of tests are listed. They are associations, not "
        "causes."
    )
    pin_button(view)


def _chosen_comparison() -> View | None:
    project = work.project()
    first, last = project.overview().period or (None, None)
    ways = [_SAVED] * bool(project.saved_segments)
    ways += [name for name, own in project.selected.attributes.items() if len(own.values) > 1]
    ways += [_PERIOD] * (first != last)
    if not ways:
        return None
    row = st.container(horizontal=True, vertical_alignment="bottom")
    way = choice("compare by", ways[0], ways)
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
        return View(view="compare_periods", day=day)
    values = list(project.saved_segments) if way.value == _SAVED else project.values_of(way.value)
    one = choice("this group", values[0 if way.value == _SAVED else 1], values)
    others = [_REST, *(value for value in values if value != one.value)]
    other = choice("against", _REST, others)
    for label, bound, options in (("This group", one, values), ("Against", other, others)):
        row.selectbox(
            label, format_func=lambda value: value or NOT_GIVEN, width=220, **bound.among(options)
        )
    sides = (one.value,) if other.value == _REST else (one.value, other.value)
    return View(view="compare", by=way.value * (way.value != _SAVED), values=sides)
