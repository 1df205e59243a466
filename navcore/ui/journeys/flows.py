"""The Journeys page around one page: its flows, sub-paths, loops and time."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.charts.overview import time_on_page
from navcore.charts.sankey import sankey, selections, step_name, stop_name
from navcore.core.wording import counted, path_text
from navcore.ui.widgets import components, pickers, show, work
from navcore.ui.widgets.binding import choice, choose, chosen
from navcore.ui.widgets.session_table import counts_table, session_table


def page_picker() -> str:
    project = work.project()
    bound = choice("journey page", project.most_clicked_page, project.selected.pages)
    pickers.page("Page", bound, in_segment=True, width=340, label_visibility="collapsed")
    return str(bound.value)


def flows(page: str, lead: DeltaGenerator) -> None:
    project = work.project()
    before, after = choice("clicks before", 2), choice("clicks after", 3)
    name = f"flows of {page} in {project.selected.digest}"
    widths, (among, filter_text) = chosen(f"{name} widths", {}), chosen(f"{name} among", (None, ""))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input("Clicks before", 0, 5, width=130, **before.as_value)
        st.number_input("Clicks after", 0, 5, width=130, **after.as_value)
        if widths:
            st.button("Close opened steps", on_click=choose, args=(f"{name} widths", {}))
        if among is not None:
            st.button(
                "Show all sessions again", on_click=choose, args=(f"{name} among", (None, ""))
            )
    found = project.flows(page, before.value, after.value, widths=widths, among=among)
    with lead:
        show.lead(found.sentence + f" Only those at: {filter_text}." * bool(filter_text))

    keys, shape = selections(found), (name, before.value, after.value, dict(widths), filter_text)
    selected_shape, selected = chosen("flow selection", (None, None))
    selected = selected if selected_shape == shape else None

    def clicked(key: int) -> None:
        stop = found.stops[keys[key][0]]
        if len(keys[key]) == 1 and stop.pages > 1:
            named = sum(other.step == stop.step and other.pages == 1 for other in found.stops)
            choose(f"{name} widths", widths | {stop.step: 2 * named})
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


def patterns(page: str, lead: DeltaGenerator) -> None:
    project, length = work.project(), choice("sub-path length", 3)
    st.segmented_control("Pages in a sub-path", [2, 3, 4, 5], required=True, **length.as_default)
    found = project.patterns(page, length.value)
    with lead:
        show.lead(found.sentence)
    columns, behind = st.columns(2, gap="large"), st.container()
    kinds = {"Sub-paths": found.sub_paths, "There and straight back": found.loops}
    for column, (title, runs) in zip(columns, kinds.items(), strict=True):
        with column:
            show.heading(title)
            rows = [(run.sessions, path_text(run.pages)) for run in runs]
            taking = partial(
                lambda runs, row: np.flatnonzero(project.selected.containing(*runs[row].pages)),
                runs,
            )
            counts_table(pd.DataFrame(rows, columns=["sessions", "pages"]), title, taking, behind)
    if len(found.seconds):
        show.heading("Time on the page")
        show.chart(time_on_page(found.seconds), "time on page")
