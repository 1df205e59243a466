"""The funnel to the goal, or a saved one, and who takes it."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.charts.funnel import funnel_diagram, marks
from navcore.core.settings.journeys import MOST_FUNNEL_STEPS
from navcore.core.settings.report import View
from navcore.core.wording import counted
from navcore.ui.shell import tab
from navcore.ui.widgets import components, pickers, show, work
from navcore.ui.widgets.binding import Binding, choice, choose
from navcore.ui.widgets.picked import Pick
from navcore.ui.widgets.pinning import pin_button
from navcore.ui.widgets.session_table import counts_table, session_table

_SAVED = "(saved segments)"


def funnel(lead: DeltaGenerator) -> None:
    project = work.project()
    names = [""] * bool(project.goal) + project.saved_funnels
    name = choice("funnel name", names[0], names)
    ways = ["", *[_SAVED] * bool(project.saved_segments)]
    ways += [own for own, values in project.selected.attributes.items() if len(values.values) > 1]
    way = choice("funnel split", "", ways)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if project.saved_funnels:
            st.selectbox(
                "Funnel",
                format_func=lambda own: own or "To the goal",
                width=170,
                **name.among(names),
            )
        _steps(name.value)
        st.selectbox(
            "Split by", format_func=lambda own: own or "Nothing", width=160, **way.among(ways)
        )
        with st.popover("Keep"):
            _saving(name.value)
    found = project.funnel(
        name=name.value, by=list(project.saved_segments) if way.value == _SAVED else way.value
    )
    with lead:
        show.lead(found.sentence if name.value else project.goal_summary().sentence)
    pick = Pick("funnel", (project.selected.digest, found.steps, found.any_order, *found.parts))
    components.diagram(funnel_diagram(found, pick.key), "funnel", pick.set)
    show.aside(f"{found.sentence * (not name.value)} Click a bar for its sessions.")
    if pick.key is not None:
        text, numbers = marks(found)[pick.key]
        with pick.panel(f"{counted(len(numbers), 'session')} {text}")[0]:
            session_table(numbers, "funnel-sessions")
    by, values = ("", (*project.saved_segments,)) if way.value == _SAVED else (way.value, ())
    pin_button(
        View(view="funnel", steps=found.steps, any_order=found.any_order, by=by, values=values)
    )
    if not name.value:
        _about_the_goal()


def _steps(name: str) -> None:
    project = tab.current().project
    own = project.funnel_settings(name)
    goal = "" if name else project.goal
    steps = [step for step in (own.steps if name else own.steps[:-1]) if step != goal]
    pickers.steps_in_order(
        "Steps" if name else "Steps before the goal",
        Binding(f"funnel {name}", steps, partial(_save, name, any_order=own.any_order)),
        without=goal,
        max_selections=MOST_FUNNEL_STEPS - 1,
    )
    order = Binding(f"funnel order {name}", own.any_order, partial(_reorder, name))
    st.toggle("In any order", **order.as_value)


def _saving(name: str) -> None:
    new_name = choice("new funnel name", "")
    st.text_input(
        "Name",
        help="A saved funnel may end anywhere, and goes into the report.",
        **new_name.as_value,
    )
    with st.container(horizontal=True):
        if st.button("Save a copy") and (typed := new_name.value.strip()):
            own = tab.current().project.funnel_settings(name)
            _save(typed, list(own.steps), any_order=own.any_order)
            choose("funnel name", typed)
            choose("new funnel name", "")
            st.rerun()
        if name and st.button("Delete this funnel"):
            tab.current().update(lambda project: project.forget_funnel(name))
            st.rerun()


def _save(name: str, steps: list[str], *, any_order: bool) -> None:
    tab.current().update(lambda project: project.save_funnel(name, steps, any_order=any_order))


def _reorder(name: str, any_order: bool) -> None:
    _save(name, list(tab.current().project.funnel_settings(name).steps), any_order=any_order)


def _about_the_goal() -> None:
    found = work.project().goal_summary()
    show.heading("The last clicks before the goal")
    counts_table(found.to_frame(), "Routes", list(found.routes.values()).__getitem__)
    show.heading("What goes with reaching it")
    shares = ["reach the goal", "of the others"]
    table = pd.DataFrame(
        [(t.name, t.with_it.total, t.with_it.value, t.without_it.value) for t in found.traits],
        columns=["where", "sessions", *shares],
    )
    counts_table(
        table,
        "Differences",
        lambda row: np.flatnonzero(found.traits[row].members),
        formats=dict.fromkeys(shares, "percent"),
    )
    show.aside("These are associations, not causes. Sessions that may still be open are left out.")
