"""The rules that turn records into sessions, and the timeout."""

import streamlit as st

from navcore.charts import overview as charts
from navcore.core.ledger import SWITCHES, title_of
from navcore.core.wording import percent
from navcore.ui.widgets import show, work
from navcore.ui.widgets.binding import choice, setting

_REQUESTS = {
    "duplicate": "Lines that two files share, and repeated event ids.",
    "not a page view event": "Named events in an export with page views. They stay as actions.",
    "not a GET request": "Form posts, HEAD requests and empty requests. Posts stay as actions.",
    "asset": "Styles, scripts, images, fonts, media and downloads. Downloads stay as actions.",
    "feed or API call": "RSS, JSON, XML and paths such as /api.",
    "prefetch": "Pages that the browser fetched ahead, and that no later request shows were seen.",
    "background request": "Frames, polls, answers with status 204, and further parts of a PDF.",
    "redirect": "Status 3xx other than 304.",
    "error": "Status 4xx and 5xx. Those that people met stay beside their sessions.",
}
_ROBOTS = {
    "named robot": "The agent is on the CrawlerDetect list.",
    "read robots.txt": "A visitor that asked for robots.txt before it showed any page.",
    "inhuman rate": "A visitor with 20 pages in 40 seconds.",
    "clockwork": "A visitor with 20 pages or more at a steady beat.",
    "rotating agent": "Many agents at one address, of which hardly any loads assets or clicks.",
    "scanner": "A visitor that loads nothing, and asks for secrets or for pages nobody visits.",
    "referrer spam": "From a site whose visitors load nothing, or never leave the home page.",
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
    switches, effects = st.columns([6, 5], gap="medium")
    requests, robots = switches.columns(2, gap="medium")
    with requests, st.container(gap="xsmall"):
        show.heading("What is no page view")
        _switches(_REQUESTS)
        st.number_input(
            f"Drop reloads within these seconds ({ledger.dropped.get('reload', 0):,})",
            0.0,
            86_400.0,
            step=10.0,
            format="%g",
            help="The same URL again. 0 keeps every reload.",
            disabled=is_fixed,
            **setting("sessions", "reload_seconds", float).as_value,
        )
    with robots, st.container(gap="xsmall"):
        show.heading("Robots")
        _switches(_ROBOTS)
        show.heading("Paths")
        st.toggle(
            "Complete paths from referrers" + _in_brackets(ledger.inserted),
            help="A page that someone goes back to is not requested again, but the next referrer "
            "names it. Such views have no time on page, and no model is scored on them.",
            disabled=is_fixed,
            **setting("sessions", "complete_paths").as_value,
        )
        st.toggle(
            "Show actions as steps" + _in_brackets(len(project.sessions.actions)),
            help="Form posts, downloads and named events join the paths, after their pages.",
            **setting("sessions", "actions_in_paths").as_value,
        )
    with effects:
        show.chart(charts.ledger_funnel(ledger), "ledger")
    with switches:
        if reasons := [reason for reason in ledger.losses if ledger.examples.get(reason)]:
            bound = choice("example reason", reasons[0], reasons)
            st.selectbox("Examples of", format_func=title_of, **bound.among(reasons))
            st.code("\n".join(ledger.examples[bound.value]), language=None)


def _switches(explanations: dict[str, str]) -> None:
    project = work.project()
    for reason, explanation in explanations.items():
        st.toggle(
            f"Drop: {title_of(reason)}" + _in_brackets(project.ledger.dropped.get(reason, 0)),
            help=explanation,
            disabled=project.has_fixed_rules,
            **setting("sessions", SWITCHES[reason]).as_value,
        )


def _in_brackets(count: int) -> str:
    return f" ({count:,})" * bool(count)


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
