"""The rules that turn records into sessions, and the timeout."""

import streamlit as st

from navcore.charts import overview as charts
from navcore.core.ledger import SWITCHES, title_of
from navcore.core.wording import percent
from navcore.ui.widgets import show, work
from navcore.ui.widgets.binding import choice, setting

_RULE_HELP = {
    "duplicate": "Lines that end one file and start another, and repeated event ids.",
    "not a page view event": "Scrolls, clicks and the like, in an export with page views.",
    "not a GET request": "Form posts, HEAD requests and empty requests.",
    "asset": "Styles, scripts, images, fonts, media and archives.",
    "feed or API call": "RSS, JSON, XML and paths such as /api.",
    "prefetch": "Requests that the browser or a worker made on its own.",
    "redirect": "Status 3xx other than 304.",
    "error": "Status 4xx and 5xx, and connections that broke off.",
    "named robot": "The agent is on the CrawlerDetect list.",
    "read robots.txt": "Everything by a visitor that asked for robots.txt.",
    "inhuman rate": "Everything by a visitor with 20 pages in 40 seconds.",
    "clockwork": "Everything by a visitor with 20 pages or more at a steady beat.",
    "never loads an asset": "Visitors that load none where others do, with no sign of a cache.",
}
FIXED = (
    "This project was saved, and a project file holds no raw records. So the rules and the timeout "
    "are fixed, also for logs that you add. To change them, start a new project from the logs."
)


def rules() -> None:
    project = work.project()
    ledger, is_fixed = project.ledger, project.has_fixed_rules
    if project.is_ready_made:
        show.notice(
            "These files hold ready-made sessions, which are used as they are. Only page rules "
            "and sections apply."
        )
        return
    if is_fixed:
        show.notice(FIXED)
    switches, effects = st.columns([2, 3], gap="large")
    with switches, st.container(gap="xsmall"):
        for reason, name in SWITCHES.items():
            count = ledger.dropped.get(reason, 0)
            st.toggle(
                f"Drop: {title_of(reason)}" + f" ({count:,})" * bool(count),
                help=_RULE_HELP[reason],
                disabled=is_fixed,
                **setting("sessions", name).as_value,
            )
        st.number_input(
            "The same URL within this many seconds is a reload "
            f"({ledger.dropped.get('reload', 0):,})",
            0.0,
            86_400.0,
            step=10.0,
            format="%g",
            disabled=is_fixed,
            **setting("sessions", "reload_seconds", float).as_value,
        )
    with effects:
        show.chart(charts.ledger_funnel(ledger), "ledger")
        if reasons := [reason for reason in ledger.losses if ledger.examples.get(reason)]:
            bound = choice("example reason", reasons[0], reasons)
            st.selectbox("Examples of", format_func=title_of, **bound.among(reasons))
            st.code("\n".join(ledger.examples[bound.value]), language=None)


def timeout_control() -> None:
    project = work.project()
    st.number_input(
        "Timeout in minutes",
        0.1,
        525_600.0,
        step=5.0,
        format="%g",
        width=160,
        disabled=project.has_fixed_rules or not len(project.gaps),
        help="A longer silence starts a new session. Karampatziakis and others (2004) used 60.",
        **setting("sessions", "timeout_minutes", float).as_value,
    )


def timeout() -> None:
    project = work.project()
    gaps, minutes = project.gaps, project.settings.sessions.timeout_minutes
    if project.has_fixed_rules:
        show.notice(FIXED)
        return
    if not len(gaps):
        show.notice(
            "No timeout applies here: the data has its own sessions, or no visitor with two "
            "timed views."
        )
        return
    show.sentence(
        f"{percent(float((gaps > minutes * 60).mean()))} of the gaps between a visitor's views "
        "are longer than the timeout, and so start a new session."
    )
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(charts.gap_histogram(gaps, minutes), "gaps")
    with right:
        show.chart(charts.sessions_by_timeout(gaps, len(project.sessions), minutes), "by timeout")
