"""The part of the Canonical behaviors page that compares the cut with coders."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.charts import behaviors as charts
from navcore.core.output import table_csv, table_xlsx
from navcore.core.wording import counted
from navcore.samples import GENERATOR_LABELS, STUDY
from navcore.ui.shell import tab
from navcore.ui.widgets import components, files, show, work
from navcore.ui.widgets.binding import choice
from navcore.ui.widgets.session_table import keep_ids_switch

if TYPE_CHECKING:
    import pandas as pd

    from navcore.canonical.agreement import Agreement
    from navcore.project import Project


def agreement(lead: DeltaGenerator) -> None:
    own = tab.current()
    project, has_sheets = own.project, "codings" in own.project.side_inputs
    column = GENERATOR_LABELS if own.sample is STUDY and not has_sheets else ""
    if column:
        show.aside(
            "No person coded this sample. The groups here are the strategies that the generator "
            "gave each path."
        )
    chart_slot, sheet = st.columns([3, 2], gap="large")
    with sheet:
        show.sentence(
            "Fill in the sheet's coder and group columns, giving paths of one strategy the same "
            "group, and upload it. Each further sheet is added."
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            for label, write, suffix in (
                ("The sheet", table_xlsx, "xlsx"),
                ("As CSV", table_csv, "csv"),
            ):
                show.download(label, partial(_sheet, project, write), f"coding-sheet.{suffix}")
            keep_ids_switch("sheet")
        files.side_input(
            "Filled-in sheets", "codings", lambda now, sheets: now.with_codings(*sheets)
        )
    if not (has_sheets or column):
        with chart_slot:
            show.notice(
                "Has anyone sorted these paths into strategies? Their sheet shows how closely the "
                "cut agrees with them, and at which lambda. The simulated study under Open is an "
                "example."
            )
        return
    found = work.project().agreement(column)
    with lead:
        show.lead(found.sentence)
    with chart_slot:
        show.chart(charts.error_curves(found.coders), "errors")
    errors = dict.fromkeys(("size error", "cover error", "overall error"), "%.2f")
    show.table(found.to_frame(), "agreement", errors)
    show.heading("Each task, at the coder's best lambda")
    show.table(found.tasks_frame(), "agreement-by-task", errors)
    if found.pairs:
        show.heading("Between coders")
        hint = "The index is 1 for the same grouping, whatever its names, and about 0 by chance."
        show.table(found.pairs_frame(), "between-coders", {"adjusted Rand index": "%.2f"}, hint)
    _side_by_side(found.coders)


def _sheet(project: "Project", write: Callable[["pd.DataFrame"], bytes]) -> bytes:
    return write(project.coding_sheet())


def _side_by_side(agreements: "list[Agreement]") -> None:
    pairs = [(one, task) for one in agreements for task in one.groupings]
    bound = choice("coded task", 0, range(len(pairs)))
    st.selectbox(
        "Coder and task",
        format_func=lambda p: f"{pairs[p][0].coder}: {pairs[p][1]}",
        **bound.among(range(len(pairs))),
    )
    coder, task = pairs[bound.value]
    theirs = sorted(coder.groupings[task].values(), key=len, reverse=True)
    ours = work.project().cut_beside(coder, task)
    show.heading(
        f"{coder.coder}: {counted(len(theirs), 'group')}, each with its commonest path in bold"
    )
    families = [(Counter(group).most_common(1)[0][0], group) for group in theirs]
    components.diagram(charts.page_graph(families[: charts.MOST_DRAWN]), "coder-graph")
    show.heading(
        f"The cut at lambda {coder.best_lambda:g}: {counted(len(ours.behaviors), 'behavior')}"
    )
    if ours.behaviors:
        components.diagram(charts.page_graph(charts.families_of(ours)), "cut-graph")
