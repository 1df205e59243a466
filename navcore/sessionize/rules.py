"""Which records are page views by people. Each other record is dropped for exactly one reason."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from navcore.core.arrays import Ints
from navcore.core.ledger import SWITCHES
from navcore.core.settings.sessions import SessionSettings
from navcore.core.threads import both
from navcore.ingest.io.categories import per_distinct
from navcore.ingest.records import MOST_EXAMPLES, ROWS_PER_FILE, Inventory, is_view_event
from navcore.sessionize import agents, referrers, robots, urls

_MINUTE = 60_000_000


@dataclass(frozen=True)
class LogStatistics:
    """What the rules must know about the whole log. Statistics of its parts add up."""

    census: pl.DataFrame
    # The first and last record of each minute, which is enough to find breaks in the log.
    moments: Ints

    @classmethod
    def total(cls, parts: Sequence["LogStatistics"]) -> "LogStatistics":
        return cls(
            pl.concat(part.census for part in parts).group_by("agent").sum(),
            np.unique(np.concatenate([part.moments for part in parts])),
        )


@dataclass(frozen=True)
class FilteredViews:
    kept: pl.DataFrame
    dropped: dict[str, int]
    # The first few records dropped for each reason.
    examples: dict[str, pl.DataFrame]

    def without(self, views: pl.DataFrame, caught: pl.Series, reason: str) -> "FilteredViews":
        """`views` are the kept ones in any order, and those `caught` among them go too."""
        gone = views.filter(caught)
        return FilteredViews(
            views.filter(~caught),
            self.dropped | {reason: len(gone)},
            self.examples | {reason: gone.bottom_k(MOST_EXAMPLES, by="row")},
        )


@dataclass(frozen=True)
class FilteredPartition:
    """A partition after every rule but the last, which needs the statistics of the whole log."""

    filtered: FilteredViews
    # Empty where visitors are not judged.
    profiles: pl.DataFrame
    statistics: LogStatistics

    def judged(self, whole: LogStatistics, settings: SessionSettings) -> FilteredViews:
        if self.profiles.is_empty() or not settings.drop_assetless:
            return self.filtered
        views, reason = self.filtered.kept, "never loads an asset"
        caught = views.select(_among(robots.assetless(self.profiles, whole.census))).to_series()
        return self.filtered.without(views, caught, reason)


class Partition:
    """Events that include everything of their visitors: a whole log, or a share of its visitors."""

    def __init__(
        self, events: pl.DataFrame, inventory: Inventory, settings: SessionSettings
    ) -> None:
        self._events = _with_session_owners(events)
        self._inventory, self._settings = inventory, settings
        self._has = events.columns.__contains__
        # Behaviour is judged in server logs only. Analytics tools see browsers that run scripts.
        self._judges_visitors = (
            self._has("visitor")
            and self._has("time")
            and self._has("status")
            and not self._has("session")
        )

    def apply_rules(self) -> FilteredPartition:
        profiles = self._profiles if self._judges_visitors else pl.DataFrame()
        filtered, statistics = both(self._filtered_views, self._statistics)
        return FilteredPartition(filtered, profiles, statistics)

    def _filtered_views(self) -> FilteredViews:
        events = self._events
        kept = pl.repeat(True, len(events), eager=True)
        dropped, examples = {}, {}
        for reason, rule in self._rules():
            if reason not in SWITCHES or getattr(self._settings, SWITCHES[reason]):
                caught = kept & events.select(rule()).to_series().fill_null(False)
                if count := int(caught.sum()):
                    dropped[reason] = count
                    examples[reason] = events[caught.arg_true().head(MOST_EXAMPLES)]
                    kept &= ~caught
        views = _oldest_file_first(events.filter(kept), self._inventory)
        if self._has("event"):
            views = views.with_columns(url=pl.coalesce("url", "event"))
        return FilteredViews(views, dropped, examples)

    def _statistics(self) -> LogStatistics:
        moments = np.empty(0, np.int64)
        if self._has("time"):
            minutes = self._events.group_by(minute=pl.col("time") // _MINUTE).agg(
                first=pl.col("time").min(), last=pl.col("time").max()
            )
            moments = minutes.drop("minute").to_numpy().ravel()
        no_census = pl.DataFrame(schema={"agent": pl.String})
        census = robots.agent_census(self._profiles) if self._judges_visitors else no_census
        return LogStatistics(census, moments)

    def _rules(self) -> Iterator[tuple[str, Callable[[], pl.Expr | pl.Series]]]:
        has, status = self._has, pl.col("status")
        yield "duplicate", self._is_duplicate
        if has("event") and self._inventory.marks_page_views:
            yield (
                "not a page view event",
                lambda: ~per_distinct(self._events["event"], is_view_event),
            )
        yield "no visitor", self._has_no_owner
        if has("method"):
            yield "not a GET request", lambda: (pl.col("method") != "GET") | (pl.col("url") == "")
        yield "asset", lambda: self._url_kinds["asset"] | self._flag("is_asset")
        yield "feed or API call", lambda: self._url_kinds["feed"] | self._flag("is_feed")
        yield "prefetch", lambda: self._flag("is_prefetch")
        if has("status"):
            yield "redirect", lambda: status.is_between(300, 399) & (status != 304)
            yield "error", lambda: ~status.is_between(200, 399)
        yield "named robot", lambda: self._is_named_robot
        if self._judges_visitors:
            yield (
                "read robots.txt",
                lambda: _among(self._profiles.filter("reads_robots_file")["visitor"]),
            )
            yield "inhuman rate", lambda: _among(self._timing.filter("is_hurried")["visitor"])
            yield "clockwork", lambda: _among(self._timing.filter("is_clockwork")["visitor"])

    def _is_duplicate(self) -> pl.Expr:
        row = pl.col("row")
        repeated = row < 0
        if any(self._inventory.repeated_starts):
            starts = pl.lit(pl.Series(self._inventory.repeated_starts, dtype=pl.Int64))
            repeated = row % ROWS_PER_FILE < starts.gather(row // ROWS_PER_FILE)
        if self._has("identity"):
            same = pl.struct(
                pl.col("^(identity|visitor|session|event|url)$"), repeated.alias("repeated")
            ).hash()
            repeated |= pl.col("identity").is_not_null() & ~same.is_first_distinct()
        return repeated

    def _has_no_owner(self) -> pl.Expr:
        return pl.col("visitor" if self._has("visitor") else "session").is_null()

    def _flag(self, name: str) -> pl.Series:
        return (
            self._events[name].fill_null(False)
            if self._has(name)
            else pl.repeat(False, len(self._events), eager=True)
        )

    @cached_property
    def _url_kinds(self) -> pl.DataFrame:
        return per_distinct(self._events["url"], urls.kinds).struct.unnest()

    @cached_property
    def _is_named_robot(self) -> pl.Series:
        if not self._has("agent"):
            return self._flag("is_robot")
        by_name = per_distinct(self._events["agent"], agents.is_named_robot)
        if not self._has("status"):  # an app sends its events through a library that is on the list
            by_name &= per_distinct(self._events["url"], urls.is_url)
        return by_name | self._flag("is_robot")

    @cached_property
    def _requests(self) -> pl.DataFrame:
        """What is not by a named robot, with the marks that behaviour is judged on."""
        referrer = self._events.get_column(
            "referrer", default=pl.repeat("", len(self._events), eager=True)
        )
        kinds, others = both(
            lambda: self._url_kinds,
            lambda: (self._is_named_robot, per_distinct(referrer, referrers.marks).struct),
        )
        is_named, referred = others
        status = pl.col("status")
        is_asset = pl.lit(kinds["asset"] | self._flag("is_asset"))
        is_get = pl.col("method") == "GET" if self._has("method") else pl.lit(True)
        is_page = (
            is_get
            & ~is_asset
            & ~kinds["feed"]
            & ~self._flag("is_feed")
            & ~self._flag("is_prefetch")
            & (status.is_between(200, 299) | (status == 304))
        )
        is_content = is_asset & ~kinds["robots_file"] & ~kinds["icon"]
        return self._events.select(
            "visitor",
            "time",
            agent=pl.col("agent") if self._has("agent") else pl.lit(None, pl.String),
            is_page=is_page.fill_null(False),
            has_referrer=referred["is_given"],
            loads_asset=is_asset & ~kinds["robots_file"],
            loads_more_than_icon=is_content,
            embeds_asset=is_content & referred["is_given"] & ~referred["is_elsewhere"],
            is_cached=is_page & (status == 304),
            reads_robots_file=kinds["robots_file"],
        ).filter(~is_named)

    @cached_property
    def _profiles(self) -> pl.DataFrame:
        return robots.visitor_profiles(self._requests)

    @cached_property
    def _timing(self) -> pl.DataFrame:
        return robots.timing(
            self._requests.filter("is_page").select("visitor", "time"), self._profiles
        )


def _among(visitors: pl.Series) -> pl.Expr:
    return pl.col("visitor").is_in(visitors.implode())


def _oldest_file_first(views: pl.DataFrame, inventory: Inventory) -> pl.DataFrame:
    """Equal times keep their order, and access.log.1 comes before access.log."""
    starts = pl.Series(inventory.first_times, dtype=pl.Int64)
    if starts.is_sorted():
        return views
    return views.sort(pl.lit(starts).gather(pl.col("row") // ROWS_PER_FILE), maintain_order=True)


def _with_session_owners(events: pl.DataFrame) -> pl.DataFrame:
    """A row without a visitor, as before a login, takes its session's if that has only one."""
    if not {"visitor", "session"} <= {*events.columns} or not events["visitor"].null_count():
        return events
    known = pl.col("visitor").drop_nulls()
    only = pl.when(known.n_unique() <= 1).then(known.first().fill_null(0)).over("session")
    return events.with_columns(
        pl.col("visitor").fill_null(pl.when(pl.col("session").is_not_null()).then(only))
    )
