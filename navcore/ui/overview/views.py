"""The owner's first screen: key numbers, the trend, the findings, and what is broken."""

import streamlit as st

from navcore.charts.html_bars import finding_card
from navcore.charts.overview import sessions_over_time
from navcore.charts.studies import task_table
from navcore.charts.trend import trend_diagram
from navcore.core.settings.report import View
from navcore.ui.overview.evidence import open_evidence
from navcore.ui.shell import tab
from navcore.ui.widgets import components, show, work
from navcore.ui.widgets.pinning import pin_button
from navcore.ui.widgets.session_table import counts_table

_MOST_TASKS = 8


def summary() -> None:
    project = work.project()
    findings = project.findings()
    # On a phone the sidebar is folded away, and nothing else says that this is a sample.
    show.lead(f"{project.name}: " * bool(tab.current().sample) + findings.sentence)
    show.figures(project.key_figures(findings))


def findings() -> None:
    project = work.project()
    if study := project.shared_study():
        st.html(task_table(study, _MOST_TASKS))
    elif project.has_trend:
        components.diagram(trend_diagram(project.trend()), "trend")
    elif project.selected.starts is not None:
        show.chart(sessions_over_time(project.selected.starts), "over time")
    found = project.findings()
    for number, finding in enumerate(found, 1):
        with st.container(gap=None):
            st.html(finding_card(number, finding))
            if st.button(
                "See the evidence",
                key=f"evidence {number}",
                type="tertiary",
                icon=":material/arrow_forward:",
            ):
                open_evidence(finding)
    show.aside(found.method)


def broken() -> None:
    found = work.project().broken()
    show.sentence(found.sentence)
    if found.items:
        counts_table(
            found.to_frame(),
            "Errors",
            lambda row: found.items[row].sessions,
            formats={"then left": "percent"},
        )
        show.aside(
            "Only errors that people met in a session are listed, not those of robots. Then left "
            "is counted among those who clicked there from a page of the site."
        )
        pin_button(View(view="broken"))
