"""What a gap costs in goals."""

import math
from collections.abc import Sequence

import numpy as np

from navcore.core.arrays import Bools
from navcore.core.stats import Z_95, Estimate, Share, difference_interval
from navcore.findings import scan
from navcore.findings.calendar import Calendar
from navcore.findings.incidents import Incident
from navcore.findings.steps import FEWEST_SESSIONS, Steps


def goals_lost(worse: Share, usual: Share, then_convert: Share, dispersion: float = 1) -> Estimate:
    """The sessions that would have got further at the usual rate, times how often those convert."""
    gap, rate = usual.value - worse.value, then_convert.value
    lost, (low, high) = worse.total * gap, difference_interval(usual, worse)
    # The rate is itself an estimate, and the lost sessions would not have met it exactly.
    unsure = Z_95 * math.sqrt(
        rate * (1 - rate) * (lost**2 / max(then_convert.total, 1) + abs(lost))
    )
    # Had there been no gap, these sessions would have varied as the usual ones do.
    without = Z_95 * math.sqrt(
        usual.value * (1 - usual.value) * (1 / worse.total + 1 / usual.total)
    )
    below, above = (
        math.sqrt(dispersion) * math.hypot(worse.total * max(margin, without) * rate, unsure)
        for margin in (gap - low, high - gap)
    )
    return Estimate(lost * rate, lost * rate - below, lost * rate + above)


def incident_loss(
    found: Incident, incidents: Sequence[Incident], steps: Steps, calendar: Calendar
) -> Estimate:
    """The sessions at the step in those days, times the fall in their goal rate.

    While another incident lasts, the fall is not this one's alone, and only its step is counted.
    """
    window, step = found.window, found.step
    others = [other.window for other in incidents if other is not found]
    days, converted = calendar.places[step.sessions], steps.converted[step.sessions]
    inside = window.holds(days)
    is_usual = ~np.any([inside, *(other.holds(days) for other in others)], axis=0)
    if any(window.overlap(other) for other in others) or is_usual.sum() < FEWEST_SESSIONS:
        passed = step.passed & (inside | (window.inside.hits < FEWEST_SESSIONS))
        then_convert = Share.of(converted[passed])
        return goals_lost(window.inside, window.outside, then_convert, window.dispersion)
    counted = inside | is_usual
    totals, goals = (
        calendar.daily(step.sessions[cases])[0] for cases in (counted, counted & converted)
    )
    rates = scan.Window.over(totals, goals, window.first, window.end)
    whole = goals_lost(rates.inside, rates.outside, Share(1, 1), rates.dispersion)
    # The step's own gap is measured on more sessions, and a fault costs no less than that.
    at_least = window.gap * window.inside.total * Share.of(converted[step.passed & is_usual]).value
    estimate = max(whole.estimate, at_least)
    high = whole.high + estimate - whole.estimate
    scale = 1 + _goals_set_aside(found, steps, calendar) / max(rates.inside.hits, 1)
    return Estimate(*(scale * goals for goals in (estimate, whole.low, high)))


def _goals_set_aside(found: Incident, steps: Steps, calendar: Calendar) -> int:
    """Of a surge's sessions. They take no part in finding an incident, but it hits them too."""
    everyone = steps.at(found.step.page).sessions
    is_aside: Bools = found.covers(everyone, calendar) & ~np.isin(everyone, found.step.sessions)
    return int(steps.converted[everyone[is_aside]].sum())
