"""The parts of the Automaton page."""

from functools import partial

import msgspec
import pandas as pd
import streamlit as st

from navcore.automata import replay
from navcore.automata.arrivals import Arrival, find_arrivals
from navcore.automata.initial import initial_automaton
from navcore.automata.learner import Learning, learn_from
from navcore.automata.naming import StateNames
from navcore.automata.profile import Traffic, page_clusters
from navcore.automata.storage import SUFFIXES, export_automaton, transitions_frame
from navcore.charts import automaton_map
from navcore.charts.bars import share_bars
from navcore.charts.diagram import draw
from navcore.charts.style import BLUE, GREY
from navcore.core.settings.analysis import AutomatonSettings
from navcore.core.settings.models import AUTOMATON_NAMES, TITLES
from navcore.core.wording import counted, listed, percent
from navcore.ui import components, pickers, show, work, workspace
from navcore.ui.binding import choice, choose, chosen, setting

_MOST_ARRIVALS_DRAWN = 8
_MOST_TRANSITIONS_LISTED = 200_000


def learner_controls() -> None:
    settings = workspace.current().settings.automaton
    st.selectbox(
        "Learner",
        AUTOMATON_NAMES,
        format_func=TITLES.__getitem__,
        width=230,
        label_visibility="collapsed",
        **setting("automaton", "model"),
    )
    with st.popover("Options"):
        st.number_input(
            "Alpha",
            min_value=1e-12,
            max_value=1.0,
            step=0.01,
            format="%g",
            disabled=settings.model == "anchored",
            help="The level of the paper's tests. A higher one keeps more states apart.",
            **setting("automaton", "alpha", float),
        )
        st.toggle(
            "Merge states",
            help="Off shows the prefix tree or the HPA itself.",
            **setting("automaton", "merge"),
        )


def learned(settings: AutomatonSettings | None = None) -> Learning:
    chosen_settings = settings or workspace.current().settings.automaton
    kind = chosen_settings.learner.initial
    start = work.remembered(kind, lambda: initial_automaton(work.sessions(), chosen_settings.model))
    return work.computed(
        chosen_settings, lambda progress: learn_from(start, chosen_settings, progress)
    )


def traffic_of(learning: Learning) -> tuple[Traffic, StateNames]:
    automaton = learning.automaton
    return work.remembered(
        ("traffic", automaton.settings),
        lambda: (Traffic.of(automaton, work.sessions()), StateNames(automaton)),
    )


def arrivals() -> list[Arrival]:
    automaton = learned(AutomatonSettings()).automaton
    return work.remembered("arrivals", lambda: find_arrivals(automaton, work.sessions()))


def summary(learning: Learning) -> None:
    automaton = learning.automaton
    start = "Markov chain" if automaton.settings.model.startswith("hpa") else "prefix tree"
    text = f"The {start} has {counted(automaton.initial_states, 'state')}"
    text += (
        f", which merge into {len(automaton):,}."
        if len(automaton) < automaton.initial_states
        else ", and none is merged."
    )
    if automaton.is_anchored and automaton.settings.merge and work.sessions().in_click_order:
        standing = sum(not arrival.explained_by for arrival in arrivals())
        pages = counted(len(automaton.pages), "page")
        if standing:
            text += f" On {standing} of {pages}, what visitors do next goes with how they arrived."
        elif len(automaton) > len(automaton.pages) + 1:
            text += (
                " Some pages have several states, but no difference between them holds up when "
                "recounted."
            )
        else:
            text += " On no page does the next step clearly go with the way in."
    show.lead(text)


def graph(learning: Learning) -> None:
    traffic, names = traffic_of(learning)
    focus_column, detail_column = st.columns([3, 2], vertical_alignment="bottom", gap="large")
    with focus_column:
        focus = pickers.page(
            "Focus on one page",
            "focus",
            placeholder="Focus on one page",
            label_visibility="collapsed",
        )
    size = detail_column.slider(
        "States shown", 6, 60, **choice("states shown", automaton_map.DEFAULT_STATES)
    )
    picture = (
        automaton_map.focus_map(traffic, names, focus, size)
        if focus
        else automaton_map.whole_map(traffic, names, size)
    )
    selection = f"state of {learning.automaton.settings} in {work.sessions().digest} at {focus}"
    busiest = max(
        picture.boxes,
        key=lambda box: (
            box.column == 1 if focus else box.key != 0,
            traffic.automaton.visits[box.key],
        ),
    ).key
    state = chosen(selection, busiest, range(len(learning.automaton)))
    components.diagram(
        draw(picture.boxes, picture.arrows, picture.caption, state),
        "automaton-graph",
        partial(choose, selection),
    )
    show.aside(f"{picture.caption} Click a state to see it below.")

    exits = traffic.exits(state)
    show.heading(names[state])
    if exits:
        low, high = exits.interval
        show.sentence(
            f"Of {counted(exits.total, 'view' if state else 'session')}, {percent(exits.value)} "
            "leave the site here "
            f"(95% interval: {low:.1%} to {high:.1%}). Sessions that may still be open "
            "are left out."
        )
    else:
        show.sentence("Its exit rate is unknown: the log ends too soon after most of its views.")
    onward, inward = st.columns(2)
    if next_pages := traffic.next_pages(state):
        with onward:
            title = (
                f"Next page: share of {'views' if exits else 'those who go on'}, with 95% intervals"
            )
            show.chart(share_bars(next_pages, title), "next pages")
    if ways_in := traffic.ways_in(state):
        with inward:
            show.chart(
                share_bars(ways_in, "Ways in: share of views, by the page before"), "ways in"
            )


@st.fragment
def merging(learning: Learning) -> None:
    settings = learning.automaton.settings
    if not settings.merge:
        show.notice(
            "Merging is switched off, so there is nothing to replay. Switch it on under Options."
        )
        return
    identity = f"replay-{work.sessions().digest[:16]}-{settings.model}-{settings.alpha}"
    first = min(max(components.requested_frame(identity), 0), len(learning.trace))
    data = {
        "id": identity,
        "overview": replay.overview(learning),
        "frames": replay.reel(learning, first),
    }
    components.replay(msgspec.to_builtins(data), identity)


def ways_in_that_matter() -> None:
    if not work.sessions().in_click_order:
        show.notice(
            "These sessions are not in click order, so they cannot show how anyone arrived."
        )
        return
    found = arrivals()
    standing = [arrival for arrival in found if not arrival.explained_by]
    if not standing:
        show.notice(
            "On no page does the next step go with the way in, beyond what chance or a mix of "
            "visitors explains."
        )
    else:
        checks = (
            " Each still holds when sessions are compared within the same "
            f"{listed(standing[0].checked, 'or')}."
            if standing[0].checked
            else " This data has no devices or times, so a mix of those cannot be ruled out."
        )
        show.aside(
            "Counted from the sessions, ranked by traffic times difference. These are "
            f"associations, not causes.{checks}"
        )
    for place, arrival in enumerate(standing[:_MOST_ARRIVALS_DRAWN]):
        text, picture = st.container(border=True).columns([1, 1], vertical_alignment="center")
        with text:
            show.heading(arrival.page)
            show.sentence(arrival.sentence)
        with picture:
            shares = {arrival.way_text: arrival.by_this_way, "another way": arrival.by_other_ways}
            show.chart(
                share_bars(shares, "Share of sessions, with 95% intervals", [BLUE, GREY]),
                f"arrival {place}",
            )
    if found:
        rows = [
            (a.page, a.sentence, round(a.sessions_affected), listed(a.explained_by)) for a in found
        ]
        show.table(
            pd.DataFrame(rows, columns=["page", "finding", "sessions affected", "explained by"]),
            "ways-in",
        )


def clusters(learning: Learning) -> None:
    found = page_clusters(learning.automaton)
    if not found:
        show.notice("No state takes in more than one page.")
        return
    show.aside(
        "Each page is listed with the state that most of its views lead to; purity is the share "
        "that do. "
        "Rare pages all fall into the first state for lack of data, so its cluster says little."
    )
    names = traffic_of(learning)[1]
    rows = [(names[c.state], len(c.pages), c.views, c.purity, ", ".join(c.pages)) for c in found]
    show.table(
        pd.DataFrame(rows, columns=["state", "size", "views", "purity", "pages"]),
        "clusters",
        {"purity": "percent"},
    )


def transitions(learning: Learning) -> None:
    automaton = learning.automaton
    with st.container(horizontal=True, gap="medium"):
        for suffix, label in zip(
            SUFFIXES, ("The model (JSON)", "For Graphviz (DOT)", "Transitions (CSV)"), strict=True
        ):
            show.download(label, partial(export_automaton, automaton, suffix), f"automaton{suffix}")
    if len(automaton.edge_pages) > _MOST_TRANSITIONS_LISTED:
        show.aside(
            f"{len(automaton.edge_pages):,} transitions are too many to list here. The downloads "
            "have them all."
        )
        return
    table = work.remembered(
        ("transitions", automaton.settings),
        lambda: transitions_frame(automaton).sort_values("count", ascending=False, kind="stable"),
    )
    show.table(table, "transitions", {"share": "percent"})
