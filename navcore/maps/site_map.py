"""Choosing the boxes and the arrows that show most of a site's transitions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from navcore.core.arrays import Ints, heaviest, largest_first, median_by, sum_by
from navcore.core.result import Result
from navcore.core.settings.segments import PathRule
from navcore.core.stats import Share
from navcore.core.timing import timed_views
from navcore.core.wording import counted, percent
from navcore.maps.boxes import Boxes
from navcore.maps.layout import grid_places
from navcore.maps.profile import BoxProfile

if TYPE_CHECKING:
    import pandas as pd

SHARE_SHOWN, BUSIEST_PAGES = 0.8, 10
_FEWEST_BOXES, MOST_BOXES = 16, 60
_MOST_BOXES_UNASKED, _SHARE_AMONG_BOXES = 30, 0.95
_MOST_STEPS, _FEWEST_AROUND_STEPS = 12, 8
_FEWEST_ARROWS, _MOST_ARROWS_PER_BOX, _RAREST_WAY_OUT = 32, 5, 0.08


@dataclass(frozen=True)
class MapBox:
    # A state's number, on the map of an automaton.
    number: int
    name: str
    # The page or the area, and what tells its boxes apart.
    label: str
    way_in: str
    column: int
    row: int
    visits: int
    exit_rate: Share | None
    is_goal: bool
    # The mean views in a row.
    repeats: float
    # For an area: its name, its number of pages, and the views of those among the site's busiest.
    area: str = ""
    pages: int = 1
    busiest: tuple[tuple[str, int], ...] = ()


class Move(NamedTuple):
    """From one box to another, by their places in the map's list."""

    source: int
    target: int
    transitions: int
    median_seconds: float | None


@dataclass(frozen=True, eq=False, repr=False)
class SiteMap(Result):
    """A session's first view is a transition from the start, which is the first box."""

    boxes: list[MapBox]
    # The busiest first. Repeats of a page or an area are told in its box.
    moves: list[Move]
    shown: Share
    focus: str
    _boxes: Boxes

    @property
    def level(self) -> str:
        return "states" if self._boxes.automaton else self._boxes.level.name

    @property
    def sentence(self) -> str:
        whose = f"the transitions to and from {self.focus}" if self.focus else "all transitions"
        if self.level == "states":
            drawn, everything = len(self.boxes), counted(self._boxes.size, "state")
        else:
            drawn = sum({box.label: box.pages for box in self.boxes[1:]}.values())
            everything = counted(len(self._boxes.paths.sessions.pages), "page")
        between = (
            everything if everything.startswith(f"{drawn:,} ") else f"{drawn:,} of {everything}"
        )
        between += " grouped into areas" * (self.level == "areas")
        return f"The map shows {percent(self.shown.value)} of {whose}, among {between}."

    def to_frame(self) -> "pd.DataFrame":
        """One row for each arrow."""
        import pandas as pd

        rows = [(self.boxes[m.source].name, self.boxes[m.target].name, *m[2:]) for m in self.moves]
        return pd.DataFrame(rows, columns=["from", "to", "transitions", "median seconds"])

    def profile(self, place: int) -> BoxProfile:
        """One of `boxes` in detail."""
        found = BoxProfile.of(self._boxes, self.boxes[place].number)
        return found.made_with(self.settings).coloured_by(self.area_number)

    def sessions_at(self, *places: int) -> Ints:
        """Those that pass one of `boxes`, or take the arrow between two."""
        return self._boxes.sessions_at(*(self.boxes[place].number for place in places))

    def rule_at(self, *places: int) -> PathRule:
        """For `Project.where`, which then selects `sessions_at`."""
        return self._boxes.rule_at(*(self.boxes[place].number for place in places))


def site_map(boxes: Boxes, goal: str = "", focus: str = "", size: int = 0) -> SiteMap:
    """With `focus`, only the moves to and from that page. A `size` of 0 is as many as it takes."""
    sources, targets, counts = boxes.moves
    goals = boxes.with_label(goal)[:1].tolist()
    if focus:
        own = boxes.with_label(focus)
        touches = np.isin(sources, own) | np.isin(targets, own)
        sources, targets, counts = sources[touches], targets[touches], counts[touches]
    total, needed = (
        int(counts.sum()),
        [0] if focus else [*dict.fromkeys([0, *goals, *boxes.second_boxes])],
    )
    has_areas = boxes.level.name == "areas" and not focus
    chosen = _busiest_boxes(sources, targets, counts, needed, size or MOST_BOXES * has_areas)
    sources, targets, counts = _among(chosen, boxes.size, sources, targets, counts)
    inside = (sources == targets) & (boxes.automaton is None)
    stays = sum_by(sources[inside], counts[inside], len(chosen))
    sources, targets, counts = sources[~inside], targets[~inside], counts[~inside]
    # Where these boxes cannot show enough, their thinnest arrows would add nothing but clutter.
    wanted = SHARE_SHOWN * total - stays.sum()
    wanted = wanted if wanted <= counts.sum() else SHARE_SHOWN * counts.sum()
    drawn = _main_arrows(sources, targets, counts, boxes.visits[chosen], wanted)
    sources, targets, counts = sources[drawn], targets[drawn], counts[drawn]
    return _laid_out(boxes, chosen, goals, (sources, targets, counts), stays, total, focus)


def map_of_steps(boxes: Boxes, goal: str, steps: Sequence[tuple[str, str | None]]) -> SiteMap:
    """The first of some steps from one page or area to the next, or to leaving, and little else."""
    labels = boxes.paths.labelled
    wanted = [[labels.id_of(end) + 1 for end in step if end] for step in steps[:_MOST_STEPS]]
    goals = boxes.with_label(goal)[:1].tolist()
    needed = [*dict.fromkeys([0, *(box for step in wanted for box in step), *goals])]
    chosen = _busiest_boxes(*boxes.moves, needed, max(len(needed) - 1, _FEWEST_AROUND_STEPS))
    sources, targets, counts = _among(chosen, boxes.size, *boxes.moves)
    ways_in = heaviest(targets, counts * (sources != targets), len(chosen))
    pairs = [
        chosen.index(step[0]) * len(chosen) + chosen.index(step[1]) for step in wanted if step[1:]
    ]
    drawn = np.union1d(
        ways_in[ways_in >= 0], np.flatnonzero(np.isin(sources * len(chosen) + targets, pairs))
    )
    moves, stays = (sources[drawn], targets[drawn], counts[drawn]), np.zeros(len(chosen), np.int64)
    return _laid_out(boxes, chosen, goals, moves, stays, labels.page_views, "")


def _among(
    chosen: list[int], size: int, sources: Ints, targets: Ints, counts: Ints
) -> tuple[Ints, Ints, Ints]:
    """The moves between the chosen boxes, by their places in that list."""
    place_of = _places_of(chosen, size)
    kept = (place_of[sources] >= 0) & (place_of[targets] >= 0)
    return place_of[sources[kept]], place_of[targets[kept]], counts[kept]


def _places_of(chosen: list[int], size: int) -> Ints:
    place_of = np.full(size, -1)
    place_of[chosen] = np.arange(len(chosen))
    return place_of


def _laid_out(
    boxes: Boxes,
    chosen: list[int],
    goals: list[int],
    moves: tuple[Ints, Ints, Ints],
    stays: Ints,
    total: int,
    focus: str,
) -> SiteMap:
    sources, targets, counts = moves
    weights = np.zeros((len(chosen), len(chosen)))
    weights[sources, targets] = counts**0.6
    # The pages of an opened area stay together.
    labels, pull = [boxes.name(box).label for box in chosen], 0.15 * weights.max()
    for area in boxes.paths.opened:
        is_in = np.array([label in area for label in labels])
        weights += pull * np.outer(is_in, is_in)
    places = grid_places(weights, next((chosen.index(box) for box in goals if box in chosen), None))
    seconds = _median_seconds(
        boxes, _places_of(chosen, boxes.size), sources * len(chosen) + targets
    )
    return SiteMap(
        [
            _box(boxes, box, place, box in goals, int(within))
            for box, place, within in zip(chosen, places, stays, strict=True)
        ],
        [*map(Move, sources.tolist(), targets.tolist(), counts.tolist(), seconds)],
        Share(int(counts.sum() + stays.sum()), total),
        focus,
        boxes,
    )


def _busiest_boxes(
    sources: Ints, targets: Ints, counts: Ints, needed: list[int], size: int
) -> list[int]:
    ends = max(sources.max(), targets.max(), *needed) + 1
    traffic = np.maximum(sum_by(sources, counts, ends), sum_by(targets, counts, ends))
    traffic[needed] = traffic.max() + len(needed) - np.arange(len(needed))
    ranked = largest_first(traffic)[: np.count_nonzero(traffic)]
    if not size:
        ranks = np.empty(ends, np.int64)
        ranks[ranked] = np.arange(len(ranked))
        among = np.cumsum(sum_by(np.maximum(ranks[sources], ranks[targets]), counts, len(ranked)))
        enough = int(np.searchsorted(among, _SHARE_AMONG_BOXES * among[-1]))
        size = min(max(enough, _FEWEST_BOXES), _MOST_BOXES_UNASKED)
    chosen: list[int] = ranked[: size + 1].tolist()
    return chosen


def _main_arrows(sources: Ints, targets: Ints, counts: Ints, visits: Ints, wanted: float) -> Ints:
    """Each box's busiest way in and out, then the busiest of all until they carry `wanted`."""
    is_drawn, boxes = np.zeros(len(counts), np.bool_), len(visits)
    ways_in = heaviest(targets, counts * (sources != targets), boxes)
    ways_out = heaviest(sources, counts * (sources != targets), boxes)
    ways_out = ways_out[ways_out >= 0]
    is_drawn[ways_out[counts[ways_out] >= _RAREST_WAY_OUT * visits[sources[ways_out]]]] = True
    is_drawn[ways_in[ways_in >= 0]] = True
    others = np.flatnonzero(~is_drawn)
    carried = counts[is_drawn].sum() + np.append(0, np.cumsum(counts[others]))
    enough = max(int(np.searchsorted(carried, wanted)), _FEWEST_ARROWS - int(is_drawn.sum()))
    is_drawn[others[: min(enough, _MOST_ARROWS_PER_BOX * boxes)]] = True
    return np.flatnonzero(is_drawn)


def _median_seconds(boxes: Boxes, place_of: Ints, wanted: Ints) -> list[float | None]:
    """From the view before to the view after, for each arrow as source x boxes + target."""
    own, size = boxes.paths.labelled, int(place_of.max()) + 1
    views, seconds = timed_views(own)
    sources, targets = place_of[boxes.of_view[views]], place_of[boxes.of_view[views + 1]]
    arrows = np.where((sources < 0) | (targets < 0), size**2, sources * size + targets)
    medians = median_by(arrows, seconds, size**2 + 1)[wanted].tolist()
    return [None if math.isnan(median) else median for median in medians]


def _box(boxes: Boxes, box: int, place: tuple[int, int], is_goal: bool, stays: int) -> MapBox:
    paths, name, visits = boxes.paths, boxes.name(box), int(boxes.visits[box])
    plain = MapBox(
        box, *name, *place, visits, boxes.exit_rate(box), is_goal, visits / (visits - stays)
    )
    if name.name not in paths.areas:
        return plain
    own, pages = paths.sessions, paths.pages_of(name.name)
    busiest = tuple(
        (own.pages[page], int(own.views_per_page[page]))
        for page in pages[:BUSIEST_PAGES].tolist()
        if own.pages[page] in own.pages_by_traffic[:BUSIEST_PAGES]
    )
    return replace(plain, area=paths.areas[name.name], pages=len(pages), busiest=busiest)
