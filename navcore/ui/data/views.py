"""The Data page's summary, its overview, and its list of sessions."""

import numpy as np
import streamlit as st

from navcore.charts import overview as charts
from navcore.core.arrays import largest_first
from navcore.core.wording import duration, percent
from navcore.ui.shell import tab
from navcore.ui.widgets import show, work
from navcore.ui.widgets.binding import choice
from navcore.ui.widgets.session_table import session_table


def summary() -> None:
    own = tab.current()
    project, found = own.project, own.project.overview()
    in_segment = f" The figures and charts show the {len(project.selected):,} in the segment."
    # On a phone the sidebar is folded away, and nothing else says that this is a sample.
    sample = f"{project.name}: " * bool(own.sample)
    show.lead(sample + project.sentence + in_segment * bool(project.segment))
    figures = {
        "median pages in a session": f"{found.median_pages:g}",
        "one-page visits": percent(found.one_page_share),
    }
    if found.median_seconds is not None:
        figures["median length of the others"] = duration(found.median_seconds)
    show.figures(
        figures | {"of the records kept": percent(project.ledger.kept / project.ledger.read)}
    )


def overview() -> None:
    project = work.project()
    sessions = project.selected
    show.lines(project.how_read)
    for note in project.notes:
        show.aside(note)
    left, right = st.columns(2, gap="large")
    with left:
        if project.ledger.losses:
            show.heading("What became of each record")
            show.chart(charts.ledger_funnel(project.ledger), "ledger")
        if sessions.in_click_order:
            show.heading("Where sessions start")
            show.chart(charts.entry_bars(project.overview()), "entries")
            if sessions.finished.any():
                show.heading("Where they end")
                show.chart(charts.exit_bars(project.overview()), "exits")
        else:
            show.heading("Most viewed pages")
            show.chart(charts.top_pages(project.overview(), sessions.page_ids, "Views"), "pages")
    with right:
        show.heading(
            "When, and how long" if sessions.starts is not None else "How long sessions are"
        )
        if sessions.starts is not None:
            show.chart(charts.sessions_over_time(sessions.starts), "over time")
        show.chart(charts.session_lengths(sessions), "lengths")


def sessions_list() -> None:
    sessions = work.project().selected
    longest_first = st.toggle("Longest first", **choice("longest first", False).as_value)
    session_table(
        largest_first(sessions.lengths) if longest_first else np.arange(len(sessions)), "sessions"
    )
