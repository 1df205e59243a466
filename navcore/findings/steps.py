"""For each busy page, the sessions that reach it and whether they get further.

With a goal, pages are ranked by how often the goal follows them, and a session gets further from a
page if it reaches the goal or a page of higher rank. So a lost session is charged to one page, its
furthest, and a fault does not show on the pages before it. The pages of a family have one
rank, and are also judged together. Without a goal, any next page will do.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from navcore.core.arrays import Bools, Floats, Ints, largest_first, offsets_of, take_rows
from navcore.core.errors import InputError
from navcore.core.sessions import Sessions
from navcore.findings.families import family_names
from navcore.journeys.goal_names import NATURAL_END
from navcore.journeys.steps import first_per_session, views_at

FEWEST_SESSIONS = 30
_MOST_STEPS, _MOST_FUNNEL_STEPS = 100, 12
_DOWNLOAD = re.compile(r"\.(pdf|txt|docx?|xlsx?|pptx?|csv|ps)$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Step:
    """Each case is a finished session's first view of the page."""

    page: str
    # The same as `page`, unless this is one page of a family.
    family: str
    views: Ints
    sessions: Ints
    passed: Bools

    def where(self, chosen: Bools) -> "Step":
        return replace(
            self,
            views=self.views[chosen],
            sessions=self.sessions[chosen],
            passed=self.passed[chosen],
        )


@dataclass(frozen=True, eq=False)
class Steps:
    sessions: Sessions
    goal: str
    # For each session. All false without a goal.
    converted: Bools
    # For each view: how often the goal follows its page, as a rank. 0 if that is not ranked.
    ranks: Ints
    steps: list[Step]

    @classmethod
    def of(cls, sessions: Sessions, goal: str, unranked: Collection[str] = ()) -> "Steps":
        """`unranked` pages, such as those that are there only for a while, are no progress."""
        arrivals = first_per_session(sessions, views_at(sessions, goal))
        converted = np.zeros(len(sessions), np.bool_)
        converted[sessions.session_index[arrivals]] = True
        pooled, names = sessions, sessions.pages
        if goal and sessions.has_page(goal):
            names = tuple(family_names(sessions, goal, _conversions(sessions, converted)))
            pooled = sessions.renamed(names)
        pages = _judged_pages(pooled, goal, converted)
        ranks = np.zeros(len(pooled.pages), np.int16)
        ranks[pages] = _page_ranks(pooled, pages, arrivals, converted) if goal else 0
        is_progress = np.ones(len(ranks), np.bool_)
        is_progress[pages] = [pooled.pages[page] not in unranked for page in pages]
        progress = (ranks * is_progress)[pooled.page_ids]
        furthest = np.maximum.reduceat(progress, sessions.offsets[:-1])

        def step(among: Sessions, page: int, family: str) -> Step:
            views = sessions.in_finished(among.first_views_of(page))
            owners = sessions.session_index[views]
            if goal:
                passed = converted[owners] | (furthest[owners] > ranks[pooled.id_of(family)])
            else:
                passed = views + 1 < sessions.offsets[owners + 1]
            return Step(among.pages[page], family, views, owners, passed)

        steps = [step(pooled, page, pooled.pages[page]) for page in pages.tolist()]
        if pooled is not sessions:
            steps += [
                step(sessions, page, names[page])
                for page in _judged_pages(sessions, goal, converted).tolist()
                if names[page] != sessions.pages[page]
            ]
        return cls(sessions, goal, converted, progress, [s for s in steps if len(s.views)])

    def at(self, page: str) -> Step:
        for step in self.steps:
            if step.page == page:
                return step
        raise InputError(
            f"{page} is not among the steps that are followed: the {_MOST_STEPS} busiest pages "
            f"with {FEWEST_SESSIONS} sessions or more, other than ends and downloads."
        )

    def apart_from(self, step: Step) -> Bools:
        """Which steps show how the rest of the site does, with each page counted once."""
        return np.array([other.page == other.family != step.family for other in self.steps])

    @property
    def goals(self) -> int:
        return int((self.converted & self.sessions.finished).sum())

    @property
    def succeeded(self) -> Bools:
        """For each session, whether it did what `success` says."""
        return self.converted if self.goal else self.sessions.lengths > 1

    @property
    def success(self) -> str:
        return f"reached {self.goal}" if self.goal else "went past their first page"

    @property
    def got_further(self) -> str:
        return f"got further toward {self.goal}" if self.goal else "went on to another page"


def _page_ranks(sessions: Sessions, pages: Ints, arrivals: Ints, converted: Bools) -> Ints:
    all_views, all_offsets = sessions.first_views
    places, offsets = take_rows(all_offsets, pages)
    views, rows = all_views[places], np.repeat(np.arange(len(pages)), np.diff(offsets))
    owners, deadlines = sessions.session_index[views], sessions.offsets[1:].copy()
    deadlines[sessions.session_index[arrivals]] = arrivals
    is_before = sessions.finished[owners] & (views < deadlines[owners])
    won = is_before & converted[owners]
    reached = np.bincount(rows, is_before, len(pages))
    rates = np.bincount(rows, won, len(pages)) / np.maximum(reached, 1)
    return _ranks(rates, rows[won], owners[won], views[won], converted & sessions.finished)


def _ranks(rates: Floats, rows: Ints, owners: Ints, views: Ints, converted: Bools) -> Ints:
    """By the goal rate, from 1. A page that comes before a step of the funnel stays below it.

    Keen visitors may give an early page the higher rate. The other arguments describe the first
    views that the goal followed.
    """
    sizes, rates = np.bincount(rows, minlength=len(rates)), rates.copy()
    earlier = {}
    for step in np.flatnonzero(2 * sizes > converted.sum())[:_MOST_FUNNEL_STEPS]:
        reached_at = np.full(len(converted), -1)
        reached_at[owners[rows == step]] = views[rows == step]
        earlier[step] = np.bincount(rows, views < reached_at[owners], len(rates)) > 0.8 * sizes
    # The last step first, so that its rate bounds all before it.
    for step in sorted(earlier, key=lambda step: -earlier[step].sum()):
        is_higher = earlier[step] & (rates >= rates[step])
        rates[is_higher] = rates[step] * (1 - 1e-6 * (2 - rates[is_higher]))
    ranks: Ints = np.unique(rates, return_inverse=True)[1] + 1
    return ranks


def _conversions(sessions: Sessions, converted: Bools) -> Ints:
    views, offsets = sessions.first_views
    return np.diff(offsets_of(converted[sessions.session_index[views]].astype(np.int8))[offsets])


def _judged_pages(sessions: Sessions, goal: str, converted: Bools) -> Ints:
    """The busiest pages, and those that most converting sessions see. Leaving an end is no loss."""
    sizes, in_conversions = np.diff(sessions.first_views[1]), _conversions(sessions, converted)
    busiest = [
        largest_first(counts)[: _MOST_STEPS // (2 if goal else 1)]
        for counts in (sizes, in_conversions)[: 1 + bool(goal)]
    ]
    names = sessions.pages
    return np.array(
        [
            page
            for page in np.unique(np.concatenate(busiest)).tolist()
            if sizes[page] >= FEWEST_SESSIONS
            and names[page] != goal
            and not (
                NATURAL_END.search(names[page])
                and (not goal or in_conversions[page] * 2 < converted.sum())
            )
            and not _DOWNLOAD.search(names[page])
        ],
        np.int64,
    )
