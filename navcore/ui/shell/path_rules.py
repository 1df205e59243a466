"""The parts of the segment filter for what sessions did, and for segments that are kept by name."""

from functools import partial
from typing import Any

import streamlit as st

from navcore.project import Project
from navcore.ui.shell import tab
from navcore.ui.widgets import pickers, show
from navcore.ui.widgets.binding import Binding, change, choice, choose

# For each choice, the argument of `Project.where` that takes its steps, and its other arguments.
_RULES: dict[str, tuple[str, dict[str, bool]]] = {
    "saw": ("saw", {}),
    "did not see": ("saw", {"negated": True}),
    "saw, one straight after the other": ("saw", {"at_once": True}),
    "started at": ("started", {}),
    "did not start at": ("started", {"negated": True}),
    "ended at": ("ended", {}),
    "did not end at": ("ended", {"negated": True}),
}


def path_rules() -> None:
    paths = tab.current().project.settings.segment.paths
    for place, rule in enumerate(paths):
        st.button(
            show.literal(rule.text),
            key=f"remove rule {place}",
            icon=":material/close:",
            type="tertiary",
            help="Remove this rule.",
            on_click=partial(change, "segment", paths=paths[:place] + paths[place + 1 :]),
        )
    kind, steps = choice("rule kind", "saw"), choice("rule steps", [])
    st.selectbox("Sessions that", **kind.among(_RULES))
    argument, others = _RULES[kind.value]
    pickers.steps_in_order(
        "These steps, in this order" if argument == "saw" else "This step", steps
    )
    if st.button("Add the rule", disabled=not steps.value):
        keys: dict[str, Any] = {argument: steps.value if argument == "saw" else steps.value[0]}
        keys |= others
        own = tab.current()
        if argument == "saw" or len(steps.value) == 1:
            own.update(lambda project: project.where(**keys))
            choose("rule steps", [])
        else:
            own.problem = (
                "A session starts and ends at one step. For several pages, choose their area."
            )
        st.rerun()


def saved_segments() -> None:
    project = tab.current().project
    if project.saved_segments:
        bound = Binding("saved segment", _present_name(project), _switch)
        st.selectbox(
            "Saved segments",
            format_func=lambda name: name or "All sessions",
            placeholder="Not saved",
            **bound.among(["", *project.saved_segments]),
        )


def saving() -> None:
    own = tab.current()
    if name := _present_name(own.project):
        st.button(
            "Forget this segment",
            on_click=lambda: tab.current().update(partial(Project.forget_segment, name=name)),
        )
    elif own.project.segment:
        bound = Binding("segment name", "", _save)
        st.text_input(
            "Save the segment as", help="To compare it, and for the report.", **bound.as_value
        )


def _present_name(project: Project) -> str | None:
    names = (
        name for name, own in project.saved_segments.items() if own == project.settings.segment
    )
    return next(names, None if project.segment else "")


def _switch(name: str) -> None:
    tab.current().update(lambda project: project.in_segment(name))


def _save(name: str) -> None:
    tab.current().update(lambda project: project.save_segment(name))
