"""The parts of the Automaton page."""

from functools import partial

import msgspec
import streamlit as st

from navcore.charts.bars import share_bars
from navcore.charts.style import BLUE, GREY
from navcore.core.settings.models import AUTOMATON_NAMES, TITLES
from navcore.core.settings.report import View
from navcore.ui.shell import tab
from navcore.ui.widgets import components, show, work
from navcore.ui.widgets.binding import setting
from navcore.ui.widgets.pinning import pin_button
from navcore.ui.widgets.site_map import site_map

_MOST_ARRIVALS_DRAWN = 8
_MOST_TRANSITIONS_LISTED = 200_000
_DOWNLOADS = {
    ".json": "The model (JSON)",
    ".dot": "For Graphviz (DOT)",
    ".csv": "Transitions (CSV)",
}
ALPHA_HELP = (
    "The level of the Hoeffding or proportions test (Karampatziakis and others, 2004). A higher "
    "one keeps more states apart."
)


def learner_controls() -> None:
    st.selectbox(
        "Learner",
        format_func=TITLES.__getitem__,
        width=230,
        label_visibility="collapsed",
        **setting("automaton", "model").among(AUTOMATON_NAMES),
    )
    with st.popover("Options"):
        merge_options(
            "automaton", has_alpha=not work.project().settings.automaton.learner.is_anchored
        )


def merge_options(section: str, *, has_alpha: bool = True) -> None:
    st.number_input(
        "Alpha",
        min_value=1e-12,
        max_value=1.0,
        step=0.01,
        format="%g",
        disabled=not has_alpha,
        help=ALPHA_HELP,
        **setting(section, "alpha", lambda alpha: max(float(alpha), 1e-12)).as_value,
    )
    st.toggle(
        "Merge states",
        help="Off leaves the prefix tree or the HPA as it is.",
        **setting(section, "merge").as_value,
    )


def graph() -> None:
    project = work.project()
    chosen = project.settings.automaton
    # Only the anchored automaton's states each belong to one page, and so to one area.
    if chosen.learner.is_anchored and chosen.merge:
        found = site_map("graph", ["areas", "pages", "states"], project.readable_level)
    else:
        found = site_map("graph", ["states"], "states")
    folded = (
        " The states of a page are drawn as one, unless their difference holds up and can be "
        "named. States shows them all."
    )
    show.aside(found.sentence + folded * (found.level != "states"))


@st.fragment
def merging() -> None:
    project = tab.current().project
    settings = project.settings.automaton
    if not settings.merge:
        show.notice(
            "Merging is switched off, so there is nothing to replay. Switch it on under Options."
        )
        return
    identity = f"replay-{project.selected.digest[:16]}-{settings.model}-{settings.alpha}"
    overview, frames = project.replay(components.requested_frame(identity))
    data = {"id": identity, "overview": overview, "frames": frames}
    components.replay(msgspec.to_builtins(data), identity)


def ways_in_that_matter() -> None:
    arrivals = work.project().arrivals()
    if arrivals.standing:
        show.aside(f"{arrivals.sentence} These are associations, not causes.")
    else:
        show.notice(arrivals.sentence)
    for place, arrival in enumerate(arrivals.standing[:_MOST_ARRIVALS_DRAWN]):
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
    if arrivals.found:
        show.table(arrivals.to_frame(), "ways-in")
        pin_button(View(view="arrivals"))


def clusters() -> None:
    found = work.project().page_clusters()
    if found.to_frame().empty:
        show.notice(found.sentence)
    else:
        show.aside(found.sentence)
        show.table(found.to_frame(), "clusters", {"purity": "percent"})


def transitions() -> None:
    project = tab.current().project
    with st.container(horizontal=True, gap="medium"):
        for suffix, label in _DOWNLOADS.items():
            show.download(label, partial(project.export_automaton, suffix), f"automaton{suffix}")
    if (count := len(project.automaton().edge_pages)) > _MOST_TRANSITIONS_LISTED:
        show.aside(f"{count:,} transitions are too many to list here. The downloads have them all.")
    else:
        show.table(project.transitions().to_frame(), "transitions", {"share": "percent"})
        pin_button(View(view="transitions"))
