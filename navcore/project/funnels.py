"""A project's funnels."""

from collections.abc import Sequence
from typing import Self

from navcore.core.errors import InputError
from navcore.core.privacy import rare_pages
from navcore.core.settings.journeys import FunnelSettings
from navcore.core.wording import listed
from navcore.journeys.funnel import Funnel
from navcore.journeys.goals import Goal
from navcore.journeys.steps import Steps, with_steps
from navcore.project.maps import MapAnalyses

_MOST_PARTS = 6


class FunnelAnalyses(MapAnalyses):
    def funnel(
        self,
        steps: Sequence[str] = (),
        *,
        name: str = "",
        any_order: bool | None = None,
        by: str | Sequence[str] = (),
    ) -> Funnel:
        """Count the sessions that take some steps, with any pages in between.

        Args:
            steps: Pages, areas or actions. By default those of the funnel `name`.
            name: As in `saved_funnels`. By default the funnel to the goal: the one in the settings,
                or else the steps that most who reach the goal take, whatever the segment.
            any_order: Whether a session may take the steps in any order. By default as saved.
            by: An attribute, to split the funnel by its commonest values, or saved segments.

        Returns:
            The sessions that get to each step, the time between steps, and what the others do
            instead. In a notebook it draws itself.

        >>> shop.funnel(["/cart", "/checkout/*"], by="device").to_frame()["page"].tolist()
        ['/cart', '/checkout/*']
        """
        given = [steps] if isinstance(steps, str) else list(steps)
        chosen = FunnelSettings(steps=tuple(given)) if given else self.funnel_settings(name)
        chosen = chosen.changed(steps=[*map(self._step_or_area, chosen.steps)], any_order=any_order)
        if chosen.any_order and len({*chosen.steps}) < len(chosen.steps):
            raise InputError("In any order, a funnel cannot have the same step twice.")
        sides = self._sides(by)[:_MOST_PARTS]

        def count() -> Funnel:
            split = {label: self._members(segment) for label, segment in sides}
            return Funnel.of(
                Steps.of(self.selected, chosen.steps, self._areas), chosen.any_order, split
            )

        return self._result(("funnel", chosen, tuple(sides), self.settings.areas), count)

    def steps_in(self, text: str) -> list[str]:
        """The steps in a text with commas between them. A name may itself hold commas."""
        parts, steps = text.split(","), []
        while parts:
            joined = [",".join(parts[:end]).strip() for end in range(len(parts), 1, -1)]
            known = (
                name
                for name in joined
                if self.sessions.has_page(name) or name in self._areas().names
            )
            steps.append(next(known, parts[0].strip()))
            parts = parts[steps[-1].count(",") + 1 :]
        return [*filter(None, steps)]

    @property
    def saved_funnels(self) -> list[str]:
        """The names of those in the settings."""
        return [own.name for own in self.settings.journeys.funnels if own.name]

    def funnel_settings(self, name: str = "") -> FunnelSettings:
        """The steps and the order of a saved funnel or, without a name, of the one to the goal."""
        for saved in self.settings.journeys.funnels:
            if self._is_the_funnel(saved, name):
                return saved
        if name:
            names = listed(self.saved_funnels) or "none"
            raise InputError(f"No funnel is saved as {name}. The settings have: {names}.")
        goal = self._required_goal()

        def usual() -> FunnelSettings:
            found = Goal(with_steps(self.sessions, [goal]), goal).usual_funnel()
            rare = rare_pages(self.sessions) - {goal}
            return found.changed(steps=[step for step in found.steps if step not in rare])

        return self._cache.get(("usual steps", self._all.token, goal), usual)

    def save_funnel(self, name: str, steps: Sequence[str], *, any_order: bool = False) -> Self:
        """Keep a funnel in the settings, for the dashboard, the command line and the report.

        Args:
            name: It replaces a funnel of the same name. "" is the funnel to the goal, which always
                ends in the goal, and has it once.
            steps: Pages, areas or actions.
            any_order: Whether a session may take the steps in any order.

        Returns:
            A new project.

        >>> shop.save_funnel("Search", ["/search", "/cart"]).funnel(name="Search").steps
        ('/search', '/cart')
        """
        name, named = name.strip(), [*map(self._step_or_area, steps)]
        if not name:
            named = [
                *(step for step in named if step != self._required_goal()),
                self._required_goal(),
            ]
        if not named:
            raise InputError("A funnel needs at least one step.")
        new = FunnelSettings(steps=tuple(named), name=name, any_order=any_order)
        funnels = [
            new if self._is_the_funnel(own, name) else own for own in self.settings.journeys.funnels
        ]
        return self._with(
            settings=self.settings.with_keys(funnels=[*dict.fromkeys([*funnels, new])])
        )

    def forget_funnel(self, name: str) -> Self:
        """A new project without this saved funnel."""
        gone = self.funnel_settings(name)
        kept = [own for own in self.settings.journeys.funnels if own != gone]
        return self._with(settings=self.settings.with_keys(funnels=kept))

    def _is_the_funnel(self, saved: FunnelSettings, name: str) -> bool:
        goals = self.goal, self.settings.report.goal
        return saved.name == name and (bool(name) or saved.steps[-1] in goals)
