"""The part of the Canonical behaviors page that compares the cut with coders."""

from collections import Counter

import numpy as np
import pandas as pd
import streamlit as st

from navcore.canonical.agreement import Agreement, coding_sheet, codings_of, compare_with_coders
from navcore.canonical.search import Search
from navcore.charts import behaviors as charts
from navcore.core.output import table_csv
from navcore.core.sessions import Sessions
from navcore.core.wording import counted
from navcore.ingest.formats.side_tables import read_codings
from navcore.samples import GENERATOR_LABELS, STUDY
from navcore.ui import canonical_controls, components, show, uploading, work, workspace
from navcore.ui.binding import choice, chosen


def agreement() -> None:
    sessions, groups = work.sessions(), canonical_controls.groups()
    codings = chosen("codings", ())
    if not codings and workspace.current().dataset.sample is STUDY:
        codings = tuple(codings_of(sessions, groups, GENERATOR_LABELS))
        show.aside(
            "No person coded this sample. The groups here are the strategies that the generator "
            "gave each path."
        )
    chart_slot, sheet = st.columns([3, 2], gap="large")
    with sheet:
        show.sentence(
            "Fill in the sheet's coder and group columns, giving paths of one strategy the same "
            "group, and upload it."
        )
        show.download(
            "The coding sheet",
            lambda: table_csv(coding_sheet(codings_of(sessions, groups, None))),
            "coding-sheet.csv",
        )
        uploading.side_files(
            "Filled-in sheets",
            "codings",
            lambda sheets: tuple(row for sheet in sheets for row in read_codings(sheet)),
        )
    if not codings:
        with chart_slot:
            show.notice(
                "Has anyone sorted these paths into strategies? Their sheet shows how closely the "
                "cut agrees with them, and at which lambda. The study under Open a sample is an "
                "example."
            )
        return
    key = ("agreement", codings, canonical_controls.settings().cost, chosen("links"))
    agreements = work.computed(
        key, lambda progress: compare_with_coders(codings, canonical_controls.measure(), progress)
    )
    with chart_slot:
        show.chart(charts.error_curves(agreements), "errors")
    rows = [(a.coder, len(a.groupings), a.best_lambda, *a.best) for a in agreements]
    errors = ["size error", "cover error", "overall error"]
    show.table(
        pd.DataFrame(rows, columns=["coder", "tasks", "best lambda", *errors]),
        "agreement",
        dict.fromkeys(errors, "%.2f"),
    )
    _side_by_side(agreements)


def _side_by_side(agreements: list[Agreement]) -> None:
    pairs = [(one, task) for one in agreements for task in one.groupings]
    places = range(len(pairs))
    place = st.selectbox(
        "Coder and task",
        places,
        format_func=lambda p: f"{pairs[p][0].coder}: {pairs[p][1]}",
        **choice("coded task", 0, places),
    )
    coder, task = pairs[place]
    theirs = sorted(coder.groupings[task].values(), key=len, reverse=True)
    paths = Sessions.from_paths(path for group in theirs for path in group)
    own = canonical_controls.settings().changed(
        method="cut", solver="low-rank", lambda_=coder.best_lambda, unexplained_above=1
    )
    ours = Search(task, paths, np.arange(len(paths)), canonical_controls.measure(), own).run(own)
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
