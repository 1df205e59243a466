"""Finding the canonical behaviors of one group, by either method."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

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
from navcore.canonical.groups import outcomes
from navcore.canonical.measures import (
    Measure,
)
from navcore.core.arrays import Ints, largest_first
from navcore.core.distinct_paths import DistinctPaths, distinct_paths
from navcore.core.errors import InputError
from navcore.core.sessions import Sessions
from navcore.core.settings.analysis import CanonicalSettings
from navcore.core.stats import Share

if TYPE_CHECKING:
    from navcore.canonical.links import Links

# A rarer step is more likely a bookmark, a second tab or a cached page than a link.
_RAREST_LINK = 0.02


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
        links: Callable[[], "Links"],
    ) -> None:
        self._links = links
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

    def prepared(self, settings: CanonicalSettings) -> "Search":
        """With its table of distances made, so that a cache sees its true size."""
        if self.compared.any():
            self._choice(settings)
        return self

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
            settings,
            self._links,
            self.distinct,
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
