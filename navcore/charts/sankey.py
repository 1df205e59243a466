"""Flows around a page as an SVG Sankey diagram, in which every stop and band can be clicked."""

from collections import Counter
from html import escape

from navcore.charts.diagram import clickable, diagram
from navcore.charts.style import GREY, RED, area_colour
from navcore.core.wording import (
    LEAVE,
    clicks_away,
    counted,
    distinct_labels,
    percent,
    repeats_text,
)
from navcore.journeys.flows import Flows, Stop

_WIDTH, _FLOW_HEIGHT, _BAR, _TOP = 1100, 300, 11, 26
_LABEL_HEIGHT, _GAP = 28, 5


def selections(flows: Flows) -> list[tuple[int, ...]]:
    """The stops that each key of the diagram stands for: one for a stop, two for a band."""
    return [*((place,) for place in range(len(flows.stops))), *flows.moves]


def stop_name(stop: Stop) -> str:
    return f"{stop.pages:,} others" if stop.pages > 1 else stop.label


def step_name(step: int, level: str = "pages") -> str:
    text = clicks_away(step) if step else "first view"
    return text if level == "pages" else text.replace("click", "step")


def sankey(flows: Flows, selected: int | None = None) -> str:
    stops = flows.stops
    steps = sorted({stop.step for stop in stops})
    total = next(stop.sessions for stop in stops if stop.step == 0)
    scale, pitch = _FLOW_HEIGHT / total, _WIDTH / len(steps)
    bottoms: Counter[int] = Counter()
    corners: list[tuple[float, float]] = []
    for stop in stops:
        corners.append((steps.index(stop.step) * pitch + 2, _TOP + bottoms[stop.step]))
        bottoms[stop.step] += round(max(stop.sessions * scale, _LABEL_HEIGHT)) + _GAP

    shapes = [
        f'<text class="step" x="{place * pitch + 2:.0f}" y="13">'
        f"{step_name(step, flows.level.name)}</text>"
        for place, step in enumerate(steps)
    ]
    leaving, entering = [0.0] * len(stops), [0.0] * len(stops)
    for key, ((source, target), count) in enumerate(flows.moves.items(), len(stops)):
        (x0, y0), (x1, y1), height = corners[source], corners[target], count * scale
        x0, y0, y1 = x0 + _BAR, y0 + leaving[source], y1 + entering[target]
        leaving[source] += height
        entering[target] += height
        outer, middle = stops[target if stops[target].step > 0 else source], (x0 + x1) / 2
        title = (
            f"{stop_name(stops[source])} → {stop_name(stops[target])}: {counted(count, 'session')}"
        )
        shapes.append(
            f"<path {clickable(key, 'band', selected)} "
            f'fill="{_colour(flows, outer)}" '
            f'd="M{x0:.1f},{y0:.1f}C{middle:.1f},{y0:.1f} {middle:.1f},{y1:.1f} '
            f"{x1:.1f},{y1:.1f}v{height:.2f}"
            f"C{middle:.1f},{y1 + height:.2f} {middle:.1f},{y0 + height:.2f} "
            f'{x0:.1f},{y0 + height:.2f}z"><title>{escape(title)}</title></path>'
        )
    labels = distinct_labels(map(stop_name, stops), int((pitch - 30) / 6.9))
    for key, (stop, (x, y)) in enumerate(zip(stops, corners, strict=True)):
        hint = " (click to open)" * (stop.pages > 1)
        shapes.append(
            f'<g {clickable(key, "stop", selected)} transform="translate({x:.1f},{y:.1f})">'
            f"<title>{escape(stop_name(stop))}: {counted(stop.sessions, 'session')}{hint}</title>"
            f'<rect class="bar" width="{_BAR}" '
            f'height="{max(stop.sessions * scale, 1.5):.1f}" rx="2" '
            f'fill="{_colour(flows, stop)}"/>'
            f'<text class="title" x="{_BAR + 5}" y="11">'
            f"{escape(labels[stop_name(stop)])}{' +' * bool(hint)}</text>"
            f'<text class="count" x="{_BAR + 5}" y="24">{stop.sessions:,} · '
            f"{escape(percent(stop.sessions / total))} {repeats_text(stop.repeats)}</text></g>"
        )
    height = _TOP + max(bottoms.values())
    return diagram("".join(shapes), _WIDTH, height, "Where sessions came from and went", "sankey")


def _colour(flows: Flows, stop: Stop) -> str:
    if stop.pages == 1:
        return area_colour(flows.area_number, stop.label)
    return RED if stop.label == LEAVE else GREY
