"""Widgets whose values live in the workspace: `st.toggle(label, **setting(section, name))`."""

from collections.abc import Callable, Collection
from typing import Any

import streamlit as st

from navcore.core.errors import InputError
from navcore.ui import workspace


def setting(
    section: str, name: str, shown_as: Callable[[Any], Any] | None = None
) -> dict[str, Any]:
    key = f"{section}.{name}"
    value = getattr(getattr(workspace.current().settings, section), name)
    st.session_state[key] = shown_as(value) if shown_as else value
    return {"key": key, "on_change": lambda: change(section, **{name: st.session_state[key]})}


def change(section: str, **values: Any) -> None:
    """A change that is not valid, or that would leave no session, is refused with its cause."""
    own = workspace.current()
    try:
        own.use(own.settings.changed(**{section: getattr(own.settings, section).changed(**values)}))
    except InputError as error:
        own.problem = str(error)


def choice(name: str, default: Any, among: Collection[Any] | None = None) -> dict[str, Any]:
    st.session_state[name] = chosen(name, default, among)
    return {"key": name, "on_change": lambda: choose(name, st.session_state[name])}


def chosen(name: str, default: Any = None, among: Collection[Any] | None = None) -> Any:
    value = workspace.current().choices.get(name, default)
    return value if among is None or value in among else default


def choose(name: str, value: Any) -> None:
    workspace.current().choices[name] = value


def views(name: str, titles: list[str]) -> str:
    """A switch between the views of a page. Only the one chosen is computed."""
    options = choice(name, titles[0], titles)
    return str(
        st.segmented_control(
            "View", titles, required=True, wrap=True, label_visibility="collapsed", **options
        )
    )
