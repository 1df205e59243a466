"""Where the way in matters.

A page with several states is only a lead. Each lead is recounted from the sessions, at their first
view of the page so that the cases are independent, and then compared within devices, periods and
the other attributes, since a mix of two kinds of visitor looks just the same. So does a site where
leaving merely depends on how long the session has lasted.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from navcore.automata.automaton import Automaton
from navcore.core.arrays import Bools, Ints, largest_first
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.stats import Share, contrast, exact_p_value
from navcore.core.wording import listed, path_text, percent, shortened

if TYPE_CHECKING:
    import pandas as pd

LEVEL = 0.01
_FEWEST_SESSIONS = 20
_SMALLEST_DIFFERENCE = 0.05
_CHOICES = 8
_PERIODS, _STEPS = 40, 20


@dataclass(frozen=True)
class Arrival:
    """How often sessions that first reach `page` by `way` go on to `outcome`."""

    page: str
    # The one or two pages just before. Empty for sessions that start on the page.
    way: tuple[str, ...]
    # None is leaving the site.
    outcome: str | None
    by_this_way: Share
    by_other_ways: Share
    # The attributes whose mix accounts for the difference. Empty if it stands.
    explained_by: tuple[str, ...]
    checked: tuple[str, ...]

    @property
    def sessions_affected(self) -> float:
        """The sessions on the smaller side that do otherwise than the rest."""
        difference = abs(self.by_this_way.value - self.by_other_ways.value)
        return difference * min(self.by_this_way.total, self.by_other_ways.total)

    @property
    def is_return(self) -> bool:
        """Whether the outcome is the page just before, as with a back click."""
        return self.way[-1:] == (self.outcome,) != (self.page,)

    @property
    def way_text(self) -> str:
        return (
            f"from {path_text([shortened(page, 60) for page in self.way])}"
            if self.way
            else "as the first page"
        )

    @property
    def outcome_text(self) -> str:
        if self.outcome is None:
            return "leave"
        if self.outcome == self.page:
            return "view it again"
        return f"go {'back' if self.is_return else 'on'} to {shortened(self.outcome, 60)}"

    @property
    def sentence(self) -> str:
        this, other = self.by_this_way, self.by_other_ways
        return (
            f"Of the {this.total:,} sessions that first reach {shortened(self.page, 60)} "
            f"{self.way_text}, "
            f"{percent(this.value)} then {self.outcome_text}, against {percent(other.value)} of "
            f"the {other.total:,} that arrive another way."
        )


@dataclass(frozen=True, eq=False, repr=False)
class Arrivals(Result):
    """The pages where the next step goes with the way in, and those where it only seems to."""

    found: list[Arrival]
    in_click_order: bool

    @property
    def standing(self) -> list[Arrival]:
        """Those that no mix of visitors explains."""
        return [arrival for arrival in self.found if not arrival.explained_by]

    @property
    def sentence(self) -> str:
        if not self.in_click_order:
            return "These sessions are not in click order, so they cannot show how anyone arrived."
        if not self.standing:
            return (
                "On no page does the next step go with the way in, beyond what chance or a mix of "
                "visitors explains."
            )
        checked = self.standing[0].checked
        return "Counted from the sessions, and ranked by traffic times difference. " + (
            f"Each still holds when sessions are compared within the same {listed(checked, 'or')}."
            if checked
            else "This data has no devices or times, so a mix of those cannot be ruled out."
        )

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [
            (a.page, a.sentence, round(a.sessions_affected), listed(a.explained_by))
            for a in self.found
        ]
        return pd.DataFrame(rows, columns=["page", "finding", "sessions affected", "explained by"])


def find_arrivals(automaton: Automaton, sessions: Sessions) -> list[Arrival]:
    """At most one for each page with several states, by falling `sessions_affected`.

    `automaton` is an anchored one, learned from `sessions`. Sessions that are not in click order
    give none.
    """
    if not sessions.in_click_order:
        return []
    size = len(sessions.pages)
    leads = np.flatnonzero(np.bincount(automaton.state_pages[1:], minlength=size) > 1)
    mixes, by_step = (
        _mixes(sessions),
        _exits_by_step(sessions, sessions.in_finished(sessions.first_views[0])),
    )
    # Corrected for every way and outcome that could have been picked, on every page.
    level = LEVEL / (size * 2 * _CHOICES**2)

    arrivals = []
    for page in leads.tolist():
        views = sessions.in_finished(sessions.first_views_of(page))
        found = list(_at_page(sessions, page, views, mixes, by_step, level))
        arrivals += [arrival for arrival in found if not arrival.explained_by][:1] or found[:1]
    return sorted(arrivals, key=lambda arrival: -arrival.sessions_affected)


def _mixes(sessions: Sessions) -> dict[str, Ints]:
    """For each thing that could explain a difference, the kind of every session."""
    mixes = {
        name: attribute.codes.astype(np.int64)
        for name, attribute in sessions.attributes.items()
        if len(attribute.values) > 1
    }
    if sessions.starts is not None:
        periods = min(_PERIODS, max(2, len(sessions) // 200))
        edges = np.quantile(sessions.starts, np.linspace(0, 1, periods + 1)[1:-1])
        mixes["period"] = np.searchsorted(edges, sessions.starts)
    return mixes


def _steps(sessions: Sessions, views: Ints) -> Ints:
    steps: Ints = views - sessions.offsets[sessions.session_index[views]]
    return steps.clip(max=_STEPS - 1)


def _exits_by_step(sessions: Sessions, views: Ints) -> Ints:
    """For each step of a session: how many of these views go on, and how many end it."""
    ends = sessions.pages_near(views, 1) == len(sessions.pages)
    return np.bincount(2 * _steps(sessions, views) + ends, minlength=2 * _STEPS).reshape(_STEPS, 2)


def _at_page(
    sessions: Sessions, page: int, views: Ints, mixes: dict[str, Ints], by_step: Ints, level: float
) -> Iterator[Arrival]:
    """The differences that hold as counted, strongest first,
    up to the first one left unexplained.
    """
    if len(views) < 2 * _FEWEST_SESSIONS:
        return
    size, session_index = len(sessions.pages), sessions.session_index[views]
    outcomes, last = sessions.pages_near(views, 1), sessions.pages_near(views, -1)
    last_two = sessions.pages_near(views, -2) * (size + 1) + last
    # How likely each view is to end its session, to judge by the same step on other pages.
    elsewhere = by_step - _exits_by_step(sessions, views)
    ending = ((elsewhere[:, 1] + 1) / (elsewhere.sum(axis=1) + 2))[_steps(sessions, views)]
    options = [(*option, last) for option in _differences(last, outcomes)]
    # A way of two pages must do clearly better than a way of one to be worth its longer sentence.
    options += [
        (strength * 0.7, way, outcome, last_two)
        for strength, way, outcome in _differences(last_two, outcomes)
        if way // (size + 1) != size
    ]
    for _, way, outcome, ways in sorted(options, key=lambda option: -option[0])[:4]:
        came, went = ways == way, outcomes == outcome
        this, other = Share.of(went[came]), Share.of(went[~came])
        if exact_p_value(this, other) > level:
            continue
        steps = divmod(way, size + 1) if ways is last_two else (way,)
        kinds = {name: mix[session_index] for name, mix in mixes.items()}
        explained_by = _explanation(came, went, this.value - other.value, kinds)
        usual = ending if outcome == size else (1 - ending) * went.sum() / (outcomes != size).sum()
        if (
            not explained_by
            and (usual[came].mean() - usual[~came].mean()) / (this.value - other.value) > 0.5
        ):
            explained_by = ("session lengths",)
        yield Arrival(
            sessions.pages[page],
            tuple(sessions.pages[step] for step in steps if step != size),
            sessions.pages[outcome] if outcome != size else None,
            this,
            other,
            explained_by,
            tuple(mixes),
        )
        if not explained_by:
            return


def _differences(ways: Ints, outcomes: Ints) -> Iterator[tuple[float, int, int]]:
    """For each common way in: its strength, itself, and the outcome where it stands out most."""
    way_values, way_codes = _commonest(ways)
    outcome_values, outcome_codes = _commonest(outcomes)
    width = _CHOICES + 1
    table = np.bincount(way_codes * width + outcome_codes, minlength=width**2).reshape(width, width)
    for row, way in enumerate(way_values.tolist()):
        inside, outside = table[row], table.sum(axis=0) - table[row]
        smaller = min(inside.sum(), outside.sum())
        if smaller < _FEWEST_SESSIONS:
            continue
        gaps = (inside / inside.sum() - outside / outside.sum())[: len(outcome_values)]
        # Of two mirror images, prefer to name the rarer way and what it does more of.
        appeal = np.abs(gaps) * np.where(gaps > 0, 1, 0.8) * (1 if inside.sum() == smaller else 0.9)
        best = int(appeal.argmax())
        if abs(gaps[best]) >= _SMALLEST_DIFFERENCE:
            yield float(appeal[best] * smaller), way, int(outcome_values[best])


def _commonest(values: Ints) -> tuple[Ints, Ints]:
    """The commonest values, and each item's place among them; `_CHOICES` for any other."""
    distinct, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    top = largest_first(counts)[:_CHOICES]
    codes = np.full(len(distinct), _CHOICES)
    codes[top] = np.arange(len(top))
    return distinct[top], codes[places]


def _explanation(
    came: Bools, went: Bools, counted: float, kinds: dict[str, Ints]
) -> tuple[str, ...]:
    """The attributes within which less than half of the difference is left, or none for sure."""

    def vanishes(names: tuple[str, ...]) -> bool:
        strata = np.zeros(len(came), np.int64)
        for name in names:
            strata = np.unique(strata * (kinds[name].max() + 1) + kinds[name], return_inverse=True)[
                1
            ]
        within = contrast(came, went, strata)
        return within.difference / counted < 0.5 or within.p_value > LEVEL / 10

    singles = [(name,) for name in kinds]
    together = [pair for pair in combinations(kinds, 2) if "period" in pair or "device" in pair]
    return next(filter(vanishes, singles + together), ())
