"""The sub-paths that most tell two sets of sessions apart."""

from typing import NamedTuple

import numpy as np

from navcore.core.arrays import Bools, Ints, row_numbers
from navcore.core.counting import count_pairs
from navcore.core.sessions import Sessions
from navcore.core.stats import Share
from navcore.journeys.differences import differences

_LONGEST, _MOST_LISTED = 3, 12
_MOSTLY = 0.8


class SubPath(NamedTuple):
    """Pages one straight after the other, and each side's sessions that take them."""

    pages: tuple[str, ...]
    one: Share
    other: Share


class SubPaths:
    """Which sessions take each run of up to three pages."""

    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions
        size, goes_on = len(sessions.pages), np.diff(sessions.session_index, append=-1) == 0
        ends, kinds, count = np.arange(sessions.page_views), sessions.page_ids, size
        owners: list[Ints] = []
        runs: list[Ints] = []
        examples: list[Ints] = []
        for length in range(1, _LONGEST + 1):
            if length > 1:
                ends, kinds = ends[goes_on[ends]] + 1, kinds[goes_on[ends]]
                table, kinds = count_pairs(kinds, sessions.page_ids[ends], (count, size))
                count = len(table.values)
            taken = count_pairs(sessions.session_index[ends], kinds, (len(sessions), count))[0]
            owners.append(row_numbers(taken.offsets).astype(np.int32))
            runs.append(taken.columns + sum(map(len, examples)))
            example = np.empty(count, np.int64)
            example[kinds] = ends
            examples.append(example)
        self._owners, self._runs = np.concatenate(owners), np.concatenate(runs)
        self._lengths = np.repeat(np.arange(1, _LONGEST + 1), [*map(len, examples)])
        self._examples = np.concatenate(examples)

    def compare(self, one: Bools, other: Bools, tries: int = 1) -> list[SubPath]:
        """The clearest first. One that mostly repeats an earlier one is left out."""
        size, sessions = len(self._examples), self._sessions
        first, second = (
            np.bincount(self._runs[own[self._owners]], minlength=size) for own in (one, other)
        )
        sizes = (np.full(size, int(own.sum())) for own in (one, other))
        found = differences(first, next(sizes), second, next(sizes), tries).found
        kept: list[tuple[SubPath, Bools]] = []
        for own in found[: 3 * _MOST_LISTED]:
            end = self._examples[own.place] + 1
            pages = tuple(
                sessions.pages[p] for p in sessions.page_ids[end - self._lengths[own.place] : end]
            )
            takes = self._taking(own.place) & (one | other)
            path = SubPath(pages, own.one, own.other)
            if not any(_repeats(path, takes, *earlier) for earlier in kept):
                kept.append((path, takes))
        return [path for path, _ in kept[:_MOST_LISTED]]

    def _taking(self, run: int) -> Bools:
        takes = np.zeros(len(self._sessions), np.bool_)
        takes[self._owners[self._runs == run]] = True
        return takes

    def sessions_on(self, pages: tuple[str, ...], among: Bools) -> Ints:
        return np.flatnonzero(self._sessions.containing(*pages) & among)


def _repeats(path: SubPath, takes: Bools, earlier: SubPath, takes_earlier: Bools) -> bool:
    """They share a page, lean to the same side, and one's sessions are mostly the other's."""
    return bool(
        {*path.pages} & {*earlier.pages}
        and (path.one.value > path.other.value) == (earlier.one.value > earlier.other.value)
        and (takes & takes_earlier).sum() >= _MOSTLY * min(takes.sum(), takes_earlier.sum())
    )
