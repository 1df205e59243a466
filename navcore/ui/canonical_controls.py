"""The controls of the Canonical behaviors page, and the groups and measure that they choose."""

import streamlit as st

from navcore.canonical.cut import MAX_PATHS
from navcore.canonical.groups import BY_PAGES, Groups, outcomes, split_into_groups
from navcore.canonical.links import Links
from navcore.canonical.measures import LinkCost, Measure, UnitCost
from navcore.canonical.search import site_links
from navcore.core.sessions import Sessions
from navcore.core.settings.analysis import CanonicalSettings
from navcore.ingest.formats.side_tables import read_links
from navcore.ingest.io.source import Source
from navcore.ui import pickers, uploading, work, workspace
from navcore.ui.binding import change, choice, chosen, setting

_METHODS = {"cover": "Cover", "cut": "Cut (the paper's)"}
_COSTS = {"unit": "Unit: all pages differ alike", "link": "Link distance between pages"}
_MOST_GROUPS_LISTED = 1000


def settings() -> CanonicalSettings:
    return workspace.current().settings.canonical


def groups() -> Groups:
    return work.computed(
        ("groups", settings().group_by, settings().reaching),
        lambda _: split_into_groups(work.sessions(), settings()),
    )


def controls() -> int:
    """Returns the chosen group."""
    attributes = work.sessions().attributes
    groupings = {"": "Nothing: all sessions"} | {name: name for name in attributes} | BY_PAGES
    if settings().group_by not in groupings:
        change("canonical", group_by="")
    row = st.container(horizontal=True, vertical_alignment="bottom")
    row.selectbox(
        "Group by",
        groupings,
        format_func=groupings.__getitem__,
        width=190,
        **setting("canonical", "group_by"),
    )
    group_slot = row.container(width=330) if settings().group_by else None
    row.segmented_control(
        "Method",
        _METHODS,
        format_func=_METHODS.__getitem__,
        required=True,
        **setting("canonical", "method"),
    )
    if settings().method == "cut":
        row.slider(
            "Lambda",
            0.0,
            1.0,
            step=0.01,
            width=170,
            help="Higher gives fewer paths.",
            **setting("canonical", "lambda_", float),
        )
    else:
        counts = sorted({*range(21), settings().k})
        row.selectbox(
            "Paths",
            counts,
            format_func=lambda k: str(k or "As suggested"),
            width=150,
            **setting("canonical", "k"),
        )
    with row.popover("Options"):
        _options()
    if group_slot is None:
        return 0
    found = groups()
    places = range(min(len(found), _MOST_GROUPS_LISTED))
    options = choice(f"group of {settings().group_by}", 0, places)
    return int(
        group_slot.selectbox(
            "Group",
            places,
            format_func=lambda g: f"{found.name(g)} ({found.sizes[g]:,})",
            **options,
        )
    )


def _options() -> None:
    pages = ["", *pickers.pages_by_traffic()]
    if settings().reaching not in pages:
        change("canonical", reaching="")
    st.selectbox(
        "Only sessions that reach",
        pages,
        format_func=lambda page: page or "Any page",
        **setting("canonical", "reaching"),
    )
    _, failed = outcomes(work.sessions())
    st.toggle(
        "Leave out failed attempts",
        disabled=not failed.any(),
        help="For studies that record whether each attempt succeeded.",
        **setting("canonical", "drop_failed"),
    )
    st.selectbox(
        "Cost of replacing a page",
        _COSTS,
        format_func=_COSTS.__getitem__,
        **setting("canonical", "cost"),
    )
    uploading.side_files(
        "The site's links, two pages a line. Otherwise the observed transitions are used.",
        "links",
        _read_link_files,
    )
    st.slider(
        "Unexplained beyond this distance",
        0.0,
        1.0,
        step=0.05,
        help="The share of the longer path that would have to change.",
        **setting("canonical", "unexplained_above", float),
    )
    st.radio(
        "Solver for the cut", list(MAX_PATHS), horizontal=True, **setting("canonical", "solver")
    )


def _read_link_files(sources: list[Source]) -> Sessions:
    pairs = Sessions.from_paths(pair for source in sources for pair in read_links(source))
    site_links(work.sessions(), pairs)
    return pairs


def links() -> Links:
    return work.remembered(
        ("site links", chosen("links")), lambda: site_links(work.sessions(), chosen("links"))
    )


def measure() -> Measure:
    return LinkCost(links()) if settings().cost == "link" else UnitCost()
