"""Charts of canonical behaviors."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import plotly.graph_objects as go

from navcore.canonical.agreement import LAMBDAS, Agreement
from navcore.canonical.behaviors import BehaviorGroup
from navcore.canonical.details import path_map
from navcore.canonical.detours import without_repeats
from navcore.charts.diagram import Arrow, Box, draw
from navcore.charts.layers import layered
from navcore.charts.style import BLUE, GREEN, GREY, figure, inert, nth_colour
from navcore.core.wording import START, letter, path_text, percent, readable

Path = tuple[str, ...]
# A bold path and the thin paths of the same colour.
Family = tuple[Path, Sequence[Path]]

MOST_DRAWN = 10
_MOST_PAGES, _MOST_ARROWS, _BOLD, _THIN = 26, 36, 3.6, 0.9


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
    bold = [(place, path[:_MOST_PAGES]) for place, (path, _) in enumerate(families)]
    widths: dict[tuple[str, str, int], float] = {}
    pages = {START: 0.0}
    for width, paths in ((_BOLD, bold), (_THIN, _by_rank(families))):
        for place, path in paths:
            if width == _BOLD or (
                len(pages.keys() | {*path}) <= _MOST_PAGES and len(widths) < _MOST_ARROWS
            ):
                # A page that several bold paths share stands as far right as any of them needs it.
                for depth, page in enumerate(dict.fromkeys(path), 1):
                    pages[page] = (
                        max(depth, pages.get(page, 0))
                        if width == _BOLD
                        else pages.get(page, depth - 0.5)
                    )
                widths = {(a, b, place): width for a, b in pairwise((START, *path))} | widths
    order = sorted(pages, key=pages.__getitem__)
    if len({path[0] for _, path in bold}) == 1 and sum(a == START for a, _, _ in widths) <= len(
        bold
    ):
        order, widths = order[1:], {key: width for key, width in widths.items() if key[0] != START}
    weights = Counter[tuple[str, str]]()
    for (source, target, _), width in widths.items():
        weights[source, target] += round(width)
    # Where all bold paths end on one page, it belongs at the far right.
    ends = {path[-1] for _, path in bold} - {order[0]}
    places = layered(order, weights, ends if len(ends) == 1 else ())
    buttons = {area: (key, "+", f"Open {area}") for key, area in enumerate(openable)}
    boxes = [
        Box(None, column, "Start", "", "", "", GREEN, is_small=True, row=row)
        if page == START
        else Box(
            None, column, readable(page), "", "", page, GREY, row=row, toggle=buttons.get(page)
        )
        for page in order
        for column, row in [places[page]]
    ]
    arrows = [
        Arrow(
            order.index(source),
            order.index(target),
            width,
            f"{letter(place)}: {path_text((source, target))}",
            nth_colour(place),
            letter(place) * (width == _BOLD and source == order[0]),
        )
        for (source, target, place), width in widths.items()
        if source != START or width == _BOLD
    ]
    return draw(boxes, arrows, "The pages, with canonical paths in bold and their variants thin")


def _by_rank(families: Sequence[Family]) -> list[tuple[int, Path]]:
    """The commonest variant of each family, then the second commonest, and so on."""
    ranked = (
        (rank, place, path)
        for place, (_, paths) in enumerate(families)
        for rank, path in enumerate(paths)
    )
    return [(place, path) for _, place, path in sorted(ranked)]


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
