"""The map, with its controls and the panel of what is clicked in it."""

from typing import TYPE_CHECKING

import streamlit as st

from navcore.charts.bars import next_page_bars, way_in_bars
from navcore.charts.site_map import MAP_KEY, REPEATS_KEY, map_diagram, move_text, selections
from navcore.core.settings.report import View
from navcore.core.wording import path_text
from navcore.ui.widgets import components, levels, pickers, show, work
from navcore.ui.widgets.binding import choice
from navcore.ui.widgets.picked import Pick, sessions_on_request
from navcore.ui.widgets.pinning import pin_button

if TYPE_CHECKING:
    from navcore.maps.site_map import SiteMap

_SIZES = (0, 8, 12, 16, 24, 32, 45, 60)


def site_map(view: str, offered: list[str], default: str) -> "SiteMap":
    """`view` names it among the choices, so that two maps do not steer each other."""
    project = work.project()
    focus, size = choice(f"{view} focus", "", project.selected.pages), choice(f"{view} boxes", 0)
    times = choice(f"{view} times", False)
    with st.container(horizontal=True, vertical_alignment="center"):
        level = levels.level_switch(view, offered, default)
        pickers.page(
            "Focus on one page",
            focus,
            none="The whole site",
            in_segment=True,
            width=260,
            label_visibility="collapsed",
        )
        st.selectbox(
            "Boxes",
            format_func=lambda boxes: f"{boxes} boxes" if boxes else "Enough boxes",
            width=150,
            label_visibility="collapsed",
            **size.among(_SIZES),
        )
        if project.selected.times is not None:
            st.toggle("Typical times", help="The median time before each click.", **times.as_value)
        if level == "areas":
            levels.closing_buttons(view)
    opened = levels.opened_areas(view)
    found = project.map(focus.value, level, opened, size.value)
    pick = Pick(
        view, (project.selected.digest, *(box.name for box in found.boxes), len(found.moves))
    )

    def clicked(key: int) -> None:
        if key < 0:
            levels.open_area(view, found.boxes[-1 - key].area)
        else:
            pick.set(key)

    components.diagram(map_diagram(found, pick.key, times=times.value), view, clicked)
    show.aside(f"{MAP_KEY} {REPEATS_KEY * (level != 'states')} Click a box or an arrow for more.")
    if pick.key is not None:
        _details(found, pick, pick.key)
    pin_button(
        View(
            view="map",
            page=focus.value,
            level=level,
            opened=opened,
            boxes=size.value,
            times=times.value,
        )
    )
    return found


def _details(found: "SiteMap", pick: Pick, key: int) -> None:
    places = selections(found)[key]
    title = path_text([found.boxes[place].name for place in places])
    box, _ = pick.panel(title, found.rule_at(*places) if key else None)
    with box:
        if len(places) > 1:
            show.sentence(f"{move_text(found.moves[key - len(found.boxes)])}.")
        else:
            profile = found.profile(key)
            show.sentence(profile.sentence)
            onward, inward = st.columns(2)
            with onward:
                show.chart(next_page_bars(profile), "next pages")
            if profile.ways_in:
                with inward:
                    show.chart(way_in_bars(profile), "ways in")
        sessions_on_request(found.sessions_at(*places), "map-sessions")
