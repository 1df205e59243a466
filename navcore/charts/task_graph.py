"""One task as a graph of its pages, with its wrong turns marked."""

from collections import Counter, defaultdict
from itertools import pairwise
from urllib.parse import unquote

import numpy as np

from navcore.charts.diagram import Arrow, Box, arrow_width, draw
from navcore.charts.figures import standalone
from navcore.charts.style import BLUE, GREEN, GREY, RED
from navcore.core.outcomes import FAILURE
from navcore.core.wording import counted, path_text, percent
from navcore.studies.attempts import Attempts, without_loops
from navcore.studies.study import Task, success_text

_MOST_PAGES, _MOST_COLUMNS, _MOST_ROWS, _MOST_ARROWS = 24, 8, 5, 40
# On a busy graph, a click that fewer of the attempts make is left out.
_RAREST_CLICK, _FEW_ARROWS = 0.012, 24


class TaskGraph:
    """The busiest pages of a task, each as far right as it lies in the attempts' routes."""

    def __init__(self, task: Task) -> None:
        self._task, own = task, task.attempts
        self._turns = {(turn.page, turn.to): turn for turn in task.turns.clear}
        self._visits, self._depths, clicks = _tallies(own)
        wanted = [*own.targets, *(page for click in self._turns for page in click)]
        self._columns = self._placed([page for page in wanted if page in self._visits])
        among = [click for click, _ in clicks.most_common() if {*click} <= self._columns.keys()]
        # Each page keeps its busiest way in and out, so that no route breaks off.
        needed = {
            *self._turns,
            *{c[0]: c for c in among[::-1]}.values(),
            *{c[1]: c for c in among[::-1]}.values(),
        }
        self.clicks = {
            click: clicks[click]
            for rank, click in enumerate(among)
            if click in needed
            or rank < _FEW_ARROWS
            or (rank < _MOST_ARROWS and clicks[click] >= _RAREST_CLICK * len(own))
        }
        self.share_shown = sum(self.clicks.values()) / max(clicks.total(), 1)
        self.pages = self._in_rows()

    @property
    def key(self) -> dict[str, str]:
        """What each colour of arrow means."""
        by_links = self._task.attempts.yardstick == "shortest by links"
        closer = "leads closer to the target" if by_links else "on a route that reaches the target"
        if self._task.attempts.yardstick == "intended route":
            closer = "on the intended route"
        colours = {self._colour(click) for click in self.clicks}
        meanings = {BLUE: closer, GREY: "other clicks", RED: "wrong turn"}
        return {colour: meaning for colour, meaning in meanings.items() if colour in colours}

    @property
    def key_text(self) -> str:
        names = {BLUE: "Blue", GREY: "Grey", RED: "Red"}
        return " ".join(f"{names[colour]}: {meaning}." for colour, meaning in self.key.items())

    @property
    def caption(self) -> str:
        return (
            f"Numbers count attempts. The arrows show {percent(self.share_shown)} of the clicks "
            f"that lead to a new page. {self._task.target_note}"
        )

    def diagram(self, selected: int | None = None) -> str:
        """An arrow's key is its place in `clicks`."""
        largest = max(self.clicks.values(), default=1)
        arrows = [
            Arrow(
                self.pages.index(click[0]),
                self.pages.index(click[1]),
                max(arrow_width(count, largest), 2.5 * (click in self._turns)),
                self._turns[click].sentence
                if click in self._turns
                else f"{path_text(click)}\n{counted(count, 'attempt')}",
                self._colour(click),
                f"{count:,}",
                key,
            )
            for key, (click, count) in enumerate(self.clicks.items())
        ]
        own = self._task.attempts
        failures = Counter(own.paths[place][-1] for place in own.places[own.outcomes == FAILURE])
        boxes = [self._box(page, failures[page]) for page in self.pages]
        return draw(boxes, arrows, self._task.sentence, selected)

    def figure(self) -> str:
        """An SVG file with its own title, key and caption."""
        task = self._task
        title = f"{unquote(task.name)}: {success_text(task.measures)}"
        turns = [f"Wrong turn: {unquote(turn.sentence)}" for turn in task.turns.clear]
        return standalone(self.diagram(), title, self.key, [self.caption, *turns])

    def _box(self, page: str, failures: int) -> Box:
        own, visits = self._task.attempts, self._visits[page]
        is_target = page in own.targets
        turn = next((turn for turn in self._turns.values() if turn.to == page), None)
        subtitle = "the target" * is_target
        if turn:
            subtitle = turn.harm_text
        elif own.yardstick == "shortest by links" and own.clicks_from.get(page):
            subtitle = f"{counted(own.clicks_from[page], 'click')} to go"
        note = f"{visits:,} · {failures:,} fail here" if failures else counted(visits, "attempt")
        colour = GREEN if is_target else RED if turn else GREY
        return Box(
            None,
            self._columns[page],
            unquote(page),
            subtitle,
            note,
            page,
            colour,
            failures / visits,
            is_goal=is_target,
        )

    def _colour(self, click: tuple[str, str]) -> str:
        return (
            RED
            if click in self._turns
            else BLUE
            if self._task.attempts.leads_closer(*click)
            else GREY
        )

    def _placed(self, wanted: list[str]) -> dict[str, int]:
        own = self._task.attempts
        busiest = sorted(self._visits, key=lambda page: (-self._visits[page], page))
        columns: dict[str, int] = {}
        for page in dict.fromkeys([*wanted, *busiest]):
            column = min(round(self._depths[page] / self._visits[page]), _MOST_COLUMNS - 2)
            column = _MOST_COLUMNS if page in own.targets and column else column
            has_room = [*columns.values()].count(column) < _MOST_ROWS and len(columns) < _MOST_PAGES
            if page in wanted or (has_room and self._visits[page] >= _RAREST_CLICK * len(own)):
                columns[page] = column
        used = sorted({*columns.values()})
        return {page: used.index(column) for page, column in columns.items()}

    def _in_rows(self) -> list[str]:
        """Each page level with those that lead to it, so that few arrows cross."""
        heights: dict[str, float] = {}

        def wish(page: str) -> tuple[float, int, str]:
            ways = [
                (heights[a], n) for (a, b), n in self.clicks.items() if b == page and a in heights
            ]
            mean = (
                float(np.average([y for y, _ in ways], weights=[n for _, n in ways]))
                if ways
                else np.inf
            )
            return mean, -self._visits[page], page

        for column in sorted({*self._columns.values()}):
            pages = sorted((page for page, own in self._columns.items() if own == column), key=wish)
            heights |= {page: row - len(pages) / 2 for row, page in enumerate(pages)}
        return list(heights)


def _tallies(attempts: Attempts) -> tuple[Counter[str], dict[str, int], Counter[tuple[str, str]]]:
    """The attempts that see each page, the sum of its depths in them, and those on each click."""
    visits, clicks, depths = Counter[str](), Counter[tuple[str, str]](), defaultdict[str, int](int)
    for path, count in zip(attempts.paths, np.bincount(attempts.places).tolist(), strict=True):
        for step, (before, page) in enumerate(pairwise(("", *path[:200]))):
            if page not in path[:step]:
                visits[page] += count
                depths[page] += count * (len(without_loops(path[: step + 1])) - 1)
                clicks[before, page] += count * bool(step)
    return visits, depths, +clicks
