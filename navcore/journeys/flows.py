"""Where sessions were before their first view of a page, and where they went after it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from navcore.areas.levels import Paths
from navcore.core.arrays import Ints, largest_first
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.settings.areas import Level
from navcore.core.settings.segments import FlowStop, InFlow
from navcore.core.stats import exit_rate
from navcore.core.wording import LEAVE, OTHER, START, STILL_OPEN, counted, listed, percent
from navcore.journeys.steps import first_per_session, views_at

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_WIDTH = 5
_ABSENT = -1


@dataclass(frozen=True)
class Stop:
    """The sessions that are on one page, or have started or ended, `step` clicks from the page."""

    step: int
    label: str
    sessions: int
    # How many pages or areas it stands for: none for a start or an end, several for OTHER.
    pages: int
    # For an area that can be opened, its name.
    area: str = ""
    # The mean views in a row.
    repeats: float = 1.0


@dataclass(frozen=True, eq=False, repr=False)
class Flows(Result):
    """Each session counts once, at its first view of `page`."""

    page: str
    level: Level
    stops: list[Stop]
    # From one stop to one of the next step, by their places in `stops`.
    moves: dict[tuple[int, int], int]
    _sessions: Ints
    # For each step, each session's stop.
    _places: dict[int, Ints]

    @property
    def total(self) -> int:
        return len(self._sessions)

    @property
    def sentence(self) -> str:
        def count(step: int, label: str) -> int:
            return sum(
                s.sessions for s in self.stops if (s.step, s.label, s.pages) == (step, label, 0)
            )

        def busiest(step: int, words: str) -> list[tuple[int, str]]:
            first = [stop for stop in self.stops if stop.step == step][:1]
            return [(stop.sessions, f"{words} {stop.label}") for stop in first if stop.pages == 1]

        exits = exit_rate(count(1, LEAVE), count(1, STILL_OPEN), self.total)
        parts = [
            (count(-1, START), "start there"),
            *busiest(-1, "come from"),
            (exits.hits if exits else 0, "leave straight after"),
            *busiest(1, "go on to"),
        ]
        shares = listed([f"{percent(n / self.total)} {words}" for n, words in parts if n])
        verb = "views" if self.total == 1 else "view"
        return f"{counted(self.total, 'session')} {verb} {self.page}{f': {shares}' * bool(shares)}."

    def to_frame(self) -> "pd.DataFrame":
        """One row for each band of the diagram. `step` is that of the page it leads to."""
        import pandas as pd

        rows = [
            (self.stops[target].step, self.stops[source].label, self.stops[target].label, count)
            for (source, target), count in self.moves.items()
        ]
        return pd.DataFrame(rows, columns=["step", "from", "to", "sessions"])

    def sessions_at(self, *stops: int) -> Ints:
        """The sessions that pass all of these stops."""
        passes = [self._places[self.stops[stop].step] == stop for stop in stops]
        chosen: Ints = self._sessions[np.logical_and.reduce(passes)]
        return chosen

    def rule_at(self, *stops: int) -> InFlow:
        """For `Project.where`, which then selects the sessions that pass these stops."""

        def described(stop: Stop) -> FlowStop:
            if stop.pages < 2:
                return FlowStop(step=stop.step, labels=(stop.label,))
            named = (own.label for own in self.stops if (own.step, own.pages) == (stop.step, 1))
            return FlowStop(step=stop.step, labels=tuple(named), is_other=True)

        passed = tuple(described(self.stops[stop]) for stop in stops)
        return InFlow(page=self.page, stops=passed, level=self.level)


def flows_around(
    paths: Paths,
    page: str,
    before: int,
    after: int,
    widths: Mapping[int, int] | None = None,
) -> Flows:
    """Each step names its `widths[step]` busiest pages."""
    sessions = paths.collapsed
    views = first_per_session(sessions, views_at(sessions, page))
    session_index = sessions.session_index[views]
    stops: list[Stop] = []
    places = {}
    for step in range(-before, after + 1):
        pages = _pages_at(sessions, views, step)
        places[step] = _add_stops(
            stops, step, pages, sessions.pages, (widths or {}).get(step, DEFAULT_WIDTH)
        )
        if paths.level.name == "areas":
            _describe_areas(
                stops, places[step], paths.repeats.take(views + step, mode="clip"), paths
            )
    moves: dict[tuple[int, int], int] = {}
    for step in range(-before, after):
        present = (places[step] != _ABSENT) & (places[step + 1] != _ABSENT)
        counts = np.bincount(places[step][present] * len(stops) + places[step + 1][present])
        moves |= {
            divmod(int(pair), len(stops)): int(counts[pair]) for pair in np.flatnonzero(counts)
        }
    return Flows(page, paths.level, stops, moves, session_index, places)


def _describe_areas(stops: list[Stop], places: Ints, repeats: Ints, paths: Paths) -> None:
    totals = np.bincount(places[places != _ABSENT], repeats[places != _ABSENT])
    for place in np.flatnonzero(totals).tolist():
        if (stop := stops[place]).pages == 1:
            area = stop.label * (paths.areas.get(stop.label) == stop.label)
            stops[place] = replace(stop, area=area, repeats=float(totals[place]) / stop.sessions)


def sessions_in_flow(sessions: Sessions, page: str, stops: Sequence[FlowStop]) -> Ints:
    """Those that view the page, and pass all of these stops around their first view of it."""
    views, size = first_per_session(sessions, views_at(sessions, page)), len(sessions.pages)
    ends = {START: size, LEAVE: size, STILL_OPEN: size + 1}
    for stop in stops:
        pages = _pages_at(sessions, views, stop.step)
        named = [sessions.id_of(label) for label in stop.labels if sessions.has_page(label)]
        is_named = np.isin(pages, named + [ends[label] for label in stop.labels if label in ends])
        views = views[~is_named & (pages >= 0) & (pages < size) if stop.is_other else is_named]
    passing: Ints = sessions.session_index[views]
    return passing


def _pages_at(sessions: Sessions, views: Ints, step: int) -> Ints:
    """With n pages, n is the start or leaving, and n + 1 the end of the log."""
    pages, size = sessions.pages_near(views, step), len(sessions.pages)
    # A session starts or ends at the first step outside it, and is absent further out.
    pages[sessions.pages_near(views, step - int(np.sign(step))) == size] = _ABSENT
    if step > 0:
        pages[(pages == size) & ~sessions.finished[sessions.session_index[views]]] = size + 1
    return pages


def _add_stops(stops: list[Stop], step: int, pages: Ints, names: Sequence[str], width: int) -> Ints:
    size = len(names)
    counts = np.bincount(pages[pages != _ABSENT], minlength=size + 2)
    ranked = largest_first(counts[:size])[: np.count_nonzero(counts[:size])]
    named = ranked if len(ranked) <= width + 1 else ranked[:width]
    rest = ranked[len(named) :]
    groups = [(names[page], [page], 1) for page in named.tolist()]
    groups += [
        (OTHER, rest.tolist(), len(rest)),
        (START if step < 0 else LEAVE, [size], 0),
        (STILL_OPEN, [size + 1], 0),
    ]
    place_of = np.full(size + 3, _ABSENT)
    for label, members, page_count in groups:
        if total := int(counts[members].sum()):
            place_of[members] = len(stops)
            stops.append(Stop(step, label, total, page_count))
    return place_of[pages]
