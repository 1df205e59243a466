"""What surrounds every page: navigation, and the sidebar that says which data is shown."""

import streamlit as st
from streamlit.navigation.page import Page

from navcore.charts.sheets import CARDS_CSS
from navcore.core.errors import InputError
from navcore.core.resources import APP_FOLDER
from navcore.core.wording import counted
from navcore.samples import SAMPLES
from navcore.ui import components, show, uploading, workspace
from navcore.ui.segment_filter import segment_filter

ICON = components.source("icon.svg")
_NAME = (
    '<text x="38" y="23" font-family="sans-serif" font-size="19" font-weight="600" '
    'fill="#1f7fc0">Navcore</text>'
)
LOGO = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 130 32" width="130" height="32">'
    f"{ICON}{_NAME}</svg>"
)

_PAGES = (
    ("data", "Data", "database"),
    ("automaton", "Automaton", "account_tree"),
    ("evaluation", "Evaluation", "fact_check"),
    ("canonical", "Canonical behaviors", "route"),
    ("journeys", "Journeys", "alt_route"),
    ("report", "Report", "description"),
)
# Not st.Page's own icons: a browser that has missed the page's settings, as after a quick rerun,
# would fetch one of those from Google for its tab.
_ICONS_CSS = "".join(
    f'[data-testid="stSidebarNavLink"][href$="/{name}"]::before {{ content: "{icon}" / ""; }}'
    for name, _, icon in _PAGES
)


def navigation() -> Page:
    pages = [
        st.Page(APP_FOLDER / "pages" / f"{name}.py", title=title, url_path=name)
        for name, title, _ in _PAGES
    ]
    # Streamlit serves its default page only at "/", which would leave "/data" unknown.
    home = st.Page(
        lambda: st.switch_page(pages[0]), title="Navcore", default=True, visibility="hidden"
    )
    st.session_state["is navigating"] = True
    return st.navigation([home, *pages])


def begin_page(title: str) -> None:
    """Every page starts with this.

    On a server that has only just started, a deep link runs its page without app.py. Declaring the
    navigation and running again puts that right.
    """
    if not st.session_state.get("is navigating"):
        navigation()
        st.rerun()
    st.title(title, anchor=False)
    own = workspace.current()
    if own.problem:
        show.problem(own.problem)
        own.problem = ""
    uploading.read_pending()


def sidebar() -> None:
    st.html(f"<style>{components.source('page.css')}{CARDS_CSS}{_ICONS_CSS}</style>")
    with st.sidebar:
        try:
            workspace.restore_and_keep()
            sessions = workspace.current().loaded.sessions
            segment = workspace.current().sessions
        except InputError as error:
            show.problem(str(error))
            st.stop()
        own = workspace.current()
        sample = own.dataset.sample
        show.heading(own.dataset.title)
        show.aside(
            f"{counted(len(sessions), 'session')}, {counted(len(sessions.pages), 'page')}. "
            f"{sample.description if sample else ''}"
        )
        if not sessions.in_click_order:
            show.aside(
                "The pages of these sessions are sorted, not in click order. Use them to "
                "compare with the 2004 paper only."
            )
        with st.popover("Open a sample", width="stretch"):
            for offered in SAMPLES:
                st.button(offered.title, type="tertiary", on_click=own.open_sample, args=(offered,))
        segment_filter(sessions, segment)
