"""What a finding says."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Any, Literal, Self

from navcore.core.result import Result
from navcore.core.settings.report import View
from navcore.core.stats import Estimate, Share
from navcore.core.wording import counted

if TYPE_CHECKING:
    import pandas as pd

    from navcore.findings.broken import BrokenLinks

# An incident has ended and a change lasts. A step leaks a segment, or those of one arrival.
# The last three are a study's.
Kind = Literal[
    "incident",
    "change",
    "segment",
    "arrival",
    "broken",
    "traffic",
    "task",
    "wrong-turn",
    "strategy",
]


@dataclass(frozen=True, kw_only=True)
class Finding:
    kind: Kind
    headline: str
    what_happened: str
    cost: str
    what_to_check: str
    sessions_affected: int
    # The chart: what its bars measure, and the bars. The first is the one the finding is about.
    measure: str
    bars: dict[str, Share]
    page: str | None = None
    segment: dict[str, str] | None = None
    first_day: date | None = None
    # None while it lasts.
    last_day: date | None = None
    goals_lost: Estimate | None = None
    # The other pages and URLs that it names.
    related: tuple[str, ...] = field(default=(), repr=False)

    @property
    def text(self) -> str:
        return " ".join(filter(None, (self.what_happened, self.cost, self.what_to_check)))

    @property
    def rank(self) -> tuple[bool, float, int]:
        """The lowest comes first. A surge loses nobody, so it comes last."""
        return self.kind == "traffic", -(self.goals_lost or (0,))[0], -self.sessions_affected

    @property
    def subject(self) -> str:
        """What it is about, in words that stay the same from one month to the next."""
        segment = (f"{name}={value}" for name, value in (self.segment or {}).items())
        way_in = self.related * (self.kind == "arrival")
        return " ".join(filter(None, (self.page, *segment, *way_in)))

    @property
    def key(self) -> str:
        """How the settings name it, to put it first in the report or to hide it."""
        day = f" {self.first_day}" * (self.kind in ("incident", "traffic"))
        return f"{self.kind} {self.subject}{day}"

    def evidence(self, *, has_trend: bool) -> View:
        """The view that shows it."""
        by, *values = next(iter((self.segment or {}).items()), ("",))
        if self.kind == "broken":
            return View(view="broken")
        if self.kind in ("task", "wrong-turn", "strategy"):
            return View(view="study", by=by, values=tuple(values))
        if self.kind == "segment" and not has_trend:
            return View(view="compare", by=by, values=tuple(values))
        if self.kind == "arrival" or not has_trend:
            return View(view="flows", page=self.page or "")
        step = "" if self.kind == "traffic" else self.page or ""
        return View(view="trend", page=step, by=by, values=tuple(values))

    def __repr__(self) -> str:
        return f"<Finding: {self.headline}>"

    def to_dict(self) -> dict[str, Any]:
        names = ("kind", "key", "headline", "text", "sessions_affected", "page", "segment")
        return {name: getattr(self, name) for name in names} | {
            "first_day": self.first_day and self.first_day.isoformat(),
            "last_day": self.last_day and self.last_day.isoformat(),
            "goals_lost": self.goals_lost and self.goals_lost._asdict(),
        }


class Findings(Result, list[Finding]):
    """A list of findings: by the goals at stake, and then by the sessions affected."""

    goal: str
    # What was compared and what could not be, so that an empty list can be judged.
    method: str
    broken: "BrokenLinks"

    @property
    def sentence(self) -> str:
        if not self:
            return "Nothing stands out beyond what chance would give."
        return f"{counted(len(self), 'finding')}. The largest: {self[0].headline}."

    def replaced_by(self, findings: Iterable[Finding]) -> Self:
        """Other findings, with this list's goal, method and errors."""
        twin = copy.copy(self)
        twin[:] = findings
        return twin

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.json_normalize([finding.to_dict() for finding in self])

    def _data(self) -> dict[str, Any]:
        return {
            "goal": self.goal or None,
            "findings": [finding.to_dict() for finding in self],
            "broken": self.broken._data()["broken"],
            "method": self.method,
        }
