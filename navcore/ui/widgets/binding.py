"""Widgets whose values live in the workspace: `st.toggle(label, **setting(a, b).as_value)`."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any

import streamlit as st

from navcore.ui.shell import tab


class Binding:
    """The arguments that make a widget show `value`, and call `apply` with what the user enters.

    Writing a widget's state would undo a click that arrives during the run. So the browser keeps
    its own, and the widget is replaced only when the value has changed by some other way.
    """

    def __init__(self, name: str, value: Any, apply: Callable[[Any], object]) -> None:
        self.value, owner = value, tab.current().id
        shown: dict[str, tuple[int, Any]] = st.session_state.setdefault("shown", {})
        name = f"{owner} {name}"
        generation, last = shown.get(name, (0, value))
        generation += last != value
        shown[name], key = (generation, value), f"{name} {generation}"

        def changed() -> None:
            shown[name] = generation, st.session_state[key]
            if tab.current().id == owner:
                apply(st.session_state[key])

        self._common = {"key": key, "on_change": changed}

    @property
    def as_value(self) -> dict[str, Any]:
        return self._common | {"value": self.value}

    @property
    def as_default(self) -> dict[str, Any]:
        return self._common | {"default": self.value}

    def among(self, options: Iterable[Any]) -> dict[str, Any]:
        """For a select box or radio buttons. A value that is no option becomes one."""
        listed = list(options)
        if self.value is not None and self.value not in listed:
            listed.append(self.value)
        index = None if self.value is None else listed.index(self.value)
        return self._common | {"options": listed, "index": index}


def setting(section: str, name: str, shown_as: Callable[[Any], Any] | None = None) -> Binding:
    value = getattr(getattr(tab.current().project.settings, section), name)
    shown = shown_as(value) if shown_as else value
    return Binding(f"{section}.{name}", shown, lambda new: change(section, **{name: new}))


def change(section: str, **values: Any) -> None:
    """A change that is not valid, or that would leave no session, is refused with its cause."""
    keys: dict[str, Any] = {section: values}
    tab.current().update(lambda project: project.changed(**keys))


def choice(name: str, default: Any, among: Collection[Any] | None = None) -> Binding:
    return Binding(name, chosen(name, default, among), partial(choose, name))


def chosen(name: str, default: Any = None, among: Collection[Any] | None = None) -> Any:
    value = tab.current().choices.get(name, default)
    return value if among is None or value in among else default


def choose(name: str, value: Any) -> None:
    own = tab.current()
    own.choices[name] = value
    own.stopped.clear()


def views(name: str, titles: list[str]) -> str:
    """A switch between the views of a page. Only the one chosen is computed."""
    bound = choice(name, titles[0], titles)
    st.segmented_control(
        "View", titles, required=True, wrap=True, label_visibility="collapsed", **bound.as_default
    )
    return str(bound.value)
