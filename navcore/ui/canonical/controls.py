"""The controls of the Canonical behaviors page."""

import streamlit as st

from navcore.ui.widgets import files, pickers, work
from navcore.ui.widgets.binding import choice, setting

_METHODS = {"cover": "Cover", "cut": "Cut"}
_COSTS = {"unit": "Unit: all pages differ alike", "link": "Link distance between pages"}
_BY_PAGES = {"entry": "Entry page", "last": "Last page", "entry-last": "Entry and last page"}
_MOST_GROUPS_LISTED = 1000


def controls() -> int:
    """Returns the chosen group."""
    project = work.project()
    settings = project.settings.canonical
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        _group_by()
    group_slot = row.container(width=290) if settings.group_by else None
    row.segmented_control(
        "Level",
        ["pages", "areas"],
        format_func=str.capitalize,
        required=True,
        help="Among areas, visits are alike if they are spent in the same areas in the same order.",
        **setting("canonical", "level", lambda _: project.behavior_level).as_default,
    )
    row.segmented_control(
        "Method",
        _METHODS,
        format_func=_METHODS.__getitem__,
        required=True,
        help="The cover picks k medoids. The cut is the canonical set of Mankowski and others "
        "(2009).",
        **setting("canonical", "method").as_default,
    )
    if settings.method == "cut":
        row.slider(
            "Lambda",
            0.0,
            1.0,
            step=0.01,
            width=170,
            help="Higher gives fewer paths.",
            **setting("canonical", "lambda_", float).as_value,
        )
    else:
        row.selectbox(
            "Paths",
            format_func=lambda k: str(k or "As suggested"),
            width=150,
            **setting("canonical", "k").among(range(21)),
        )
    with row.popover("Options"):
        _options()
    if group_slot is None:
        return 0
    groups = project.groups()
    names = [groups.name(place) for place in range(min(len(groups), _MOST_GROUPS_LISTED))]
    # By name, since a segment changes the order of the groups.
    sizes, bound = (
        dict(zip(names, groups.sizes, strict=False)),
        choice(f"group of {settings.group_by}", names[0], names),
    )
    group_slot.selectbox(
        "Group", format_func=lambda name: f"{name} ({sizes[name]:,})", **bound.among(names)
    )
    return names.index(bound.value)


def for_coders() -> None:
    """Those that shape the sheet and the comparison. The cut runs at every lambda there."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _group_by()
        with st.popover("Options"):
            _choice_of_paths()


def _group_by() -> None:
    titles = {"": "Nothing: all sessions"} | _BY_PAGES
    st.selectbox(
        "Group by",
        format_func=lambda name: titles.get(name, name),
        width=180,
        **setting("canonical", "group_by").among(
            ["", *work.project().selected.attributes, *_BY_PAGES]
        ),
    )


def _choice_of_paths() -> None:
    pickers.page("Only sessions that reach", setting("canonical", "reaching"), none="Any page")
    st.toggle(
        "Leave out failed attempts",
        disabled=not work.project().has_failed_attempts,
        help="For studies that record outcomes. The 2009 paper left them out.",
        **setting("canonical", "drop_failed").as_value,
    )
    st.selectbox(
        "Cost of replacing a page",
        format_func=_COSTS.__getitem__,
        **setting("canonical", "cost").among(_COSTS),
    )
    files.links_input()
    st.selectbox(
        "Smallest group",
        format_func=lambda size: f"{size:,}" if size else "10 where there are many groups",
        **setting("canonical", "smallest_group").among((0, 1, 2, 5, 10, 20, 50, 100)),
    )


def _options() -> None:
    _choice_of_paths()
    st.slider(
        "Unexplained beyond this distance",
        0.0,
        1.0,
        step=0.05,
        help="The share of the longer path, or of a visit among areas, that must change.",
        **setting("canonical", "unexplained_above", float).as_value,
    )
    st.radio(
        "Solver for the cut",
        horizontal=True,
        **setting("canonical", "solver").among(["low-rank", "cvxpy"]),
    )
