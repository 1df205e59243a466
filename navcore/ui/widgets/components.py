"""The parts of the dashboard that run in the browser. Their sources are in browser/."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.charts.sheets import CARDS_CSS, DIAGRAM_CSS, DIAGRAM_JS, SAVING_CSS, SAVING_JS


@cache
def source(name: str) -> str:
    return (Path(__file__).with_name("browser") / name).read_text("utf-8")


def diagram(svg: str, key: str, on_click: Callable[[int], None] | None = None) -> None:
    def clicked() -> None:
        if on_click and st.session_state[key].clicked is not None:
            on_click(int(st.session_state[key].clicked))

    mount = st.components.v2.component(
        "diagram",
        html='<div class="holder"></div>',
        css=DIAGRAM_CSS + SAVING_CSS,
        js=DIAGRAM_JS + SAVING_JS + source("diagram.js"),
    )
    mount(data=svg, key=key, on_clicked_change=clicked)


def cards(html: str, key: str, selected: int | None, on_click: Callable[[str, int], None]) -> None:
    """`on_click` gets "card" or "area", and its number."""

    def clicked() -> None:
        if picked := st.session_state[key].clicked:
            on_click(str(picked[0]), int(picked[1]))

    mount = st.components.v2.component(
        "cards",
        html='<div class="holder"></div>',
        css=CARDS_CSS + SAVING_CSS,
        js=SAVING_JS + source("cards.js"),
    )
    mount(data={"html": html, "selected": selected}, key=key, on_clicked_change=clicked)


def panel(name: str, pick: str) -> DeltaGenerator:
    """A container that scrolls into view when `pick`, which stands for a click, is a new one."""
    box = st.container(key=f"panel {name}", border=True)
    with box:
        mount = st.components.v2.component("reveal", js=source("reveal.js"))
        mount(data=pick, key=f"reveal {name}")
    return box


def requested_frame(key: str) -> int:
    """The first step of the frames that the replay asked for last."""
    return int(st.session_state.get(key, {}).get("first") or 0)


def replay(data: dict[str, object], key: str) -> None:
    script = source("replay_stage.js") + source("replay.js")
    mount = st.components.v2.component(
        "replay", html=source("replay.html"), css=source("replay.css"), js=script
    )
    mount(data=data, key=key, on_first_change=lambda: None)


def keep_cookie(name: str, value: str) -> None:
    mount = st.components.v2.component("tab", js=source("tab.js"))
    mount(data={"name": name, "value": value}, key="tab")


def offer_figures() -> None:
    st.components.v2.component("figures", js=SAVING_JS + source("figures.js"))(key="figures")


def hold_downloads() -> None:
    """At the end of a run. A click on a download waits until the run that it starts gets here."""
    held = st.session_state.get("downloads", {}).get("held")
    mount = st.components.v2.component("downloads", js=source("downloads.js"))
    mount(data={"done": held}, key="downloads", on_held_change=lambda: None)


def failed_uploads() -> list[str]:
    """The files that have just failed to arrive, out of an upload whose others were taken."""
    mount = st.components.v2.component("uploads", js=source("uploads.js"))
    return list(mount(key="sending", on_failed_change=lambda: None).failed or ())
