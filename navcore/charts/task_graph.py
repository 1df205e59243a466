"""One task as a graph of its pages, with its wrong turns marked."""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np

from navcore.charts.diagram import Arrow, Box, arrow_width, draw
from navcore.charts.figures import standalone
from navcore.charts.layers import layered
from navcore.charts.style import BLUE, GREEN, GREY, RED
from navcore.core.outcomes import FAILURE
from navcore.core.wording import counted, path_text, percent, readable
from navcore.studies.attempts import Attempts, without_loops
from navcore.studies.study import Task, success_text

_MOST_PAGES, _MOST_ARROWS, _WIDEST_FAN = 18, 26, 4
# On a busy graph, a click that fewer of the attempts make is left out.
_RAREST_CLICK = 0.02
# Longer attempts are drawn only this far.
_MOST_STEPS = 200


class TaskGraph:
    """The commonest clicks of a task, and its wrong turns."""

    def __init__(self, task: Task) -> None:
        self._task, own = task, task.attempts
        self._turns = {(turn.page, turn.to): turn for turn in task.turns.clear}
        self._visits, depths, clicks = _tallies(own)
        self.clicks = {click: clicks[click] for click in self._turns if click in clicks}
        first = Counter(own.paths[place][0] for place in own.places).most_common(1)[0][0]
        pages = {first, *(page for page in own.targets if page in self._visits)}
        pages.update(*self.clicks)
        common = [c for c, count in clicks.most_common() if count >= _RAREST_CLICK * len(own)]
        # Each new click touches a page that is drawn, so that no route floats free.
        while len(self.clicks) < _MOST_ARROWS:
            needed = 1 if len(pages) < _MOST_PAGES else 2
            fitting = (c for c in common if c not in self.clicks and len(pages & {*c}) >= needed)
            if (click := next(fitting, None)) is None:
                break
            self.clicks[click] = clicks[click]
            pages.update(click)
        # A page with no arrow out must not look like a dead end if people go on from it.
        drawn = {page for page, _ in self.clicks}
        self._scatters = Counter(page for page, _ in clicks if page not in drawn)
        self.share_shown = sum(self.clicks.values()) / max(clicks.total(), 1)
        self.pages = sorted(pages, key=lambda p: (p != first, depths[p] / self._visits[p], p))
        weights = {click: count**0.5 for click, count in self.clicks.items()}
        self._places = layered(self.pages, weights, {*own.targets} - {first})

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
        names = {BLUE: "Blue", GREY: "Grey", RED: "Orange"}
        return " ".join(f"{names[colour]}: {meaning}." for colour, meaning in self.key.items())

    @property
    def caption(self) -> str:
        rest = "; the others are too scattered to draw" * (self.share_shown < 1)
        return (
            f"Numbers count attempts. The arrows show {percent(self.share_shown)} of the clicks "
            f"that lead to a new page{rest}. {self._task.target_note}"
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
                f"{count:,}" * (not self._is_in_a_fan(click)),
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
        title = f"{readable(task.name)}: {success_text(task.measures)}"
        turns = [f"Wrong turn: {turn.sentence}" for turn in task.turns.clear]
        captions = [task.measures.text, self.caption, *turns]
        return standalone(self.diagram(), title, self.key, captions)

    def _box(self, page: str, failures: int) -> Box:
        own, visits = self._task.attempts, self._visits[page]
        is_target = page in own.targets
        turn = next((turn for turn in self._turns.values() if turn.to == page), None)
        subtitle = "the target" * is_target
        if turn:
            subtitle = turn.harm_text
        elif own.yardstick == "shortest by links" and own.clicks_from.get(page):
            subtitle = f"{counted(own.clicks_from[page], 'click')} to go"
        note = counted(visits, "attempt")
        if failures:
            note = f"{visits:,} · {failures:,} fail here"
        elif self._scatters[page] and not is_target:
            note = f"{visits:,} · on to {counted(self._scatters[page], 'page')}"
        colour = GREEN if is_target else RED if turn else GREY
        return Box(
            None,
            self._places[page][0],
            readable(page),
            subtitle,
            note,
            page,
            colour,
            failures / visits,
            row=self._places[page][1],
            is_goal=is_target,
        )

    def _is_in_a_fan(self, click: tuple[str, str]) -> bool:
        """Numbers on many steep arrows could be taken for each other. Their boxes have counts."""
        second = [page for page, (column, _) in self._places.items() if column == 1]
        return click[0] == self.pages[0] and click[1] in second and len(second) > _WIDEST_FAN

    def _colour(self, click: tuple[str, str]) -> str:
        return (
            RED
            if click in self._turns
            else BLUE
            if self._task.attempts.leads_closer(*click)
            else GREY
        )


def _tallies(attempts: Attempts) -> tuple[Counter[str], dict[str, int], Counter[tuple[str, str]]]:
    """The attempts that see each page, the sum of its depths in them, and those on each click."""
    visits, clicks, depths = Counter[str](), Counter[tuple[str, str]](), defaultdict[str, int](int)
    for path, count in zip(attempts.paths, np.bincount(attempts.places).tolist(), strict=True):
        for step, (before, page) in enumerate(pairwise(("", *path[:_MOST_STEPS]))):
            if page not in path[:step]:
                visits[page] += count
                depths[page] += count * (len(without_loops(path[: step + 1])) - 1)
                clicks[before, page] += count * bool(step)
    return visits, depths, +clicks
