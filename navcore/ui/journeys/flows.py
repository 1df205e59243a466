"""The Journeys page around one page: its flows, sub-paths, loops and time."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.charts.overview import time_on_page
from navcore.charts.sankey import sankey, selections, step_name, stop_name
from navcore.core.settings.report import View
from navcore.core.wording import counted, path_text
from navcore.ui.widgets import components, levels, pickers, show, work
from navcore.ui.widgets.binding import choice, choose, chosen
from navcore.ui.widgets.picked import Pick
from navcore.ui.widgets.pinning import pin_button
from navcore.ui.widgets.session_table import counts_table, session_table

if TYPE_CHECKING:
    from navcore.journeys.flows import Flows


def around_a_page(lead: DeltaGenerator) -> None:
    project = work.project()
    areas = project.areas().names if project.readable_level == "areas" else ()
    page = choice("journey page", project.most_clicked_page, (*areas, *project.selected.pages))
    before, after = choice("clicks before", 2), choice("clicks after", 3)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        pickers.page("Page", page, in_segment=True, also=areas, width=340)
        st.number_input("Steps before", 0, 5, width=120, **before.as_value)
        st.number_input("Steps after", 0, 5, width=120, **after.as_value)
        level = levels.level_switch("flows", ["areas", "pages"], project.readable_level)
        levels.closing_buttons("flows")
    opened = levels.opened_areas("flows")
    name = f"widths of {page.value} among {level} {opened} in {project.selected.digest}"
    widths = chosen(name, {})
    if widths:
        row.button("Close opened steps", on_click=choose, args=(name, {}))
    found = project.flows(
        page.value, before.value, after.value, widths=widths, level=level, opened=opened
    )
    with lead:
        show.lead(found.sentence)
    keys = selections(found)
    pick = Pick("flow", (name, before.value, after.value, *widths.items()))

    def clicked(key: int) -> None:
        stop = found.stops[keys[key][0]]
        if len(keys[key]) == 1 and stop.pages > 1:
            named = sum(other.step == stop.step and other.pages == 1 for other in found.stops)
            choose(name, widths | {stop.step: 2 * named})
        else:
            pick.set(key)

    components.diagram(sankey(found, pick.key), "sankey", clicked)
    show.aside(
        "Each session counts once, at its first view of the page. Click a stop or a band for "
        "the sessions behind it, and the others to see more of them."
    )
    if pick.key is not None:
        _details(found, pick, keys[pick.key])
    pin_button(
        View(
            view="flows",
            page=page.value,
            level=level,
            opened=opened,
            before=before.value,
            after=after.value,
        )
    )
    if project.selected.has_page(page.value):
        patterns = st.expander(
            "Sub-paths, loops and time on the page", key="patterns", on_change="rerun"
        )
        if patterns.open:
            with patterns:
                _patterns(page.value)


def _details(found: "Flows", pick: Pick, places: tuple[int, ...]) -> None:
    stops, numbers = [found.stops[place] for place in places], found.sessions_at(*places)
    text = " and ".join(
        f"{stop_name(stop).strip('()')}, {step_name(stop.step, found.level.name)}" for stop in stops
    )
    box, row = pick.panel(f"{counted(len(numbers), 'session')}: {text}", found.rule_at(*places))
    for area in dict.fromkeys(stop.area for stop in stops if stop.area and stop.step):
        row.button(show.literal(f"Open {area}"), on_click=levels.open_area, args=("flows", area))
    with box:
        session_table(numbers, "flow-sessions")


def _patterns(page: str) -> None:
    project, length = work.project(), choice("sub-path length", 3)
    st.segmented_control("Pages in a sub-path", [2, 3, 4, 5], required=True, **length.as_default)
    found = project.patterns(page, length.value)
    show.sentence(found.sentence)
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
