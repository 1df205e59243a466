"""The Journeys page for the whole site: its map, and its table of pages and areas."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.core.settings.report import View
from navcore.core.settings.segments import Saw
from navcore.core.wording import counted
from navcore.project import Project
from navcore.ui.shell import tab
from navcore.ui.widgets import show, work
from navcore.ui.widgets.binding import choice, choose
from navcore.ui.widgets.pinning import pin_button
from navcore.ui.widgets.session_table import counts_table
from navcore.ui.widgets.site_map import site_map

_Edit = Callable[[Project, list[str], str], Project]
_FORMATS = {"exit rate": "percent", "goal rate": "percent", "median seconds": "%.0f"}


def map_of_the_site(lead: DeltaGenerator) -> None:
    found = site_map("map", ["areas", "pages"], work.project().readable_level)
    with lead:
        show.lead(found.sentence)


def table(lead: DeltaGenerator) -> None:
    project = work.project()
    areas = project.areas()
    names = [name for name, views in zip(areas.names, areas.views, strict=True) if views]
    within = choice("pages within", "", names)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.selectbox(
            "Area",
            format_func=lambda name: name or "All areas",
            width=340,
            label_visibility="collapsed",
            **within.among(["", *names]),
        )
        with st.popover("Edit the areas", icon=":material/edit:"):
            _editor(names)
        show.aside(areas.sentence)
    found = project.pages(within.value)
    with lead:
        show.lead(found.sentence)
    rows = found.to_frame()
    counts_table(
        rows,
        "Pages",
        lambda row: project.positions_of(Saw(steps=(rows["name"].iloc[row],))),
        formats={column: style for column, style in _FORMATS.items() if column in rows},
        label="name",
        height=min(35 * len(rows) + 38, 530),
    )
    show.aside(
        "A bounce is a session of one view. The goal rate is that of the sessions which view the "
        "page, from that view on. Errors are those met on the page or by a click there."
    )
    pin_button(View(view="pages", page=within.value))


def _editor(names: list[str]) -> None:
    picked, name = choice("areas picked", []), choice("area name", "")
    picked.value = [own for own in picked.value if own in names]
    st.multiselect(
        "Areas",
        names,
        placeholder="One to rename or split, or several to merge",
        width=420,
        **picked.as_default,
    )
    st.text_input("New name", width=420, **name.as_value)
    edits: dict[str, tuple[bool, _Edit]] = {
        "Merge" if len(picked.value) > 1 else "Rename": (bool(picked.value), Project.merge_areas),
        "Split": (len(picked.value) == 1, lambda project, areas, _: project.split_area(areas[0])),
    }
    with st.container(horizontal=True):
        for label, (is_possible, edit) in edits.items():
            if st.button(label, disabled=not is_possible):
                _apply(partial(_edited, edit, picked.value, name.value))
                choose("areas picked", [])
                choose("area name", "")
                st.rerun()
        if tab.current().project.settings.areas.defined:
            st.button("Find them afresh", on_click=_apply, args=(Project.reset_areas,))


def _apply(edit: Callable[[Project], Project]) -> None:
    """A segment that names an area changes with it, which the user is told."""
    own = tab.current()
    before = {"The segment": len(own.project.selected), **own.project.segment_sizes()}
    own.update(edit)
    after = {"The segment": len(own.project.selected), **own.project.segment_sizes()}
    changes = [
        f"{name} now has {counted(size, 'session')}, where it had {before[name]:,}."
        for name, size in after.items()
        if size != before[name]
    ]
    own.notice = " ".join(changes) or own.notice


def _edited(edit: _Edit, areas: list[str], name: str, project: Project) -> Project:
    return edit(project, areas, name)
