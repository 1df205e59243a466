"""A project's report period, and what has changed since its baseline."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING, Self

import numpy as np

from navcore.areas.areas import areas_of
from navcore.core.arrays import Ints
from navcore.core.errors import InputError
from navcore.core.sessions import Sessions
from navcore.core.stats import Share
from navcore.journeys.overview import Overview
from navcore.project.views import Views

if TYPE_CHECKING:
    from navcore.canonical.behaviors import BehaviorGroup
    from navcore.findings.changes import Changes, Figure
    from navcore.findings.model import Finding, Findings
    from navcore.findings.trend import Trend

EPOCH, MICROSECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)


class Baselines(Views):
    @property
    def has_baseline(self) -> bool:
        return self.settings.report.since > date.min

    def baseline(self) -> Self:
        """A twin to ask about the sessions before `report.since`."""
        return self._period(is_later=False)

    def report_period(self) -> Self:
        """A twin to ask about the sessions that the report covers: those after any baseline."""
        return self._period(is_later=True) if self.has_baseline else self

    def with_the_baselines_areas(self) -> Self:
        """Areas that are not in the settings are found from the baseline alone, and kept."""
        if self.settings.areas.defined or not self.has_baseline:
            return self
        key = ("baseline areas", self._all.token, self._since)
        found = self._cache.get(
            key,
            lambda: (
                areas_of(self.sessions.select(self._rows(self.sessions, is_later=False))).defined
            ),
        )
        return self._with(settings=self.settings.with_keys(defined=found))

    def changes(self, *, with_hidden: bool = False) -> Changes:
        """What has changed since the baseline, which is the sessions before `report.since`.

        Args:
            with_hidden: Whether to keep the findings that the report hides.

        Returns:
            The key numbers of both periods, and the findings that are new, still there or gone.
            Each of the baseline's says how its step does now.

        >>> shop.changed(since="2025-03-15").changes().outcomes[0].finding.page
        '/cart'
        """
        from navcore.findings.changes import Changes, outcomes

        if not self.has_baseline:
            raise InputError("Changes need a baseline. Set the day on which the report starts.")
        before, now = self.baseline(), self.report_period()

        def rate_now(old: Finding, day: date) -> Share | None:
            if old.kind == "broken":
                met = [len(one.sessions) for one in now.broken().items if one.url == old.page]
                return Share(max(met, default=0), len(now.selected))
            if old.kind == "arrival" or old.page not in self.followed_steps:
                return None
            return self.trend(old.page, old.segment).rate_from(day)

        def compare() -> Changes:
            then, since = (Overview.of(own.selected).period for own in (before, now))
            assert then and since
            found = outcomes(before.findings(), now.findings(), self.findings(), since[0], rate_now)
            return Changes((then, since), _figures(self._days_of_each_period(), before, now), found)

        found = self._kept(("changes", self._since, self._evidence_key(), self.goal_value), compare)
        hidden = () if with_hidden else self.settings.report.hidden_findings
        shown = [own for own in found.outcomes if own.finding.key not in hidden]
        return replace(found, outcomes=shown).made_with(self.settings)

    def report_findings(self, *, with_hidden: bool = False) -> Findings:
        """The findings of the report period, in the analyst's order and without the hidden ones."""
        found, own = self.report_period().findings(), self.settings.report
        if self.has_baseline:
            found = found.replaced_by(
                o.finding
                for o in self.changes(with_hidden=True).outcomes
                if o.status in ("new", "still there")
            )
        first = {key: place for place, key in enumerate(own.first_findings)}
        kept = (one for one in found if with_hidden or one.key not in own.hidden_findings)
        return found.replaced_by(sorted(kept, key=lambda one: first.get(one.key, len(first))))

    def report_behaviors(self, most_groups: int) -> tuple[list[BehaviorGroup], list[BehaviorGroup]]:
        """The report's groups of behaviors, and any baseline's, whose paths they then keep."""
        shared = self.shared()
        if not self.has_baseline:
            return shared.shared_behaviors(most_groups), []
        earlier, now = shared.baseline().shared_behaviors(most_groups), shared.report_period()
        return [group for then in earlier if (group := now._behaviors_like(then))], earlier

    def for_the_report(self, trend: Trend) -> Trend:
        """With the marks of `report_findings`, and where the baseline ends."""
        return replace(trend, since=self.settings.report.since).marked(self.report_findings())

    def _days_of_each_period(self) -> tuple[float, float]:
        """Those on which the site had traffic, whoever is in the segment."""
        from navcore.findings.calendar import Calendar

        days, segment = Calendar.of(self.sessions).ordinals, self.settings.segment
        days = days[
            (days >= segment.first_day.toordinal()) & (days <= segment.last_day.toordinal())
        ]
        before = float(
            (EPOCH.toordinal() + self._since / (timedelta(1) / MICROSECOND) - days).clip(0, 1).sum()
        )
        return max(before, 1.0), max(len(days) - before, 1.0)

    @property
    def _since(self) -> int:
        own = self.settings.report
        return (datetime.combine(own.since, own.since_time, UTC) - EPOCH) // MICROSECOND

    def _period(self, *, is_later: bool) -> Self:
        rows = partial(self._rows, self.selected, is_later=is_later)
        key = ("period", self._since, is_later)
        return self._narrowed_to(key, lambda: self.selected.select(rows()), rows)

    def _rows(self, sessions: Sessions, *, is_later: bool) -> Ints:
        if sessions.starts is None:
            raise InputError("A baseline needs times, and these sessions have none.")
        rows = np.flatnonzero((sessions.starts >= self._since) == is_later)
        if not len(rows):
            day = self.settings.report.since
            raise InputError(
                f"No session starts from {day} on, so there is nothing to report."
                if is_later
                else f"No session starts before {day}, so there is no baseline."
            )
        return rows


def _figures(days: tuple[float, float], *periods: Baselines) -> list[Figure]:
    from navcore.findings.changes import Figure

    before, now = (own.selected for own in periods)
    figures = [
        Figure("Sessions", len(before), len(now), is_rate=False),
        Figure("Sessions a day", len(before) / days[0], len(now) / days[1], is_rate=False),
        Figure.of_shares(
            "One-page visits", Share.of(before.lengths == 1), Share.of(now.lengths == 1)
        ),
    ]
    if periods[0].goal:
        then, since = (own.goal_rate for own in periods)
        figures[2:2] = [
            Figure("Goals a day", then.hits / days[0], since.hits / days[1], is_rate=False),
            Figure.of_shares("Goal rate", then, since),
        ]
    if len(before.errors) or len(now.errors):
        met = (
            np.bincount(own.session_index[own.errors.views], minlength=len(own)) > 0
            for own in (before, now)
        )
        figures.append(Figure.of_shares("Sessions that met an error", *map(Share.of, met)))
    return figures
