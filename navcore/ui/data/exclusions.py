"""What the owner leaves out: of the sessions, and of reports and exports."""

import streamlit as st

from navcore.core.privacy import is_harmless
from navcore.core.wording import counted, listed
from navcore.ui.data.rules import FIXED
from navcore.ui.widgets import show, work
from navcore.ui.widgets.binding import setting

# For each list in [sessions]: its label, an example and its help.
_EXCLUSIONS = {
    "exclude_addresses": (
        "Addresses or ranges",
        "192.0.2.0/24",
        "IPv4 or IPv6. No report or export shows them.",
    ),
    "exclude_referrers": (
        "Referring sites",
        "spam.example",
        "Whole sessions that come from the site or from one of its subdomains.",
    ),
    "exclude_agents": (
        "User agents",
        "OurMonitor",
        "Any part of the agent, in any letter case.",
    ),
    "exclude_pages": (
        "Pages",
        "/preview",
        "A path, with all below it. A * stands for any text. The rest of the session stays.",
    ),
}
_STAFF = {
    "staff_pages": (
        "Staff are shown these pages",
        "/backoffice",
        "A path, with all that is below it. Its form to sign in does not count.",
    ),
    "staff_addresses": (
        "Staff come from these addresses",
        "192.0.2.0/24",
        "IPv4 or IPv6. No report or export shows them.",
    ),
}


def exclusions() -> None:
    project = work.project()
    if project.has_fixed_rules:
        show.notice(FIXED)
    is_fixed = project.has_fixed_rules or project.is_ready_made
    left_out, staff, columns = st.columns(3, gap="large")
    with left_out:
        show.heading("Leave out")
        excluded = project.ledger.dropped.get("excluded", 0)
        show.aside(
            "These files hold ready-made sessions, which are used as they are."
            if project.is_ready_made
            else f"These lists leave out {counted(excluded, 'record')}."
        )
        _lists(_EXCLUSIONS, is_fixed)
    with staff:
        show.heading("Staff")
        show.aside(_staff_sentence())
        _lists(_STAFF, is_fixed)
        st.toggle("Drop staff", disabled=is_fixed, **setting("sessions", "drop_staff").as_value)
    with columns:
        _shared_columns()


def _lists(fields: dict[str, tuple[str, str, str]], is_fixed: bool) -> None:
    for name, (label, example, explanation) in fields.items():
        bound = setting("sessions", name, list)
        st.multiselect(
            label,
            bound.value,
            accept_new_options=True,
            placeholder=f"Such as {example}",
            help=show.literal(explanation),
            disabled=is_fixed,
            **bound.as_default,
        )


def _staff_sentence() -> str:
    project = work.project()
    if dropped := project.ledger.dropped.get("staff"):
        return f"Dropping staff leaves out {counted(dropped, 'record')}."
    staff = project.sessions.attributes.get("staff")
    if count := staff.texts().count("yes") if staff else 0:
        return f"Staff made {counted(count, 'session')}. The segment filter tells them apart."
    return "No session is by staff."


def _shared_columns() -> None:
    show.heading("Columns in reports and exports")
    names = list(work.project().sessions.attributes)
    if harmless := list(filter(is_harmless, names)):
        show.aside(f"Known to be harmless, and always included: {listed(harmless)}.")
    others = [name for name in names if name not in harmless]
    if not others:
        show.aside("The data has no other column." if names else "The data has no such column.")
        return
    bound = setting("privacy", "shared_columns", list)
    st.multiselect(
        "Also include",
        list(dict.fromkeys([*others, *bound.value])),
        placeholder="None",
        help="Every column can be used on screen. Choose only those that identify nobody.",
        **bound.as_default,
    )
