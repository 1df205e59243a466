"""Actions and errors, each tied to the page view that it belongs to."""

from functools import cached_property

import numpy as np
import polars as pl

from navcore.core.arrays import Bools, Ints
from navcore.core.occurrences import ACTION_KINDS
from navcore.ingest.io.categories import per_distinct
from navcore.sessionize.page_loads import PageLoads
from navcore.sessionize.record_kinds import Kind
from navcore.sessionize.splitting import Views, has_timeout
from navcore.sessionize.timeline import SECOND

# A prompt to sign in, a visitor who gave up, a range past the end: the site has not failed.
_NO_FAULT = (401, 407, 408, 416, 444, 499)
# An asset that names no page belongs to the last one, if that was shown so recently.
_LOADING = 60 * SECOND
# What a page posts as it loads, nobody sent.
_INSTANT = 2 * SECOND
# Analytics tools record these by themselves, on any page.
_AUTOMATIC_EVENT = (
    r"(?i)^(\$|\[amplitude\] )|^(session_start|session_end|first_visit|first_open|user_engagement|"
    r"scroll|page_?ping|page_?leave|identify|alias|group|heartbeat|web_vitals)$"
)


class Beside:
    """What the `people`, a mask of places, did and met beside their page views."""

    def __init__(self, loads: PageLoads, people: Bools, is_own: Bools, timeout: int) -> None:
        """`is_own` says for each distinct referrer whether it is on this site."""
        self._loads, self._timeline = loads, loads.timeline
        self._people, self._is_own, self._timeout = people, is_own, timeout

    @cached_property
    def _actions(self) -> Ints:
        timeline, kinds = self._timeline, self._timeline.kinds
        is_action = (kinds == Kind.FORM) & (timeline.succeeded | timeline.is_redirect)
        is_action |= (kinds == Kind.DOWNLOAD) & timeline.succeeded & ~self._loads.is_later_part
        places = np.flatnonzero((is_action | (kinds == Kind.EVENT)) & self._people)
        is_event = kinds[places] == Kind.EVENT
        is_automatic = self._follows_at_once(places) & (kinds[places] == Kind.FORM)
        if is_event.any():
            names = timeline.column("event", places)
            is_automatic |= per_distinct(
                names, lambda texts: texts.str.contains(_AUTOMATIC_EVENT)
            ).to_numpy()
        return places[np.flatnonzero(~is_automatic | timeline.is_redirect[places])]

    @cached_property
    def _errors(self) -> Ints:
        timeline = self._timeline
        places = np.flatnonzero((timeline.statuses >= 400) & self._people)
        kinds, statuses = timeline.kinds[places], timeline.statuses[places]
        is_met = np.isin(kinds, (Kind.PAGE, Kind.ASSET, Kind.FRAME, Kind.DOWNLOAD))
        # A refused form or API call is mostly the answer that the page expects.
        is_met |= np.isin(kinds, (Kind.FORM, Kind.FEED)) & (statuses >= 500)
        is_met |= (kinds == Kind.FORM) & np.isin(statuses, (404, 405, 410))
        is_met &= ~np.isin(statuses, _NO_FAULT) & (statuses < 600)
        is_probe = timeline.url_facts.is_probe[timeline.url.ids[places]]
        return places[is_met & ~(is_probe & (self._loads.parents[places] < 0))]

    def _follows_at_once(self, places: Ints) -> Bools:
        parents = self._loads.parents[places]
        return (parents >= 0) & self._timeline.are_close(parents, places, _INSTANT - 1)

    def _is_click(self, places: Ints) -> Bools:
        timeline = self._timeline
        is_plain = np.isin(timeline.kinds[places], (Kind.PAGE, Kind.DOWNLOAD, Kind.FORM))
        is_api = timeline.url_facts.kinds[timeline.url.ids[places]] == Kind.FEED
        is_embedded = (timeline.kinds[places] == Kind.PAGE) & self._follows_at_once(places)
        clicks: Bools = is_plain & ~is_api & ~is_embedded
        return clicks

    def clicks(self, views: Views) -> Ints:
        """The places of the clicks inside these sessions that showed no page of the site."""
        places = np.union1d(self._actions, self._errors)
        places = places[self._is_click(places) & ~self._timeline.flag("is_scripted", places)]
        return places[self._view_before(views, places) >= 0]

    def _view_before(self, views: Views, places: Ints) -> Ints:
        rows = np.searchsorted(views.at, places, "right") - 1
        return self._if_in_session(views, rows, places)

    def _view_after(self, views: Views, places: Ints) -> Ints:
        return self._if_in_session(views, np.searchsorted(views.at, places), places)

    def _if_in_session(self, views: Views, rows: Ints, places: Ints) -> Ints:
        if not len(views):
            return np.full(len(places), -1)
        timeline, at = self._timeline, views.at.take(rows, mode="clip")
        is_near = np.abs(timeline.times[at] - timeline.times[places]) <= self._timeout
        is_inside = (rows < len(views)) & (timeline.owners[at] == timeline.owners[places])
        return np.where(is_inside & (is_near | ~has_timeout(timeline, places)), rows, -1)

    def actions(self, views: Views) -> pl.DataFrame:
        timeline, places = self._timeline, self._actions
        before = self._view_before(views, places)
        kinds = timeline.kinds[places]
        kind_ids = [ACTION_KINDS.index(name) for name in ("form", "download", "event")]
        table = self._table(places, np.where(before >= 0, before, self._view_after(views, places)))
        return table.with_columns(
            kind=np.select([kinds == Kind.FORM, kinds == Kind.DOWNLOAD], kind_ids[:2], kind_ids[2]),
            time=timeline.times[places],
            **{
                name: timeline.column(name, places)
                for name in ("event", "method", "value")
                if name in timeline.events.columns
            },
        ).filter(pl.col("view") >= 0)

    def errors(self, views: Views) -> pl.DataFrame:
        loads, timeline, places = self._loads, self._timeline, self._errors
        before, after = self._view_before(views, places), self._view_after(views, places)
        referrers, is_asset = loads.referrer_ids[places], ~self._is_click(places)
        is_foreign = loads.referrers.is_given[referrers] & ~self._is_own[referrers]
        # A log without referrers cannot tell a link from a typed address.
        is_linked = self._is_own[referrers] | (~is_foreign & (not self._is_own.any()))
        is_entry = ~is_asset & ~(is_linked & (before >= 0))
        rows = np.where(is_entry & (after >= 0), after, before)
        if len(views):
            parents = loads.parents[places]
            shown = np.full(len(timeline) + 1, -1, np.int32)
            requested = np.flatnonzero(~views.inserted)
            shown[views.places[requested]] = requested
            is_recent = timeline.are_close(views.at[before], places, _LOADING)
            is_last = timeline.keys(views.places[before]) == timeline.keys(parents)
            last = np.where(np.where(parents >= 0, is_last, is_recent & is_linked), before, -1)
            rows = np.where(is_asset, np.where(last >= 0, last, shown[parents]), rows)
        table = self._table(places, rows).with_columns(
            status=timeline.statuses[places],
            is_asset=is_asset,
            is_entry=is_entry,
            key=timeline.path_keys(places),
        )
        # Trying again is not meeting another error.
        is_new = pl.struct("view", "key", "status").is_first_distinct()
        return table.filter(pl.col("view") >= 0, is_new).drop("key")

    def _table(self, places: Ints, rows: Ints) -> pl.DataFrame:
        has = self._timeline.events.columns.__contains__
        columns = {
            name: self._timeline.column(name, places) for name in ("url", "host") if has(name)
        }
        return pl.DataFrame({"view": rows.astype(np.int64), **columns})
