"""The controls of the Study page."""

from typing import TYPE_CHECKING

import streamlit as st

from navcore.core.wording import path_text, typed_path
from navcore.ui.shell import tab
from navcore.ui.widgets import files, work
from navcore.ui.widgets.binding import Binding, choice, setting

if TYPE_CHECKING:
    from navcore.project import Project
    from navcore.studies.study import Task

NO_TASKS = (
    "This page measures the tasks of a usability study, and these sessions have none. Upload a "
    "table with participant, task, page and success columns, open the simulated study, or say "
    "here what a task is."
)


def study_options() -> None:
    project = tab.current().project
    titles = {"": "The task column" if project.sessions.is_study else "Nothing"}
    titles |= {"entry-last": "Its first and last page"}
    attributes = [name for name in project.selected.attributes if name != "task"]
    with st.popover("Tasks and links"):
        st.selectbox(
            "An attempt's task is given by",
            format_func=lambda name: titles.get(name, name),
            **setting("study", "task_by").among([*titles, *attributes]),
        )
        files.links_input()


def chosen_task() -> "Task":
    study = work.project().study()
    sizes = {task.name: len(task.positions) for task in study.tasks}
    telling = max(study.tasks, key=lambda task: bool(task.turns.clear))
    bound = choice("study task", telling.name, sizes)
    st.selectbox(
        "Task",
        format_func=lambda name: f"{name} ({sizes[name]:,})",
        width=300,
        label_visibility="collapsed",
        **bound.among(sizes),
    )
    return study.task(bound.value)


def target_and_route(task: "Task") -> None:
    def changed(**keys: list[str]) -> None:
        def with_it(project: "Project") -> "Project":
            now = project.study().task(task.name).given
            given = {"targets": now.targets, "route": now.route} | keys
            return project.with_task(task.name, **given)

        tab.current().update(with_it)

    given = task.given
    targets = Binding(
        f"targets of {task.name}", list(given.targets), lambda new: changed(targets=new)
    )
    route = Binding(
        f"route of {task.name}", path_text(given.route), lambda new: changed(route=typed_path(new))
    )
    with st.popover("Target"):
        st.multiselect(
            "Where the task is done",
            list(
                dict.fromkeys(
                    [
                        *given.targets,
                        *task.attempts.targets,
                        *work.project().selected.pages_by_traffic,
                    ]
                )
            ),
            placeholder="Where successful attempts end",
            accept_new_options=True,
            help="Where the data has no outcomes, an attempt that ends there succeeds.",
            **targets.as_default,
        )
        st.text_input(
            "The intended route",
            placeholder=path_text(task.attempts.route),
            help="Pages with > between them. Extra clicks and lostness are measured against it.",
            **route.as_value,
        )
