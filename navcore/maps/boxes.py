"""The box of a map that each page view falls into. Box 0 is the start."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from navcore.areas.levels import Paths
from navcore.automata.arrivals import Arrivals
from navcore.automata.automaton import Automaton
from navcore.automata.naming import StateNames
from navcore.core.arrays import Ints, largest_first, row_numbers
from navcore.core.counting import count_pairs
from navcore.core.errors import InputError
from navcore.core.settings.analysis import AutomatonSettings
from navcore.core.settings.areas import Level
from navcore.core.settings.segments import OnMap, PathRule, Saw, Started
from navcore.core.stats import Share, exit_rate
from navcore.core.wording import START, counted, path_text

_MOST_PAGES_DRAWN_TWICE, _MOST_SEARCHED = 3, 5000
# Drawing a page twice is worth it where the way in makes this difference, to so many sessions.
_SMALLEST_GAP, _FEWEST_AFFECTED = 0.15, 0.01


class BoxName(NamedTuple):
    """`name` is that of no other box. `label` is its page or area, and `way_in` may be ""."""

    name: str
    label: str
    way_in: str = ""


@dataclass(frozen=True, eq=False)
class Boxes:
    paths: Paths
    of_view: Ints
    size: int
    name: Callable[[int], BoxName]
    # Of the automaton whose states the boxes are.
    automaton: AutomatonSettings | None = None

    @classmethod
    def of_labels(cls, paths: Paths, arrivals: Callable[[], Arrivals] | None = None) -> "Boxes":
        """A box for each page or area. Among pages, an arrival may give its page a second."""
        own = paths.labelled
        standing = arrivals().standing if arrivals and paths.level.name == "pages" else []
        of_view, names = own.page_ids + 1, [BoxName(START, START)]
        names += [BoxName(label, label) for label in own.pages]
        # That people go back where they came from, or start differently, is true of every site.
        telling = [
            one
            for one in standing
            if one.way
            and not one.is_return
            and abs(one.by_this_way.value - one.by_other_ways.value) >= _SMALLEST_GAP
            and one.sessions_affected >= _FEWEST_AFFECTED * len(own)
        ]
        for arrival in telling[:_MOST_PAGES_DRAWN_TWICE]:
            page, way = own.id_of(arrival.page), [*map(own.id_of, arrival.way)]
            views = np.flatnonzero(own.page_ids == page)
            for distance, earlier in enumerate(reversed(way), 1):
                views = views[own.pages_near(views, -distance) == earlier]
            of_view[views] = len(names)
            text = f"after {path_text(arrival.way)}"
            names[page + 1] = BoxName(f"{arrival.page}, not {text}", arrival.page, f"not {text}")
            names.append(BoxName(f"{arrival.page}, {text}", arrival.page, text))
        return cls(paths, of_view, len(names), names.__getitem__)

    @classmethod
    def of_states(cls, paths: Paths, automaton: Automaton) -> "Boxes":
        """`automaton` was learned from these paths."""
        names = StateNames(automaton)

        def name(state: int) -> BoxName:
            others = names.other_pages(state)
            way_in = (
                f"+ {counted(others, 'page')}" if others else names.qualifier(state, brief=True)
            )
            return BoxName(names[state], names.main_page(state), way_in)

        states = automaton.states_along(paths.labelled)
        return cls(paths, states, len(automaton), name, automaton.settings)

    @property
    def level(self) -> Level:
        return self.paths.level

    @property
    def second_boxes(self) -> list[int]:
        """Those of the pages that are drawn twice."""
        return [] if self.automaton else [*range(len(self.paths.labelled.pages) + 1, self.size)]

    @cached_property
    def before(self) -> Ints:
        """For each view, the box of the view before it, or the start."""
        before = np.roll(self.of_view, 1)
        before[self.paths.labelled.offsets[:-1]] = 0
        return before

    @cached_property
    def moves(self) -> tuple[Ints, Ints, Ints]:
        """The source, the target and the count of each kind of transition, the busiest first."""
        table = count_pairs(self.before, self.of_view, (self.size, self.size))[0]
        order = largest_first(table.values)
        return (
            row_numbers(table.offsets)[order],
            table.columns[order],
            table.values[order].astype(np.int64),
        )

    @cached_property
    def visits(self) -> Ints:
        visits = np.bincount(self.of_view, minlength=self.size)
        visits[0] += len(self.paths.labelled)
        return visits

    @cached_property
    def endings(self) -> tuple[Ints, Ints]:
        """For each box, the sessions that leave there, and those that the log cuts short there."""
        own = self.paths.labelled
        last = self.of_view[own.offsets[1:] - 1]
        return np.bincount(last[own.finished], minlength=self.size), np.bincount(
            last[~own.finished], minlength=self.size
        )

    def exit_rate(self, box: int) -> Share | None:
        return exit_rate(*(int(counts[box]) for counts in (*self.endings, self.visits)))

    def views_at(self, *boxes: int) -> Ints:
        """The views in one box, or those that end a move between two."""
        is_in = self.of_view == boxes[-1]
        return np.flatnonzero(is_in if len(boxes) == 1 else is_in & (self.before == boxes[0]))

    def sessions_at(self, *boxes: int) -> Ints:
        own = self.paths.labelled
        if boxes == (0,):
            return np.arange(len(own))
        return np.unique(own.session_index[self.views_at(*boxes)])

    def with_label(self, label: str) -> Ints:
        """The boxes that views of a page or an area fall into, the busiest first."""
        own = self.paths.labelled
        if not own.has_page(label):
            return np.empty(0, np.int64)
        counts = np.bincount(self.of_view[own.page_ids == own.id_of(label)])
        return largest_first(counts)[: np.count_nonzero(counts)]

    def named(self, name: str) -> int:
        for box in largest_first(self.visits)[:_MOST_SEARCHED].tolist():
            if self.name(box).name == name:
                return int(box)
        raise InputError(f"The map of these sessions has no box {name}.")

    def rule_at(self, *boxes: int) -> PathRule:
        """The segment of `sessions_at`, in the plainest terms that fit it exactly."""
        names = [self.name(box) for box in boxes]
        steps = tuple(own.name for own in names)
        # Outside this map, an area also holds the pages that stand apart from it here.
        is_plain = not self.automaton and all(
            not own.way_in and (own.label not in self.paths.areas or self.paths.is_whole(own.label))
            for own in names
        )
        if is_plain and boxes[0]:
            return Saw(steps=steps, at_once=len(steps) > 1)
        if is_plain and len(boxes) == 2:
            return Started(step=steps[1])
        return OnMap(
            boxes=steps, level=self.level, automaton=(self.automaton,) if self.automaton else ()
        )
