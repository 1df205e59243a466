"""The goal rate, or one step's rate, day by day."""

import bisect
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING

import numpy as np

from navcore.core.arrays import Bools, Ints
from navcore.core.errors import InputError
from navcore.core.result import Result
from navcore.core.stats import Share
from navcore.core.wording import counted, percent
from navcore.findings import phrases
from navcore.findings.model import Finding, Findings
from navcore.findings.search import Evidence

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Series:
    """For each day: the finished sessions that started then, and those of them that succeeded."""

    name: str
    totals: Ints
    hits: Ints

    @property
    def rate(self) -> Share:
        return Share(int(self.hits.sum()), int(self.totals.sum()))


@dataclass(frozen=True, eq=False, repr=False)
class Trend(Result):
    # Empty for the whole site.
    step: str
    # What a success is, as in "reached /thanks".
    measure: str
    days: list[date]
    # Everyone, or else a segment and then the others.
    series: list[Series]
    # The findings with dates that bear on it, by their numbers in the list of findings.
    marks: dict[int, Finding]
    # The days before this one are a baseline.
    since: date = date.min

    @property
    def sentence(self) -> str:
        own, *others = self.series
        who = f" {own.name}" * bool(
            others
        ) + f" that reached {phrases.page_name(self.step)}" * bool(self.step)
        against = "".join(
            f", against {percent(other.rate.value)} of the others" for other in others
        )
        return (
            f"Of the {counted(own.rate.total, 'session')}{who} in "
            f"{counted(len(self.days), 'day')}, "
            f"{percent(own.rate.value)} {self.measure}{against}."
        )

    def marked(self, findings: Findings) -> "Trend":
        """With other findings' marks and numbers."""
        marks = _marks(findings, self.step)
        return replace(self, marks=marks).made_with(self.settings)

    def rate_from(self, day: date) -> Share:
        own, first = self.series[0], bisect.bisect_left(self.days, day)
        return Share(int(own.hits[first:].sum()), int(own.totals[first:].sum()))

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        columns = ("who", "day", "sessions", "succeeded")
        rows = [
            (series.name, *row)
            for series in self.series
            for row in zip(self.days, series.totals, series.hits, strict=True)
        ]
        table = pd.DataFrame(rows, columns=columns)
        return table.assign(rate=table["succeeded"] / table["sessions"])


def trend_of(
    evidence: Evidence, findings: Findings, page: str, segment: Mapping[str, str]
) -> Trend:
    steps, calendar = evidence.steps, evidence.calendar
    sessions = steps.sessions
    if not len(calendar):
        raise InputError("These sessions have no times, so there is no trend to show.")
    if page:
        step = evidence.usual.at(page)
        cases, succeeded, measure = step.sessions, step.passed, steps.got_further
    else:
        cases = np.flatnonzero(sessions.finished)
        succeeded, measure = steps.succeeded[cases], steps.success
    is_member: Bools = np.ones(len(cases), np.bool_)
    for name, value in segment.items():
        known = sessions.attributes.get(name)
        if known is None or value not in known.values:
            raise InputError(f"No session has {name} = {value} among the columns that are shared.")
        is_member &= known.codes[cases] == known.values.index(value)
    who = " and ".join(phrases.segment_phrase(*pair) for pair in segment.items())
    sides = {who: is_member, "the others": ~is_member} if segment else {"everyone": is_member}
    return Trend(
        page,
        measure,
        [calendar.day(place) for place in range(len(calendar))],
        [
            Series(name, *(calendar.daily(cases[among])[0] for among in (side, side & succeeded)))
            for name, side in sides.items()
        ],
        _marks(findings, page),
    )


def _marks(findings: Findings, step: str) -> dict[int, Finding]:
    numbered = enumerate(findings, 1)
    return {number: one for number, one in numbered if one.first_day and step in ("", one.page)}
