"""What has changed since a baseline: the key numbers, the findings, and whether a fix worked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from navcore.core.result import Result
from navcore.core.stats import Share, exact_p_value
from navcore.core.wording import counted, listed, rate_text
from navcore.findings.model import Finding, Findings
from navcore.findings.phrases import day_text

if TYPE_CHECKING:
    import pandas as pd

Status = Literal["new", "still there", "unclear", "gone"]
STATUSES: tuple[Status, ...] = get_args(Status)
_LEVEL = 0.01
_DAYS_APART = 7
_DATED = ("incident", "change", "traffic")


class Figure(NamedTuple):
    name: str
    before: float
    now: float
    is_rate: bool
    # Only rates are tested.
    may_be_chance: bool = False

    @classmethod
    def of_shares(cls, name: str, before: Share, now: Share) -> "Figure":
        return cls(name, before.value, now.value, True, exact_p_value(before, now) >= _LEVEL)


class Outcome(NamedTuple):
    status: Status
    finding: Finding
    # For one of the baseline's findings: how that step does now.
    verdict: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Changes(Result):
    # The first and the last day of the baseline, and of the sessions since.
    periods: tuple[tuple[date, date], tuple[date, date]]
    figures: list[Figure]
    # In the order of STATUSES, and then by what is at stake.
    outcomes: list[Outcome]

    @property
    def sentence(self) -> str:
        statuses = [own.status for own in self.outcomes]
        others = (f"{statuses.count(own)} {own}" for own in STATUSES[1:] if own in statuses)
        counts = listed([counted(statuses.count("new"), "new finding"), *others])
        largest = "".join(
            f"New: {own.finding.headline}. " for own in self.outcomes[:1] if own.status == "new"
        )
        return f"{largest}Since {day_text(self.periods[1][0])}: {counts}."

    def to_frame(self) -> "pd.DataFrame":
        """One row for each finding of either period."""
        import pandas as pd

        rows = [(own.status, own.finding.headline, own.verdict) for own in self.outcomes]
        return pd.DataFrame(rows, columns=["status", "finding", "now"])

    def _data(self) -> dict[str, Any]:
        return {
            "baseline": [str(day) for day in self.periods[0]],
            "period": [str(day) for day in self.periods[1]],
            "figures": [figure._asdict() for figure in self.figures],
            "findings": [
                own.finding.to_dict() | {"status": own.status, "verdict": own.verdict}
                for own in self.outcomes
            ],
        }


def outcomes(
    before: Findings,
    now: Findings,
    both: Findings,
    since: date,
    rate_now: Callable[[Finding, date], Share | None],
) -> list[Outcome]:
    """An incident shows best against all days, so those with dates are taken from `both`.

    `rate_now` measures from a day on what a finding's first bar measured. For a broken link, that
    is the sessions that meet it.
    """
    present = [
        replace(one, cost=f"{one.cost} These figures include the baseline.")
        for one in both
        if one.kind in _DATED and (one.last_day or since) >= since
    ]
    still_met = {one.url for one in now.broken.items}
    for one in [*now, *(one for one in both if one.kind == "broken" and one.page in still_met)]:
        present += [one] * (one.kind not in _DATED and not _among(one, present))
    settled: list[Outcome] = []
    for old in before:
        if old.last_day or old.kind == "traffic":
            continue
        same = _among(old, present)
        present = [one for one in present if one is not same]
        ended = same and same.last_day
        rate = rate_now(old, date.fromordinal(ended.toordinal() + 1) if ended else since)
        status, verdict = _verdict(old, rate, is_found=bool(same and not ended))
        settled.append(Outcome(status, same or _as_it_was(old), verdict))
    for one in present:
        is_late = one.first_day and one.first_day < since and one.kind != "broken"
        settled.append(
            Outcome("new", one, "It began in the baseline, and shows only now." * bool(is_late))
        )
    return sorted(settled, key=lambda own: (STATUSES.index(own.status), own.finding.rank))


def _as_it_was(old: Finding) -> Finding:
    """A fault that too few sessions show again keeps its figures, and says whose they are."""
    return replace(old, what_happened=f"These figures are the baseline's. {old.what_happened}")


def _among(finding: Finding, others: Sequence[Finding]) -> Finding | None:
    """The one about the same fault. A later incident at the same step is another fault."""

    def is_same(other: Finding) -> bool:
        is_later = (
            finding.kind == "change"
            and other.first_day
            and finding.first_day
            and (other.first_day - finding.first_day).days > _DAYS_APART
        )
        return (
            other.subject == finding.subject
            and not is_later
            and (other.kind == "broken") == (finding.kind == "broken")
        )

    return next(filter(is_same, others), None)


def _verdict(old: Finding, now: Share | None, *, is_found: bool) -> tuple[Status, str]:
    """`is_found` says whether the search has found the fault again."""
    if now is None:
        return ("still there", "") if is_found else ("gone", "It no longer stands out.")
    if old.kind == "broken":
        met = f"{counted(now.hits, 'session')} met it since, after {old.sessions_affected:,} before"
        return (
            ("still there", f"Not fixed: {met}.")
            if now.hits
            else ("gone", "Fixed: nobody has met it since.")
        )
    if not now.total:
        return "unclear", "No such session has reached this step since."
    then, usual = list(old.bars.values())[:2]
    is_better = now.value > then.value and exact_p_value(now, then) < _LEVEL
    is_short = now.value < usual.value and exact_p_value(now, usual) < _LEVEL
    verdicts: dict[tuple[bool, bool], tuple[Status, str]] = {
        (True, False): ("gone", "Fixed"),
        (True, True): ("still there", "Better, but not all the way"),
        (False, True): ("still there", "Not fixed"),
        (False, False): ("unclear", "Too few sessions to tell"),
    }
    status, word = verdicts[is_better, is_short or is_found]
    return status, (
        f"{word}: {rate_text(now.value)} of {counted(now.total, 'session')} now get further, "
        f"against {rate_text(then.value)} with the fault and {rate_text(usual.value)} without it."
    )
