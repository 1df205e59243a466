"""A project's sessions under its settings, and the cache that its analyses share."""

import copy
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

from navcore.areas.areas import Areas, areas_of
from navcore.areas.url_tree import ANY, in_folder
from navcore.core.arrays import Ints
from navcore.core.cache import Cache, Value
from navcore.core.errors import InputError
from navcore.core.ledger import Ledger
from navcore.core.progress import Progress, silent
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.settings import DEFAULTS, Settings
from navcore.core.settings.segments import SegmentSettings
from navcore.core.settings.sessions import SessionSettings
from navcore.project.contents import NAMING_KEYS, Contents
from navcore.project.data import Data
from navcore.project.segments import members, narrowed
from navcore.sessionize.dataset import Dataset
from navcore.sessionize.page_names import NamedSessions, name_pages, with_the_same_ids

AnyResult = TypeVar("AnyResult", bound=Result)


@dataclass(frozen=True, eq=False)
class _Stage:
    """The sessions after one step. Its token stands for them in the keys of the cache."""

    sessions: Sessions
    token: object = field(default_factory=object)
    # Their places among all sessions, where no segment says which they are.
    numbers: Ints | None = None

    def or_earlier(self, earlier: "_Stage | None") -> "_Stage":
        """A setting that changes no session keeps every result. The digest does not cover ids."""
        has_ids = self.sessions.own_ids or (earlier and earlier.sessions.own_ids)
        return earlier if earlier and earlier.sessions == self.sessions and not has_ids else self


class ProjectState:
    """It never changes. Each method that alters something returns a new project."""

    contents: Contents
    _cache: Cache
    _progress: Progress = staticmethod(silent)
    _dataset: Dataset
    _all: _Stage
    _selected: _Stage

    @property
    def settings(self) -> Settings:
        return self.contents.settings

    @property
    def sessions(self) -> Sessions:
        """All sessions, whatever the segment."""
        return self._all.sessions

    @property
    def selected(self) -> Sessions:
        """The sessions in the segment, which every analysis works on."""
        return self._selected.sessions

    @property
    def session_numbers(self) -> Ints:
        """For each of `selected`, its place in `sessions`. Tables and downloads call it by that."""
        if self._selected.numbers is not None:
            return self._selected.numbers
        return self._kept(
            "numbers",
            lambda: members(self.sessions, self._segment(), self._areas, self._listed_links()),
        )

    @property
    def ledger(self) -> Ledger:
        """What became of each record."""
        return self._dataset.ledger

    def page(self, name: str) -> str:
        """The page that a name stands for, even if ids or page rules have since grouped it."""
        return name if self.sessions.has_page(name) else self._named.page_of(name)

    def step(self, name: str) -> str:
        """As `page`, for what may also be an action. Raises InputError if the data has no such."""
        return name if name in self.sessions.actions.names else self.page(name)

    def _viewed(self, name: str) -> str:
        """As `page`, for an analysis that has nothing to show unless the segment views it."""
        if not self.selected.has_page(page := self.page(name)):
            raise InputError(f"No session in the segment views {page}.")
        return page

    @cached_property
    def _named(self) -> NamedSessions:
        dataset, rules = self._dataset, self.settings.sessions
        return self._cache.get(
            ("names", self.contents.data.token, rules),
            lambda: name_pages(dataset, dataset.page_names, rules),
            (dataset.sessions,),
        )

    def _derive(self, earlier: "ProjectState | None") -> None:
        """Make the sessions, so that a project which exists has some. Raises InputError if not."""
        data, rules, segment = self.contents.data, self.settings.sessions, self.settings.segment
        is_same = earlier and (earlier.contents.data, earlier.settings.sessions) == (data, rules)
        if not is_same:
            vars(self).pop("_named", None)
            self._dataset = dataset = self._sessionized(data, rules)
            renames = rules.page_rules or rules.section_depth or rules.actions_in_paths
            is_named = dataset.kind == "export" and not renames
            self._all = self._cache.get(
                ("all", data.token, rules),
                lambda: _Stage(dataset.sessions if is_named else self._named.sessions).or_earlier(
                    earlier._all if earlier else None
                ),
                (dataset.sessions,),
            )
        if segment == DEFAULTS.segment:
            self._selected = self._all
        elif not (is_same and earlier and earlier._segment_key() == self._segment_key()):
            self._selected = self._cache.get(
                ("segment", self._all.token, self._segment_key()),
                lambda: _Stage(self._narrowed(self.sessions)),
            )

    def _segment_key(self) -> Hashable:
        segment = self.settings.segment
        return segment, (self.settings.areas, self._links_key) if segment.paths else None

    def _narrowed(self, sessions: Sessions) -> Sessions:
        return narrowed(sessions, self._segment(), self._areas, self._listed_links())

    @property
    def _links_key(self) -> Hashable:
        links = self.contents.links
        return links and (links.token, self.settings.sessions)

    def _listed_links(self) -> Sessions | None:
        """The site's links, each a walk of two pages, with the names that the sessions use."""
        given, rules = self.contents.links, self.settings.sessions
        if not given:
            return None
        return self._cache.get(
            ("links", self._all.token, self._links_key),
            lambda: self._named_alike(given.dataset(rules), self.sessions)[1],
        )

    def _areas(self) -> Areas:
        defined = self.settings.areas.defined
        return self._cache.get(
            ("areas", self._all.token, defined),
            lambda: areas_of(self.sessions, defined),
            (self.sessions,),
        )

    def _step_or_area(self, name: str) -> str:
        """As `step`, for what may also be an area, or a folder such as /blog/*."""
        is_own = self.sessions.has_page(name) or name in self.sessions.actions.names
        if is_own or name in self._areas().names:
            return name
        is_folder = name.endswith(ANY) and in_folder(self.sessions.pages, name).any()
        return name if is_folder else self.page(name)

    def _sessionized(self, data: Data, rules: SessionSettings) -> Dataset:
        if len(data.parts) == 1 and not data.raw:
            return data.dataset(rules)
        rules = _without_naming(rules)
        return self._cache.get(
            ("dataset", data.token, rules), lambda: data.dataset(rules, (), self._progress)
        )

    def _segment(self, segment: SegmentSettings | None = None) -> SegmentSettings:
        """By default the one in force, with its pages under the names that they have now."""
        segment = segment or self.settings.segment
        try:
            return segment.changed(
                visits_page=segment.visits_page and self.page(segment.visits_page),
                paths=[rule.renamed(self._step_or_area) for rule in segment.paths],
            )
        except InputError as error:
            raise InputError(f"The segment needs a page that is not there. {error}") from error

    def _with(self, **changes: Any) -> Self:
        twin = copy.copy(self)
        twin.contents = replace(self.contents, **changes)
        # Projects on the same files share results. One user's other files must not live on there.
        if changes.keys() - {"settings"}:
            twin._cache = self._cache.fork()
        twin._derive(self)
        return twin

    def _narrowed_to(
        self, key: Hashable, select: Callable[[], Sessions], rows: Callable[[], Ints] | None = None
    ) -> Self:
        """A twin that analyses other sessions, which follow from the selected ones and `key`.

        With `rows`, they are only those. It is just to be asked: a change of its settings would
        select the segment again.
        """

        def stage() -> _Stage:
            sessions = select()
            if sessions is self.selected:
                return self._selected
            return _Stage(sessions, numbers=self.session_numbers[rows() if rows else slice(None)])

        twin = copy.copy(self)
        twin._selected = self._kept(key, stage)
        return twin

    def _kept(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """What follows from the selected sessions and `key` alone."""
        shared = (self.sessions, self.selected, self.selected.pages)
        return self._cache.get((self._selected.token, key), compute, shared)

    def _result(self, key: Hashable, compute: Callable[[], AnyResult]) -> AnyResult:
        result = self._kept(key, compute).made_with(self.settings)
        return result.coloured_by(lambda name: self._areas().colour_number(name))

    def _test_dataset(self, test: Data) -> Dataset:
        """Made by this project's rules, with its routes and no others."""
        rules, routes = _without_naming(self.settings.sessions), self._dataset.routes
        if self._dataset.kind == "events":
            rules = rules.changed(detect_routing=False)
        return self._cache.get(
            ("test", test.token, rules, routes), lambda: test.dataset(rules, routes, self._progress)
        )

    def _named_alike(self, other: Dataset, own: Sessions | None = None) -> list[Sessions]:
        """The selected sessions, or `own`, and other ones, with one name for each page."""
        fitted = self._dataset if self._dataset.kind == "events" else other
        named = name_pages(other, fitted.page_names, self.settings.sessions).sessions
        return with_the_same_ids([own or self.selected, named])


def _without_naming(rules: SessionSettings) -> SessionSettings:
    return rules.changed(**{key: getattr(DEFAULTS.sessions, key) for key in NAMING_KEYS})
