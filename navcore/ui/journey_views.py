"""The Journeys page around one page: its flows, sub-paths, loops and time."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.charts.overview import time_histogram
from navcore.charts.sankey import sankey, selections, step_name, stop_name
from navcore.core.wording import LEAVE, START, counted, duration, listed, path_text, percent
from navcore.journeys import patterns
from navcore.journeys.flows import DEFAULT_WIDTH, STILL_OPEN, Flows, flows_around
from navcore.ui import components, pickers, show, work
from navcore.ui.binding import choice, choose, chosen
from navcore.ui.session_table import counts_table, session_table

_MOST_RUNS = 12


def page_picker() -> str:
    """Starts on the page that is clicked to most, which has both a before and an after."""
    sessions = work.sessions()
    clicked_to = sessions.views_per_page - np.bincount(
        sessions.entries, minlength=len(sessions.pages)
    )
    default = sessions.pages[int(clicked_to.argmax())]
    return str(
        pickers.page("Page", "journey page", default, width=340, label_visibility="collapsed")
    )


def flows(page: str, lead: DeltaGenerator) -> None:
    sessions = work.sessions()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        before = int(
            st.number_input("Clicks before", 0, 5, width=130, **choice("clicks before", 2))
        )
        after = int(st.number_input("Clicks after", 0, 5, width=130, **choice("clicks after", 3)))
        name = f"flows of {page} in {sessions.digest}"
        widths, (among, filter_text) = (
            chosen(f"{name} widths", {}),
            chosen(f"{name} among", (None, "")),
        )
        if widths:
            st.button("Close opened steps", on_click=choose, args=(f"{name} widths", {}))
        if among is not None:
            st.button(
                "Show all sessions again", on_click=choose, args=(f"{name} among", (None, ""))
            )
    shape = (name, before, after, tuple(widths.items()), filter_text)
    found = work.remembered(
        shape, lambda: flows_around(sessions, page, before, after, widths, among)
    )
    with lead:
        show.lead(_flow_sentence(found, page, filter_text))

    keys = selections(found)
    selected_shape, selected = chosen("flow selection", (None, None))
    selected = selected if selected_shape == shape else None

    def clicked(key: int) -> None:
        stop = found.stops[keys[key][0]]
        if len(keys[key]) == 1 and stop.pages > 1:
            choose(f"{name} widths", widths | {stop.step: 2 * widths.get(stop.step, DEFAULT_WIDTH)})
        else:
            choose("flow selection", (shape, key))

    components.diagram(sankey(found, selected), "sankey", clicked)
    show.aside(
        "Each session counts once, at its first view of the page. Click a stop or a band for "
        "the sessions behind it, and other pages to open them."
    )
    if selected is None:
        return
    stops = [found.stops[place] for place in keys[selected]]
    numbers = found.sessions_at(*keys[selected])
    text = " and ".join(f"{stop_name(stop).strip('()')}, {step_name(stop.step)}" for stop in stops)
    show.heading(f"{counted(len(numbers), 'session')}: {text}")
    narrower = (numbers, ", ".join(filter(None, (filter_text, text))))
    st.button("Follow only these sessions", on_click=choose, args=(f"{name} among", narrower))
    session_table(numbers, "flow-sessions")


def _flow_sentence(found: Flows, page: str, filter_text: str) -> str:
    total = next(stop.sessions for stop in found.stops if stop.step == 0)
    parts = []
    for step, edge, at_edge, elsewhere in (
        (-1, START, "start there", "come from"),
        (1, LEAVE, "leave straight after", "go on to"),
    ):
        stops = [stop for stop in found.stops if stop.step == step]
        parts += [
            f"{percent(stop.sessions / total)} {at_edge}"
            for stop in stops
            if stop.label == edge and not stop.pages
        ]
        parts += [
            f"{percent(stop.sessions / total)} {elsewhere} {stop.label}"
            for stop in stops[:1]
            if stop.pages == 1
        ]
    if any(
        stop.label == STILL_OPEN and stop.step == 1 and stop.sessions > 0.05 * total
        for stop in found.stops
    ):
        parts = [part for part in parts if not part.endswith("leave straight after")]
    which = f" ({filter_text})" if filter_text else ""
    return f"{counted(total, 'session')}{which} {'views' if total == 1 else 'view'} {page}" + (
        f": {listed(parts)}." if parts else "."
    )


def habits(page: str, lead: DeltaGenerator) -> None:
    sessions = work.sessions()
    length = st.segmented_control(
        "Pages in a sub-path", [2, 3, 4, 5], required=True, **choice("sub-path length", 3)
    )
    runs = work.remembered(
        ("sub-paths", page, length),
        lambda: patterns.sub_paths(sessions, page, length or 3, _MOST_RUNS),
    )
    loops = work.remembered(("loops", page), lambda: patterns.loops(sessions, page, _MOST_RUNS))
    seconds = work.remembered(("seconds", page), lambda: patterns.seconds_on(sessions, page))
    with lead:
        commonest = (
            f"The commonest sub-path is {path_text(runs[0].pages)}, in "
            f"{counted(runs[0].sessions, 'session')}."
            if runs
            else f"No sub-path of {length} different pages runs through {page}."
        )
        show.lead(
            commonest
            + (
                f" Those who go on spend a median of {duration(float(np.median(seconds)))} on "
                f"{page}."
                if len(seconds)
                else ""
            )
        )
    columns = st.columns(2, gap="large")
    behind = st.container()
    for column, title, found in zip(
        columns, ("Sub-paths", "There and straight back"), (runs, loops), strict=True
    ):
        with column:
            show.heading(title)
            table = pd.DataFrame(
                [(run.sessions, path_text(run.pages)) for run in found],
                columns=["sessions", "pages"],
            )
            counts_table(
                table,
                title,
                partial(
                    lambda found, row: np.flatnonzero(sessions.containing(*found[row].pages)), found
                ),
                behind,
            )
    if len(seconds):
        show.heading("Time on the page")
        show.chart(
            time_histogram(
                seconds,
                "Until the next page view. A session's last view has no such time.",
                "Views",
            ),
            "time on page",
        )
