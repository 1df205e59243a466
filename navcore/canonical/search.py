"""Finding the canonical behaviors of one group, by either method."""

from functools import cached_property

import numpy as np

from navcore.canonical.behaviors import (
    LEFT_OUT,
    ONE_PAGE,
    UNEXPLAINED,
    Behavior,
    BehaviorGroup,
    is_far,
    nearest,
)
from navcore.canonical.cover import Cover
from navcore.canonical.cut import Cut, canonical_cut, check_size
from navcore.canonical.measures import (
    Measure,
)
from navcore.canonical.site import Site
from navcore.core.arrays import Ints, largest_first
from navcore.core.distinct_paths import DistinctPaths, distinct_paths
from navcore.core.outcomes import FAILURE, SUCCESS, UNKNOWN, success_of
from navcore.core.sessions import Sessions
from navcore.core.settings.analysis import CanonicalSettings


def set_apart(sessions: Sessions, settings: CanonicalSettings) -> Ints:
    """For each session, ONE_PAGE or LEFT_OUT, or 0 if it is compared."""
    outcomes = sessions.outcome_codes
    # An attempt that ends on its first page is an attempt all the same.
    is_one_page = (sessions.lengths == 1) & (outcomes == UNKNOWN) & (not sessions.is_study)
    return np.where((outcomes == FAILURE) & settings.drop_failed, LEFT_OUT, ONE_PAGE * is_one_page)


class Search:
    """One group, ready to be asked with any method, k or lambda. Distances are computed once."""

    def __init__(
        self,
        name: str,
        site: Site,
        positions: Ints,
        measure: Measure,
        settings: CanonicalSettings,
    ) -> None:
        self.name, self._site, self._positions, self.measure = name, site, positions, measure
        is_everyone = len(positions) == len(site.sessions)
        self.sessions = sessions = site.sessions if is_everyone else site.sessions.select(positions)
        self._all = distinct_paths(sessions)
        self._apart = set_apart(sessions, settings)
        self.compared = self._apart == 0
        self._choices: dict[tuple[object, ...], tuple[Ints, Cut | None]] = {}

    @cached_property
    def distinct(self) -> DistinctPaths:
        """The paths of the compared sessions."""
        counts = np.bincount(self._all.places[self.compared], minlength=len(self._all.counts))
        # Of two paths that stand for a strategy equally well, the one that succeeds is shown.
        successes = np.bincount(self._all.places, self.sessions.outcome_codes == SUCCESS)
        kept = np.lexsort((-successes, -counts))[: np.count_nonzero(counts)]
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
            near = ~is_far(distances, settings.unexplained_above) & self.compared
            places = places[self._all.places]
            order = largest_first(np.bincount(places[near], minlength=len(chosen)))
            labels = np.where(near, np.argsort(order)[places], UNEXPLAINED)
            exact = self.distinct.counts[np.sort(chosen)]
            behaviors = tuple(
                self._behavior(canonical[place], int(exact[place]), np.flatnonzero(labels == label))
                for label, place in enumerate(order.tolist())
            )
        labels = np.where(self.compared, labels, self._apart)
        return BehaviorGroup(
            self.name,
            behaviors,
            self.sessions,
            self._positions,
            labels,
            distances,
            cut,
            self.measure,
            settings,
            self._site,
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

    def _behavior(self, pages: tuple[str, ...], exact: int, members: Ints) -> Behavior:
        times, offsets, seconds = self.sessions.times, self.sessions.offsets, None
        if times is not None and len(members):
            seconds = (
                float(np.median(times[offsets[members + 1] - 1] - times[offsets[members]])) / 1e6
            )
        share = len(members) / len(self.distinct.places)
        outcomes = self.sessions.outcomes
        success = None if outcomes is None else success_of(outcomes[members])
        return Behavior(pages, len(members), share, exact, success, seconds)
