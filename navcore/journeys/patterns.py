"""Runs of pages that many sessions share, and the time spent on a page."""

from typing import NamedTuple

import numpy as np

from navcore.core.arrays import Floats, Ints, largest_first
from navcore.core.sessions import Sessions


class Run(NamedTuple):
    """Pages viewed one straight after the other, and the sessions that do so at least once."""

    pages: tuple[str, ...]
    sessions: int


def sub_paths(sessions: Sessions, page: str, length: int, most: int) -> list[Run]:
    """The commonest runs through the page, other than mere repeats and loops."""
    views = np.flatnonzero(sessions.page_ids == sessions.id_of(page))
    is_start = np.zeros(sessions.page_views, np.bool_)
    for distance in range(length):
        is_start[views[sessions.pages_near(views, -distance) < len(sessions.pages)] - distance] = (
            True
        )
    starts = np.flatnonzero(is_start)
    starts = starts[sessions.pages_near(starts, length - 1) < len(sessions.pages)]
    for later in range(1, length):
        for earlier in range(later):
            starts = starts[
                sessions.page_ids[starts + earlier] != sessions.page_ids[starts + later]
            ]
    return commonest_runs(sessions, starts, length, most)


def loops(sessions: Sessions, page: str, most: int) -> list[Run]:
    """The commonest ways there and straight back, to or from the page."""
    views = np.flatnonzero(sessions.page_ids == sessions.id_of(page))
    own, before, after = (
        sessions.page_ids[views],
        sessions.pages_near(views, -1),
        sessions.pages_near(views, 1),
    )
    away = views[(sessions.pages_near(views, 2) == own) & (after != own)]
    through = views[(before == after) & (after != own) & (after < len(sessions.pages))] - 1
    return commonest_runs(sessions, np.sort(np.concatenate([away, through])), 3, most)


def commonest_runs(sessions: Sessions, starts: Ints, length: int, most: int) -> list[Run]:
    """Among the runs of `length` views that begin at `starts`."""
    if not len(starts):
        return []
    kinds, first = np.zeros(len(starts), np.int64), starts
    for distance in range(length):
        keys = kinds * len(sessions.pages) + sessions.page_ids[starts + distance]
        _, first, kinds = np.unique(keys, return_index=True, return_inverse=True)
    pairs = np.sort(kinds * len(sessions) + sessions.session_index[starts])
    counts = np.bincount(pairs[np.append(True, np.diff(pairs) > 0)] // len(sessions))
    return [
        Run(
            tuple(sessions.pages[p] for p in sessions.page_ids[starts[first[kind]] :][:length]),
            int(counts[kind]),
        )
        for kind in largest_first(counts)[:most]
    ]


def seconds_on(sessions: Sessions, page: str) -> Floats:
    """From each view of the page to the next view. A session's last view has no such time."""
    if sessions.times is None:
        return np.empty(0)
    views = np.flatnonzero(sessions.page_ids == sessions.id_of(page))
    views = views[sessions.pages_near(views, 1) < len(sessions.pages)]
    seconds: Floats = (sessions.times[views + 1] - sessions.times[views]) / 1e6
    return seconds
