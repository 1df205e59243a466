"""Runs of pages that many sessions share, and the time spent on a page."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from navcore.core.arrays import Floats, Ints, largest_first
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.timing import timed_views
from navcore.core.wording import counted, duration, path_text

if TYPE_CHECKING:
    import pandas as pd

_MOST_RUNS = 12


class Run(NamedTuple):
    """Pages viewed one straight after the other, and the sessions that do so at least once."""

    pages: tuple[str, ...]
    sessions: int


@dataclass(frozen=True, eq=False, repr=False)
class PagePatterns(Result):
    page: str
    length: int
    sub_paths: list[Run]
    # There and straight back.
    loops: list[Run]
    seconds: Floats

    @classmethod
    def of(cls, sessions: Sessions, page: str, length: int) -> "PagePatterns":
        runs = sub_paths(sessions, page, length, _MOST_RUNS)
        return cls(
            page, length, runs, loops(sessions, page, _MOST_RUNS), seconds_on(sessions, page)
        )

    @property
    def sentence(self) -> str:
        text = f"No sub-path of {self.length} different pages runs through {self.page}."
        for run in self.sub_paths[:1]:
            sessions = counted(run.sessions, "session")
            text = f"The commonest sub-path is {path_text(run.pages)}, in {sessions}."
        if len(self.seconds):
            median = duration(float(np.median(self.seconds)))
            text += f" Those who go on spend a median of {median} on {self.page}."
        return text

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        kinds = {"sub-path": self.sub_paths, "loop": self.loops}
        rows = [
            (kind, r.sessions, path_text(r.pages)) for kind, runs in kinds.items() for r in runs
        ]
        return pd.DataFrame(rows, columns=["kind", "sessions", "pages"])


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
    views, seconds = timed_views(sessions)
    on_the_page: Floats = seconds[sessions.page_ids[views] == sessions.id_of(page)]
    return on_the_page
