"""Which page each request came from, by its referrer."""

from functools import cached_property

import numpy as np
import polars as pl

from navcore.core.arrays import Bools, Ints
from navcore.sessionize import sources, urls
from navcore.sessionize.record_kinds import Kind, UrlFacts
from navcore.sessionize.timeline import SECOND, Timeline

# A reader asks for the next part of a long document whenever someone scrolls to it.
_READING_TIME = 3600 * SECOND
# So many referrers without a path show that the site sends its origin only.
_ENOUGH_REFERRERS = 30


class Referrers:
    """One entry for each distinct referrer."""

    def __init__(self, texts: pl.Series, name_parents: bool) -> None:
        """Unless they `name_parents`, referrers only say where a session came from."""
        self.texts, self.hosts, self.urls = texts, urls.hosts(texts), UrlFacts.of(texts)
        self.is_given = (self.hosts != "").to_numpy()
        self.may_be_own = self.is_given & ~sources.is_platform(self.hosts).to_numpy() & name_parents
        self.is_root = (self.urls.paths == "/").to_numpy()

    def on(self, sites: list[str]) -> Bools:
        return self.hosts.is_in(sites).to_numpy()


class PageLoads:
    """A request's parent is its visitor's latest request for the document that it names."""

    def __init__(self, timeline: Timeline, referrer_ids: Ints, referrers: Referrers) -> None:
        self.timeline, self.referrer_ids, self.referrers = timeline, referrer_ids, referrers

    @cached_property
    def is_later_part(self) -> Bools:
        """Answers with status 206 that go on with a document or a download."""
        timeline = self.timeline
        is_later = np.zeros(len(timeline), np.bool_)
        if (timeline.statuses == 206).any():
            is_file = (timeline.kinds == Kind.PAGE) | (timeline.kinds == Kind.DOWNLOAD)
            files = np.flatnonzero(is_file & timeline.succeeded)
            parts = files[timeline.statuses[files] == 206]
            earlier = timeline.latest(files, timeline.keys(files), parts, timeline.keys(parts))
            is_later[parts] = (earlier >= 0) & timeline.are_close(earlier, parts, _READING_TIME)
        return is_later

    @cached_property
    def documents(self) -> Ints:
        """The places of what a referrer can name: pages, error pages, prefetches and frames."""
        timeline = self.timeline
        return np.flatnonzero(
            (timeline.kinds <= Kind.FRAME) & ~timeline.is_redirect & ~self.is_later_part
        )

    @cached_property
    def is_resource(self) -> Bools:
        """What a document loads by itself."""
        return (self.timeline.kinds >= Kind.ASSET) & (self.timeline.kinds <= Kind.BEACON)

    @cached_property
    def parents(self) -> Ints:
        """For each place that of its parent, or -1."""
        timeline, documents, facts = self.timeline, self.documents, self.referrers.urls
        names_document = self.referrers.may_be_own & (facts.kinds == Kind.PAGE)
        if not len(documents) or not names_document.any():
            return np.full(len(timeline), -1, np.int32)
        # Most requests name the document just before them.
        keys = timeline.keys(documents)
        spans = np.diff(documents, prepend=-1, append=len(timeline) - 1)
        parents = np.repeat(np.append(-1, documents).astype(np.int32), spans)
        wanted = np.where(names_document, facts.keys, -2).take(self.referrer_ids)
        if "is_prefetch" in timeline.events.columns:  # a prerendered page loads assets unseen
            is_early = timeline.flag("is_prefetch", np.arange(len(timeline)))
            wanted[is_early & self.is_resource] = -2
        is_found = np.repeat(np.append(-1, keys).astype(np.int32), spans) == wanted
        is_found &= (
            np.repeat(np.insert(timeline.owners[documents], 0, -1), spans) == timeline.owners
        )
        parents[~is_found] = -1
        rest = np.flatnonzero(~is_found & (wanted >= 0))
        parents[rest] = timeline.latest(documents, keys, rest, wanted[rest])
        # A script may have changed the query since, and some logs leave it out.
        rest = rest[parents[rest] < 0]
        wanted = facts.path_keys[self.referrer_ids[rest]]
        parents[rest] = timeline.latest(documents, timeline.path_keys(documents), rest, wanted)
        return parents

    def first_children(self, places: Ints) -> Ints:
        """For each place, the first of these sorted `places` whose parent it is, or -1."""
        first = np.full(len(self.timeline) + 1, -1, np.int32)
        # Of several values for one position, the last stays. Orphans land in the extra one.
        first[self.parents.take(places[::-1])] = places[::-1]
        return first[:-1]

    @cached_property
    def first_resources(self) -> Ints:
        return self.first_children(np.flatnonzero(self.is_resource))

    @cached_property
    def first_clicks(self) -> Ints:
        """For each place, the first request for something else that was made from it, or -1."""
        timeline = self.timeline
        places = np.flatnonzero(~self.is_resource & (self.parents >= 0))
        return self.first_children(
            places[timeline.keys(places) != timeline.keys(self.parents.take(places))]
        )

    @cached_property
    def embeds_asset(self) -> Bools:
        """Crawlers fetch assets too, but a browser names the page that needs them."""
        names_page = self.referrers.may_be_own.take(self.referrer_ids)
        embeds: Bools = (self.timeline.kinds == Kind.ASSET) & names_page
        return embeds

    def site_census(self) -> pl.DataFrame:
        """For each referring host: its requests, and how many of them have a parent."""
        size, is_deep = len(self.referrers.texts), pl.col("is_deep")
        # Asking again with the same referrer is what spammers do.
        is_found = (self.parents >= 0) & (self.referrer_ids.take(self.parents) != self.referrer_ids)
        counts = np.bincount(self.referrer_ids * 2 + is_found, minlength=2 * size)
        referrers = pl.DataFrame(
            {
                "host": self.referrers.hosts,
                "requests": counts[::2] + counts[1::2],
                "found": counts[1::2],
                "is_deep": ~self.referrers.is_root,
            }
        ).filter(self.referrers.may_be_own & (self.referrers.urls.kinds == Kind.PAGE))
        return referrers.group_by("host").agg(
            pl.col("requests", "found").sum(),
            pl.col("requests", "found").filter(is_deep).sum().name.prefix("deep_"),
        )


def own_sites(census: pl.DataFrame) -> list[str]:
    """Logs seldom name their own site, but it is where the pages that referrers name are."""
    found = pl.col("found")
    by_paths = pl.col("deep_found") * 4 >= pl.col("deep_requests").clip(1)
    # Any site has a home page, so that proves it only for a host that refers much of the log.
    by_home = (found * 2 >= pl.col("requests")) & (found * 5 >= found.sum())
    return sorted(census.filter(by_paths | by_home)["host"])


def sites_that_name_pages(census: pl.DataFrame) -> list[str]:
    """Under `Referrer-Policy: origin` every referrer reads as the home page, and proves nothing."""
    requests = pl.col("requests")
    hides_paths = (requests >= _ENOUGH_REFERRERS) & (pl.col("deep_requests") * 50 < requests)
    return sorted({*own_sites(census)} - {*census.filter(hides_paths)["host"]})
