"""How many sessions take given steps in order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from navcore.core.arrays import Ints
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.stats import Share
from navcore.core.wording import counted, percent
from navcore.journeys.steps import first_per_session

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Funnel(Result):
    """Sessions that may still be open are left out."""

    steps: tuple[str, ...]
    # For each step, the sessions that get that far, by their positions in the segment.
    passed: list[Ints]
    total: int
    # The sessions that reach the last step without taking the others in this order.
    by_other_ways: int

    @classmethod
    def of(cls, sessions: Sessions, steps: Sequence[str]) -> "Funnel":
        passed = passing(sessions, steps)
        by_other_ways = len(passing(sessions, steps[-1:])[0]) - len(passed[-1])
        return cls(tuple(steps), passed, int(sessions.finished.sum()), by_other_ways)

    @property
    def shares(self) -> list[Share]:
        """For each step, its sessions out of those at the step before."""
        counts = [len(numbers) for numbers in self.passed]
        return [Share(*pair) for pair in zip(counts, [self.total, *counts], strict=False)]

    @property
    def sentence(self) -> str:
        through = Share(len(self.passed[-1]), self.total)
        text = (
            f"{through.hits:,} of {counted(self.total, 'session')} ({percent(through.value)}) "
            f"take every step to {self.steps[-1]}."
        )
        return text + f" Another {self.by_other_ways:,} get there another way." * bool(
            self.by_other_ways
        )

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [(step, s.hits, s.value) for step, s in zip(self.steps, self.shares, strict=True)]
        return pd.DataFrame(rows, columns=["page", "sessions", "share of the step before"])

    def _data(self) -> dict[str, Any]:
        steps = zip(self.steps, self.passed, strict=True)
        return {
            "steps": [{"page": step, "sessions": len(numbers)} for step, numbers in steps],
            "sessions": self.total,
            "by_other_ways": self.by_other_ways,
        }


def passing(sessions: Sessions, steps: Sequence[str]) -> list[Ints]:
    """For each step, the finished sessions that take all steps up to it, in order."""
    after = sessions.offsets[:-1].copy()
    passed = []
    for step in steps:
        views = views_at(sessions, step)
        views = first_per_session(sessions, views[views >= after[sessions.session_index[views]]])
        after[:] = sessions.page_views
        after[sessions.session_index[views]] = views + 1
        passed.append(sessions.session_index[sessions.in_finished(views)])
    return passed


def views_at(sessions: Sessions, step: str) -> Ints:
    """A segment may have none."""
    if not sessions.has_page(step):
        return np.empty(0, np.int64)
    return np.flatnonzero(sessions.page_ids == sessions.id_of(step))
