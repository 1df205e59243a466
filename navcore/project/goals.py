"""A project's goal: who reaches it, and what a change would bring."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from navcore.core.errors import InputError
from navcore.core.sessions import Sessions
from navcore.core.settings.analysis import NO_GOAL
from navcore.core.stats import Share
from navcore.journeys.goal_names import evident_goal, suggested_goals
from navcore.journeys.goals import Goal, GoalSummary
from navcore.journeys.steps import with_steps
from navcore.project.automata import AutomatonAnalyses

if TYPE_CHECKING:
    from navcore.journeys.chain import GoalChain
    from navcore.journeys.what_if import Opportunities, WhatIf


class GoalAnalyses(AutomatonAnalyses):
    @property
    def goal(self) -> str:
        """The page or action that visitors should reach, or "".

        It is the one in the settings, or else one whose name shows it, such as /thank-you.
        """
        chosen = self.settings.report.goal
        if chosen:
            return "" if chosen == NO_GOAL else self.step(chosen)
        return self._cache.get(
            ("evident goal", self._all.token), lambda: evident_goal(self.sessions)
        )

    @property
    def goal_rate(self) -> Share:
        """The finished sessions in the segment that reach the goal."""
        return self._kept(("goal rate", self.goal), lambda: self._goal().rate)

    @property
    def goal_value(self) -> float:
        """What one goal is worth: as in the settings, or else the mean in the data, or 0."""
        goal = self.goal
        return self.settings.report.goal_value or self._kept(
            ("goal value", goal), lambda: self._goal().mean_value if goal else 0.0
        )

    @property
    def goal_note(self) -> str:
        """What was taken from the data and not from the settings, in words."""
        own = self.settings.report
        name = f"{self.goal} was taken as the goal, by its name." * bool(self.goal and not own.goal)
        value = f"A goal is worth {self.goal_value:,.2f}, the mean of the values in the data."
        return f"{name} {value * bool(self.goal_value and not own.goal_value)}".strip()

    @property
    def suggested_goals(self) -> list[str]:
        return suggested_goals(self.sessions)

    def goal_summary(self) -> GoalSummary:
        """Who reaches the goal, and by which routes.

        Returns:
            The goal rate, the routes, and what goes with reaching the goal.

        >>> shop.changed(goal="/cart").goal_summary().rate.value < 0.5
        True
        """
        goal = self._required_goal()
        return self._result(("goal", goal), lambda: GoalSummary.of(self._goal()))

    def what_if(
        self,
        page: str = "",
        *,
        exit_rate: float | None = None,
        skip: bool = False,
        segment: Mapping[str, str] | None = None,
    ) -> WhatIf:
        """Estimate the goals after one change to the site, on the anchored automaton.

        Args:
            page: The page that changes.
            exit_rate: Its new exit rate before the goal, from 0 to 1.
            skip: Whether visitors are taken past it.
            segment: An attribute and its value. Those sessions do as the others do, on `page` or,
                without one, on every page.

        Returns:
            The goals now and then, with a 95% interval and the assumption that it rests on.

        >>> found = shop.what_if("/checkout/address", segment={"device": "mobile"})
        >>> found.now < found.then.low
        True
        """
        from navcore.journeys.what_if import Scenarios

        pairs = tuple((segment or {}).items())
        if (exit_rate is not None) + skip + len(pairs) != 1:
            raise InputError(
                "Name one change: an exit rate, a page to skip, or a segment to raise."
            )
        if not (page or pairs):
            raise InputError("Name the page that changes.")
        page, value = page and self.page(page), self.goal_value

        def estimate() -> WhatIf:
            scenarios = Scenarios(self._chain(), value)
            if pairs:
                return scenarios.raise_segment(*pairs[0], page)
            return (
                scenarios.skip(page) if exit_rate is None else scenarios.exit_rate(page, exit_rate)
            )

        return self._result(("what if", self.goal, value, page, exit_rate, pairs), estimate)

    def opportunities(self) -> Opportunities:
        """Rank the pages by the goals that a tenth fewer exits would bring.

        Returns:
            Each page's exit rate before the goal, and its gain.

        >>> "/cart" in list(shop.opportunities().gains)[:3]
        True
        """
        from navcore.journeys.what_if import Opportunities

        return self._result(("opportunities", self.goal), lambda: Opportunities.of(self._chain()))

    def _chain(self) -> GoalChain:
        from navcore.journeys.chain import GoalChain

        return self._kept(("goal chain", self.goal), lambda: GoalChain.of(self._goal()))

    def _goal(self) -> Goal:
        goal = self._required_goal()
        return Goal(self._with_steps(goal), goal)

    def _with_steps(self, *names: str) -> Sessions:
        """The selected sessions, with the actions among `names` in their paths."""
        return self._kept(("with steps", names), lambda: with_steps(self.selected, names))

    def _required_goal(self) -> str:
        if not self.goal:
            raise InputError(f"This needs a goal, such as {self.suggested_goals[0]}.")
        return self.goal
