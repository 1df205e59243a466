"""What may leave the analyst's screen: exports, and results with rare pages left unnamed."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Self

import numpy as np

from navcore.core.arrays import Ints
from navcore.core.errors import InputError
from navcore.core.privacy import (
    shareable,
    shareable_segment,
    with_ids_on_request,
    with_shared_columns,
    withheld_columns,
)
from navcore.core.sessions import Sessions
from navcore.core.settings.areas import AreaSettings
from navcore.project.comparisons import Comparisons
from navcore.project.studies import StudyAnalyses
from navcore.sessionize.export import export_sessions

if TYPE_CHECKING:
    from navcore.canonical.behaviors import BehaviorGroups


class Sharing(Comparisons, StudyAnalyses):
    def export_sessions(self, suffix: str, positions: Ints | None = None) -> bytes:
        """The selected sessions, or those at `positions`, as a .jsonl, .csv or .parquet file."""
        sessions, numbers = self.selected, self.session_numbers
        if positions is not None:
            sessions, numbers = sessions.select(rows := np.sort(positions)), numbers[rows]
        sessions = with_shared_columns(sessions, self.settings.privacy)
        return export_sessions(with_ids_on_request(sessions, self.settings), suffix, numbers)

    def export_automaton(self, suffix: str) -> bytes:
        """The automaton as a .json, .dot or .csv file."""
        from navcore.automata.storage import export_automaton

        return export_automaton(self.automaton(), suffix)

    @property
    def shared_segment(self) -> str:
        """The segment in words, without the values of columns that a report may not show."""
        return shareable_segment(self._segment(), self.settings.privacy).text

    @property
    def placeholders(self) -> dict[str, str]:
        """What a report calls each page that only one or two visitors saw."""
        sessions, shared = self.selected, self._shared_sessions()

        def pair_up() -> dict[str, str]:
            ids = np.empty(len(sessions.pages), np.int32)
            ids[sessions.page_ids] = shared.page_ids
            names = zip(sessions.pages, (shared.pages[own] for own in ids.tolist()), strict=True)
            return {page: name for page, name in names if page != name}

        return (
            {}
            if shared.pages == sessions.pages
            else self._kept(("placeholders", self._chosen_pages()), pair_up)
        )

    def shared_behaviors(self, most_groups: int) -> BehaviorGroups:
        """The behaviors under `[report.behaviors]`. A study's are found for each task."""
        own = self.settings.report.behaviors
        withheld = withheld_columns(self.selected, self.settings.privacy)
        if own.group_by.strip().casefold() in map(str.casefold, withheld):
            raise InputError(
                f"The behaviors are grouped by {own.group_by}, which a report shows only if it is "
                "among privacy.shared_columns."
            )
        if not own.group_by and "task" in self.selected.attributes:
            own = own.changed(group_by="task")
        return self._behaviors_under(self.settings.changed(canonical=own), None, most_groups)

    def shared(self) -> Self:
        """A twin to ask for results that name no rare page and no withheld column."""
        from navcore.areas.sharing import shareable_areas

        key = ("shared twin", self.settings.privacy, self._chosen_pages())
        twin = self._narrowed_to(key, self._shared_sessions)
        if placeholders := self.placeholders:
            areas = self._kept(
                (key, self.settings.areas),
                lambda: AreaSettings(
                    defined=shareable_areas(
                        self._areas(), self.selected, placeholders, self._chosen_pages()
                    )
                ),
            )
            twin.contents = replace(self.contents, settings=self.settings.with_keys(areas=areas))
        return twin

    def _chosen_pages(self) -> tuple[str, ...]:
        """The user has named these, or many have seen them, so a report may name them."""
        own = self.settings
        named = [step for funnel in own.journeys.funnels for step in funnel.steps]
        named += [step for pin in own.report.pins for step in (pin.page, *pin.steps)]
        named += [self.goal, *self.funnel_settings().steps] if self.goal else []
        return (*self._segment().steps_named, *named)

    def _shared_sessions(self) -> Sessions:
        privacy, keep = self.settings.privacy, self._chosen_pages()
        return self._kept(
            ("shared", privacy, keep), lambda: shareable(self.selected, privacy, keep)
        )
