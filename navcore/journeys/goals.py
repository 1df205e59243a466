"""A goal, counted from the sessions: who reaches it, and by which routes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from navcore.core.arrays import Bools, Ints, largest_first
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.settings.journeys import FunnelSettings
from navcore.core.stats import Share, exact_p_value
from navcore.core.wording import counted, path_text, percent
from navcore.journeys.patterns import Run, commonest_runs
from navcore.journeys.steps import Steps, first_per_session, views_at

if TYPE_CHECKING:
    import pandas as pd

LEVEL = 0.01
ROUTE_CLICKS, MOST_ROUTES = 4, 8
_MOST_TRAITS, _MOST_STEPS = 40, 6
_FAIR_SHARE, _MOST = 0.15, 0.75


@dataclass(frozen=True)
class Trait:
    """How often sessions reach the goal with and without something."""

    name: str
    members: Bools
    with_it: Share
    without_it: Share


@dataclass(frozen=True, eq=False)
class Goal:
    """Sessions that may still be open are left out."""

    sessions: Sessions
    page: str

    @cached_property
    def _arrivals(self) -> Ints:
        views = first_per_session(self.sessions, views_at(self.sessions, self.page))
        return self.sessions.in_finished(views)

    @cached_property
    def reached(self) -> Bools:
        return (
            np.bincount(self.sessions.session_index[self._arrivals], minlength=len(self.sessions))
            > 0
        )

    @property
    def rate(self) -> Share:
        return Share.of(self.reached[self.sessions.finished])

    @property
    def mean_value(self) -> float:
        """Of the values on the goal's view or on the one before, as an order's form has. Or 0."""
        actions, owners = self.sessions.actions, self.sessions.session_index
        ahead = self._deadlines[owners[actions.views]] - actions.views
        is_it = (
            self.reached[owners[actions.views]] & (ahead >= 0) & (ahead <= 1) & (actions.values > 0)
        )
        # The same order may be told twice, by its form and by its event. The last one counts.
        lasts = np.diff(owners[actions.views[is_it]], append=-1) != 0
        return (
            float(actions.values[is_it][lasts].mean())
            if 2 * lasts.sum() >= max(self.rate.hits, 1)
            else 0.0
        )

    def sessions_up_to_it(self) -> Sessions:
        """The finished sessions, each cut after its first view of the goal."""
        owners = self.sessions.session_index
        is_before = np.arange(len(owners)) <= self._deadlines[owners]
        return self.sessions.keep_views(is_before & self.sessions.finished[owners])

    def routes(self, most: int) -> list[Run]:
        """The last pages up to the goal. A shorter route is the whole way from the start."""
        lengths = self._route_lengths
        runs = [
            run
            for length in range(1, ROUTE_CLICKS + 2)
            for run in commonest_runs(
                self.sessions, self._arrivals[lengths == length] - length + 1, length, most
            )
        ]
        return sorted(runs, key=lambda run: -run.sessions)[:most]

    def sessions_on(self, route: Sequence[str]) -> Ints:
        views = self._arrivals[self._route_lengths == len(route)]
        for distance, page in enumerate(reversed(route)):
            views = views[self.sessions.page_ids[views - distance] == self.sessions.id_of(page)]
        numbers: Ints = self.sessions.session_index[views]
        return numbers

    def usual_funnel(self) -> FunnelSettings:
        """It is in any order where those who reach the goal agree on the steps but not on that."""
        sessions, ordered = self.sessions, self.usual_steps()
        views = sessions.first_views[0]
        pages = sessions.page_ids[views]
        counts = np.bincount(pages[self.reached[sessions.session_index[views]]], minlength=1)
        common = largest_first(counts)[: _MOST_STEPS + 1]
        common = common[counts[common] >= max(_MOST * len(self._arrivals), 1)]
        widest_first = common[largest_first(np.bincount(pages)[common])].tolist()
        steps = [sessions.pages[page] for page in widest_first if sessions.pages[page] != self.page]
        if 2 * len(ordered[:-1]) >= len(steps):
            return FunnelSettings(steps=tuple(ordered))
        return FunnelSettings(steps=(*steps, self.page), any_order=True)

    def usual_steps(self) -> list[str]:
        """The pages that most sessions view on their way to the goal, in their usual order."""
        views, pages = self._views_before()
        converting = self.reached[self.sessions.session_index[views]]
        views, pages = views[converting], pages[converting]
        counts = np.bincount(pages, minlength=1)
        ahead = self._deadlines[self.sessions.session_index[views]] - views
        common = [
            page
            for page in largest_first(counts)[:_MOST_STEPS]
            if counts[page] and counts[page] >= _MOST * len(self._arrivals)
        ]
        distances = {
            self.sessions.pages[page]: float(ahead[pages == page].mean()) for page in common
        }
        steps: list[str] = []
        for page in distances:
            longer = sorted([*steps, page], key=lambda step: -distances[step])
            through = Steps.of(self.sessions, [*longer, self.page]).in_order()[-1]
            if len(self.sessions.in_finished(through)) >= _MOST * len(self._arrivals):
                steps = longer
        return [*steps, self.page]

    def traits(self) -> list[Trait]:
        """The attributes and earlier pages that go with reaching the goal, widest gap first."""
        sessions, judged = self.sessions, self.sessions.finished
        views, pages = self._views_before()
        members = {
            f"{name} is {value}": attribute.codes == code
            for name, attribute in sessions.attributes.items()
            for code, value in enumerate(attribute.values[:_MOST_TRAITS])
            if value
        }
        for page in largest_first(np.bincount(pages, minlength=1))[:_MOST_TRAITS]:
            members[f"views {sessions.pages[page]}"] = (
                np.bincount(sessions.session_index[views[pages == page]], minlength=len(sessions))
                > 0
            )
        traits = (
            Trait(
                name,
                has & judged,
                Share.of(self.reached[has & judged]),
                Share.of(self.reached[~has & judged]),
            )
            for name, has in members.items()
        )
        clear = [
            trait
            for trait in traits
            if exact_p_value(trait.with_it, trait.without_it) < LEVEL / len(members)
        ]
        return sorted(clear, key=lambda trait: -abs(trait.with_it.value - trait.without_it.value))

    @cached_property
    def _deadlines(self) -> Ints:
        """For each session, its first view of the goal, or else its end."""
        deadlines = self.sessions.offsets[1:].copy()
        deadlines[self.sessions.session_index[self._arrivals]] = self._arrivals
        return deadlines

    def _views_before(self) -> tuple[Ints, Ints]:
        views = self.sessions.first_views[0]
        views = views[views < self._deadlines[self.sessions.session_index[views]]]
        return views, self.sessions.page_ids[views]

    @cached_property
    def _route_lengths(self) -> Ints:
        """Routes reach back as far as a fair share of the sessions still agree."""
        clicks = self._arrivals - self.sessions.offsets[self.sessions.session_index[self._arrivals]]
        for most in range(ROUTE_CLICKS, 0, -1):
            runs = commonest_runs(self.sessions, self._arrivals[clicks >= most] - most, most + 1, 1)
            if runs and runs[0].sessions >= _FAIR_SHARE * len(clicks):
                break
        lengths: Ints = np.minimum(clicks, most) + 1
        return lengths


@dataclass(frozen=True, eq=False, repr=False)
class GoalSummary(Result):
    """Sessions are given by their positions in the segment."""

    page: str
    rate: Share
    still_open: int
    routes: dict[tuple[str, ...], Ints]
    traits: list[Trait]

    @classmethod
    def of(cls, goal: Goal) -> "GoalSummary":
        routes = {run.pages: goal.sessions_on(run.pages) for run in goal.routes(MOST_ROUTES)}
        still_open = len(goal.sessions) - goal.rate.total
        return cls(goal.page, goal.rate, still_open, routes, goal.traits())

    @property
    def sentence(self) -> str:
        rate = self.rate
        text = (
            f"{rate.hits:,} of {counted(rate.total, 'session')} ({percent(rate.value)}) reach "
            f"{self.page}."
        )
        if self.still_open > 0.02 * rate.total:
            text += f" Another {self.still_open:,} may still be open, and are left out."
        return text

    def to_frame(self) -> "pd.DataFrame":
        """The commonest routes."""
        import pandas as pd

        rows = [(path_text(route), len(numbers)) for route, numbers in self.routes.items()]
        return pd.DataFrame(rows, columns=["route", "sessions"])
