"""Steps that always lose one segment, or those who come one way, far more than the rest."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from navcore.core.arrays import Bools, largest_first
from navcore.core.stats import Share
from navcore.core.wording import counted, percent
from navcore.findings import phrases
from navcore.findings.groups import Division, is_a_mix
from navcore.findings.model import Finding
from navcore.findings.pricing import goals_lost
from navcore.findings.scan import log_likelihood_ratio
from navcore.findings.steps import FEWEST_SESSIONS, Step, Steps

# Of those who would get further at the others' rate, at least so many are lost.
_SMALLEST_LOSS, _SMALLEST_LOSS_BY_WAY = 0.2, 0.4
_SMALLEST_GAP = 0.1
_MOST_WAYS = 5


@dataclass(frozen=True, eq=False)
class Leak:
    step: Step
    # For each of the step's cases.
    members: Bools
    # An attribute and its value, or "" and the page before.
    attribute: str
    value: str

    @property
    def shares(self) -> tuple[Share, Share]:
        return Share.of(self.step.passed[self.members]), Share.of(self.step.passed[~self.members])

    @property
    def score(self) -> float:
        own, others = self.shares
        return float(log_likelihood_ratio(*own, *others))


def find_leaks(steps: Steps, divisions: list[Division]) -> list[Leak]:
    """At most one a family. Without a goal, only a gap between devices points at the page."""
    suspects = [d for d in divisions if steps.goal or phrases.TECHNICAL.search(d.name)]
    tests = len(steps.steps) * (_MOST_WAYS + sum(len(division.values) for division in suspects))
    least = math.log(max(tests, 1)) + 4
    candidates = [leak for division in suspects for leak in _by_value(steps, division, least)]
    candidates += _by_way_in(steps, least) if steps.goal else ()
    leaks: dict[str, Leak] = {}
    for leak in sorted(candidates, key=lambda leak: -leak.score):
        others = (d.codes[leak.step.sessions] for d in divisions if d.name != leak.attribute)
        if leak.step.family not in leaks and not any(
            is_a_mix(leak.members, leak.step.passed, codes) for codes in others
        ):
            leaks[leak.step.family] = leak
    return list(leaks.values())


def leak_finding(leak: Leak, steps: Steps, value: float) -> Finding:
    (own, others), step, page = leak.shares, leak.step, phrases.page_name(leak.step.page)
    who = (
        phrases.segment_phrase(leak.attribute, leak.value)
        if leak.attribute
        else f"who come from {phrases.page_name(leak.value)}"
    )
    affected, lost = round((others.value - own.value) * own.total), None
    cost = f"Closing the gap would keep about {counted(affected, 'session')}."
    if steps.goal:
        theirs = step.passed & (leak.members | (own.hits < FEWEST_SESSIONS))
        lost = goals_lost(own, others, Share.of(steps.converted[step.sessions[theirs]]))
        cost = f"Closing the gap would have brought {phrases.goals_text(lost, steps.goals, value)}."
    is_technical = bool(phrases.TECHNICAL.search(leak.attribute))
    return Finding(
        kind="segment" if leak.attribute else "arrival",
        headline=f"{phrases.capitalized(page)} loses visitors {who}",
        what_happened=(
            f"Of the {counted(own.total, 'session')} {who.replace('who come', 'that came')} that "
            f"reached it, {percent(own.value)} {steps.got_further}, against "
            f"{percent(others.value)} of the "
            "others."
        ),
        cost=cost,
        what_to_check=(
            f"Go through this page {who} yourself, and look for what does not fit or work."
            if is_technical
            else "Check what these visitors were led to expect here. They may also just be less "
            "keen, so take the figure as the most that is to be gained."
        ),
        sessions_affected=affected,
        measure=f"Share that {steps.got_further}",
        bars={who: own, "the others": others},
        page=step.page,
        segment={leak.attribute: leak.value} if leak.attribute else None,
        goals_lost=lost,
        related=() if leak.attribute else (leak.value,),
    )


def _by_value(steps: Steps, division: Division, least: float) -> Iterator[Leak]:
    """A segment that does worse at every step is a kind of visitor, and no page's leak."""
    size = len(division.values) + 1
    counts = np.array(
        [
            np.bincount(2 * division.codes[s.sessions] + s.passed, minlength=2 * size)
            for s in steps.steps
        ]
    ).reshape(-1, size, 2)
    for code, value in enumerate(division.values):
        own, rest = counts[:, code], counts.sum(axis=1) - counts[:, code]
        log_odds = np.log(
            (own[:, 1] + 0.5) * (rest[:, 0] + 0.5) / ((own[:, 0] + 0.5) * (rest[:, 1] + 0.5))
        )
        variances = (1 / (own + 0.5) + 1 / (rest + 0.5)).sum(axis=1)
        for row, step in enumerate(steps.steps):
            shares = [Share(int(side[row, 1]), int(side[row].sum())) for side in (own, rest)]
            if not _is_wide(shares[0], shares[1], _SMALLEST_LOSS, least):
                continue
            weights = steps.apart_from(step) / variances
            elsewhere = min(weights @ log_odds / max(weights.sum(), 1e-9), 0)
            beyond = log_odds[row] - elsewhere
            if beyond < -0.5 and beyond**2 / variances[row] > 2 * least - 4:
                yield Leak(step, division.codes[step.sessions] == code, division.name, value)


def _by_way_in(steps: Steps, least: float) -> Iterator[Leak]:
    """Among those who click their way to a step of the funnel, and have not been further."""
    sessions, ranks = steps.sessions, steps.ranks
    furthest = np.maximum.accumulate(ranks + sessions.session_index.astype(np.int64) * 1024) % 1024
    for step in steps.steps:
        # A family is no one page, and whatever leads to it may lead to other pages of it.
        is_one_page = sessions.has_page(step.family)
        if not is_one_page or 2 * steps.converted[step.sessions].sum() < steps.goals:
            continue
        before = sessions.pages_near(step.views, -1)
        is_new = (before < len(sessions.pages)) & (furthest[step.views - 1] < ranks[step.views])
        own, before = step.where(is_new), before[is_new]
        counts = np.bincount(before)
        for way in largest_first(counts)[:_MOST_WAYS]:
            leak = Leak(own, before == way, "", sessions.pages[way])
            if 2 * counts[way] < len(before) and _is_wide(
                *leak.shares, _SMALLEST_LOSS_BY_WAY, least
            ):
                yield leak


def _is_wide(own: Share, others: Share, smallest_loss: float, least: float) -> bool:
    gap = others.value - own.value
    return (
        min(own.total, others.total) >= FEWEST_SESSIONS
        and gap >= max(_SMALLEST_GAP, smallest_loss * others.value)
        and float(log_likelihood_ratio(*own, *others)) > least
    )
