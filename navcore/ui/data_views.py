"""The parts of the Data page."""

import numpy as np
import streamlit as st

from navcore.charts import overview as charts
from navcore.core.arrays import largest_first
from navcore.core.ledger import SWITCHES
from navcore.core.wording import duration, listed, percent
from navcore.ui import show, work, workspace
from navcore.ui.binding import change, choice, choose, setting
from navcore.ui.session_table import session_table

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
_RULE_ARROW = "=>"


def summary() -> None:
    loaded, sample = workspace.current().loaded, workspace.current().dataset.sample
    sessions = work.sessions()
    in_segment = f" The figures and charts show the {len(sessions):,} in the segment." * (
        sessions is not loaded.sessions
    )
    # On a phone the sidebar is folded away, and nothing else says that this is a sample.
    show.lead((f"{sample.title}: " if sample else "") + loaded.sentence + in_segment)
    figures = {
        "median pages in a session": f"{np.median(sessions.lengths):g}",
        "one-page visits": percent(float((sessions.lengths == 1).mean())),
    }
    if sessions.times is not None and sessions.starts is not None:
        seconds = (sessions.times[sessions.offsets[1:] - 1] - sessions.starts)[
            sessions.lengths > 1
        ] / 1e6
        figures |= (
            {"median length of the others": duration(float(np.median(seconds)))}
            if len(seconds)
            else {}
        )
    show.figures(
        figures | {"of the records kept": percent(loaded.ledger.kept / loaded.ledger.read)}
    )


def overview() -> None:
    loaded, sessions = workspace.current().loaded, work.sessions()
    for note in loaded.notes:
        show.aside(note)
    left, right = st.columns(2, gap="large")
    with left:
        if loaded.ledger.losses:
            show.heading("What became of each record")
            show.chart(charts.ledger_funnel(loaded.ledger), "ledger")
        if sessions.in_click_order:
            show.heading("Where sessions start")
            show.chart(charts.top_pages(sessions, sessions.entries, "Sessions"), "entries")
            if sessions.finished.any():
                show.heading("Where they end")
                show.chart(
                    charts.top_pages(
                        sessions, sessions.exits[sessions.finished], "Finished sessions"
                    ),
                    "exits",
                )
        else:
            show.heading("Most viewed pages")
            show.chart(charts.top_pages(sessions, sessions.page_ids, "Views"), "pages")
    with right:
        show.heading(
            "When, and how long" if sessions.starts is not None else "How long sessions are"
        )
        if sessions.starts is not None:
            show.chart(charts.sessions_over_time(sessions.starts), "over time")
        show.chart(charts.session_lengths(sessions), "lengths")


def rules() -> None:
    own = workspace.current()
    loaded = own.loaded
    if loaded.dataset.kind != "events":
        show.notice(
            "These files hold ready-made sessions, which are used as they are. Only page rules "
            "and sections apply."
        )
        return
    switches, effects = st.columns([2, 3], gap="large")
    with switches, st.container(gap="xsmall"):
        for reason, name in SWITCHES.items():
            count = loaded.ledger.dropped.get(reason, 0)
            st.toggle(
                f"Drop: {reason}" + f" ({count:,})" * bool(count),
                help=_RULE_HELP[reason],
                **setting("sessions", name),
            )
        label = (
            "The same URL within this many seconds is a reload "
            f"({loaded.ledger.dropped.get('reload', 0):,})"
        )
        st.number_input(
            label,
            0.0,
            86_400.0,
            step=10.0,
            format="%g",
            **setting("sessions", "reload_seconds", float),
        )
    with effects:
        show.chart(charts.ledger_funnel(loaded.ledger), "ledger")
        if reasons := list(loaded.ledger.losses):
            reason = st.selectbox(
                "Examples of", reasons, **choice("example reason", reasons[0], reasons)
            )
            st.code("\n".join(loaded.ledger.examples[reason]), language=None)


def timeout_control() -> None:
    has_gaps = len(workspace.current().loaded.dataset.gaps) > 0
    st.number_input(
        "Timeout in minutes",
        0.1,
        525_600.0,
        step=5.0,
        format="%g",
        width=160,
        disabled=not has_gaps,
        help="A longer silence starts a new session. The 2004 paper used 60.",
        **setting("sessions", "timeout_minutes", float),
    )


def timeout() -> None:
    own = workspace.current()
    gaps, minutes = own.loaded.dataset.gaps, own.settings.sessions.timeout_minutes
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
        show.chart(
            charts.sessions_by_timeout(gaps, len(own.loaded.sessions), minutes), "by timeout"
        )


def pages() -> None:
    own = workspace.current()
    controls, preview = st.columns([2, 3], gap="large")
    with controls:
        found = sorted({name for _, name in own.loaded.dataset.routes})
        st.toggle(
            "Keep query parameters that choose the page",
            help=(
                "As in /index.php?page=news. Search terms, tokens and e-mail addresses never count."
            ),
            **setting("sessions", "detect_routing"),
        )
        if found:
            show.aside(f"Kept: {listed(found)}.")
        given = own.settings.sessions.routing_parameters
        st.multiselect(
            "Always keep these parameters",
            given,
            accept_new_options=True,
            placeholder="Type a name",
            **setting("sessions", "routing_parameters", list),
        )
        st.toggle("Group ids, as in /product/:id", **setting("sessions", "group_ids"))
        st.selectbox(
            "Roll up to sections",
            range(11),
            format_func=lambda depth: (
                f"The first {depth} of the path's segments" if depth else "No: whole paths"
            ),
            **setting("sessions", "section_depth"),
        )
        # What was typed stays in the box even if it is not a valid rule yet.
        in_force = "\n".join(
            f" {_RULE_ARROW} ".join(pair) for pair in own.settings.sessions.page_rules
        )
        options = choice(f"page rules typed over {in_force}", in_force)
        st.text_area(
            "Page rules, one a line",
            placeholder=f"^/blog/ {_RULE_ARROW} /blog/:post",
            help=(
                "A regular expression, then =>, then the name for the pages it matches. The "
                "first match wins."
            ),
            key=options["key"],
            on_change=lambda: _set_page_rules(options["key"]),
        )
    with preview:
        show.table(own.loaded.named.to_frame(), "pages", height=470)


def _set_page_rules(key: str) -> None:
    text = st.session_state[key]
    lines = [line.rpartition(_RULE_ARROW) for line in text.splitlines() if line.strip()]
    if broken := [line for line in lines if not (line[0].strip() and line[2].strip())]:
        workspace.current().problem = (
            f"The page rule {''.join(broken[0])} needs a pattern, then {_RULE_ARROW}, then a name."
        )
    else:
        change(
            "sessions", page_rules=[(pattern.strip(), name.strip()) for pattern, _, name in lines]
        )
    if workspace.current().problem:
        choose(key, text)
    else:
        workspace.current().choices.pop(key, None)


def sessions_list() -> None:
    sessions = work.sessions()
    longest_first = st.toggle("Longest first", **choice("longest first", False))
    session_table(
        largest_first(sessions.lengths) if longest_first else np.arange(len(sessions)), "sessions"
    )
