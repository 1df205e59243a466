"""A group's cards, and the panel of the one that is clicked."""

from typing import TYPE_CHECKING

import streamlit as st

from navcore.charts.cards import alignment_table, behavior_cards, path_list
from navcore.charts.html_bars import html_bars
from navcore.core.stats import Share
from navcore.core.wording import counted, letter
from navcore.ui.widgets import components, levels, show, work
from navcore.ui.widgets.picked import Pick
from navcore.ui.widgets.session_table import session_table

if TYPE_CHECKING:
    from navcore.canonical.behaviors import BehaviorGroup

MOST_CARDS = 30
_MOST_VARIANTS, _MOST_BARS = 8, 6


def clickable_cards(group: "BehaviorGroup", view: str, *, as_segment: bool = True) -> None:
    """`view` names it among the choices."""
    opened = levels.opened_areas(view) if group.site.areas else ()
    shape = group.sessions.digest, tuple((kind.name, kind.sessions) for kind in group.kinds)
    pick = Pick(f"{view} card", shape)

    def clicked(what: str, number: int) -> None:
        if what == "area":
            levels.open_area(view, group.site.openable[number])
        else:
            pick.set(None if number == pick.key else number)

    if opened:
        with st.container(horizontal=True):
            levels.closing_buttons(view)
    components.cards(
        behavior_cards(group, MOST_CARDS, opened=opened), f"{view} cards", pick.key, clicked
    )
    if (label := pick.key) is not None:
        kind = next(kind for kind in group.kinds if kind.label == label)
        title = f"{letter(label)}: {kind.name}" if label >= 0 else kind.name
        with pick.panel(title, group.rule(label) if as_segment else None)[0]:
            if label >= 0:
                _example(group, label)
            if not group.sessions.is_study:
                _bars(group, label, kind.sources, kind.devices)
            _variants(group, label, kind.sessions, opened)
            session_table(group.members(label), "behavior-sessions")


def _example(group: "BehaviorGroup", label: int) -> None:
    example = group.behaviors[label].example
    (who,) = work.project().participants(group.site.numbers.searchsorted([example.session]))
    st.html(path_list([(f"For example, {who}", example.pages)]))


def _bars(
    group: "BehaviorGroup", label: int, sources: dict[str, int], devices: dict[str, int]
) -> None:
    size = len(group.members(label))
    charts = {"Share that view each page": list(group.busiest_pages(label, _MOST_BARS).items())}
    for title, counts in (("Sources", sources), ("Devices", devices)):
        if counts:
            charts[title] = [(value, Share(n, size)) for value, n in counts.items()][:_MOST_BARS]
    for column, (title, shares) in zip(st.columns(len(charts)), charts.items(), strict=True):
        column.html(html_bars(shares, title))


def _variants(group: "BehaviorGroup", label: int, size: int, opened: tuple[str, ...]) -> None:
    paths = group.variants(label, _MOST_VARIANTS, opened)
    show.aside(f"The commonest paths: {sum(n for _, n in paths):,} of {counted(size, 'session')}.")
    if label >= 0 and group.level == "pages":
        st.html(alignment_table(group.behaviors[label].pages, paths))
    else:
        st.html(path_list([(counted(count, "session"), path) for path, count in paths]))
