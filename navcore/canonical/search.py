"""Finding the canonical behaviors of each group, by either method."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from navcore.canonical.behaviors import (
    ONE_PAGE,
    UNEXPLAINED,
    Behavior,
    BehaviorGroup,
    is_far,
    nearest,
)
from navcore.canonical.cover import Cover
from navcore.canonical.cut import Cut, canonical_cut, check_size
from navcore.canonical.groups import outcomes, split_into_groups
from navcore.canonical.measures import (
    GivenSimilarity,
    LinkCost,
    Measure,
    SimilarityFunction,
    UnitCost,
)
from navcore.core.arrays import Ints, largest_first
from navcore.core.distinct_paths import DistinctPaths, distinct_paths
from navcore.core.errors import InputError
from navcore.core.progress import Progress, silent
from navcore.core.sessions import Sessions
from navcore.core.settings import DEFAULTS, Settings
from navcore.core.settings.analysis import CanonicalSettings
from navcore.core.stats import Share

if TYPE_CHECKING:
    from navcore.canonical.links import Links

# A rarer step is more likely a bookmark, a second tab or a cached page than a link.
_RAREST_LINK = 0.02


def canonical_behaviors(
    sessions: Sessions,
    *,
    method: Literal["cover", "cut"] | None = None,
    k: int | None = None,
    lambda_: float | None = None,
    group_by: str | None = None,
    cost: Literal["unit", "link"] | None = None,
    links: Iterable[Sequence[str]] | None = None,
    similarity: SimilarityFunction | ArrayLike | None = None,
    most_groups: int | None = None,
    settings: Settings = DEFAULTS,
    progress: Progress = silent,
) -> list[BehaviorGroup]:
    """The few real sessions that best stand for the others, for each group, largest group first.

    `links` are (from, to) pairs of pages for the link cost, which they switch on. `similarity`
    replaces edit distance: a function of two paths, or a sessions-by-sessions matrix, from 0 to 1.
    """
    cost = "link" if links is not None and cost is None else cost
    chosen = settings.canonical.changed(
        method=method, k=k, lambda_=lambda_, group_by=group_by, cost=cost
    )
    if not len(sessions):
        raise InputError("There is no session to compare.")
    measure: Measure = UnitCost()
    if similarity is not None:
        measure = GivenSimilarity(similarity, sessions)
    elif chosen.cost == "link":
        measure = LinkCost(
            site_links(sessions, None if links is None else Sessions.from_paths(links))
        )
    groups = split_into_groups(sessions, chosen)
    found = []
    for group in range(len(groups))[:most_groups]:
        progress(group / len(groups), f"Finding behaviors: group {group + 1:,} of {len(groups):,}")
        found.append(
            Search(groups.name(group), sessions, groups.members(group), measure, chosen).run(chosen)
        )
    return found


def site_links(sessions: Sessions, listed: Sessions | None) -> "Links":
    """The listed links, each a walk of two pages, or else the transitions in the sessions."""
    from navcore.canonical.links import Links

    links = Links(sessions, _RAREST_LINK) if listed is None else Links(listed)
    if links.known_share(sessions.pages) < 0.1:
        raise InputError(
            "The link list names almost none of these pages. Write them as the sessions do, "
            f"such as {sessions.pages[0]}."
        )
    return links


class Search:
    """One group, ready to be asked with any method, k or lambda. Distances are computed once."""

    def __init__(
        self,
        name: str,
        everyone: Sessions,
        numbers: Ints,
        measure: Measure,
        settings: CanonicalSettings,
    ) -> None:
        self.name, self.numbers, self.measure = name, numbers, measure
        self.sessions = sessions = (
            everyone if len(numbers) == len(everyone) else everyone.select(numbers)
        )
        self._succeeded, self._failed = outcomes(sessions)
        self._all = distinct_paths(sessions)
        self.compared = (sessions.lengths > 1) & ~(self._failed & settings.drop_failed)
        self._choices: dict[tuple[object, ...], tuple[Ints, Cut | None]] = {}

    @cached_property
    def distinct(self) -> DistinctPaths:
        """The paths of the compared sessions."""
        counts = np.bincount(self._all.places[self.compared], minlength=len(self._all.counts))
        kept = largest_first(counts)[: np.count_nonzero(counts)]
        places = np.empty(len(counts), np.int64)
        places[kept] = np.arange(len(kept))
        return DistinctPaths(
            self._all.paths.select(kept), counts[kept], places[self._all.places[self.compared]]
        )

    def run(self, settings: CanonicalSettings) -> BehaviorGroup:
        chosen, cut = (
            self._choice(settings) if self.compared.any() else (np.empty(0, np.int64), None)
        )
        labels, distances = (
            np.full(len(self.sessions), UNEXPLAINED),
            np.ones(len(self.sessions), np.float32),
        )
        behaviors: tuple[Behavior, ...] = ()
        if len(chosen):
            canonical = self.distinct.paths.select(np.sort(chosen))
            places, by_path = nearest(canonical, self._all.paths, self.measure)
            distances = by_path[self._all.places]
            near = ~is_far(distances, settings.unexplained_above) & (self.sessions.lengths > 1)
            places = places[self._all.places]
            order = largest_first(np.bincount(places[near & self.compared], minlength=len(chosen)))
            labels = np.where(near, np.argsort(order)[places], UNEXPLAINED)
            exact = self.distinct.counts[np.sort(chosen)]
            behaviors = tuple(
                self._behavior(canonical[place], int(exact[place]), np.flatnonzero(labels == label))
                for label, place in enumerate(order.tolist())
            )
        labels[self.sessions.lengths == 1] = ONE_PAGE
        return BehaviorGroup(
            self.name,
            behaviors,
            self.sessions,
            self.numbers,
            labels,
            distances,
            self.compared,
            cut,
            self.measure,
            settings.unexplained_above,
        )

    @cached_property
    def _cover(self) -> Cover:
        return Cover(self.distinct, self.measure)

    def _choice(self, settings: CanonicalSettings) -> tuple[Ints, Cut | None]:
        key = (settings.k,) if settings.method == "cover" else (settings.lambda_, settings.solver)
        if key not in self._choices:
            self._choices[key] = self._choose(settings)
        return self._choices[key]

    def _choose(self, settings: CanonicalSettings) -> tuple[Ints, Cut | None]:
        paths = self.distinct.paths
        if settings.method == "cover":
            if len(paths) == 1:
                return np.zeros(1, np.int64), None
            return self._cover.best(settings.k) if settings.k else self._cover.suggested(), None
        check_size(len(paths), settings.solver)
        cut = canonical_cut(
            self.measure.similarities(paths, paths), settings.lambda_, settings.solver
        )
        return cut.members, cut

    def _behavior(self, pages: tuple[str, ...], exact: int, attempts: Ints) -> Behavior:
        members = attempts[self.compared[attempts]]
        successes = int(self._succeeded[attempts].sum())
        judged = successes + int(self._failed[attempts].sum())
        times, offsets, seconds = self.sessions.times, self.sessions.offsets, None
        if times is not None and len(members):
            seconds = (
                float(np.median(times[offsets[members + 1] - 1] - times[offsets[members]])) / 1e6
            )
        share = len(members) / len(self.distinct.places)
        return Behavior(
            pages, len(members), share, exact, Share(successes, judged) if judged else None, seconds
        )
