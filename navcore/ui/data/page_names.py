"""How URLs become pages."""

import streamlit as st

from navcore.core.wording import listed
from navcore.ui.shell import tab
from navcore.ui.widgets import show, work
from navcore.ui.widgets.binding import Binding, change, choose, chosen, setting

_ARROW = "=>"
_REFUSED = "refused page rules"


def pages() -> None:
    project = work.project()
    controls, preview = st.columns([2, 3], gap="large")
    with controls:
        st.toggle(
            "Keep query parameters that choose the page",
            help="As in /index.php?page=news. Search terms, tokens and e-mail addresses never "
            "count.",
            disabled=project.has_fixed_rules,
            **setting("sessions", "detect_routing").as_value,
        )
        if project.routing_parameters:
            show.aside(f"Kept: {listed(project.routing_parameters)}.")
        st.multiselect(
            "Always keep these parameters",
            project.settings.sessions.routing_parameters,
            accept_new_options=True,
            placeholder="Type a name",
            disabled=project.has_fixed_rules,
            **setting("sessions", "routing_parameters", list).as_default,
        )
        st.toggle("Group ids, as in /product/:id", **setting("sessions", "group_ids").as_value)
        st.selectbox(
            "Roll up to sections",
            format_func=lambda depth: (
                f"The first {depth} of the path's segments" if depth else "No: whole paths"
            ),
            **setting("sessions", "section_depth").among(range(11)),
        )
        _page_rules()
    with preview:
        show.table(project.page_names().to_frame(), "pages", height=470)


def _page_rules() -> None:
    """Rules that were refused stay in the box to be mended, and are marked as not in force."""
    rules = tab.current().project.settings.sessions.page_rules
    in_force = "\n".join(f" {_ARROW} ".join(pair) for pair in rules)
    over, typed, cause = chosen(_REFUSED) or (None, "", "")
    is_refused = over == rules
    st.text_area(
        "Page rules, one a line",
        placeholder=f"^/blog/ {_ARROW} /blog/:post",
        help="A regular expression, then =>, then the name for the pages it matches. The first "
        "match wins.",
        **Binding("page rules", typed if is_refused else in_force, _set_page_rules).as_value,
    )
    if is_refused:
        show.problem(f"These rules are not in force. {cause}")
        st.button("Show the rules in force", on_click=choose, args=(_REFUSED, None))


def _set_page_rules(text: str) -> None:
    own = tab.current()
    lines = [line.rpartition(_ARROW) for line in text.splitlines() if line.strip()]
    if broken := ["".join(line) for line in lines if not (line[0].strip() and line[2].strip())]:
        own.problem = f"{broken[0]} needs a pattern, then {_ARROW}, then a name."
    else:
        change(
            "sessions", page_rules=[(pattern.strip(), name.strip()) for pattern, _, name in lines]
        )
    choose(_REFUSED, own.problem and (own.project.settings.sessions.page_rules, text, own.problem))
    own.problem = ""
