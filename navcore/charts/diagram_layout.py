"""Where the boxes of a diagram stand, and the routes of its arrows between them."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from navcore.core.wording import distinct_labels, start_of, text_width

LINE, _BOLD_LETTER, _TITLE_LINES = 14, 6.7, 3
_FULL_WIDTH, _MARGIN, _START_WIDTH = 1100, 26, 54
_NARROWEST, _WIDEST, _LEAST_GAP, _WIDEST_GAP = 128, 230, 44, 170
_LOWEST_BOX, _TALLEST, _PORT, _ROW_GAP, _GRID_GAP = 46, 112, 13, 26, 42

Point = tuple[float, float]


@dataclass(frozen=True)
class Box:
    """`key` is sent back when it is clicked. Without rows, a column's boxes stack in order."""

    key: int | None
    column: int
    title: str
    subtitle: str
    note: str
    tooltip: str
    colour: str
    # Drawn as a bar along the bottom.
    exit_share: float = 0
    is_small: bool = False
    row: int | None = None
    is_goal: bool = False
    # Names with a value each, listed below the note.
    rows: tuple[tuple[str, str], ...] = ()
    # A button on its corner: its key, its sign and its tooltip.
    toggle: tuple[int, str, str] | None = None


@dataclass(frozen=True)
class Arrow:
    source: int  # places in the list of boxes
    target: int
    width: float
    tooltip: str
    colour: str | None = None
    label: str = ""
    key: int | None = None

    @property
    def head(self) -> float:
        return 5 + self.width * 0.6


class Route(NamedTuple):
    line: str
    tip: Point
    direction: tuple[int, int]
    # Where a label may stand, the best first.
    spots: list[Point]
    is_half: bool = False


class Layout:
    def __init__(self, boxes: list[Box], arrows: list[Arrow]) -> None:
        self.boxes = boxes
        columns = range(max(box.column for box in boxes) + 1)
        narrow = [all(box.is_small for box in boxes if box.column == column) for column in columns]
        pitch = (_FULL_WIDTH - _MARGIN - sum(narrow) * _START_WIDTH) / max(narrow.count(False), 1)
        box_width = min(max(pitch * 0.66, _NARROWEST), _WIDEST)
        gap = min(max(pitch - box_width, _LEAST_GAP), _WIDEST_GAP)
        self.widths = [_START_WIDTH if is_narrow else box_width for is_narrow in narrow]
        self.lefts = [4 + sum(self.widths[:column]) + gap * column for column in columns]
        self.width = self.lefts[-1] + self.widths[-1] + _MARGIN + 14
        self.titles = _titles(boxes, int((box_width - 12) / _BOLD_LETTER))
        # A box with many arrows on one side grows, so that they stay apart.
        lines = {_line_of(boxes, arrow, place): arrow for place, arrow in enumerate(arrows)}
        sides = Counter(
            (own, boxes[other].column >= boxes[own].column)
            for arrow in lines.values()
            if not _is_stub(boxes, arrow)
            for own, other in ((arrow.source, arrow.target), (arrow.target, arrow.source))
        )
        self.heights = [
            max(
                _height(box, len(self.titles[place])),
                min(_PORT * max(sides[place, False], sides[place, True]), _TALLEST),
            )
            for place, box in enumerate(boxes)
        ]
        self.middles, self.height = (
            self._on_a_grid() if boxes[-1].row is not None else self._stacked()
        )

    def _on_a_grid(self) -> tuple[list[float], float]:
        rows = [box.row or 0 for box in self.boxes]
        tallest = [
            max(
                (height for own, height in zip(rows, self.heights, strict=True) if own == row),
                default=0,
            )
            for row in range(max(rows) + 1)
        ]
        tops = [_MARGIN + sum(tallest[:row]) + _GRID_GAP * row for row in range(len(tallest))]
        height = tops[-1] + tallest[-1] + _MARGIN
        return [
            height / 2 if box.column == 0 else tops[row] + tallest[row] / 2
            for box, row in zip(self.boxes, rows, strict=True)
        ], height

    def _stacked(self) -> tuple[list[float], float]:
        sizes, above = Counter(box.column for box in self.boxes), Counter[int]()
        pitch = max(self.heights) + _ROW_GAP
        height, middles = max(*sizes.values(), 2) * pitch + _MARGIN, []
        for box in self.boxes:
            spacing = min((height - _MARGIN) / sizes[box.column], 1.7 * pitch)
            middles.append(height / 2 + spacing * (above[box.column] - (sizes[box.column] - 1) / 2))
            above[box.column] += 1
        return middles, height

    def routes(self, arrows: list[Arrow]) -> list[Route]:
        """Two arrows between the same boxes share one line, each the half at its target."""
        lines, firsts = self._lines(arrows)
        ports = self._ports([arrows[first] for first in firsts])
        return [
            self._route(
                arrow,
                line,
                *ports[line][:: 1 if firsts[line] == place else -1],
                is_half=lines.count(line) > 1,
            )
            for place, (arrow, line) in enumerate(zip(arrows, lines, strict=True))
        ]

    def _lines(self, arrows: list[Arrow]) -> tuple[list[int], list[int]]:
        """The line of each arrow, and the first arrow on each line."""
        known: dict[object, int] = {}
        for place, arrow in enumerate(arrows):
            known.setdefault(_line_of(self.boxes, arrow, place), place)
        firsts = list(known.values())
        return [
            firsts.index(known[_line_of(self.boxes, a, n)]) for n, a in enumerate(arrows)
        ], firsts

    def _sides(self, column: int) -> tuple[float, float]:
        return self.lefts[column], self.lefts[column] + self.widths[column]

    def _spans(self, column: int) -> list[tuple[float, float]]:
        """The top and the bottom of each box in a column."""
        own = zip(self.boxes, self.middles, self.heights, strict=True)
        return [(y - height / 2, y + height / 2) for box, y, height in own if box.column == column]

    def _lane(self, column: int, wanted: float) -> float:
        """The height nearest to `wanted` at which a line clears the column's boxes."""
        spans = [(top - _ROW_GAP / 2, end + _ROW_GAP / 2) for top, end in self._spans(column)]
        options = [wanted, *(y for span in spans for y in span)]
        clear = [y for y in options if not any(top + 0.1 < y < end - 0.1 for top, end in spans)]
        return min(clear, key=lambda y: abs(y - wanted))

    def _is_straight(self, arrow: Arrow) -> bool:
        """Whether it joins two boxes of a column that have none between them."""
        column = self.boxes[arrow.source].column
        upper, lower = sorted(self.middles[end] for end in (arrow.source, arrow.target))
        return (
            column == self.boxes[arrow.target].column
            and upper < lower
            and not any(upper < top and end < lower for top, end in self._spans(column))
        )

    def _ports(self, arrows: list[Arrow]) -> list[list[float]]:
        """Where each arrow leaves and arrives, fanned out along the boxes' sides."""
        sides: dict[tuple[int, str], list[tuple[float, int, int, int]]] = {}
        for place, arrow in enumerate(arrows):
            ends = arrow.source, arrow.target
            for end, (own, other) in enumerate((ends, ends[::-1])):
                if self._is_straight(arrow):
                    side = "top" if self.middles[other] < self.middles[own] else "bottom"
                else:
                    side = "right" if self.boxes[other].column >= self.boxes[own].column else "left"
                if own != other and not _is_stub(self.boxes, arrow):
                    sides.setdefault((own, side), []).append(
                        (self.middles[other], other, place, end)
                    )
        ports = [[0.0, 0.0] for _ in arrows]
        for (box, side), ends_there in sides.items():
            left, right = self._sides(self.boxes[box].column)
            middle, spacing = self.middles[box], min(17, (self.heights[box] - 4) / len(ends_there))
            if side in ("top", "bottom"):
                middle, spacing = (left + right) / 2, min(52, (right - left) / len(ends_there))
            for rank, (*_, place, end) in enumerate(sorted(ends_there)):
                ports[place][end] = middle + spacing * (rank - (len(ends_there) - 1) / 2)
        return ports

    def _route(
        self, arrow: Arrow, place: int, leaving: float, arriving: float, *, is_half: bool
    ) -> Route:
        first, last = self.boxes[arrow.source].column, self.boxes[arrow.target].column
        right, head = self._sides(first)[1], arrow.head
        if arrow.source == arrow.target:
            top = self.middles[arrow.source] - self.heights[arrow.source] / 2
            line = f"M{right - 16:.1f},{top:.1f}c0,-20 {head + 36:.1f},6 {head + 16:.1f},6"
            return Route(line, (right, top + 6), (-1, 0), [(right - 8, top - 13)])
        if _is_stub(self.boxes, arrow):
            x, top = (
                self.lefts[last] + 22,
                self.middles[arrow.target] - self.heights[arrow.target] / 2,
            )
            line = f"M{x - 7:.1f},{top - 19:.1f}h14m-7,0V{top - head:.1f}"
            return Route(line, (x, top), (0, 1), [(x + 12 + 3 * len(arrow.label), top - 11)])
        if self._is_straight(arrow):
            down = 1 if self.middles[arrow.target] > self.middles[arrow.source] else -1
            start = self.middles[arrow.source] + down * self.heights[arrow.source] / 2
            end = self.middles[arrow.target] - down * self.heights[arrow.target] / 2
            line = f"M{leaving:.1f},{start:.1f}L{arriving:.1f},{end - down * head:.1f}"
            return Route(
                line, (arriving, end), (0, down), [(leaving, (start + end - down * head) / 2)]
            )
        if first == last:
            bulge = right + 22 + min(abs(arriving - leaving) / 12, 14)
            line = (
                f"M{right:.1f},{leaving:.1f}C{bulge:.1f},{leaving:.1f} {bulge:.1f},{arriving:.1f} "
                f"{right + head:.1f},{arriving:.1f}"
            )
            return Route(line, (right, arriving), (-1, 0), [(bulge - 6, (leaving + arriving) / 2)])
        direction = 1 if last > first else -1
        tip = (self._sides(last)[direction < 0], arriving)
        points = [(self._sides(first)[direction > 0], leaving)]
        for column in range(first + direction, last, direction):
            straight = leaving + (arriving - leaving) * (column - first) / (last - first)
            lane = self._lane(column, straight) + (place % 5 - 2) * 3.5
            points += [(x, lane) for x in self._sides(column)[::direction]]
        points.append((tip[0] - direction * head, arriving))
        return _through(points, tip, direction, is_half=is_half)


def _line_of(boxes: list[Box], arrow: Arrow, place: int) -> object:
    """An arrow whose colour says something, or that stays in its column, has a line of its own."""
    is_alone = arrow.colour or boxes[arrow.source].column == boxes[arrow.target].column
    return place if is_alone else frozenset((arrow.source, arrow.target))


def _through(points: list[Point], tip: Point, direction: int, *, is_half: bool) -> Route:
    """In S-curves and level stretches by turns. The last point is where the head begins."""
    pieces = list(pairwise(points))
    curves = [
        ((x0, y0), ((x0 + x1) / 2, y0), ((x0 + x1) / 2, y1), (x1, y1))
        for (x0, y0), (x1, y1) in pieces
    ]
    spots = [
        (x0 + (x1 - x0) * across, y0)
        for across in (0.12, 0.88)
        for (x0, y0), (x1, _) in pieces[1::2]
    ]
    spots += [
        (x0 + (x1 - x0) * across, y0 + (y1 - y0) * down)
        for across, down in ((0.5, 0.5), (0.42, 0.28), (0.58, 0.72), (0.68, 0.87), (0.76, 0.94))
        for (x0, y0), (x1, y1) in pieces[::2]
    ]
    if is_half:
        middle = len(pieces) // 2
        (x0, y0), (x1, y1) = pieces[middle]
        x = (x0 + (x1 if middle else tip[0])) / 2
        half = (
            (x, (y0 + y1) / 2),
            ((3 * x + x1) / 4, (y0 + 3 * y1) / 4),
            ((x + x1) / 2, y1),
            (x1, y1),
        )
        curves = [half, *curves[middle + 1 :]]
        spots = [spot for spot in spots if (spot[0] - x) * direction > 8]
    line = "".join("C" + " ".join(f"{x:.1f},{y:.1f}" for x, y in curve[1:]) for curve in curves)
    return Route("M{:.1f},{:.1f}".format(*curves[0][0]) + line, tip, (direction, 0), spots, is_half)


def _is_stub(boxes: list[Box], arrow: Arrow) -> bool:
    """From the start to a far box, a short arrow from above stands for one across the diagram."""
    return boxes[arrow.source].is_small and boxes[arrow.target].column > 1


def _titles(boxes: list[Box], room: int) -> list[list[str]]:
    """Each title in lines of `room` letters. Long ones are cut, and still differ."""
    labels = distinct_labels((box.title for box in boxes), _TITLE_LINES * room - 10)
    return [_wrapped(labels[box.title], room) for box in boxes]


def _wrapped(text: str, room: int) -> list[str]:
    """Broken at a slash or between words, where that leaves neither line nearly empty."""
    if text_width(text) <= room:
        return [text]
    longest = len(start_of(text, room))
    breaks = [i for i in range(longest // 3, min(longest + 1, len(text) - 3)) if text[i] in "/ _-"]
    split = ([i for i in breaks if text[i] in "/ "] or breaks or [longest])[-1]
    return [text[:split], *_wrapped(text[split:].strip(), room)]


def _height(box: Box, titles: int) -> float:
    lines = titles + bool(box.subtitle) + bool(box.note) + len(box.rows)
    return max(LINE * lines + 14, _LOWEST_BOX)
