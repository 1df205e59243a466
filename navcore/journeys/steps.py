"""Finding the views of a step, which may be a page, a folder, an area or an action."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from navcore.areas.areas import Areas
from navcore.areas.url_tree import ANY, in_folder
from navcore.core.arrays import Bools, Ints, offsets_of
from navcore.core.sessions import Sessions


def with_steps(sessions: Sessions, names: Sequence[str]) -> Sessions:
    """With the actions among `names` in the paths, unless they are there already."""
    return sessions.with_actions_as_steps(name for name in names if not sessions.has_page(name))


@dataclass(frozen=True, eq=False)
class Steps:
    """Some steps, and sessions whose paths hold those that are actions."""

    names: tuple[str, ...]
    sessions: Sessions
    # For each name, whether each view is that step. A segment may have no such view.
    views: list[Bools]

    @classmethod
    def of(
        cls, sessions: Sessions, names: Sequence[str], areas: Callable[[], Areas] | None = None
    ) -> "Steps":
        stepped = with_steps(sessions, names)

        def is_step(name: str) -> Bools:
            chosen = np.zeros(len(stepped.pages), np.bool_)
            if stepped.has_page(name):
                chosen[stepped.id_of(name)] = True
            elif areas and name in areas().names:
                chosen = areas().numbers_in(stepped) == areas().place_of(name)
            elif name.endswith(ANY):
                chosen = in_folder(stepped.pages, name)
            if stepped is not sessions and not stepped.has_page(name):
                chosen &= [sessions.has_page(page) for page in stepped.pages]
            return chosen[stepped.page_ids]

        return cls(tuple(names), stepped, [is_step(name) for name in names])

    def in_order(self) -> list[Ints]:
        """For each step, the earliest view with which a session has taken all steps up to it."""
        sessions = self.sessions
        after, reached = sessions.offsets[:-1].copy(), []
        for is_step in self.views:
            views = np.flatnonzero(is_step)
            views = first_per_session(
                sessions, views[views >= after[sessions.session_index[views]]]
            )
            after[:] = sessions.page_views
            after[sessions.session_index[views]] = views + 1
            reached.append(views)
        return reached

    def in_any_order(self) -> list[Ints]:
        """As `in_order`, whatever the order of the steps."""
        sessions = self.sessions
        latest, reached = np.zeros(len(sessions), np.int64), []
        for is_step in self.views:
            views = first_per_session(sessions, np.flatnonzero(is_step))
            first = np.full(len(sessions), sessions.page_views)
            first[sessions.session_index[views]] = views
            latest = np.maximum(latest, first)
            reached.append(latest[latest < sessions.page_views])
        return reached

    def at_once(self) -> Ints:
        """Views that end a run of the steps with nothing but their repeats in between."""
        goes_on = np.diff(self.sessions.session_index, append=-1) == 0
        views = np.flatnonzero(self.views[0])
        for place, is_step in enumerate(self.views[1:], 2):
            views = views[goes_on[views]] + 1
            views = views[is_step[views]]
            if place < len(self.views):
                views = _to_the_ends_of_runs(views, is_step, goes_on)
        return views


def _to_the_ends_of_runs(views: Ints, is_step: Bools, goes_on: Bools) -> Ints:
    """These views, and those of the same step that follow them without a break."""
    ends = np.flatnonzero(is_step & ~(goes_on & np.roll(is_step, -1)))
    runs, first = np.unique(np.searchsorted(ends, views), return_index=True)
    lengths = ends[runs] + 1 - views[first]
    offsets = offsets_of(lengths)
    return np.repeat(views[first] - offsets[:-1], lengths) + np.arange(offsets[-1])


def views_at(sessions: Sessions, page: str) -> Ints:
    """A segment may have none."""
    return np.flatnonzero(
        sessions.page_ids == (sessions.id_of(page) if sessions.has_page(page) else -1)
    )


def first_per_session(sessions: Sessions, views: Ints) -> Ints:
    """Of `views`, which are in order."""
    firsts: Ints = views[np.diff(sessions.session_index[views], prepend=-1) > 0]
    return firsts
