"""The Journeys page for a goal."""

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from navcore.charts.bars import labelled_bars
from navcore.charts.style import page_colour
from navcore.core.arrays import largest_first
from navcore.core.settings.analysis import AutomatonSettings
from navcore.core.wording import counted, path_text, percent
from navcore.journeys.conversion import conversion_probabilities
from navcore.journeys.goals import Goal, funnel, likely_goal
from navcore.ui import automaton_views, pickers, show, work, workspace
from navcore.ui.binding import choice, setting
from navcore.ui.session_table import counts_table, session_table

_MOST_STATES = 300


def goal_picker() -> Goal:
    sessions, pages = work.sessions(), pickers.pages_by_traffic()
    page = workspace.current().settings.report.goal
    page = page if page in pages else work.remembered("likely goal", lambda: likely_goal(sessions))
    st.selectbox(
        "Goal",
        pages,
        width=340,
        label_visibility="collapsed",
        help="The report uses this goal too.",
        **setting("report", "goal", lambda _: page),
    )
    return work.remembered(("goal", page), lambda: Goal(sessions, page))


def counted_from_sessions(goal: Goal, lead: DeltaGenerator) -> None:
    rate = goal.rate
    with lead:
        left_out = len(goal.sessions) - rate.total
        still_open = (
            f" Another {left_out:,} may still be open when the log ends, and are left out."
            if left_out > 0.02 * len(goal.sessions)
            else ""
        )
        show.lead(
            f"{rate.hits:,} of {counted(rate.total, 'session')} ({percent(rate.value)}) reach "
            f"{goal.page}.{still_open}"
        )
    left, right = st.columns([3, 2], gap="large")
    behind = st.container()
    with left:
        _funnel(goal, behind)
    with right:
        show.heading("Where the others give up")
        last_pages = work.remembered(("last pages", goal.page), goal.last_pages)
        rows = [
            (page, len(numbers), len(numbers) / (rate.total - rate.hits))
            for page, numbers in last_pages.items()
        ]
        table = pd.DataFrame(rows, columns=["last page", "sessions", "share"])
        counts_table(
            table,
            "Last pages",
            lambda row: list(last_pages.values())[row],
            behind,
            {"share": "percent"},
        )

    show.heading("The last clicks before the goal")
    routes = work.remembered(("routes", goal.page), lambda: goal.routes(8))
    table = pd.DataFrame(
        [(path_text(run.pages), run.sessions) for run in routes], columns=["route", "sessions"]
    )
    counts_table(table, "Routes", lambda row: goal.sessions_on(routes[row].pages))

    show.heading("What goes with reaching it")
    traits = work.remembered(("traits", goal.page), goal.traits)
    shares = ["reach the goal", "of the others"]
    table = pd.DataFrame(
        [(t.name, t.with_it.total, t.with_it.value, t.without_it.value) for t in traits],
        columns=["where", "sessions", *shares],
    )
    counts_table(
        table,
        "Differences",
        lambda row: np.flatnonzero(traits[row].members),
        formats=dict.fromkeys(shares, "percent"),
    )
    show.aside("These are associations, not causes. Sessions that may still be open are left out.")


def _funnel(goal: Goal, behind: DeltaGenerator) -> None:
    show.heading("Funnel")
    pages = pickers.pages_by_traffic()
    usual = work.remembered(("usual steps", goal.page), goal.usual_steps)
    options = choice(f"funnel to {goal.page} in {goal.sessions.digest}", usual[:-1])
    steps = [
        *st.multiselect("Steps before the goal, in order", pages, max_selections=9, **options),
        goal.page,
    ]
    passed = work.remembered(("funnel", *steps), lambda: funnel(goal.sessions, steps))
    counts = [len(numbers) for numbers in passed]
    texts = [
        f"{count:,} · {percent(count / max(before, 1))}"
        for count, before in zip(counts, [goal.rate.total, *counts], strict=False)
    ]
    title = "Sessions, and share of the step before"
    bars = labelled_bars(steps, counts, texts, [page_colour(step) for step in steps], title, 28)
    bars.update_layout(height=90 + 50 * len(steps))
    for step in show.clickable_bars(bars, f"funnel {steps}"):
        with behind:
            show.heading(f"The sessions that get as far as {steps[step]}")
            session_table(passed[step], "funnel-sessions")
    if other_ways := goal.rate.hits - counts[-1]:
        show.aside(f"{other_ways:,} more reach the goal without taking these steps in this order.")


def from_the_automaton(goal: Goal, lead: DeltaGenerator) -> None:
    learning = automaton_views.learned(AutomatonSettings())
    automaton, names = learning.automaton, automaton_views.traffic_of(learning)[1]
    found = work.computed(
        ("prospects", goal.page), lambda _: conversion_probabilities(automaton, goal.page)
    )
    with lead:
        show.lead(
            f"By the automaton, {found.probabilities[0]:.1%} of sessions reach {goal.page}, after "
            f"{found.clicks[0]:.1f} page views on average."
        )
    left, right = st.columns([3, 2], gap="large")
    with left:
        show.heading("From each state")
        states = largest_first(automaton.visits)[:_MOST_STATES]
        table = pd.DataFrame(
            {
                "state": [names[state] for state in states],
                "views": automaton.visits[states],
                "probability of the goal": found.probabilities[states],
                "clicks left, if reached": found.clicks[states],
            }
        )
        show.table(
            table,
            "prospects",
            {"probability of the goal": "percent", "clicks left, if reached": "%.1f"},
            height=480,
            placeholder="",
        )
    with right:
        show.heading("How much rides on each page")
        if removal_effects := dict(list(found.removal_effects.items())[:14]):
            texts, colours = (
                [percent(max(share, 0)) for share in removal_effects.values()],
                [page_colour(page) for page in removal_effects],
            )
            bars = labelled_bars(
                list(removal_effects),
                list(removal_effects.values()),
                texts,
                colours,
                "Goal's sessions that pass it",
                26,
            )
            show.chart(bars.update_xaxes(tickformat=".0%", tickvals=[0, 0.5, 1]), "removal_effects")
    show.aside(
        f"These are the model's figures; counted from finished sessions, {goal.rate.value:.1%} "
        "reach the goal. "
        "They are associations, not causes: taking a page away would send its visitors other ways."
    )
