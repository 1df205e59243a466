"""The views of the Study page. Each puts its controls in `row`, and returns its sentence."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.charts.studies import MEASURES_KEY, sides_tables, task_table, turn_table
from navcore.charts.task_graph import TaskGraph
from navcore.core.output import table_csv
from navcore.core.settings.report import View
from navcore.core.wording import path_text
from navcore.ui.shell import tab
from navcore.ui.study import controls
from navcore.ui.widgets import components, show, work
from navcore.ui.widgets.behavior_cards import clickable_cards
from navcore.ui.widgets.binding import choice
from navcore.ui.widgets.picked import Pick
from navcore.ui.widgets.pinning import pin_button
from navcore.ui.widgets.session_table import keep_ids_switch, session_table

_MOST_TASKS, _MOST_SIDES, _MOST_NAMED = 40, 20, 12


def tasks(row: DeltaGenerator) -> str:
    study, project = work.project().study(), tab.current().project
    st.html(task_table(study, _MOST_TASKS))
    more = len(study.tasks) - _MOST_TASKS
    show.aside(
        f"{more:,} smaller tasks are in the download. " * (more > 0)
        + f"{study.note} {MEASURES_KEY}"
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        show.download("The task table", lambda: table_csv(study.to_frame()), "tasks.csv")
        show.download("Every attempt", lambda: table_csv(project.attempts()), "attempts.csv")
        keep_ids_switch("attempts")
    show.lines([line for line in project.how_read if " means " in line])
    pin_button(View(view="study"))
    return study.sentence


def wrong_turns(row: DeltaGenerator) -> str:
    project = work.project()
    with row:
        task = controls.chosen_task()
        controls.target_and_route(task)
    graph = TaskGraph(task)
    clicks = list(graph.clicks)
    pick = Pick("study click", (project.selected.digest, task.name, *clicks))
    components.diagram(graph.diagram(pick.key), "task graph", pick.set)
    show.aside(f"{graph.key_text} {graph.caption} Click an arrow for who took it.")
    if pick.key is not None:
        with pick.panel(path_text(clicks[pick.key]))[0]:
            session_table(task.clicking(*clicks[pick.key]), "click-sessions")
    takers = (project.participants(task.takers_of(turn)) for turn in task.turns.listed)
    st.html(turn_table(task, [_first_few(names) for names in takers]))
    show.download("The figure, as SVG", lambda: graph.figure().encode(), "task.svg")
    show.heading("First clicks")
    formats = {"share": "percent", "success": "percent", "clicks": "%.1f"}
    show.table(task.first_clicks().dropna(axis=1, how="all"), "first-clicks", formats)
    pin_button(View(view="study", values=(task.name,)))
    return task.sentence


def _first_few(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {more:,} more" * (more > 0)


def strategies(row: DeltaGenerator) -> str:
    with row:
        task = controls.chosen_task()
    clickable_cards(task.strategies, "study", as_segment=False)
    show.aside(
        "Each path is a real attempt, counted with those that resemble it most. Click a card for "
        "its attempts and who made them."
    )
    return f"{task.name}: {task.strategies.sentence}"


def side_by_side(row: DeltaGenerator) -> str:
    project = work.project()
    if not (choices := project.side_choices):
        return (
            "No column divides these attempts. With one such as design or group, two of its values "
            "are compared here on the same strategies."
        )
    attribute = choice("study sides", next(iter(choices)), choices)
    values = choices[attribute.value]
    one = choice("study side", min(values[:2]), values)
    rest = [value for value in values if value != one.value]
    other = choice("study other side", rest[0], rest)
    with st.container(horizontal=True):
        st.selectbox("Compare by", width=220, **attribute.among(choices))
        st.selectbox("This side", width=220, **one.among(values))
        st.selectbox("Against", width=220, **other.among(rest))
    sides = project.compare_sides(attribute.value, one.value, other.value)
    st.html(sides_tables(sides, _MOST_SIDES))
    show.aside(
        "The strategies are found among all attempts together. The two sides are taken as "
        f"independent, even where the same people tried both. {MEASURES_KEY}"
    )
    with st.container(horizontal=True):
        show.download("The measures", lambda: table_csv(sides.to_frame()), "sides.csv")
        show.download(
            "The strategies", lambda: table_csv(sides.strategies_frame()), "strategies.csv"
        )
    pin_button(View(view="compare_sides", by=attribute.value, values=(one.value, other.value)))
    return sides.sentence
