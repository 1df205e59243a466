"""What surrounds every page: navigation, and the sidebar that says which data is shown."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import Page

from navcore.charts.sheets import BARS_CSS, CARDS_CSS, SAVING_CSS
from navcore.core.errors import InputError
from navcore.core.resources import APP_FOLDER
from navcore.ui.shell import tab, uploads
from navcore.ui.shell.projects import project_panel
from navcore.ui.shell.segment_filter import segment_filter
from navcore.ui.shell.shelf import SHELF
from navcore.ui.widgets import binding, components, show, work

ICON = components.source("icon.svg")
_NAME = (
    '<text x="38" y="23" font-family="sans-serif" font-size="19" font-weight="600" '
    'fill="#1f7fc0">Navcore</text>'
)
LOGO = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 130 32" width="130" height="32">'
    f"{ICON}{_NAME}</svg>"
)

_MENU = {
    "Your site": (
        ("overview", "Overview", "lightbulb"),
        ("goal", "Goal", "flag"),
        ("journeys", "Journeys", "alt_route"),
        ("study", "Study", "checklist"),
        ("report", "Report", "description"),
    ),
    "Data and models": (
        ("data", "Data", "database"),
        ("automaton", "Automaton", "account_tree"),
        ("evaluation", "Evaluation", "fact_check"),
        ("canonical", "Canonical behaviors", "route"),
    ),
}
# Not st.Page's own icons: a browser that has missed the page's settings, as after a quick rerun,
# would fetch one of those from Google for its tab.
_ICONS_CSS = "".join(
    f'[data-testid="stSidebarNavLink"][href$="/{name}"]::before {{ content: "{icon}" / ""; }}'
    for pages in _MENU.values()
    for name, _, icon in pages
)


def file_of(page: str) -> Path:
    return APP_FOLDER / "pages" / f"{page}.py"


def navigation() -> Page:
    menu = {
        group: [st.Page(file_of(name), title=title, url_path=name) for name, title, _ in pages]
        for group, pages in _MENU.items()
    }
    first = next(iter(menu.values()))
    # Streamlit serves its default page only at "/", which would leave "/overview" unknown.
    first.append(
        st.Page(
            lambda: st.switch_page(first[0]), title="Navcore", default=True, visibility="hidden"
        )
    )
    st.session_state["is navigating"] = True
    return st.navigation(menu, expanded=True)


def begin_page(title: str) -> None:
    """Every page starts with this.

    On a server that has only just started, a deep link runs its page without app.py. Declaring the
    navigation and running again puts that right.
    """
    if not st.session_state.get("is navigating"):
        navigation()
        st.rerun()
    st.title(title, anchor=False)
    own = tab.current()
    with st.container():
        if own.notice:
            with st.container(horizontal=True, vertical_alignment="center"):
                show.notice(own.notice)
                st.button(
                    "Dismiss", key="dismiss notice", on_click=setattr, args=(own, "notice", "")
                )
        if own.problem:
            show.problem(own.problem)
            own.problem = ""
        uploads.handle_upload()
        work.begin(title)


def run(page: Page) -> None:
    """A result that cannot be had ends the page with the reason."""
    own = tab.current()
    binding.apply_entries()
    SHELF.put(own)
    sheets = components.source("page.css"), CARDS_CSS, BARS_CSS, SAVING_CSS, _ICONS_CSS
    st.html(f"<style>{''.join(sheets)}</style>")
    with st.sidebar:
        components.keep_cookie(tab.cookie_name(), f"{own.browser}.{own.id}")
        components.offer_figures()
        project_panel()
        segment_filter()
    try:
        page.run()
    except work.Stopped:
        show.notice("Stopped. Change a setting, or start again.")
        st.button("Start again", on_click=own.stopped.clear)
    except InputError as error:
        show.notice(str(error))
    work.end()
    with st.sidebar:
        components.hold_downloads()
        st.fragment(_leave_once_expired, run_every=SHELF.seconds + 1)()


def _leave_once_expired() -> None:
    """An idle tab's widgets hold results too."""
    if not SHELF.find(*st.session_state["workspace"]):
        st.rerun()
