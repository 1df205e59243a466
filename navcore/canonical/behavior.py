"""One kind of visit, and the figures of its sessions."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import Any, NamedTuple, Self

import numpy as np

from navcore.canonical.naming import Path, name_of
from navcore.core.arrays import Ints, largest_first
from navcore.core.outcomes import success_of
from navcore.core.privacy import is_harmless
from navcore.core.sessions import Sessions
from navcore.core.stats import Share
from navcore.core.wording import counted, duration, path_text, percent, times

UNEXPLAINED, ONE_PAGE, LEFT_OUT = -1, -2, -3
REMAINDERS = {UNEXPLAINED: "Unexplained", ONE_PAGE: "One-page visits", LEFT_OUT: "Failed attempts"}
# The attributes that say where a session came from, and what it came on. The best first.
_SOURCES, _DEVICES = ("source$", "channel", "medium$"), ("device", "platform")
_VALUES_TOLD = 2

Steps = tuple[tuple[str, int], ...]


class Example(NamedTuple):
    """A real session: its number in the whole data, its pages, and the label of each view."""

    session: int
    pages: Path
    labels: Path

    def steps(self, opened: Collection[str] = ()) -> Steps:
        """Each run of one label with its length. The `opened` areas show their pages."""
        shown = (
            p if label in opened else label
            for p, label in zip(self.pages, self.labels, strict=True)
        )
        return tuple((label, len(list(run))) for label, run in groupby(shown))


@dataclass(frozen=True, kw_only=True)
class Figures:
    """Of the sessions with one label."""

    # A behavior's place, or one of REMAINDERS.
    label: int
    sessions: int
    share_of_all: float
    # Among those whose outcome is known. None where the data has no outcomes.
    success: Share | None
    median_seconds: float | None
    # Sessions by value, the commonest first.
    sources: dict[str, int]
    devices: dict[str, int]
    # Among the finished sessions. None without a goal.
    goal_rate: Share | None = None

    @classmethod
    def of(cls, label: int, sessions: Sessions, members: Ints, **more: Any) -> Self:
        times, offsets, seconds = sessions.times, sessions.offsets, None
        if times is not None and len(members):
            seconds = (
                float(np.median(times[offsets[members + 1] - 1] - times[offsets[members]])) / 1e6
            )
        return cls(
            label=label,
            sessions=len(members),
            share_of_all=len(members) / len(sessions),
            success=None if sessions.outcomes is None else success_of(sessions.outcomes[members]),
            median_seconds=seconds,
            sources=_counts(sessions, members, _SOURCES),
            devices=_counts(sessions, members, _DEVICES),
            **more,
        )

    @property
    def name(self) -> str:
        return REMAINDERS[self.label]

    @property
    def path_text(self) -> str:
        return ""

    @property
    def facts(self) -> list[str]:
        """Its figures in a few words each."""
        facts, success, rate = [], self.success, self.goal_rate
        if success:
            facts += [f"{success.hits:,} of {success.total:,} succeed"] * bool(success.total)
            facts += [f"{self.sessions - success.total:,} unknown"] * (
                success.total < self.sessions
            )
        if rate and rate.total:
            facts.append(f"{percent(rate.value)} reach the goal")
        if self.median_seconds:
            facts.append(f"median {duration(self.median_seconds)}")
        for counts in filter(None, (self.sources, self.devices)):
            shares = (f"{percent(n / self.sessions)} {value}" for value, n in counts.items())
            facts.append(", ".join(islice(shares, _VALUES_TOLD)))
        return facts

    def to_dict(self) -> dict[str, Any]:
        names = ("name", "sessions", "share_of_all", "median_seconds", "sources", "devices")
        data = {name: getattr(self, name) for name in names}
        data["goal_rate"] = (
            self.goal_rate.value if self.goal_rate and self.goal_rate.total else None
        )
        if self.success:
            data |= {"succeeded": self.success.hits, "unknown": self.sessions - self.success.total}
        return data


@dataclass(frozen=True, kw_only=True)
class Behavior(Figures):
    """A real path, and the sessions that lie nearest to it."""

    # Its pages as they are, or its areas with repeats collapsed.
    pages: Path
    # Of the compared sessions.
    share: float
    # The sessions at no distance from it.
    exact: int
    example: Example = field(compare=False)
    # What its name is made of.
    landmarks: Path
    verb: str
    # Whether another behavior has the same landmarks, so that its length must tell it apart.
    has_a_namesake: bool = False

    @property
    def name(self) -> str:
        length = f", in {counted(len(self.example.pages), 'view')}" * self.has_a_namesake
        return name_of(self.landmarks, self.verb) + length

    @property
    def path_text(self) -> str:
        return path_text([step + times(count) for step, count in self.example.steps()])

    def to_dict(self) -> dict[str, Any]:
        example = {"session": self.example.session, "pages": self.example.pages}
        return {"pages": self.pages, "share": self.share, **super().to_dict(), "example": example}


def _counts(sessions: Sessions, members: Ints, names: tuple[str, ...]) -> dict[str, int]:
    shared = [name for name in sessions.attributes if is_harmless(name)]
    name = next((own for pattern in names for own in shared if re.search(pattern, own)), None)
    if name is None:
        return {}
    column = sessions.attributes[name]
    counts = np.bincount(column.codes[members], minlength=len(column.values))
    ranked = largest_first(counts)[: np.count_nonzero(counts)].tolist()
    return {column.values[code] or "unknown": int(counts[code]) for code in ranked}
