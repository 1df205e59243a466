"""The views of the Canonical behaviors page."""

from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from navcore.charts import behaviors as charts
from navcore.charts.cards import alignment_table
from navcore.core.output import table_csv
from navcore.core.wording import counted, letter, listed, path_text, percent, typed_path
from navcore.ui.shell import tab
from navcore.ui.widgets import components, levels, show, work
from navcore.ui.widgets.behavior_cards import MOST_CARDS, clickable_cards
from navcore.ui.widgets.binding import choice
from navcore.ui.widgets.session_table import keep_ids_switch

if TYPE_CHECKING:
    from navcore.canonical.behaviors import BehaviorGroup
    from navcore.project import Project

_VIEW = "canonical"


def cards(group: "BehaviorGroup", place: int) -> None:
    project = work.project()
    clickable_cards(group, _VIEW)
    more = len(group.behaviors) - MOST_CARDS
    notes = [
        f"The shares are of all {counted(len(group.sessions), 'session')}.",
        f"The goal is {group.goal}." * bool(group.goal),
        "Each path is a real session. Click a card for its sessions"
        + (", or an area for its pages." if group.level == "areas" else "."),
        f"{more:,} smaller behaviors are in the download." * (more > 0),
        f"The mean distance to the nearest path is {group.mean_distance:.2f}.",
        project.groups().note,
    ]
    if group.cut and group.cut.gap is not None:
        notes.append(
            f"This set is within {group.cut.gap:.2%} of the best value that any set could have."
        )
    show.aside(" ".join(filter(None, notes)))
    with st.container(horizontal=True, vertical_alignment="center"):
        show.download(
            "Every session with its behavior" + ", in all groups" * bool(group.options.group_by),
            partial(_labels, tab.current().project),
            "behaviors.csv",
        )
        keep_ids_switch("labels")
    typed = choice("typed path", "")
    st.text_input(
        "Which behavior is this path?",
        placeholder=path_text(group.behaviors[0].example.pages[:3]),
        **typed.as_value,
    )
    if path := typed_path(typed.value):
        _classify(group, path)


def _classify(group: "BehaviorGroup", path: list[str]) -> None:
    place, distance = group.classify(path)
    verdict = (
        "Unexplained: the nearest behavior is" if place is None else f"Behavior {letter(place)},"
    )
    unknown = [page for page in path if not work.project().sessions.has_page(page)]
    show.sentence(
        f"{verdict} at distance {distance:.2f}."
        + f" No session views {listed(unknown, 'or')}." * bool(unknown)
    )
    if place is not None:
        st.html(alignment_table(group.behaviors[place].example.pages, [(path, 1)]))


def _labels(project: "Project") -> bytes:
    return table_csv(project.canonical_behaviors().to_frame())


def pictures(group: "BehaviorGroup", place: int) -> None:
    opened = levels.opened_areas(_VIEW) if group.level == "areas" else ()
    closed = [area for area in group.site.openable if area not in opened]
    if opened:
        with st.container(horizontal=True):
            levels.closing_buttons(_VIEW)
    components.diagram(
        charts.page_graph(charts.families_of(group, opened), closed),
        "page-graph",
        lambda key: levels.open_area(_VIEW, closed[key]),
    )
    drawn = sum(behavior.share for behavior in group.behaviors[: charts.MOST_DRAWN])
    show.aside(
        "Canonical paths are bold, in the colours of their cards, and their commonest variants "
        f"thin. Showing the behaviors of {percent(drawn)} of the compared sessions."
    )
    figure, caption = charts.session_map(group)
    show.chart(figure, "session map")
    show.aside(caption)


def how_many(group: "BehaviorGroup", place: int) -> None:
    project = work.project()
    settings, table = project.settings.canonical, project.compare_sizes(place).to_frame()
    is_cut, name = settings.method == "cut", str(table.columns[0])
    now = settings.lambda_ if is_cut else len(group.behaviors)
    panels = {"behaviors": "d"} if is_cut else {}
    panels |= {"coverage": ".0%", "mean distance": ".2f"}
    for column, (title, style) in zip(st.columns(len(panels)), panels.items(), strict=True):
        with column:
            show.chart(
                charts.curve(
                    table[name].tolist(),
                    table[title].tolist(),
                    name,
                    title.capitalize(),
                    now,
                    style,
                ),
                title,
            )
    methods = project.compare_methods(place)
    show.heading("The two methods on this group")
    show.aside(methods.sentence)
    show.table(methods.to_frame(), "methods", {"coverage": "percent", "mean distance": "%.3f"})
    if settings.group_by:
        found = project.compare_groups()
        show.heading("All groups")
        show.aside(found.sentence)
        show.table(found.to_frame(), "groups", {"coverage": "percent", "mean distance": "%.2f"})
