"""Which workspace this browser tab shows."""

import secrets

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from navcore.ui.shell import start
from navcore.ui.shell.shelf import KEPT_HOURS, SHELF, is_shown
from navcore.ui.shell.workspace import Workspace

_LOST = (
    "Your earlier work is no longer here, so this is {name}. Either Navcore was restarted, or the "
    "work was unused for {hours:g} hours or made room for newer work. To keep a project, save it."
)


def current() -> Workspace:
    """After a reload it is the one that the tab showed before, and in a new tab a copy."""
    if "workspace" in st.session_state:
        browser, wanted = st.session_state["workspace"]
        if own := SHELF.find(browser, wanted):
            return own
    else:
        browser, _, wanted = str(st.context.cookies.get(cookie_name(), "")).partition(".")
    own = SHELF.find(browser, wanted)
    if own is None:
        own = start.first_workspace()
        # A key is taken from a cookie only if this server gave it out.
        own.browser = browser if SHELF.of_browser(browser) else secrets.token_urlsafe(32)
        own.notice = _LOST.format(name=own.project.name, hours=KEPT_HOURS) if wanted else ""
    return _shown(own)


def switch_to(workspace: Workspace) -> None:
    """The present one stays on the shelf, and the sidebar leads back to it."""
    present = current()
    if workspace is not present:
        views = {name: view for name, view in present.choices.items() if name.endswith(" view")}
        workspace.browser, workspace.choices = present.browser, workspace.choices | views
        present.tab = present.notice = ""
        _shown(workspace)


def cookie_name() -> str:
    """Browsers do not keep cookies apart by port, so each server names its own."""
    return f"navcore-{st.get_option('server.port')}"


def _shown(workspace: Workspace) -> Workspace:
    context = get_script_run_ctx()
    own = workspace.fork() if is_shown(workspace) else workspace
    own.tab = context.session_id if context else ""
    st.session_state["workspace"] = own.browser, own.id
    SHELF.put(own)
    return own
