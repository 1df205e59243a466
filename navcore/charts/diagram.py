"""Boxes in columns, joined by arrows, as SVG. Its look is in diagram.css."""

import html
import math
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from navcore.core.wording import shortened

_FULL_WIDTH, _GAP, _MARGIN = 1100, 40, 26
_BOX_HEIGHT, _ROW = 52, 76
_START_WIDTH = 50
_CHARACTER = 6.1

Point = tuple[float, float]


@dataclass(frozen=True)
class Box:
    """Boxes of one column are stacked in the order given.
    `key` is sent back when one is clicked.
    """

    key: int
    column: int
    title: str
    subtitle: str
    note: str
    tooltip: str
    colour: str
    # Drawn as a bar along the bottom.
    exit_share: float = 0
    is_small: bool = False


@dataclass(frozen=True)
class Arrow:
    source: int  # places in the list of boxes
    target: int
    width: float
    tooltip: str
    colour: str | None = None


def arrow_width(count: float, largest: float) -> float:
    return 0.7 + 8 * math.pow(count / largest, 0.55)


def draw(
    boxes: list[Box], arrows: list[Arrow], description: str, selected: int | None = None
) -> str:
    layout = _Layout(boxes)
    ports = _ports(layout, arrows)
    shapes = [
        _arrow(layout, arrows[place], place, *ports[place])
        for place in sorted(ports, key=lambda p: arrows[p].width)
    ]
    shapes += [_box(layout, place, box.key == selected) for place, box in enumerate(boxes)]
    size = f"min-width:{layout.width * 0.72:.0f}px;max-width:{layout.width * 1.08:.0f}px"
    return (
        f'<div class="diagram"><svg viewBox="0 0 {layout.width:.0f} {layout.height:.0f}" '
        f'style="{size}" '
        f'role="group" aria-label="{html.escape(description)}">{"".join(shapes)}</svg></div>'
    )


class _Layout:
    def __init__(self, boxes: list[Box]) -> None:
        self.boxes = boxes
        sizes = Counter(box.column for box in boxes)
        columns = range(max(sizes) + 1)
        narrow = [all(box.is_small for box in boxes if box.column == column) for column in columns]
        pitch = (_FULL_WIDTH - _MARGIN - sum(narrow) * (_START_WIDTH + _GAP)) / max(
            len(narrow) - sum(narrow), 1
        )
        box_width = min(max(pitch * 0.68, 112), 230)
        gap = min(max(pitch - box_width, _GAP), 170)
        self.widths = [_START_WIDTH if is_narrow else box_width for is_narrow in narrow]
        self.lefts = [4 + sum(self.widths[:column]) + gap * column for column in columns]
        self.width = self.lefts[-1] + self.widths[-1] + _MARGIN + 10
        self.height = max(max(sizes.values()), 2) * _ROW + _MARGIN
        self.rows: dict[int, list[float]] = {column: [] for column in columns}
        self.middles = []
        for box in boxes:
            spacing = min((self.height - _MARGIN) / sizes[box.column], 1.7 * _ROW)
            above = len(self.rows[box.column])
            self.middles.append(self.height / 2 + spacing * (above - (sizes[box.column] - 1) / 2))
            self.rows[box.column].append(self.middles[-1])

    def sides(self, column: int) -> tuple[float, float]:
        return self.lefts[column], self.lefts[column] + self.widths[column]

    def lane(self, column: int, wanted: float) -> float:
        """The height nearest to `wanted` at which a line clears the column's boxes."""
        reach = _BOX_HEIGHT / 2 + (_ROW - _BOX_HEIGHT) / 2
        options = [wanted, *(row + side * reach for row in self.rows[column] for side in (-1, 1))]
        clear = [
            y for y in options if all(abs(y - row) >= reach - 0.01 for row in self.rows[column])
        ]
        return min(clear, key=lambda y: abs(y - wanted))


def _ports(layout: _Layout, arrows: list[Arrow]) -> dict[int, list[float]]:
    """The heights at which each arrow leaves and arrives, fanned out along the boxes' sides."""
    sides: dict[tuple[int, bool], list[tuple[float, int, int]]] = {}
    for place, arrow in enumerate(arrows):
        for end, (own, other) in enumerate(
            ((arrow.source, arrow.target), (arrow.target, arrow.source))
        ):
            on_right = layout.boxes[other].column >= layout.boxes[own].column
            if own != other:
                sides.setdefault((own, on_right), []).append((layout.middles[other], place, end))
    ports = {place: [0.0, 0.0] for place in range(len(arrows))}
    for (box, _), ends in sides.items():
        spacing = min(11, (_BOX_HEIGHT - 12) / len(ends))
        for rank, (_, place, end) in enumerate(sorted(ends)):
            ports[place][end] = layout.middles[box] + spacing * (rank - (len(ends) - 1) / 2)
    return ports


def _arrow(layout: _Layout, arrow: Arrow, place: int, y_from: float, y_to: float) -> str:
    first, last = layout.boxes[arrow.source].column, layout.boxes[arrow.target].column
    head, direction = 5 + arrow.width * 0.6, 1 if last > first else -1
    right = layout.sides(first)[1]
    if arrow.source == arrow.target:
        top = layout.middles[arrow.source] - _BOX_HEIGHT / 2
        tip = (right, top + 12)
        line = f"M{right - 16:.1f},{top:.1f}c0,-20 {head + 36:.1f},12 {head + 16:.1f},12"
    elif first == last:
        tip, bulge = (right, y_to), right + 20 + min(abs(y_to - y_from) / 12, 14)
        line = (
            f"M{right:.1f},{y_from:.1f}C{bulge:.1f},{y_from:.1f} {bulge:.1f},{y_to:.1f} "
            f"{right + head:.1f},{y_to:.1f}"
        )
    else:
        tip = (layout.sides(last)[direction < 0], y_to)
        points = [(layout.sides(first)[direction > 0], y_from)]
        for column in range(first + direction, last, direction):
            straight = y_from + (y_to - y_from) * (column - first) / (last - first)
            lane = layout.lane(column, straight) + (place % 5 - 2) * 3
            points += [(x, lane) for x in layout.sides(column)[::direction]]
        line = _smooth([*points, (tip[0] - direction * head, y_to)])
    half = 2.6 + arrow.width * 0.62
    point = f"M{tip[0]:.1f},{tip[1]:.1f}l{-direction * head:.1f},{-half:.1f}v{2 * half:.1f}z"
    style = f' style="color:{arrow.colour}"' if arrow.colour else ""
    return (
        f'<g class="arrow{" back" * (last <= first and not arrow.colour)}" '
        f'data-ends="{arrow.source} {arrow.target}"{style}>'
        f"<title>{html.escape(arrow.tooltip)}</title>"
        f'<path class="line" d="{line}" stroke-width="{arrow.width:.1f}"/><path class="head" '
        f'd="{point}"/></g>'
    )


def _smooth(points: list[Point]) -> str:
    curves = (
        f"C{(x0 + x1) / 2:.1f},{y0:.1f} {(x0 + x1) / 2:.1f},{y1:.1f} {x1:.1f},{y1:.1f}"
        for (x0, y0), (x1, y1) in pairwise(points)
    )
    return f"M{points[0][0]:.1f},{points[0][1]:.1f}{''.join(curves)}"


def _box(layout: _Layout, place: int, is_selected: bool) -> str:
    box = layout.boxes[place]
    width = layout.widths[box.column]
    x, y = layout.lefts[box.column], layout.middles[place] - _BOX_HEIGHT / 2
    room = math.floor((width - 12) / _CHARACTER)
    titles = (
        [box.title]
        if box.is_small
        else [_ending(box.title, room)]
        if box.subtitle
        else _wrapped(box.title, room)
    )
    lines = [("title", text) for text in titles]
    lines += [
        ("note", shortened(text, round(room * 1.25))) for text in (box.subtitle, box.note) if text
    ]
    top = _BOX_HEIGHT / 2 - 7 * len(lines) + 10
    texts = "".join(
        f'<text class="{kind}" x="{width / 2 + 1:.0f}" y="{top + 14 * row:.0f}">'
        f"{html.escape(text)}</text>"
        for row, (kind, text) in enumerate(lines)
    )
    return (
        f'<g class="box{" selected" * is_selected}" data-place="{place}" data-key="{box.key}" '
        'tabindex="0" role="button" '
        f'transform="translate({x:.1f},{y:.1f})" style="--own:{box.colour}">'
        f"<title>{html.escape(box.tooltip)}</title>"
        f'<rect class="body" width="{width:.0f}" height="{_BOX_HEIGHT}" rx="7"/>'
        f'<rect class="exits" x="6" y="{_BOX_HEIGHT - 2}" '
        f'width="{(width - 12) * box.exit_share:.1f}" height="4" rx="2"/>{texts}</g>'
    )


def _ending(text: str, room: int) -> str:
    """The last whole segments of a path that is too long, if they fit."""
    slash = text.find("/", max(len(text) - room + 1, 0))
    return (
        f"…{text[slash:]}"
        if len(text) > room and 0 < slash < len(text) - 4
        else shortened(text, room)
    )


def _wrapped(text: str, room: int) -> list[str]:
    """Two lines at most, broken at a slash or a space where there is one."""
    if len(text) <= room:
        return [text]
    breaks = [index for index in range(2, room + 1) if text[index] in "/ _-"] or [room]
    slashes = [index for index in breaks if text[index] == "/"]
    split = (slashes or breaks)[-1]
    return [text[:split], _ending(text[split:].strip(), room)]
