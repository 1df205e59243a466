"""Finding the canonical behaviors of one group, by either method."""

from collections import Counter
from dataclasses import replace
from functools import cached_property

import numpy as np

from navcore.canonical.behavior import (
    LEFT_OUT,
    ONE_PAGE,
    REMAINDERS,
    UNEXPLAINED,
    Behavior,
    Example,
    Figures,
)
from navcore.canonical.behaviors import BehaviorGroup, is_far, nearest
from navcore.canonical.cover import Cover
from navcore.canonical.cut import Cut, canonical_cut, check_size
from navcore.canonical.detours import without_repeats
from navcore.canonical.groups import split_into_groups
from navcore.canonical.measures import Measure
from navcore.canonical.naming import landmarks_of_a_course, landmarks_of_a_path
from navcore.canonical.site import Site
from navcore.core.arrays import Bools, Floats, Ints, largest_first
from navcore.core.distinct_paths import DistinctPaths, distinct_paths
from navcore.core.errors import InputError
from navcore.core.outcomes import FAILURE, SUCCESS, UNKNOWN
from navcore.core.sessions import Sessions
from navcore.core.settings.analysis import CanonicalSettings
from navcore.core.settings.segments import Behaving
from navcore.core.wording import REST_OF_SITE

# A course that only one or two sessions took is a compromise between kinds of visit, and another
# month would pick another. So it is a candidate only where too few are common.
_COMMON, _FEWEST_CANDIDATES = 3, 30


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
        self._labelled = site.labelled(sessions)
        self._all = distinct_paths(site.comparable(self._labelled))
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
        canonical = self.distinct.paths.select(np.sort(chosen))
        places, distances = self.nearest_of(canonical, settings.unexplained_above)
        order = largest_first(np.bincount(places[places >= 0], minlength=len(chosen)))
        ranks, labels = np.argsort(order), places.copy()
        labels[places >= 0] = ranks[places[places >= 0]]
        paths, rows = [canonical[place] for place in order], np.sort(chosen)[order].tolist()
        found = [
            self._behavior(label, paths, np.flatnonzero(labels == label), row)
            for label, row in enumerate(rows)
        ]
        uses = Counter(behavior.name for behavior in found)
        return BehaviorGroup(
            self.name,
            tuple(replace(one, has_a_namesake=uses[one.name] > 1) for one in found),
            self._others(labels),
            self.sessions,
            self._positions,
            labels,
            distances,
            cut,
            self.measure,
            settings,
            self._site,
            self.distinct,
            canonical,
            ranks,
        )

    def like(self, earlier: BehaviorGroup) -> BehaviorGroup:
        """These sessions divided among another group's behaviors, which keep names and letters."""
        places, distances = self.nearest_of(earlier.canonical, earlier.options.unexplained_above)
        labels = places.copy()
        labels[places >= 0] = earlier.canonical_labels[places[places >= 0]]

        def recounted(own: Behavior) -> Behavior:
            members = np.flatnonzero(labels == own.label)
            return replace(
                own,
                **vars(Figures.of(own.label, self.sessions, members)),
                share=len(members) / max(int(self.compared.sum()), 1),
                exact=int((distances[members] == 0).sum()),
            )

        return replace(
            earlier,
            behaviors=tuple(map(recounted, earlier.behaviors)),
            others=self._others(labels),
            sessions=self.sessions,
            positions=self._positions,
            labels=labels,
            distances=distances,
            site=self._site,
            distinct=self.distinct,
        )

    def _others(self, labels: Ints) -> tuple[Figures, ...]:
        return tuple(
            Figures.of(label, self.sessions, members)
            for label in REMAINDERS
            if len(members := np.flatnonzero(labels == label))
        )

    def nearest_of(self, canonical: Sessions, limit: float) -> tuple[Ints, Floats]:
        """For each session, its place in `canonical` or why it has none, and its distance."""
        if not len(canonical):
            return self._apart, np.ones(len(self.sessions), np.float32)
        places, distances = nearest(canonical, self._all.paths, self.measure)
        places[is_far(distances, limit)] = UNEXPLAINED
        own = self._all.places
        return np.where(self.compared, places[own], self._apart), distances[own]

    @cached_property
    def _cover(self) -> Cover:
        return Cover(self.distinct, self.measure, self._candidates())

    def _candidates(self) -> Bools:
        """The rest of the site is no kind of visit: a behavior there would be a catch-all."""
        paths, counts = self.distinct.paths, self.distinct.counts
        allowed = np.ones(len(paths), np.bool_)
        if self._site.areas:
            if (
                paths.has_page(REST_OF_SITE)
                and not (in_rest := paths.containing(REST_OF_SITE)).all()
            ):
                allowed = ~in_rest
            if (is_common := allowed & (counts >= _COMMON)).sum() >= _FEWEST_CANDIDATES:
                allowed = is_common
        return allowed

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

    def _behavior(
        self, label: int, paths: list[tuple[str, ...]], members: Ints, row: int
    ) -> Behavior:
        """`row` is its place among the distinct paths."""
        path, exact = paths[label], np.flatnonzero(self.compared)[self.distinct.places == row]
        example = self._example(exact)
        if self._site.areas:
            pages = without_repeats(example.labels)
            landmarks = landmarks_of_a_course(
                path, self._labelled.select(np.union1d(members, exact))
            )
            verb = "Stay on" if landmarks[0] in self._site.gateways else "Browse"
        else:
            pages, landmarks = path, landmarks_of_a_path(path, paths)
            verb = "Stay on" if len(path) > 1 else "Stop on"
        return Behavior.of(
            label,
            self.sessions,
            members,
            pages=pages,
            share=len(members) / len(self.distinct.places),
            exact=len(exact),
            example=example,
            landmarks=landmarks,
            verb=verb,
        )

    def _example(self, exact: Ints) -> Example:
        """Of the usual length, and on the commonest path of that length."""
        lengths = self.sessions.lengths[exact]
        usual = exact[lengths == np.sort(lengths)[len(exact) // 2]]
        row = usual[distinct_paths(self.sessions.select(usual)).places.argmin()]
        number = int(self._site.numbers[self._positions[row]])
        return Example(number, self.sessions[row], self._labelled[row])


def sessions_behaving(site: Site, rule: Behaving) -> Ints:
    """The positions of the sessions that a card stands for."""
    own = rule.found_with
    if max(rule.nearest, 0) >= len(rule.paths):
        raise InputError(f"The segment that {rule.text} lacks its paths. A report leaves them out.")
    if own.reaching and not site.sessions.has_page(own.reaching):
        return np.empty(0, np.int64)
    groups = split_into_groups(site.sessions, own)
    named = (place for place in range(len(groups)) if rule.group in ("", groups.name(place)))
    if (place := next(named, None)) is None:
        return np.empty(0, np.int64)
    positions = groups.members(place)
    search = Search(rule.group, site, positions, site.measure(own.cost), own)
    places = search.nearest_of(Sessions.from_paths(rule.paths), own.unexplained_above)[0]
    found: Ints = positions[places == rule.nearest]
    return found
