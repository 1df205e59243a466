"""Which records are page views by people. Each other record is dropped for exactly one reason."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from navcore.core.arrays import Bools, Floats, Ints
from navcore.core.ledger import REASONS
from navcore.core.settings.sessions import SessionSettings
from navcore.core.threads import in_order
from navcore.ingest.records import Inventory
from navcore.sessionize import cohorts, completion, exclusions, page_loads, splitting
from navcore.sessionize.beside import Beside
from navcore.sessionize.census import Census, moments_of
from navcore.sessionize.marking import MarkedEvents
from navcore.sessionize.profiles import arrival_census, visitor_census, visitor_profiles
from navcore.sessionize.reasons import KEPT
from navcore.sessionize.record_kinds import Kind
from navcore.sessionize.robots import Behaviour
from navcore.sessionize.splitting import Views
from navcore.sessionize.staff import staff_members
from navcore.sessionize.unseen import UnseenRequests
from navcore.sessionize.view_table import view_table

# From so many events on, the visitors are split between two threads.
SHARED_FROM = 100_000


@dataclass(frozen=True)
class Piece:
    """The sessions of some visitors."""

    views: pl.DataFrame
    # In these two, `view` is a row of `views`.
    actions: pl.DataFrame
    errors: pl.DataFrame
    # Seconds between one visitor's views, where the timeout decides whether they are one session.
    gaps: Floats

    def with_tables(self, change: Callable[[pl.DataFrame], pl.DataFrame]) -> "Piece":
        return Piece(change(self.views), change(self.actions), change(self.errors), self.gaps)


@dataclass(frozen=True)
class Cut:
    """What became of a partition's records."""

    pieces: tuple[Piece, ...]
    dropped: dict[str, int]
    # The first few records dropped for each reason.
    examples: dict[str, pl.DataFrame]


class Partition:
    """Events that include everything from their addresses: a whole log, or a share of it.

    The rules take two steps. Every partition gives its `census`, and is then `cut` with the total.
    """

    def __init__(
        self, events: pl.DataFrame, inventory: Inventory, settings: SessionSettings
    ) -> None:
        self._marked = marked = MarkedEvents(events, inventory, settings)
        shares = [marked.is_left]
        if len(events) >= SHARED_FROM and "visitor" in events.columns:
            is_upper = (marked.events["visitor"] >= 2**63).fill_null(False).to_numpy()
            shares = [marked.is_left & is_upper, marked.is_left & ~is_upper]
        self._shares = list(in_order(lambda chosen: _Visitors(marked, chosen, settings), shares))

    def census(self) -> Census:
        parts = [
            Census(np.empty(0, np.int64), tables)
            for tables in in_order(_Visitors.census, self._shares)
        ]
        return Census.total([Census(moments_of(self._marked.events)), *parts])

    def cut(self, census: Census) -> Cut:
        pieces = tuple(in_order(lambda share: share.cut(census), self._shares))
        return Cut(pieces, *self._marked.reasons.tally(self._marked.events))


class _Visitors:
    """The rules that look at all the records of a visitor, for the `chosen` events."""

    def __init__(self, marked: MarkedEvents, chosen: Bools, settings: SessionSettings) -> None:
        self._settings, self._has = settings, marked.events.columns.__contains__
        self._reasons, self._loads = marked.reasons, marked.page_loads(chosen)
        self._timeline = timeline = self._loads.timeline
        self._agent = marked.agent.at(timeline.records[timeline.starts])
        self._browsers = marked.browsers[self._agent.ids]
        self._infers = marked.is_server_log and len(timeline) > 0
        self._judges = self._infers and self._has("visitor") and not self._has("session")

    def census(self) -> dict[str, pl.DataFrame]:
        tables = {}
        if self._infers:
            tables["sites"] = self._loads.site_census()
            tables["pages"] = self._unseen.page_census()
            tables["prefetches"] = self._unseen.prefetch_census()
        if self._judges:
            behaviour = self._behaviour
            # Robots that give themselves away would spoil the counts of the people beside them.
            is_known = behaviour.reads_robots_file | behaviour.scans | behaviour.rotates_agents()
            pages = behaviour.pages[~is_known[behaviour.pages]]
            profiles = visitor_profiles(behaviour, pages)
            tables["visitors"] = visitor_census(profiles)
            tables["arrivals"] = arrival_census(profiles)
            tables["addresses"] = behaviour.address_census()
        return tables

    def cut(self, census: Census) -> Piece:
        timeline, loads, settings = self._timeline, self._loads, self._settings
        is_person = self._drop_robots(census, self._drop_unseen(census))
        is_staff = staff_members(timeline, is_person, settings)
        if settings.drop_staff:
            self._drop("staff", is_staff[timeline.owners])
            is_person &= ~is_staff[timeline.owners]
        reasons = self._reasons.codes.take(timeline.records)
        views = Views.of(np.flatnonzero(reasons == KEPT))
        was_seen = reasons == KEPT
        if self._infers:
            is_prefetch = (reasons == REASONS.index("prefetch")) & timeline.succeeded & is_person
            views = completion.with_shown_prefetches(views, loads, np.flatnonzero(is_prefetch))
            shown = views.places[(views.at != views.places) & ~views.inserted]
            self._reasons.codes[timeline.records[shown]] = KEPT
            was_seen |= is_prefetch
        views, gaps = splitting.cut_into_sessions(views, timeline, settings)
        if self._has("time") and not splitting.has_dates_only(census.moments):
            views = self._without(views, splitting.reloads(views, timeline, settings), "reload")
        if settings.exclude_referrers:
            views = self._without(views, self._is_referred_by_excluded(views), "excluded")
        is_own, timeout = loads.referrers.on(census.own_sites), splitting.timeout_of(settings)
        beside = Beside(loads, is_person & (reasons != KEPT), is_own, timeout)
        if self._infers and settings.complete_paths and len(views):
            trusted = loads.referrers.on(page_loads.sites_that_name_pages(census.tables["sites"]))
            views = completion.completed(views, loads, trusted, beside.clicks(views), was_seen)
        if settings.exclude_pages:
            views = self._without(views, self._is_on_excluded_page(views), "excluded")
        return Piece(
            view_table(views, timeline, is_staff), beside.actions(views), beside.errors(views), gaps
        )

    def _drop(self, reason: str, places: Ints | Bools) -> None:
        self._reasons.drop(reason, self._timeline.records[places])

    def _without(self, views: Views, caught: Bools, reason: str) -> Views:
        self._drop(reason, views.places[caught & ~views.inserted])
        return views.where(~caught)

    @cached_property
    def _behaviour(self) -> Behaviour:
        return Behaviour(self._loads, self._agent)

    @cached_property
    def _unseen(self) -> UnseenRequests:
        return UnseenRequests(self._loads, self._browsers, self._behaviour.has_assets)

    def _drop_unseen(self, census: Census) -> Bools:
        """The places of what browsers asked for by themselves, even if the rules are off."""
        is_unseen: Bools = self._timeline.kinds == Kind.PREFETCH
        if self._infers:
            is_unseen[self._unseen.prefetched(census.tables["prefetches"])] = True
            embedded = self._unseen.embedded(census.tables["pages"])
            is_unseen[embedded] = False
            self._drop("prefetch", is_unseen)
            self._drop("background request", embedded)
            self._drop("background request", self._loads.is_later_part)
            is_unseen[embedded] = True
        return is_unseen

    def _drop_robots(self, census: Census, is_unseen: Bools) -> Bools:
        """The places of those who are left."""
        is_person = np.ones(len(self._timeline), np.bool_)
        for reason, caught in self._robots(census, is_unseen) if self._judges else ():
            if self._reasons.applies(reason):
                self._drop(reason, caught)
                is_person &= ~caught
        return is_person

    def _robots(self, census: Census, is_unseen: Bools) -> Iterator[tuple[str, Bools]]:
        behaviour, timeline = self._behaviour, self._timeline
        pages = behaviour.pages[~is_unseen[behaviour.pages]]
        yield "read robots.txt", behaviour.reads_robots_file
        yield from zip(("inhuman rate", "clockwork"), behaviour.timing(pages), strict=True)
        yield "rotating agent", behaviour.rotates_agents(census.tables["addresses"])
        yield "scanner", behaviour.scans
        profiles = visitor_profiles(behaviour, pages)
        groups = cohorts.Cohorts(census.tables, census.own_sites)
        lengths = np.diff(timeline.starts, append=len(timeline))
        for reason, caught in (
            ("scanner", groups.guessers(profiles)),
            ("referrer spam", groups.referrer_spam(profiles)),
            ("never loads an asset", groups.assetless(profiles)),
        ):
            is_robot = np.zeros(len(lengths), np.bool_)
            is_robot[profiles["owner"].to_numpy()[caught]] = True
            yield reason, np.repeat(is_robot, lengths)

    def _is_referred_by_excluded(self, views: Views) -> Bools:
        """Whole sessions go, or their later pages would pass for entries."""
        loads = self._loads
        is_listed = exclusions.on_sites(loads.referrers.hosts, self._settings.exclude_referrers)
        came_by = is_listed.to_numpy()[loads.referrer_ids[views.places]]
        return np.isin(views.sessions, views.sessions[came_by])

    def _is_on_excluded_page(self, views: Views) -> Bools:
        loads, timeline = self._loads, self._timeline
        own, named = (
            exclusions.under_pages(facts.paths, self._settings.exclude_pages).to_numpy()
            for facts in (timeline.url_facts, loads.referrers.urls)
        )
        return np.where(
            views.is_referrer,
            named[loads.referrer_ids[views.places]],
            own[timeline.url.ids[views.places]],
        )
