"""The views of the Canonical behaviors page."""

import re
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from navcore.canonical.agreement import LAMBDAS
from navcore.canonical.behaviors import UNEXPLAINED, BehaviorGroup, letter
from navcore.canonical.cut import MAX_PATHS
from navcore.canonical.details import variants
from navcore.canonical.search import Search
from navcore.charts import behaviors as charts
from navcore.charts.cards import alignment_table, behavior_cards, chips
from navcore.core.errors import InputError
from navcore.core.output import table_csv
from navcore.core.progress import Progress
from navcore.core.wording import counted, listed, path_text, percent, shortened
from navcore.ingest.formats.sequences import ARROW
from navcore.ui import components, show, work
from navcore.ui.binding import choice, chosen
from navcore.ui.canonical_controls import groups, links, measure, settings

_MOST_CARDS, _MOST_GROUPS_RUN, _MOST_PATHS_FOR_CURVES = 30, 200, 400


@dataclass(frozen=True)
class Found:
    search: Search
    group: BehaviorGroup
    key: tuple[object, ...]


def found_in(place: int) -> Found:
    own, all_groups = settings(), groups()
    key = (own.group_by, own.reaching, own.drop_failed, own.cost, chosen("links"), place)
    search = work.remembered(
        ("search", key),
        lambda: Search(
            all_groups.name(place), work.sessions(), all_groups.members(place), measure(), own
        ),
    )
    with st.spinner("Comparing paths"):
        return Found(search, work.computed((own, key), lambda _: search.run(own)), (own, key))


def cards(found: Found) -> None:
    group = found.group
    site = links() if work.sessions().in_click_order else None
    st.html(behavior_cards(group.behaviors[:_MOST_CARDS], site))
    more = len(group.behaviors) - _MOST_CARDS
    notes = [
        f"{more:,} smaller behaviors are in the download." if more > 0 else "",
        group.remainder,
    ]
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
    typed = st.text_input(
        "Which behavior is this path?",
        placeholder=path_text(group.behaviors[0].pages[:3]),
        **choice("typed path", ""),
    )
    if typed.strip():
        _classify(group, typed)


def _classify(group: BehaviorGroup, typed: str) -> None:
    marks = f"{ARROW}|;" if re.search(f"{ARROW}|;", typed) else "," if "," in typed else r"\s+"
    path = [page.strip() for page in re.split(marks, typed) if page.strip()]
    if not path:
        return
    place, distance = group.classify(path)
    verdict = (
        "Unexplained: the nearest behavior is" if place is None else f"Behavior {letter(place)},"
    )
    unknown = [page for page in path if page not in work.sessions().pages]
    show.sentence(
        f"{verdict} at distance {distance:.2f}."
        + (f" No session views {listed(unknown, 'or')}." if unknown else "")
    )
    if place is not None:
        st.html(alignment_table(group.behaviors[place].pages, [(path, 1)]))


def page_graph(found: Found) -> None:
    group = found.group
    components.diagram(
        work.remembered(
            ("page graph", found.key), lambda: charts.page_graph(charts.families_of(group))
        ),
        "page-graph",
    )
    drawn = group.behaviors[: charts.MOST_DRAWN]
    show.aside(
        "Canonical paths are bold, in the colours of their cards, and their commonest variants "
        "thin. "
        f"Showing the behaviors of {percent(sum(behavior.share for behavior in drawn))} of the "
        "compared sessions."
    )


def members(found: Found) -> None:
    group = found.group
    titles = {
        place: f"{letter(place)}: {shortened(path_text(b.pages), 110)}"
        for place, b in enumerate(group.behaviors)
    }
    titles |= {UNEXPLAINED: "Unexplained sessions"} if group.unexplained else {}
    label = st.selectbox(
        "Behavior",
        titles,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        **choice("behavior", 0, titles),
    )
    paths = variants(group, label, 15)
    if label == UNEXPLAINED:
        st.html(
            "".join(
                f'<p class="aside">{counted(count, "session")}</p>{chips(path)}'
                for path, count in paths
            )
        )
    else:
        st.html(alignment_table(group.behaviors[label].pages, paths))
    total = group.unexplained if label == UNEXPLAINED else group.behaviors[label].sessions
    show.aside(
        f"The commonest paths: {sum(count for _, count in paths):,} of {counted(total, 'session')}."
    )


def session_map(found: Found) -> None:
    figure, caption = work.remembered(
        ("session map", found.key), lambda: charts.session_map(found.group)
    )
    show.chart(figure, "session map")
    show.aside(caption)


def how_many(found: Found) -> None:
    own, search = settings(), found.search
    paths = len(search.distinct.counts)
    is_cut = own.method == "cut"
    if is_cut and paths > _MOST_PATHS_FOR_CURVES:
        show.notice(
            f"The curves solve the cut {len(LAMBDAS)} times, so they are drawn for up to "
            f"{_MOST_PATHS_FOR_CURVES} distinct paths. This group has {paths:,}."
        )
        return
    steps: list[float] = list(LAMBDAS) if is_cut else list(range(1, min(12, paths) + 1))

    def run_all(progress: Progress) -> pd.DataFrame:
        rows = []
        for place, step in enumerate(steps):
            progress(place / len(steps), "Trying other sizes")
            rows.append(_row(search.run(own.changed(**{"lambda_" if is_cut else "k": step}))))
        return pd.DataFrame(rows)

    table = work.computed(("curves", found.key), run_all)
    name, now = ("lambda", own.lambda_) if is_cut else ("k", len(found.group.behaviors))
    panels = (("behaviors", "d"), ("coverage", ".0%"), ("mean distance", ".2f"))[
        0 if is_cut else 1 :
    ]
    for column, (title, style) in zip(st.columns(len(panels)), panels, strict=True):
        with column:
            show.chart(
                charts.curve(steps, table[title].tolist(), name, title.capitalize(), now, style),
                title,
            )
    _both_methods(found)


def _both_methods(found: Found) -> None:
    show.heading("The two methods on this group")
    own, search = settings(), found.search
    variations = {"Cover, as suggested": own.changed(method="cover", k=0)}
    if len(search.distinct.counts) <= MAX_PATHS[own.solver]:
        cut = own.changed(method="cut")
        size = len(work.computed((cut, found.key[1]), lambda _: search.run(cut)).behaviors)
        variations[f"Cut, lambda {own.lambda_:g}"] = cut
        if size <= 50:
            variations["Cover, as many paths as the cut"] = own.changed(method="cover", k=size)
    else:
        show.aside(
            f"The cut takes at most {MAX_PATHS[own.solver]:,} distinct paths, and this group has "
            f"{len(search.distinct.counts):,}."
        )
    rows = work.remembered(
        ("methods", found.key),
        lambda: [
            {"method": name} | _row(search.run(variant)) for name, variant in variations.items()
        ],
    )
    show.table(pd.DataFrame(rows), "methods", {"coverage": "percent", "mean distance": "%.3f"})


def all_groups() -> None:
    own, found, chosen_measure = settings(), groups(), measure()
    count = min(len(found), _MOST_GROUPS_RUN)

    def run_all(progress: Progress) -> pd.DataFrame:
        rows = []
        for place in range(count):
            progress(place / count, f"Group {place + 1} of {count}")
            row: dict[str, object] = {"group": found.name(place), "sessions": found.sizes[place]}
            try:
                group = Search(
                    found.name(place), work.sessions(), found.members(place), chosen_measure, own
                ).run(own)
            except InputError as error:
                rows.append(row | {"commonest behavior": str(error)})
                continue
            commonest = path_text(group.behaviors[0].pages) if group.behaviors else ""
            rows.append(
                row | {"failed": group.failed} | _row(group) | {"commonest behavior": commonest}
            )
        return pd.DataFrame(rows)

    table = work.computed(("all groups", own, chosen("links")), run_all)
    show.table(table, "groups", {"coverage": "percent", "mean distance": "%.2f"})
    if count < len(found):
        show.aside(f"The {count} largest of {len(found):,} groups. The command line runs them all.")


def _row(group: BehaviorGroup) -> dict[str, object]:
    return {
        "behaviors": len(group.behaviors),
        "coverage": group.coverage,
        "mean distance": group.mean_distance,
    }
