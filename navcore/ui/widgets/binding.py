"""Widgets whose values live in the workspace: `st.toggle(label, **setting(a, b).as_value)`."""

import secrets
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from navcore.core.errors import InputError
from navcore.ui.shell import tab


@dataclass
class _Widget:
    key: str
    # What the browser was last known to show.
    value: Any
    workspace: str
    apply: Callable[[Any], object]


class Binding:
    """The arguments that make a widget show `value`. What the user enters goes to `apply`.

    Writing a widget's state would undo a click that arrives during the run. So the browser keeps
    its own, and the widget is replaced only when the value has changed in some other way.
    """

    def __init__(self, name: str, value: Any, apply: Callable[[Any], object]) -> None:
        self.value, workspace = value, tab.current().id
        widgets: dict[str, _Widget] = st.session_state.setdefault("widgets", {})
        known = widgets.get(name)
        is_current = known and (known.value, known.workspace) == (value, workspace)
        key = known.key if known and is_current else f"{name} {secrets.token_hex(4)}"
        self._widget = widgets[name] = _Widget(key, value, workspace, apply)
        self._common: dict[str, Any] = {"key": key}

    def translating(self, meant: Callable[[Any], Any]) -> None:
        """What the user enters passes through `meant`, which may refuse it with an InputError."""
        apply = self._widget.apply

        def translated(entered: Any) -> None:
            try:
                apply(meant(entered))
            except InputError as error:
                tab.current().problem = str(error)

        self._widget.apply = translated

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


def apply_entries() -> None:
    """At the start of a run. Callbacks would not do: a quick next click cancels those still due."""
    own = tab.current()
    # The run that this one has interrupted may still be applying an entry.
    with own.lock:
        for widget in list(st.session_state.get("widgets", {}).values()):
            entered = st.session_state.get(widget.key, widget.value)
            if entered != widget.value and widget.workspace == own.id:
                widget.apply(entered)
                widget.value = entered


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
