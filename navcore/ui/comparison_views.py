"""The Journeys page for two segments or periods."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.charts.bars import paired_bars
from navcore.core.arrays import Bools
from navcore.core.segments import start_days
from navcore.core.stats import difference_interval
from navcore.core.wording import LEAVE, counted, path_text, percent
from navcore.journeys.comparison import NextSteps
from navcore.ui import show, work
from navcore.ui.binding import choice
from navcore.ui.session_table import counts_table

_PERIOD, _REST = "(period)", "(all the others)"
_MOST_DRAWN = 7


def comparison(lead: DeltaGenerator) -> None:
    steps = work.remembered("next steps", lambda: NextSteps(work.sessions()))
    chosen_sides = _sides(steps)
    if chosen_sides is None:
        show.notice(
            "These sessions are all from one day and alike in every attribute, so there are no "
            "two groups to compare."
        )
        return
    sides, tries = chosen_sides
    (one_name, one), (other_name, other) = sides.items()
    shifts = work.remembered(("shifts", *sides), lambda: steps.compare(one, other, tries))
    with lead:
        if not shifts:
            show.lead(
                f"No next step differs by more than chance would give: {one_name}, against "
                f"{other_name}."
            )
            return
        top = shifts[0]
        show.lead(
            f"{counted(len(shifts), 'next step')} {'differs' if len(shifts) == 1 else 'differ'}. "
            f"Most clearly: after {top.page}, "
            f"{percent(top.one.value)} {top.outcome_text} ({one_name}), against "
            f"{percent(top.other.value)} ({other_name})."
        )
    labels = [path_text((shift.page, shift.outcome or LEAVE)) for shift in shifts]
    drawn = shifts[:_MOST_DRAWN]
    shares = {
        one_name: [shift.one for shift in drawn],
        other_name: [shift.other for shift in drawn],
    }
    show.chart(
        paired_bars(
            labels[:_MOST_DRAWN],
            shares,
            "Share of the sessions that reach the first page, with 95% intervals",
        ),
        "shifts",
    )
    rows = [
        (
            label,
            name,
            share.hits,
            share.total,
            share.value,
            *(100 * bound for bound in difference_interval(share, rest)),
        )
        for label, shift in zip(labels, shifts, strict=True)
        for name, share, rest in (
            (one_name, shift.one, shift.other),
            (other_name, shift.other, shift.one),
        )
    ]
    bounds = ["difference from (points)", "to (points)"]
    table = pd.DataFrame(rows, columns=["next step", "group", "sessions", "of", "share", *bounds])
    counts_table(
        table,
        "Differences",
        lambda row: steps.sessions_that(
            shifts[row // 2].page, shifts[row // 2].outcome, (one, other)[row % 2]
        ),
        formats={"share": "percent"} | dict.fromkeys(bounds, "%+.0f"),
    )
    show.aside(
        "Only differences that pass a correction for the number of comparisons are listed. They "
        "are associations, not causes."
    )


def _sides(steps: NextSteps) -> tuple[dict[str, Bools], int] | None:
    """The two groups by name, and how many other divisions they were picked from."""
    sessions, days = work.sessions(), start_days(work.sessions())
    ways = [name for name, attribute in sessions.attributes.items() if len(attribute.values) > 1]
    ways += [_PERIOD] if days is not None and days.min() < days.max() else []
    if not ways:
        return None
    row = st.container(horizontal=True, vertical_alignment="bottom")
    way = row.selectbox("Compare by", ways, width=200, **choice("compare by", ways[0], ways))
    if days is not None and way == _PERIOD:
        first, last = (
            date.fromordinal(int(days.min())) + timedelta(1),
            date.fromordinal(int(days.max())),
        )
        change = work.remembered("clearest change", steps.clearest_change)
        options = choice(
            f"dividing day in {sessions.digest}",
            change[0] if change else first + (last - first) // 2,
        )
        day = (
            row.date_input(
                "The later period starts on", min_value=first, max_value=last, width=200, **options
            )
            or first
        )
        return {
            f"from {day} on": days >= day.toordinal(),
            f"before {day}": days < day.toordinal(),
        }, (last - first).days + 1
    attribute = sessions.attributes[way]
    values = [
        attribute.values[code] for code in np.argsort(-np.bincount(attribute.codes), kind="stable")
    ]
    one = row.selectbox(
        "This group",
        values,
        format_func=lambda value: value or "(unknown)",
        width=220,
        **choice("this group", values[1], values),
    )
    others = [_REST, *(value for value in values if value != one)]
    other = row.selectbox(
        "Against",
        others,
        format_func=lambda value: value or "(unknown)",
        width=220,
        **choice("against", _REST, others),
    )
    members = attribute.codes == attribute.values.index(one)
    if other == _REST:
        return {f"{way}: {one or 'unknown'}": members, "all the others": ~members}, 1
    return {
        f"{way}: {one or 'unknown'}": members,
        f"{way}: {other or 'unknown'}": attribute.codes == attribute.values.index(other),
    }, 1
