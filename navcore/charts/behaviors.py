"""Charts of canonical behaviors."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from urllib.parse import unquote

import numpy as np
import plotly.graph_objects as go

from navcore.canonical.agreement import LAMBDAS, Agreement
from navcore.canonical.behaviors import BehaviorGroup
from navcore.canonical.details import path_map
from navcore.canonical.detours import without_repeats
from navcore.charts.diagram import Arrow, Box, draw
from navcore.charts.style import BLUE, GREY, figure, inert, nth_colour
from navcore.core.wording import letter, path_text, percent

Path = tuple[str, ...]
# A bold path and the thin paths of the same colour.
Family = tuple[Path, Sequence[Path]]

MOST_DRAWN = 10
_MOST_PAGES, _MOST_COLUMNS, _MOST_ROWS = 32, 9, 6


def families_of(group: BehaviorGroup, opened: Sequence[str] = ()) -> list[Family]:
    return [
        (
            tuple(step for step, _ in behavior.example.steps(opened)),
            [without_repeats(path) for path, _ in group.variants(label, 6, opened)],
        )
        for label, behavior in enumerate(group.behaviors[:MOST_DRAWN])
    ]


def page_graph(families: Sequence[Family], openable: Sequence[str] = ()) -> str:
    """The 2009 paper's Figure 2: canonical paths bold, their variants thin in the same colour.

    The button on an area has that area's place among `openable` as its key.
    """
    bold = [(place, path) for place, (path, _) in enumerate(families)]
    thin = [
        (place, paths[rank])
        for rank in range(30)
        for place, (_, paths) in enumerate(families)
        if rank < len(paths)
    ]
    # A page that several bold paths share stands as far right as any of them needs it.
    columns: dict[str, int] = {}
    for _, path in bold:
        for column, page in enumerate(dict.fromkeys(path[:_MOST_PAGES])):
            columns[page] = min(max(column, columns.get(page, 0)), _MOST_COLUMNS - 1)
    lanes: dict[str, int] = {}
    drawn = []
    for is_bold, (place, path) in [(True, entry) for entry in bold] + [
        (False, entry) for entry in thin
    ]:
        added = _placed(path, columns)
        heights = Counter(added.values())
        fits = all(
            heights[added[page]] <= _MOST_ROWS for page in added.keys() - columns.keys()
        ) and len(added) <= max(_MOST_PAGES, len(columns))
        if is_bold or fits:
            columns, lanes = added, dict.fromkeys(path, place) | lanes
            drawn.append((is_bold, place, path))
    # Where all paths end on one page, it belongs at the far right.
    if len(ends := {path[-1] for _, _, path in drawn}) == 1 and columns[goal := ends.pop()]:
        columns[goal] = 1 + max(column for page, column in columns.items() if page != goal)
    pages = sorted(columns, key=lanes.__getitem__)
    buttons = {area: (key, "+", f"Open {area}") for key, area in enumerate(openable)}
    boxes = [
        Box(None, columns[page], unquote(page), "", "", page, GREY, toggle=buttons.get(page))
        for page in pages
    ]
    widths: dict[tuple[str, str, int], float] = {}
    for is_bold, place, path in drawn:
        for step in pairwise(path):
            if set(step) <= columns.keys():
                widths.setdefault((*step, place), 3.6 if is_bold else 0.9)
    arrows = [
        Arrow(
            pages.index(source),
            pages.index(target),
            width,
            f"{letter(place)}: {path_text((source, target))}",
            nth_colour(place),
        )
        for (source, target, place), width in widths.items()
    ]
    return draw(boxes, arrows, "The pages, with canonical paths in bold and their variants thin")


def _placed(path: Path, columns: dict[str, int]) -> dict[str, int]:
    """With each new page of the path one column after the page before it."""
    added, column = dict(columns), -1
    for page in path[:_MOST_PAGES]:
        column = added.setdefault(page, min(column + 1, _MOST_COLUMNS - 1))
    return added


def session_map(group: BehaviorGroup) -> tuple[go.Figure, str]:
    plane = path_map(group)
    canonical, shown = set(group.canonical), without_repeats if group.site.areas else tuple
    traces = []
    for label in np.unique(plane.labels).tolist():
        places = np.flatnonzero(plane.labels == label).tolist()
        paths = [plane.paths[place] for place in places]
        traces.append(
            go.Scatter(
                x=plane.points[places, 0],
                y=plane.points[places, 1],
                name=letter(label) if label >= 0 else "unexplained",
                mode="markers+text",
                text=[letter(label) if path in canonical else "" for path in paths],
                textposition="top center",
                marker={
                    "color": nth_colour(label),
                    "size": 6 + 26 * np.sqrt(plane.counts[places] / max(plane.counts.max(), 8)),
                    "symbol": ["diamond" if path in canonical else "circle" for path in paths],
                    "opacity": 0.75,
                },
                hovertext=[
                    f"{inert(path_text(shown(path)), 110)}<br>Sessions: {plane.counts[place]:,}"
                    for path, place in zip(paths, places, strict=True)
                ],
                hoverinfo="text",
            )
        )
    caption = (
        "Each mark is a path, sized by its sessions; diamonds are canonical. Similar paths lie "
        "close, as far as two "
        f"dimensions allow. Showing {percent(plane.share_shown)} of the compared sessions."
    )
    chart = figure(*traces, height=460, legend=True)
    return chart.update_xaxes(visible=False).update_yaxes(visible=False), caption


def curve(
    x: Sequence[float],
    y: Sequence[float],
    x_title: str,
    y_title: str,
    current: float,
    tick_format: str,
) -> go.Figure:
    chart = figure(
        go.Scatter(x=x, y=y, mode="lines+markers", line_color=BLUE, name=""),
        height=280,
        x_title=x_title,
        y_title=y_title,
    )
    chart.add_vline(x=current, line={"dash": "dot", "color": GREY})
    return chart.update_yaxes(rangemode="tozero", tickformat=tick_format)


def error_curves(agreements: Sequence[Agreement]) -> go.Figure:
    """The 2009 paper's Figure 3."""
    lines = [
        go.Scatter(
            x=LAMBDAS,
            y=agreement.errors[:, column],
            name=f"{inert(agreement.coder, 24)}: {name}",
            mode="lines",
            line={"color": nth_colour(place), "dash": dash, "width": 3 if dash == "solid" else 1.3},
        )
        for place, agreement in enumerate(agreements)
        for column, name, dash in (
            (2, "overall", "solid"),
            (0, "size", "dash"),
            (1, "cover", "dot"),
        )
    ]
    chart = figure(
        *lines, height=340, x_title="lambda", y_title="Error, averaged over tasks", legend=True
    )
    return chart.update_yaxes(rangemode="tozero").update_layout(hovermode="x unified")
