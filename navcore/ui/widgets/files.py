"""Taking in files."""

from collections.abc import Callable

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from navcore.project import Project, Source
from navcore.ui.shell import tab
from navcore.ui.widgets import show


def file_box(label: str, name: str, take: Callable[[list[Source]], object]) -> None:
    # A new key empties the widget.
    key = f"{name} upload {st.session_state.setdefault('uploads', 0)}"

    def changed() -> None:
        st.session_state["uploads"] += 1
        if files := st.session_state[key]:
            take([Source(file.name, file.getvalue()) for file in files])
        # Streamlit would hold every upload's bytes until the browser tab closes.
        if context := get_script_run_ctx():
            context.uploaded_file_mgr.remove_session_files(context.session_id)

    st.file_uploader(label, accept_multiple_files=True, key=key, on_change=changed)


def side_input(label: str, role: str, attach: Callable[[Project, list[Source]], Project]) -> None:
    """Files that belong to the project until they are removed, which attaches none."""

    def take(sources: list[Source]) -> None:
        tab.current().update(lambda project: attach(project, sources))

    file_box(label, role, take)
    if name := tab.current().project.side_inputs.get(role):
        with st.container(horizontal=True, vertical_alignment="center"):
            show.aside(f"In use: {name}")
            st.button("Remove", key=f"remove {role}", on_click=take, args=([],))


def links_input() -> None:
    side_input(
        "The site's links, two pages a line. Otherwise the observed transitions are used.",
        "links",
        lambda project, sources: project.with_links(sources or None),
    )
