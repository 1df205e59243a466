"""Runs of days in which one step, for everyone or for one segment, lost more than on others."""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from navcore.core.arrays import Bools, Ints
from navcore.core.stats import Share
from navcore.findings import scan
from navcore.findings.calendar import Calendar
from navcore.findings.groups import Division, by_entry, is_a_mix
from navcore.findings.signals import Signal
from navcore.findings.steps import Step, Steps
from navcore.findings.traffic import growth

# At least this share of those who would have got further must be lost.
_SMALLEST_LOSS = 0.15
_MOST_SCANS_OF_A_STEP = 5
# With so many more visits than usual, those who come may be other people.
_CROWDED = 1.2
# How much better one segment must explain a loss than everyone does.
_SEGMENT_MARGIN = 2.0
# And how much each further segment with days of its own must add.
_OWN_DAYS = 6.0
# A signal fixes the days and the segment beforehand, so far less evidence will do.
_SCORE_WITH_SIGNAL = 2.7

# A division and the code of one of its values, or None for everyone.
Segment = tuple[Division, int] | None


@dataclass(frozen=True, eq=False)
class Incident:
    # The cases that it was measured on: of its segment, on all days.
    step: Step
    segment: Segment
    window: scan.Window
    signal: Signal | None = None

    def covers(self, sessions: Ints, calendar: Calendar) -> Bools:
        return self.window.holds(calendar.places[sessions]) & _among(self.segment, sessions)


class IncidentSearch:
    def __init__(
        self, steps: Steps, calendar: Calendar, divisions: list[Division], signals: list[Signal]
    ) -> None:
        self._steps, self._calendar, self._divisions, self._signals = (
            steps,
            calendar,
            divisions,
            signals,
        )
        series = len(steps.steps) * (1 + sum(len(division.values) for division in divisions))
        self._least = scan.threshold(series, len(calendar))
        self._visits = calendar.daily(np.arange(len(steps.sessions)))[0]
        weekdays = np.append(calendar.ordinals % 7, 0)[calendar.places]
        self._mixes = [division.codes for division in (*divisions, by_entry(steps.sessions))]
        # It takes three weeks to tell a weekly rhythm from a few bad days.
        self._mixes += [weekdays] * (len(calendar) >= 21)

    def run(self) -> list[Incident]:
        """The clearest first. What an earlier one explains is left out."""
        scanned = [found for step in self._steps.steps for found in self._on_step(step)]
        signalled = [found for signal in self._signals if (found := self._around(signal))]
        candidates = [self._with_signal(found, signalled) for found in scanned] + signalled
        kept: list[Incident] = []
        for found in sorted(candidates, key=lambda found: -found.window.score):
            if all(self._stands_beside(found, earlier) for earlier in kept):
                kept.append(found)
        return kept

    def _on_step(self, step: Step) -> Iterator[Incident]:
        parts = deque([step])
        for _ in range(_MOST_SCANS_OF_A_STEP):
            if not parts:
                return
            part = parts.popleft()
            if found := self._clearest(part):
                high = self._better_explanation(found)
                is_spent = replace(found, window=high or found.window).covers(
                    part.sessions, self._calendar
                )
                parts.append(part.where(~is_spent))
                totals, hits = self._counts(found.step)[:, 0]
                if scan.is_a_drift(totals, hits, found.window, self._least):
                    parts.append(part.where(is_spent))  # a fault may hide among its days
                elif high is None and self._is_a_fault(found):
                    yield found

    def _clearest(self, step: Step) -> Incident | None:
        segments: list[Segment] = [None]
        counts = [self._counts(step)]
        for division in self._divisions:
            segments += [(division, code) for code in range(len(division.values))]
            counts.append(self._counts(step, division))
        totals, hits = np.concatenate(counts, axis=1)
        windows = {
            int(row): scan.lowest_window(totals[row], hits[row])
            for row in scan.promising(totals, hits, self._least)
        }
        row = _likeliest(windows, segments, self._least)
        if row not in windows or windows[row].score < self._least:
            return None
        own = step.where(_among(segments[row], step.sessions))
        return Incident(own, segments[row], windows[row])

    def _counts(self, step: Step, division: Division | None = None) -> Ints:
        """The daily cases and those that got further, for everyone or for each value."""
        size = len(division.values) if division else 1
        groups = division.codes[step.sessions].astype(np.int64) if division else 0
        counts = self._calendar.daily(step.sessions, 2 * groups + step.passed, 2 * size + 2)[
            : 2 * size
        ]
        return np.array([counts[::2] + counts[1::2], counts[1::2]])

    def _better_explanation(self, found: Incident) -> scan.Window | None:
        """A run of unusually good days makes the days beside it look bad."""
        totals, hits = self._counts(found.step)[:, 0]
        high = scan.lowest_window(totals, totals - hits)
        is_interior = high.first > 0 and high.end < len(totals)
        return high if is_interior and high.score > found.window.score else None

    def _is_a_fault(self, found: Incident) -> bool:
        window, step = found.window, found.step
        if window.gap < _SMALLEST_LOSS * window.outside.value:
            return False
        inside = window.holds(self._calendar.places[step.sessions])
        if any(is_a_mix(inside, step.passed, codes[step.sessions]) for codes in self._mixes):
            return False
        # Where far more came and as many got further, the newcomers are another kind of visitor.
        whole = self._steps.at(step.page)
        totals, hits = self._counts(whole.where(_among(found.segment, whole.sessions)))[:, 0]
        if growth(totals, window) > 1.4 and growth(hits, window) > 0.9:
            return False
        # Other kinds of visitor, and other seasons, do otherwise at every step.
        is_long = 2 * (window.end - window.first) > len(totals)
        steps = self._steps.steps
        if (is_long or growth(self._visits, window) > _CROWDED) and not self._stands_out(
            found, compress(steps, self._steps.apart_from(step))
        ):
            return False
        siblings = (
            other for other in steps if other.family == step.family != other.page != step.page
        )
        return step.page == step.family or self._stands_out(found, siblings)

    def _stands_out(self, found: Incident, others: Iterable[Step]) -> bool:
        """Whether the loss goes beyond what the same visitors show at the other steps."""
        window, weights, shifts = found.window, [1e-9], [0.0]
        for step in others:
            step = step.where(_among(found.segment, step.sessions))
            inside = window.holds(self._calendar.places[step.sessions])
            cells = np.bincount(2 * inside + step.passed, minlength=4) + 0.5
            weights.append(1 / (1 / cells).sum())
            shifts.append(math.log(cells[0] * cells[3] / (cells[1] * cells[2])))
        odds = math.exp(min(float(np.average(shifts, weights=weights)), 0))
        hits, total = window.outside
        expected = Share(round(total * odds * hits / (odds * hits + total - hits)), total)
        rest = replace(window, outside=expected)
        is_clear = rest.score > min(self._least, 0.5 * window.score)
        return is_clear and rest.gap >= _SMALLEST_LOSS * expected.value

    def _around(self, signal: Signal) -> Incident | None:
        """The step that does worse while a page or an error is there that its visitors meet."""
        met = np.zeros(len(self._steps.sessions), np.bool_)
        met[signal.sessions] = True
        segment, tried = self._segment_of(signal), []
        for step in self._steps.steps:
            if step.page == signal.name or met[step.sessions].sum() < 0.6 * len(signal.sessions):
                continue
            own = step.where(_among(segment, step.sessions))
            totals, hits = self._counts(own)[:, 0]
            window = scan.Window.over(totals, hits, signal.window.first, signal.window.end)
            if met[own.sessions].sum() >= 0.15 * window.inside.total > 0 and window.outside.total:
                tried.append(Incident(own, segment, window, signal))
        best = max(tried, key=lambda found: found.window.score, default=None)
        least = _SCORE_WITH_SIGNAL + math.log(max(len(tried), 1) * len(self._signals))
        return best if best and best.window.score > least and self._is_a_fault(best) else None

    def _segment_of(self, signal: Signal) -> Segment:
        """The smallest segment that holds nearly all who met the signal."""
        shares = {}
        for division in self._divisions:
            counts = np.bincount(division.codes[signal.sessions], minlength=len(division.values))
            code = int(counts[: len(division.values)].argmax())
            if counts[code] >= 0.9 * len(signal.sessions):
                shares[division, code] = float((division.codes == code).mean())
        return min(
            (key for key in shares if shares[key] < 0.7), key=shares.__getitem__, default=None
        )

    def _with_signal(self, found: Incident, signalled: list[Incident]) -> Incident:
        """A signal shows its days more sharply than a rate does."""
        same = (
            other
            for other in signalled
            if other.step.page == found.step.page
            and other.window.overlap(found.window) > 0.5
            and other.window.score > 0.6 * found.window.score
        )
        return max(same, key=lambda other: other.window.score, default=found)

    def _stands_beside(self, found: Incident, earlier: Incident) -> bool:
        """Whether it is still there when going on to the earlier one's step counts as progress."""
        if not found.window.overlap(earlier.window):
            return True
        step, window = found.step, found.window
        inside = window.holds(self._calendar.places[step.sessions])
        if step.page == earlier.step.page:
            return bool(earlier.covers(step.sessions[inside], self._calendar).mean() < 0.3)
        reaches_at = np.full(len(self._steps.sessions), -1)
        reaches_at[earlier.step.sessions] = earlier.step.views
        if step.family == earlier.step.family:
            is_other = reaches_at[step.sessions] < 0
            passed, inside = step.passed[is_other], inside[is_other]
        else:
            passed = step.passed | (reaches_at[step.sessions] > step.views)
        rest = replace(window, inside=Share.of(passed[inside]), outside=Share.of(passed[~inside]))
        return rest.score > min(self._least, 0.7 * window.score)


def _likeliest(windows: dict[int, scan.Window], segments: list[Segment], least: float) -> int:
    """The row of the best account of all cases: everyone, or some values of one attribute.

    The rows' own dispersions are too rough for this comparison, so all get the same.
    """
    clear = [row for row in windows if row and windows[row].score >= least]
    if not clear:
        return 0
    dispersion = max(windows[row].dispersion for row in (0, clear[0]) if row in windows)
    accounts = defaultdict(list)
    for row in sorted(clear, key=lambda row: -windows[row].ratio):
        accounts[(segments[row] or (None,))[0]].append(row)

    def score(rows: list[int]) -> float:
        return sum(windows[row].ratio for row in rows) / dispersion - _OWN_DAYS * (len(rows) - 1)

    best = max(accounts.values(), key=score)
    return 0 if 0 in windows and score([0]) + _SEGMENT_MARGIN >= score(best) else best[0]


def _among(segment: Segment, sessions: Ints) -> Bools:
    if segment is None:
        return np.ones(len(sessions), np.bool_)
    is_member: Bools = segment[0].codes[sessions] == segment[1]
    return is_member
