"""The views of the Canonical behaviors page."""

from typing import TYPE_CHECKING

import streamlit as st

from navcore.charts import behaviors as charts
from navcore.charts.cards import alignment_table, behavior_cards, chips
from navcore.core.output import table_csv
from navcore.core.wording import counted, letter, listed, path_text, percent, shortened, typed_path
from navcore.ui.widgets import components, show, work
from navcore.ui.widgets.binding import choice

if TYPE_CHECKING:
    from navcore.canonical.behaviors import BehaviorGroup

_MOST_CARDS = 30
_UNEXPLAINED = -1


def cards(group: "BehaviorGroup") -> None:
    st.html(behavior_cards(group, _MOST_CARDS))
    more = len(group.behaviors) - _MOST_CARDS
    notes = [f"{more:,} smaller behaviors are in the download." * (more > 0), group.remainder]
    if group.cut and group.cut.gap is not None:
        notes.append(
            f"This set is within {group.cut.gap:.2%} of the best value that any set could have."
        )
    show.aside(
        " ".join([*notes, f"The mean distance to the nearest path is {group.mean_distance:.2f}."])
    )
    show.download(
        "Every session with its behavior", lambda: table_csv(group.to_frame()), "behaviors.csv"
    )
    typed = choice("typed path", "")
    st.text_input(
        "Which behavior is this path?",
        placeholder=path_text(group.behaviors[0].pages[:3]),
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
        st.html(alignment_table(group.behaviors[place].pages, [(path, 1)]))


def page_graph(group: "BehaviorGroup") -> None:
    components.diagram(charts.page_graph(charts.families_of(group)), "page-graph")
    drawn = sum(behavior.share for behavior in group.behaviors[: charts.MOST_DRAWN])
    show.aside(
        "Canonical paths are bold, in the colours of their cards, and their commonest variants "
        f"thin. Showing the behaviors of {percent(drawn)} of the compared sessions."
    )


def members(group: "BehaviorGroup") -> None:
    titles = {
        place: f"{letter(place)}: {shortened(path_text(b.pages), 110)}"
        for place, b in enumerate(group.behaviors)
    }
    titles |= {_UNEXPLAINED: "Unexplained sessions"} if group.unexplained else {}
    bound = choice("behavior", 0, titles)
    st.selectbox(
        "Behavior",
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        **bound.among(titles),
    )
    if bound.value == _UNEXPLAINED:
        paths, total = group.variants(None, 15), group.unexplained
        st.html(
            "".join(
                f'<p class="aside">{counted(count, "session")}</p>{chips(path)}'
                for path, count in paths
            )
        )
    else:
        behavior = group.behaviors[bound.value]
        paths, total = group.variants(bound.value, 15), behavior.sessions
        st.html(alignment_table(behavior.pages, paths))
    show.aside(
        f"The commonest paths: {sum(count for _, count in paths):,} of {counted(total, 'session')}."
    )


def session_map(group: "BehaviorGroup") -> None:
    figure, caption = charts.session_map(group)
    show.chart(figure, "session map")
    show.aside(caption)


def how_many(place: int) -> None:
    project = work.project()
    settings, table = project.settings.canonical, project.compare_sizes(place).to_frame()
    is_cut, name = settings.method == "cut", str(table.columns[0])
    now = settings.lambda_ if is_cut else len(project.behaviors(place).behaviors)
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


def all_groups() -> None:
    found = work.project().compare_groups()
    show.aside(found.sentence)
    show.table(found.to_frame(), "groups", {"coverage": "percent", "mean distance": "%.2f"})
