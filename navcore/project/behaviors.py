"""A project's canonical behaviors."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from navcore.core.errors import InputError
from navcore.core.outcomes import FAILURE
from navcore.core.privacy import with_ids_on_request
from navcore.core.result import Listing
from navcore.core.sessions import Sessions
from navcore.core.settings import Settings
from navcore.core.settings.analysis import CanonicalSettings
from navcore.project.goals import GoalAnalyses

if TYPE_CHECKING:
    import pandas as pd

    from navcore.canonical.agreement import Agreement, Agreements
    from navcore.canonical.behaviors import BehaviorGroup, BehaviorGroups
    from navcore.canonical.groups import Groups
    from navcore.canonical.measures import Measure, SimilarityFunction
    from navcore.canonical.search import Search
    from navcore.canonical.site import Site
    from navcore.ingest.formats.side_tables import Coding

# Fewer paths than this can be read page by page, however many pages they have.
_FEWEST_FOR_AREAS = 100


class BehaviorAnalyses(GoalAnalyses):
    def canonical_behaviors(
        self,
        *,
        similarity: SimilarityFunction | ArrayLike | None = None,
        most_groups: int | None = None,
        **keys: Any,
    ) -> BehaviorGroups:
        """Find the few real sessions that best stand for the others, in each group.

        Args:
            similarity: In place of edit distance: a function of two paths, or a matrix of
                sessions by sessions, with values from 0 to 1.
            most_groups: Only so many of the largest groups.
            keys: Settings of `[canonical]`, such as `method`, `k`, `level` or `group_by`.

        Returns:
            A list of groups, the largest first. In a notebook it draws their cards.

        >>> [len(group.behaviors) for group in shop.canonical_behaviors(k=3)]
        [3]
        """
        return self._behaviors_under(
            self.settings.with_keys(canonical=keys), similarity, most_groups
        )

    def behaviors(self, group: int = 0) -> BehaviorGroup:
        """The canonical behaviors of one group.

        Args:
            group: Its place among `groups()`. Without `group_by` there is only one.

        Returns:
            The behaviors, and every session's nearest one. In a notebook it draws their cards.

        >>> shop.changed(k=3).behaviors().to_frame().columns.tolist()[:3]
        ['session', 'group', 'behavior']
        """
        return self._with_goal(self._group(self._canonical, group)).made_with(self.settings)

    @property
    def behavior_level(self) -> str:
        """Whether behaviors are found among "pages" or "areas"."""
        return self._canonical.level

    def groups(self) -> Groups:
        """The sets of sessions that are compared among themselves, the largest first."""
        return self._groups(self._canonical)

    @property
    def has_failed_attempts(self) -> bool:
        return bool((self.selected.outcome_codes == FAILURE).any())

    def compare_sizes(self, group: int = 0) -> Listing:
        """How the fit changes with the number of behaviors.

        Args:
            group: Its place among `groups()`.

        Returns:
            One row for each k of the cover, or for each lambda of the cut.

        >>> study.compare_sizes().to_frame().columns.tolist()
        ['k', 'behaviors', 'coverage', 'mean distance']
        """
        from navcore.canonical.tables import by_size

        own = self._canonical
        return self._result(
            ("sizes", own, self._site_key(own), group),
            lambda: by_size(self._search(own, group), own, self._progress),
        )

    def compare_methods(self, group: int = 0) -> Listing:
        """The cover beside the cut.

        Args:
            group: Its place among `groups()`.

        Returns:
            One row for each method, with the cover also at the size of the cut.

        >>> study.compare_methods().to_frame()["method"][0]
        'Cover, as suggested'
        """
        from navcore.canonical.tables import by_method

        own = self._canonical
        key = ("methods", own, self._site_key(own), group)
        return self._result(key, lambda: by_method(self._search(own, group), own))

    def compare_groups(self, most: int = 200) -> Listing:
        """Every group in one table.

        Args:
            most: Only so many of the largest groups.

        Returns:
            One row for each group. One that the method cannot take has the reason in its row.

        >>> len(study.changed(group_by="task").compare_groups(2).to_frame())
        2
        """
        from navcore.canonical.tables import by_group

        own = self._canonical
        measure = self._measure(own)

        def run() -> Listing:
            return by_group(
                self._groups(own),
                most,
                lambda place: self._new_search(own, place, measure).run(own),
                self._progress,
            )

        return self._result(("group table", own, self._site_key(own), most), run)

    def coding_sheet(self) -> pd.DataFrame:
        """A table of the attempts, with the coder and the group left blank for a person to fill."""
        from navcore.canonical.coding_sheets import coding_sheet

        return coding_sheet(self._codings(), with_ids_on_request(self.sessions, self.settings))

    def agreement(self, column: str = "") -> Agreements:
        """How closely the cut agrees with coders, at each lambda.

        Args:
            column: An attribute that holds one coder's groups, in place of coding sheets.

        Returns:
            For each coder, the size error and the cover error, averaged over tasks. `tasks_frame()`
            has them for each task, and `pairs_frame()` the agreement between coders.

        >>> len(study.changed(group_by="task").agreement("generator_strategy").coders)
        1
        """
        from navcore.canonical.agreement import compare_with_coders

        own, sheets = self._canonical.changed(level="pages"), self.contents.codings
        if column not in self.selected.attributes and (column or not sheets):
            raise InputError("Give coding sheets, or name an attribute that holds the groups.")
        rows = sheets.rows if sheets and not column else tuple(self._codings(column))
        return self._result(
            ("agreement", rows, own.cost, self._links_key),
            lambda: compare_with_coders(rows, self._measure(own), self._progress),
        )

    def cut_beside(self, coder: Agreement, task: str) -> BehaviorGroup:
        """The cut of the paths that a coder sorted for one task, at that coder's best lambda."""
        from navcore.canonical.search import Search
        from navcore.canonical.site import Site

        groups = coder.groupings[task].values()
        coded = [path for group in groups for path in group]
        paths = Sessions.from_paths(coded, {"task": [task] * len(coded)})
        own = CanonicalSettings(
            level="pages",
            method="cut",
            lambda_=coder.best_lambda,
            cost=self._canonical.cost,
            unexplained_above=1,
        )
        numbers = np.arange(len(paths))
        search = Search(task, Site(paths, numbers), numbers, self._measure(own), own)
        return search.run(own).made_with(self.settings.changed(canonical=own))

    @property
    def _canonical(self) -> CanonicalSettings:
        return self._resolved(self.settings.canonical)

    def _site_key(self, own: CanonicalSettings) -> Hashable:
        return self._links_key, self._areas().defined if own.level == "areas" else None

    def _behaviors_under(
        self,
        settings: Settings,
        similarity: SimilarityFunction | ArrayLike | None,
        most_groups: int | None,
    ) -> BehaviorGroups:
        from navcore.canonical.behaviors import BehaviorGroups
        from navcore.canonical.measures import GivenSimilarity

        own = settings.canonical
        if similarity is not None and own.level == "areas":
            raise InputError("A similarity of your own compares pages. Choose the level pages.")
        own = self._resolved(own if similarity is None else own.changed(level="pages"))
        groups = self._groups(own)
        places = range(len(groups))[:most_groups]

        def find(measure: Measure) -> list[BehaviorGroup]:
            found = []
            for place in places:
                activity = f"Finding behaviors: group {place + 1:,} of {len(places):,}"
                self._progress(place / len(places), activity)
                found.append(self._new_search(own, place, measure).run(own))
            return found

        if similarity is not None:
            found = find(GivenSimilarity(similarity, self.selected))
        elif len(places) == 1:
            found = [self._group(own, 0)]
        else:
            key = ("all behaviors", own, self._site_key(own), places)
            found = self._kept(key, lambda: find(self._measure(own)))
        result = BehaviorGroups(map(self._with_goal, found))
        result.note = groups.note
        return result.made_with(settings)

    def _behaviors_like(self, earlier: BehaviorGroup) -> BehaviorGroup | None:
        """The group of the same name, if there is one, divided among another's behaviors."""
        own = earlier.options
        groups = self._groups(own)
        for place in range(len(groups)):
            if groups.name(place) == earlier.name:
                search = self._new_search(own, place, self._measure(own))
                return self._with_goal(search.like(earlier)).made_with(earlier.settings)
        return None

    def _with_goal(self, group: BehaviorGroup) -> BehaviorGroup:
        """A goal that is not in the data is the Goal page's to report."""
        with suppress(InputError):
            if goal := self.goal:
                return group.with_goal(
                    goal, self._kept(("reached", goal), lambda: self._goal().reached)
                )
        return group

    def _resolved(self, own: CanonicalSettings) -> CanonicalSettings:
        """The cut, links and trips between two pages are all about single pages."""
        if own.level == "auto":
            is_paged = own.method == "cut" or own.cost == "link" or own.group_by == "entry-last"
            is_small = np.count_nonzero(self.sessions.lengths > 1) < _FEWEST_FOR_AREAS
            own = own.changed(level="pages" if is_paged or is_small else self.readable_level)
        return own.changed(reaching=self._viewed(own.reaching)) if own.reaching else own

    def _codings(self, attribute: str = "") -> list[Coding]:
        from navcore.canonical.coding_sheets import codings_of
        from navcore.canonical.search import set_apart

        own = self._canonical
        by_task = (
            own.changed(group_by="task") if self.selected.is_study and not own.group_by else own
        )
        is_usable = set_apart(self.selected, own) == 0
        return codings_of(self._site(), self._groups(by_task), is_usable, attribute)

    def _site(self, level: str = "pages") -> Site:
        from navcore.canonical.site import Site

        areas = self._areas() if level == "areas" else None
        return self._kept(
            ("site", self._links_key, areas and areas.defined),
            lambda: Site(self.selected, self.session_numbers, self._listed_links(), areas),
        )

    def _measure(self, own: CanonicalSettings) -> Measure:
        return self._site(own.level).measure(own.cost)

    def _groups(self, own: CanonicalSettings) -> Groups:
        from navcore.canonical.groups import split_into_groups

        key = ("groups", own.group_by, own.reaching, own.smallest_group)
        return self._kept(key, lambda: split_into_groups(self.selected, own))

    def _new_search(self, own: CanonicalSettings, place: int, measure: Measure) -> Search:
        from navcore.canonical.search import Search

        groups = self._groups(own)
        if place not in range(len(groups)):
            raise InputError(f"The groups are numbered from 0 to {len(groups) - 1}.")
        return Search(
            groups.name(place), self._site(own.level), groups.members(place), measure, own
        )

    def _search(self, own: CanonicalSettings, place: int) -> Search:
        """It keeps its distances, so another k or lambda is quick."""

        def prepare() -> Search:
            search = self._new_search(own, place, self._measure(own))
            self._progress(0, "Comparing paths")
            return search.prepared(own)

        key = own.group_by, own.reaching, own.drop_failed, own.cost, own.method, self._site_key(own)
        return self._kept(("search", key, place), prepare)

    def _group(self, own: CanonicalSettings, place: int) -> BehaviorGroup:
        key = ("behaviors", own, self._site_key(own), place)
        return self._kept(key, lambda: self._search(own, place).run(own))
