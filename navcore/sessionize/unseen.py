"""Requests that look like page views, and that a browser made by itself.

Most logs have no header that says so. The evidence is how soon such a request follows its parent,
whether anything is then loaded for it, and whether the same holds each time on this site.
"""

from functools import cached_property

import numpy as np
import polars as pl

from navcore.core.arrays import Bools, Ints
from navcore.sessionize.page_loads import PageLoads
from navcore.sessionize.record_kinds import Kind
from navcore.sessionize.timeline import SECOND, run_starts

# Hardly anybody clicks so soon after asking for a page.
_INSTANT = 2 * SECOND
# A browser prefetches once the page has loaded, which may take a while.
_IDLE, _LOADING, _SLOWEST = 3 * SECOND, 30 * SECOND, 120 * SECOND
# A page that is shown starts to load its assets within this time.
_PROMPT = 10 * SECOND
_FEWEST = 3


class UnseenRequests:
    """The private arrays have one entry for each of `places`: the pages that have a parent."""

    def __init__(self, loads: PageLoads, browsers: Ints, has_assets: Bools) -> None:
        """`browsers` and `has_assets` describe each owner."""
        timeline = loads.timeline
        self._loads, self._timeline = loads, timeline
        self._browsers, self._has_assets = browsers, has_assets
        documents = loads.documents
        kinds = timeline.kinds.take(documents)
        is_page = ((kinds == Kind.PAGE) | (kinds == Kind.ROUTER)) & timeline.succeeded[documents]
        self._pages = documents[is_page]
        parents = loads.parents.take(documents)
        # What follows a redirect or a form was asked for.
        before = documents - 1
        is_answer = timeline.is_redirect[before] | (timeline.kinds[before] == Kind.FORM)
        is_open = is_page & (parents >= 0) & ~timeline.flag("is_navigation", documents)
        is_open[is_answer] &= ~timeline.are_close(before[is_answer], documents[is_answer], _PROMPT)
        chosen = np.flatnonzero(is_open)
        self.places, self._parents = documents[chosen], parents[chosen]
        self._previous = documents[chosen - 1]
        self._next = documents.take(chosen + 1, mode="clip")
        self._waited = timeline.times.take(self.places) - timeline.times.take(self._parents)
        self._paths = timeline.path_keys(self.places)
        self._is_other = timeline.keys(self.places) != timeline.keys(self._parents)
        self._is_clicked = loads.first_clicks.take(self.places) >= 0
        self._is_silent = ~self._is_clicked & (loads.first_resources.take(self.places) < 0)
        self._parent_loaded = loads.first_resources.take(self._parents) >= 0
        self._is_instant = (self._waited <= _INSTANT) & self._is_other

    @cached_property
    def _is_quick(self) -> Bools:
        """Straight after the last resource of the parent, or after the parent itself."""
        times, before = self._timeline.times, self.places - 1
        is_last = self._loads.is_resource[before] | (before == self._parents)
        is_soon = is_last & (times[self.places] - times[before] <= _IDLE)
        is_quick = (is_soon & (self._waited <= _LOADING) & self._is_other) | self._is_instant
        # A page may name several to prefetch, which then come together.
        follows = ~run_starts(self._parents) & (np.diff(times[self.places], prepend=0) <= SECOND)
        leaders = np.maximum.accumulate(np.where(follows, 0, np.arange(len(follows))))
        quick: Bools = is_quick | (is_quick[leaders] & self._is_other)
        return quick

    @cached_property
    def _is_first(self) -> Bools:
        first: Bools = (self._previous == self._parents) & self._is_other
        return first

    def _steps(self, chosen: Ints) -> Ints:
        """A number for the parent's path and the page's, with the browser in its last byte."""
        paths = self._timeline.path_keys(self._parents[chosen]).astype(np.int64) << 20
        owners = self._timeline.owners.take(self.places[chosen])
        return (paths ^ self._paths[chosen]) << 8 | self._browsers.take(owners)

    def page_census(self) -> pl.DataFrame:
        """For each path, its `requests` by browsers that load assets.

        The `children` among them have a parent. Of those, the `loading` ones load something
        themselves, and the `silent` ones are named by no later request.
        """
        timeline, parents = self._timeline, self._loads.parents
        # A list's items may share their path too, but nobody opens them as fast as they type.
        is_again = timeline.keys(self._previous) == timeline.keys(self.places)
        is_again |= timeline.times[self.places] - timeline.times[self._previous] <= _IDLE
        is_poll = (
            is_again
            & self._is_silent
            & (parents[self._previous] == self._parents)
            & (timeline.path_keys(self._previous) == self._paths)
            & self._is_other
            & ~timeline.url_facts.is_document.take(timeline.url.ids.take(self.places))
        )

        def counts(places: Ints) -> Ints:
            places = places[self._has_assets.take(timeline.owners.take(places))]
            return np.bincount(timeline.url.ids.take(places), minlength=len(timeline.url.texts))

        census = pl.DataFrame(
            {
                "path": timeline.url_facts.path_keys,
                "requests": counts(self._pages),
                "children": counts(self.places),
                "loading": counts(self.places[self._loads.first_resources.take(self.places) >= 0]),
                "silent": counts(self.places[self._is_silent]),
                "automatic": counts(self.places[(self._is_instant & ~self._is_clicked) | is_poll]),
            }
        )
        return census.filter(pl.col("requests") > 0)

    def prefetch_census(self) -> pl.DataFrame:
        """For each browser and step between pages: how often, and how often as if prefetched."""
        steps = np.flatnonzero(self._is_first & self._parent_loaded)
        is_silent, is_quick = self._is_silent[steps], self._is_quick[steps]
        is_soon = is_quick | (self._waited[steps] <= _PROMPT)
        # The last two bits say how the step looks.
        marks = self._steps(steps) << 2 | (is_soon & is_silent) << 1 | (is_quick & is_silent)
        marks, counts = np.unique(marks, return_counts=True)
        columns = {
            "steps": counts,
            "soon": counts * (marks >> 1 & 1),
            "quick": counts * (marks & 1),
        }
        return pl.DataFrame({"pair": marks >> 2, **columns})

    def embedded(self, census: pl.DataFrame) -> Ints:
        """Frames, polls, and scripts without an ending: paths that are nearly always automatic."""
        automatic, requests = pl.col("automatic"), pl.col("requests")
        # The first of a run of polls looks like a click, but leads nowhere either.
        is_dead_end = (pl.col("silent") >= 0.95 * requests) & (automatic * 4 >= requests)
        paths = census.filter(automatic >= _FEWEST, (automatic >= 0.8 * requests) | is_dead_end)[
            "path"
        ]
        is_embedded = np.isin(self._timeline.url_facts.path_keys, paths.to_numpy())
        is_embedded = is_embedded[self._timeline.url.ids[self.places]] & ~self._is_clicked
        is_embedded &= self._timeline.kinds[self.places] == Kind.PAGE
        # A prefetched page that is opened later loads its assets then.
        return self.places[is_embedded & (self._is_silent | self._is_prompt)]

    @cached_property
    def _is_prompt(self) -> Bools:
        first, times = self._loads.first_resources.take(self.places), self._timeline.times
        prompt: Bools = (first >= 0) & (times[first] - times[self.places] <= _PROMPT)
        return prompt

    def prefetched(self, census: pl.DataFrame) -> Ints:
        """Whether they were shown later is for the path completion to find."""
        browsers, pairs = _prefetching(census)
        at_once = self._parents[self._is_instant]
        in_burst = self._is_instant & (
            np.bincount(at_once, minlength=1).take(self._parents, mode="clip") > 1
        )
        leads_on = self._loads.parents[self._next] == self.places
        loads_assets = self._has_assets[self._timeline.owners[self.places]] & (
            self._waited <= SECOND
        )
        is_suspect = in_burst | (
            self._is_instant & (self._parent_loaded | loads_assets) & ~leads_on
        )
        if len(browsers) or len(pairs):
            taken = self._steps(np.arange(len(self.places)))
            is_suspect |= self._is_quick & np.isin(taken % 256, browsers)
            is_usual = np.isin(taken, pairs)
            is_suspect |= self._is_first & is_usual & (self._waited <= _SLOWEST)
        is_routed = self._timeline.kinds[self.places] == Kind.ROUTER
        found = self.places[(is_suspect & ~self._is_prompt) | (is_routed & self._is_quick)]
        return np.concatenate([found, self._routed_together()])

    def _routed_together(self) -> Ints:
        """A framework fetches all the links in view at once, and one page for a click."""
        timeline = self._timeline
        routed = self._pages[timeline.kinds[self._pages] == Kind.ROUTER]
        is_joined = timeline.are_close(routed[:-1], routed[1:], _INSTANT)
        is_joined &= ~run_starts(self._loads.referrer_ids[routed])[1:]
        return np.concatenate([routed[:-1][is_joined], routed[1:][is_joined]])


def _prefetching(census: pl.DataFrame) -> tuple[Ints, Ints]:
    """The browsers that prefetch all over the site, and the pairs where some browser does."""
    steps, soon, quick, browser = (
        pl.col("steps"),
        pl.col("soon"),
        pl.col("quick"),
        pl.col("pair") % 256,
    )
    is_automatic = (quick >= 2) & (quick * 2 >= steps)
    # What every browser does by itself says nothing about any one of them.
    automatic = census.filter(is_automatic)["pair"] // 256
    common = automatic.filter(automatic.is_duplicated()).implode()
    by_browser = census.filter(~(pl.col("pair") // 256).is_in(common)).group_by(browser).sum()
    everywhere = by_browser.filter(quick >= _FEWEST, quick * 2 >= steps)["pair"]
    # After a slow page the pause is longer, but people with other browsers still take their time.
    expected = steps * (soon.sum() - soon + 1) / (steps.sum() - steps + 1)
    eager = by_browser.filter(soon >= 1.5 * expected + 4 * expected.sqrt())["pair"]
    pairs = census.filter(is_automatic | (browser.is_in(eager.implode()) & (soon * 2 >= steps)))[
        "pair"
    ]
    return everywhere.to_numpy(), pairs.to_numpy()
