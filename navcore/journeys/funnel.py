"""How many sessions take given steps, how long they take, and where the others go instead."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from navcore.core.arrays import Ints, largest_first
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.stats import Share
from navcore.core.wording import LEAVE, OTHER, counted, percent
from navcore.journeys.steps import Steps

if TYPE_CHECKING:
    import pandas as pd

_WAYS_OUT = 5
# The order is worth a word where it hides this share of those who take every step.
_HIDDEN_BY_THE_ORDER = 0.2


@dataclass(frozen=True, eq=False, repr=False)
class Funnel(Result):
    """Sessions that may still be open are left out. The others are given by their positions."""

    steps: tuple[str, ...]
    any_order: bool
    # For each step, the sessions that take it and all steps before it.
    passed: list[Ints]
    total: int
    # The sessions that reach the last step without passing, and those that would pass in any order.
    by_other_ways: int
    in_any_order: int
    # For each step but the first, the median seconds since the step before, where that is known.
    seconds: list[float | None]
    # For each step but the last, the sessions that get no further, by what they did next.
    drop_outs: list[dict[str, Ints]]
    # For each segment that it is split by: its sessions, and those of them that pass each step.
    parts: dict[str, tuple[int, list[Ints]]]

    @classmethod
    def of(cls, steps: Steps, any_order: bool, split: Mapping[str, Ints]) -> "Funnel":
        """`split` has the positions of each segment's sessions."""
        sessions = steps.sessions
        unordered = [sessions.in_finished(views) for views in steps.in_any_order()]
        reached = unordered if any_order else [*map(sessions.in_finished, steps.in_order())]
        passed = [sessions.session_index[views] for views in reached]
        at_the_end = np.unique(sessions.session_index[steps.views[-1]])
        seconds, drop_outs = [], []
        for place, (earlier, later) in enumerate(pairwise(reached)):
            goes_on = np.isin(passed[place], passed[place + 1], kind="table")
            seconds.append(_median_seconds(sessions, earlier[goes_on], later))
            drop_outs.append(_ways_out(sessions, earlier[~goes_on]))
        return cls(
            steps.names,
            any_order,
            passed,
            int(sessions.finished.sum()),
            int(sessions.finished[at_the_end].sum()) - len(passed[-1]),
            len((unordered if len({*steps.names}) == len(steps.names) else passed)[-1]),
            seconds,
            drop_outs,
            {
                name: (
                    int(sessions.finished[members].sum()),
                    [own[np.isin(own, members, kind="table")] for own in passed],
                )
                for name, members in split.items()
            },
        )

    @property
    def shares(self) -> list[Share]:
        """For each step, its sessions out of those at the step before."""
        return shares_of(self.total, self.passed)

    @property
    def sentence(self) -> str:
        through, order = Share(len(self.passed[-1]), self.total), " in any order" * self.any_order
        text = (
            f"{through.hits:,} of {counted(self.total, 'session')} ({percent(through.value)}) "
            f"take every step to {self.steps[-1]}{order}."
        )
        if self.by_other_ways:
            text += f" Another {self.by_other_ways:,} get there another way."
        if through.hits < (1 - _HIDDEN_BY_THE_ORDER) * self.in_any_order:
            text += f" In any order, {self.in_any_order:,} take every step."
        return text

    def to_frame(self) -> "pd.DataFrame":
        """One row for each step, with a column of sessions for each segment."""
        import pandas as pd

        table = pd.DataFrame(
            {
                "page": self.steps,
                "sessions": [share.hits for share in self.shares],
                "share of the step before": [share.value for share in self.shares],
                "median seconds": pd.array([None, *self.seconds], "Float64"),
            }
        )
        parts = {name: [*map(len, passed)] for name, (_, passed) in self.parts.items()}
        return pd.concat([table, pd.DataFrame(parts)], axis=1)

    def _data(self) -> dict[str, Any]:
        steps = [
            {
                "page": step,
                "sessions": len(self.passed[place]),
                "median_seconds": [None, *self.seconds][place],
                "drop_outs": {way: len(own) for way, own in [*self.drop_outs, {}][place].items()},
                "segments": {name: len(own[place]) for name, (_, own) in self.parts.items()},
            }
            for place, step in enumerate(self.steps)
        ]
        return {
            "steps": steps,
            "sessions": self.total,
            "any_order": self.any_order,
            "by_other_ways": self.by_other_ways,
        }


def shares_of(total: int, passed: list[Ints]) -> list[Share]:
    counts = [total, *map(len, passed)]
    return [Share(later, earlier) for earlier, later in pairwise(counts)]


def _median_seconds(sessions: Sessions, earlier: Ints, later: Ints) -> float | None:
    """In any order, a step that was taken before the others took no time after them."""
    is_known = (later > earlier) & sessions.requested[earlier] & sessions.requested[later]
    if sessions.times is None or not is_known.any():
        return None
    return float(np.median((sessions.times[later] - sessions.times[earlier])[is_known])) / 1e6


def _ways_out(sessions: Sessions, views: Ints) -> dict[str, Ints]:
    """The sessions of these views by the next other page, the commonest first."""
    pages, owners = sessions.page_ids, sessions.session_index
    run_ends = np.flatnonzero((np.diff(pages, append=-1) != 0) | (np.diff(owners, append=-1) != 0))
    nexts = sessions.pages_near(run_ends[np.searchsorted(run_ends, views)], 1)
    counts = np.bincount(nexts, minlength=1)
    named = largest_first(counts)[: min(_WAYS_OUT, np.count_nonzero(counts))]
    names = (*sessions.pages, LEAVE)
    ways = {names[page]: owners[views[nexts == page]] for page in named.tolist()}
    rest = owners[views[~np.isin(nexts, named)]]
    return ways | ({OTHER: rest} if len(rest) else {})
