"""The attempts at one task, and what each one's path shows."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

import numpy as np

from navcore.canonical.detours import without_repeats
from navcore.canonical.naming import Path
from navcore.core.arrays import Bools, Floats, Ints
from navcore.core.distinct_paths import distinct_paths
from navcore.core.outcomes import SUCCESS, UNKNOWN
from navcore.core.sessions import Sessions
from navcore.core.settings.study import TaskSettings

if TYPE_CHECKING:
    from navcore.canonical.links import Links

# A page is a target if so many of the successful attempts end there. Without outcomes, most must.
_ENDING_THERE, _WITHOUT_OUTCOMES = 0.2, 0.5
Yardstick = Literal["intended route", "shortest by links", "shortest taken", ""]


@dataclass(frozen=True, eq=False)
class Attempts:
    """It holds no id. An array has one value for each attempt, or NaN where it does not apply."""

    # The distinct paths without reloads, and each attempt's place among them.
    paths: list[Path]
    places: Ints
    outcomes: Ints
    seconds: Floats
    targets: Path
    # What extra clicks and lostness are measured against, and the clicks that it takes from a page.
    yardstick: Yardstick
    clicks_from: dict[str, int]
    # The intended route, or else the shortest that someone took.
    route: Path
    # The clicks of the routes on which attempts succeeded.
    good_clicks: frozenset[tuple[str, str]]

    @classmethod
    def of(cls, sessions: Sessions, given: TaskSettings, links: "Links | None") -> "Attempts":
        distinct, outcomes = distinct_paths(sessions), sessions.outcome_codes
        paths = [without_repeats(path) for path in distinct.paths]
        done = [paths[place] for place in distinct.places[_are_done(outcomes)].tolist()]
        needed = _ENDING_THERE if (outcomes != UNKNOWN).any() else _WITHOUT_OUTCOMES
        ends = Counter(path[-1] for path in done)
        targets = named_targets(given) or tuple(
            sorted(page for page, count in ends.items() if count >= needed * len(done))
        )
        routes = Counter(without_loops(path) for path in done if path[-1] in targets)
        ranked = sorted(routes, key=lambda route: (len(route), -routes[route], route))
        seconds = np.full(len(sessions), np.nan)
        if (times := sessions.times) is not None:
            seconds = (times[sessions.offsets[1:] - 1] - times[sessions.offsets[:-1]]) / 1e6
        yardstick, clicks_from = _yardstick(sessions, given.route, targets, ranked, links)
        route = given.route or next(iter(ranked), ())
        return cls(
            paths,
            distinct.places,
            outcomes,
            seconds,
            targets,
            yardstick,
            clicks_from,
            route,
            frozenset(click for own in ranked for click in pairwise(own)),
        )

    def __len__(self) -> int:
        return len(self.places)

    def of_each(self, measure: Callable[[Path], float]) -> Floats:
        return np.array([measure(path) for path in self.paths], float)[self.places]

    @property
    def done(self) -> Bools:
        return _are_done(self.outcomes)

    @property
    def clicks(self) -> Floats:
        return self.of_each(lambda path: len(path) - 1)

    @property
    def backtracks(self) -> Floats:
        """Clicks that lead to a page seen before."""
        return self.of_each(lambda path: len(path) - len(set(path)))

    @property
    def extra_clicks(self) -> Floats:
        return np.where(self.done, self.clicks - self.of_each(self._fewest_clicks), np.nan)

    @property
    def lostness(self) -> Floats:
        """Smith's: the root of (N/S - 1)^2 + (R/N - 1)^2.

        S pages are visited, N of them are different, and R are required.
        """
        different, required = (
            self.of_each(lambda p: len(set(p))),
            self.of_each(self._fewest_clicks) + 1,
        )
        # One who beats the intended route is not lost.
        lostness = np.hypot(
            different / (self.clicks + 1) - 1, np.minimum(required / different, 1) - 1
        )
        return np.where(self.done, lostness, np.nan)

    @property
    def first_clicks(self) -> list[str]:
        """The page that each leads to, or "" for one who never clicked."""
        return ["".join(self.paths[place][1:2]) for place in self.places.tolist()]

    def leads_closer(self, page: str, to: str) -> bool:
        if self.yardstick == "shortest taken":
            return (page, to) in self.good_clicks
        return (
            page in self.clicks_from and self.clicks_from.get(to, np.inf) < self.clicks_from[page]
        )

    def _fewest_clicks(self, path: Path) -> float:
        return self.clicks_from.get(path[0], np.nan) if path[-1] in self.targets else np.nan


def named_targets(given: TaskSettings) -> Path:
    return tuple(dict.fromkeys([*given.targets, *given.route[-1:]]))


def without_loops(path: Sequence[str]) -> Path:
    """What is left when each excursion that comes back is cut out."""
    kept: dict[str, None] = {}
    for page in path:
        while page in kept:
            kept.popitem()
        kept[page] = None
    return tuple(kept)


def _are_done(outcomes: Ints) -> Bools:
    """The successful attempts, or all where no outcome is known."""
    done: Bools = (outcomes == SUCCESS) | (outcomes == UNKNOWN).all()
    return done


def _yardstick(
    sessions: Sessions, intended: Path, targets: Path, taken: list[Path], links: "Links | None"
) -> tuple[Yardstick, dict[str, int]]:
    if links and targets and not intended:
        clicks_to = links.clicks_to(targets)
        found = {page: n for page in sessions.pages if (n := clicks_to(page)) is not None}
        if any(sessions.pages[page] in found for page in np.unique(sessions.entries)):
            return "shortest by links", found
    found = {}
    for route in [intended] if intended else taken:
        for clicks, page in enumerate(reversed(route)):
            found[page] = min(clicks, found.get(page, clicks))
    return "intended route" if intended else "shortest taken" if found else "", found
