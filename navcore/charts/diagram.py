"""Boxes in columns, joined by arrows, as SVG. Its look is in diagram.css."""

import math
from collections.abc import Iterator
from html import escape

from navcore.charts.diagram_layout import LINE, Arrow, Box, Layout, Point, Route
from navcore.core.wording import distinct_labels, shortened, text_width

__all__ = ["Arrow", "Box", "arrow_width", "clickable", "diagram", "draw", "text_at"]

# The width of a letter of a note, and the height of an arrow's label.
_SMALL, _LABEL_HEIGHT = 5.5, 13


def arrow_width(count: float, largest: float) -> float:
    return 0.6 + 8 * math.pow(count / largest, 0.62)


def diagram(shapes: str, width: float, height: float, description: str, kind: str = "") -> str:
    """Any shapes in a frame that fits the page, and that scrolls where it would get too small."""
    return (
        f'<div class="diagram {kind}"><svg viewBox="0 0 {width:.0f} {height:.0f}" '
        f'style="min-width:{min(width * 0.72, 760):.0f}px;max-width:{width * 1.08:.0f}px" '
        f'role="group" aria-label="{escape(description)}">{shapes}</svg></div>'
    )


def draw(
    boxes: list[Box], arrows: list[Arrow], description: str, selected: int | None = None
) -> str:
    layout = Layout(boxes, arrows)
    routes = layout.routes(arrows)
    order = sorted(range(len(arrows)), key=lambda place: arrows[place].width)
    shapes = [_arrow(arrows[place], routes[place], selected) for place in order]
    notes = int((max(layout.widths) - 10) / _SMALL)
    listed = distinct_labels((name for box in boxes for name, _ in box.rows), notes - 6)
    shapes += [_box(layout, place, listed, notes, selected) for place, box in enumerate(boxes)]
    shapes += _labels([(arrows[place], routes[place]) for place in reversed(order)])
    return diagram("".join(shapes), layout.width, layout.height, description, "zoomable")


def text_at(x: float, y: float, text: str, kind: str, colour: str = "") -> str:
    style = f' style="fill:{colour}"' * bool(colour)
    return f'<text class="{kind}" x="{x:.0f}" y="{y:.0f}"{style}>{escape(text)}</text>'


def clickable(key: int | None, kind: str, selected: int | None) -> str:
    """The attributes of a shape that a click or the keyboard can pick."""
    if key is None:
        return f'class="{kind}"'
    chosen = " selected" * (key == selected)
    return f'class="{kind}{chosen}" data-key="{key}" tabindex="0" role="button"'


def _arrow(arrow: Arrow, route: Route, selected: int | None) -> str:
    (x, y), (right, down) = route.tip, route.direction
    head, half = arrow.head, 2.6 + arrow.width * 0.62
    corners = (
        f"{x - right * head + side * down * half:.1f},{y - down * head + side * right * half:.1f}"
        for side in (-1, 1)
    )
    kind = "arrow" + " back" * (right < 0 and not arrow.colour and not route.is_half)
    style = f' style="color:{arrow.colour}"' if arrow.colour else ""
    return (
        f'<g {clickable(arrow.key, kind, selected)} data-ends="{arrow.source} {arrow.target}"'
        f"{style}><title>{escape(arrow.tooltip)}</title>"
        f'<path class="line" d="{route.line}" stroke-width="{arrow.width:.1f}"/>'
        f'<path class="head" d="M{x:.1f},{y:.1f}L{" ".join(corners)}z"/></g>'
    )


def _labels(arrows: list[tuple[Arrow, Route]]) -> Iterator[str]:
    """The widest arrows choose first. A label that finds no free spot is left to the tooltip."""
    taken: list[tuple[Point, float]] = []
    for arrow, route in arrows:
        half = text_width(arrow.label) * _SMALL / 2 + 4
        for x, y in route.spots if arrow.label else ():
            if all(abs(x - a) > half + own or abs(y - b) > _LABEL_HEIGHT for (a, b), own in taken):
                taken.append(((x, y), half))
                yield (
                    f'<g class="number" data-ends="{arrow.source} {arrow.target}"><rect '
                    f'x="{x - half:.0f}" y="{y - 6.5:.0f}" width="{2 * half:.0f}" '
                    'height="13" rx="4"/>'
                    f'<text x="{x:.0f}" y="{y + 4:.0f}">{escape(arrow.label)}</text></g>'
                )
                break


def _box(
    layout: Layout,
    place: int,
    listed: dict[str, str],
    room: int,
    selected: int | None,
) -> str:
    box = layout.boxes[place]
    width, height = layout.widths[box.column], layout.heights[place]
    x, y = layout.lefts[box.column], layout.middles[place] - height / 2
    lines = [("title", text) for text in layout.titles[place]]
    lines += [("note", shortened(text, room)) for text in (box.subtitle, box.note) if text]
    top = height / 2 - LINE * (len(lines) + len(box.rows)) / 2 + 10
    texts = [
        f'<text class="{kind}" x="{width / 2:.0f}" y="{top + LINE * row:.0f}">{escape(text)}</text>'
        for row, (kind, text) in enumerate(lines)
    ]
    texts += [
        f'<text class="note {side}" x="{at:.0f}" y="{top + LINE * row + 1:.0f}">'
        f"{escape(text)}</text>"
        for row, (name, value) in enumerate(box.rows, len(lines))
        for side, at, text in (("left", 7, listed[name]), ("right", width - 7, value))
    ]
    shape = (
        f'<g {clickable(box.key, "box" + " goal" * box.is_goal, selected)} data-place="{place}" '
        f'transform="translate({x:.1f},{y:.1f})" style="--own:{box.colour}">'
        f"<title>{escape(box.tooltip)}</title>"
        f'<rect class="body" width="{width:.0f}" height="{height:.0f}" rx="7"/>'
        f'<rect class="exits" x="6" y="{height - 2:.0f}" '
        f'width="{(width - 12) * box.exit_share:.1f}" height="4" rx="2"/>{"".join(texts)}</g>'
    )
    if not box.toggle:
        return shape
    key, sign, tooltip = box.toggle
    return (
        f"{shape}<g {clickable(key, 'toggle', None)} "
        f'transform="translate({x + 3:.0f},{y + 3:.0f})" '
        f'style="--own:{box.colour}"><title>{escape(tooltip)}</title><circle r="8"/>'
        f'<text y="4.5">{sign}</text></g>'
    )
