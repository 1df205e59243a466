"""A project's findings, and the trends and errors behind them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING

from navcore.core.wording import amount, percent
from navcore.journeys.steps import with_steps
from navcore.project.sharing import Sharing

if TYPE_CHECKING:
    from navcore.findings.broken import BrokenLinks
    from navcore.findings.model import Findings
    from navcore.findings.search import Evidence
    from navcore.findings.trend import Trend


class FindingAnalyses(Sharing):
    def findings(self) -> Findings:
        """The few things that a site's owner should hear first.

        They name no rare page and no withheld column, so they may be shared as they are.

        Returns:
            A list of findings, ranked by the goals at stake, or else by the sessions affected.

        >>> sorted({finding.kind for finding in shop.findings()})[:3]
        ['broken', 'change', 'incident']
        """
        from navcore.findings.search import find_findings

        value, note = self.goal_value, self.goal_note
        return self._result(
            ("findings", self._evidence_key(), value, note, self._study_key("task")),
            lambda: find_findings(self._evidence(), value, note, self.shared_study()),
        )

    def key_figures(self, findings: Findings) -> dict[str, str]:
        """The few numbers that the Overview and the report open with, as text."""
        sessions = self.selected
        figures = {
            "sessions" + " in the segment" * bool(self.settings.segment.text): f"{len(sessions):,}"
        }
        if study := self.shared_study():
            figures = {"attempts": f"{study.attempts:,}", "tasks": f"{len(study.tasks):,}"}
            figures |= {"succeed": percent(study.success.value)} if study.success.total else {}
        elif self.goal:
            rate = self.goal_rate
            figures |= {"goals": f"{rate.hits:,}", "goal rate": f"{rate.value:.1%}"}
        else:
            figures["one-page visits"] = percent(float((sessions.lengths == 1).mean()))
        if largest := max((one.goals_lost for one in findings if one.goals_lost), default=None):
            figures["goals at stake in the largest"] = f"{largest.estimate:,.0f}"
            if self.goal_value:
                figures["their value"] = amount(largest.estimate * self.goal_value)
        elif findings.broken.total:
            figures["URLs that failed"] = f"{findings.broken.total:,}"
        return figures

    def trend(self, step: str = "", segment: Mapping[str, str] | None = None) -> Trend:
        """A rate day by day, with the findings that have dates marked on it.

        Args:
            step: One of `followed_steps`, for the share of its sessions that get further. By
                default the goal rate, or without a goal the share that go past their first page.
            segment: Attributes and their values. Those sessions are set against the others.

        Returns:
            Each day's sessions and successes.

        >>> len(shop.trend("/checkout/address", {"device": "mobile"}).series)
        2
        """
        from navcore.findings.trend import trend_of

        page = step if step in ("", *self.followed_steps) else self.page(step)
        pairs = dict(segment or {})
        return self._result(
            ("trend", self._evidence_key(), self.goal_value, page, tuple(pairs.items())),
            lambda: trend_of(self._evidence(), self.findings(), page, pairs),
        )

    @property
    def has_trend(self) -> bool:
        """Whether the sessions span enough days to draw one. A study's days say nothing."""
        return not self.selected.is_study and len(self._evidence().calendar) >= 3

    @property
    def followed_steps(self) -> list[str]:
        """The pages that findings judge: the nearest to the goal first, or else the busiest."""
        steps = self._evidence().steps
        order = sorted(
            steps.steps, key=lambda step: (-steps.ranks[step.views[0]], -len(step.views))
        )
        return [step.page for step in order]

    @property
    def followed_segments(self) -> list[tuple[str, str]]:
        """The attributes and values that findings compare."""
        return [(own.name, value) for own in self._evidence().divisions for value in own.values]

    def broken(self) -> BrokenLinks:
        """The links, pages and assets that failed for people, the most met first.

        Returns:
            For each URL: its sessions, where it is linked, its days, and how many then left.

        >>> shop.broken().items[0].status in (404, 502)
        True
        """
        from navcore.findings.broken import find_broken
        from navcore.findings.calendar import Calendar

        return self._result(
            "broken", lambda: find_broken(self.selected, Calendar.of(self.selected))
        )

    def _evidence(self) -> Evidence:
        from navcore.findings.search import Evidence

        return self._kept(
            ("evidence", self._evidence_key()),
            lambda: Evidence.of(with_steps(self._shared_sessions(), [self.goal]), self.goal),
        )

    def _evidence_key(self) -> Hashable:
        return self.goal, self.settings.privacy, self._chosen_pages()
