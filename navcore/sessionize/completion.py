"""Path completion: the views that no request shows, and that later referrers prove."""

import numpy as np

from navcore.core.arrays import Bools, Ints
from navcore.sessionize.page_loads import PageLoads
from navcore.sessionize.record_kinds import Kind
from navcore.sessionize.splitting import Views
from navcore.sessionize.timeline import SECOND, run_starts

# How many pages someone goes back at most, with the browser asking for the last one again.
_LONGEST_WAY_BACK = 10
_SETTLING = 2 * SECOND


def with_shown_prefetches(views: Views, loads: PageLoads, prefetches: Ints) -> Views:
    """A prefetched page was shown when the first request named it.

    If that is a click, the page was shown at some unknown time before, so it counts as inserted.
    """
    timeline = loads.timeline
    resources, clicks = loads.first_resources[prefetches], loads.first_clicks[prefetches]
    by_click = (clicks >= 0) & ((resources < 0) | (clicks < resources))
    named = np.where(by_click, clicks, resources)
    again = _shown_again(loads, prefetches)
    places = np.append(prefetches, loads.parents[again])
    named, is_inserted = np.append(named, again), np.append(by_click, np.ones(len(again), np.bool_))
    named, order = np.unique(named, return_index=True)
    named, order = named[named >= 0], order[named >= 0]
    if not len(order):
        return views
    shown = Views.of(places[order], at=named, inserted=is_inserted[order])
    positions = np.searchsorted(views.at, shown.at)
    merged = views.with_rows(positions, shown)
    # Frameworks prefetch the present page too, whose own requests then seem to name the copy.
    is_copy = np.zeros(len(merged), np.bool_)
    is_copy[positions + np.arange(len(shown))] = True
    is_copy &= ~run_starts(timeline.path_keys(merged.places))
    return merged.where(~(is_copy & ~run_starts(timeline.owners[merged.places])))


def _shown_again(loads: PageLoads, prefetches: Ints) -> Ints:
    """A framework keeps what it fetched. Only the resources of such a page show a return to it."""
    timeline = loads.timeline
    routed = prefetches[timeline.kinds[prefetches] == Kind.ROUTER]
    if not len(routed):
        return np.empty(0, np.int64)
    resources = np.flatnonzero(loads.is_resource & (loads.parents >= 0))
    turns = resources[run_starts(timeline.path_keys(loads.parents[resources]))]
    # The page that was left may still be loading.
    is_return = np.isin(loads.parents[turns], routed) & ~timeline.are_close(
        turns - 1, turns, _SETTLING
    )
    return turns[np.flatnonzero(is_return)]


def completed(
    views: Views, loads: PageLoads, is_trusted: Bools, other_clicks: Ints, was_seen: Bools
) -> Views:
    """With the page on which a click was made, wherever that is not the page before.

    Args:
        views: Cut into sessions.
        loads: The requests' parents.
        is_trusted: For each distinct referrer, whether it names a page of this site.
        other_clicks: The places of clicks inside sessions that showed no page, such as downloads.
        was_seen: For each place, whether it is a page that was shown.
    """
    timeline, named = loads.timeline, loads.referrers.urls
    kinds = timeline.kinds.take(views.places)
    # With a rule switched off, assets are views too. Nobody is ever on one.
    pages = np.flatnonzero(kinds <= Kind.ROUTER)
    positions = np.searchsorted(views.at[pages], other_clicks, "right")
    clicks = np.insert(views.places[pages], positions, other_clicks)
    is_view = np.insert(np.ones(len(pages), np.bool_), positions, False)
    is_first = np.insert(run_starts(views.sessions[pages]), positions, False)
    referrers, parents = loads.referrer_ids.take(clicks), loads.parents.take(clicks)
    # A page that the log lacks came from a cache or a script. The home page is too often faked.
    is_unlogged = (parents < 0) & ~loads.referrers.is_root[referrers]
    has_source = (is_trusted & (named.kinds == Kind.PAGE))[referrers] & (
        is_unlogged | ((parents >= 0) & was_seen[parents])
    )
    # Any page may link to one that a framework has prefetched.
    is_routed = (kinds[pages] == Kind.ROUTER) & (views.places != views.at)[pages]
    has_source &= ~np.insert(is_routed, positions, False)
    # After a click that showed no page, the visitor is where it was made.
    keys = np.where(is_view, timeline.keys(clicks), named.keys[referrers])
    paths = np.where(is_view, timeline.path_keys(clicks), named.path_keys[referrers])
    known = np.maximum.accumulate(np.where(is_view | has_source, np.arange(len(clicks)), 0))
    moved = np.flatnonzero(
        has_source & ~is_first & (named.keys[referrers] != np.roll(keys[known], 1))
    )
    before, parent, referrer = known[moved - 1], parents[moved], referrers[moved]
    is_exact = (parent >= 0) & (timeline.keys(parent) == named.keys[referrer])
    is_elsewhere = is_exact | (named.path_keys[referrer] != paths[before])
    is_self = is_view[moved] & (named.keys[referrer] == keys[moved])
    is_again = is_view[moved] & _is_in_history(loads, clicks[moved], clicks[before])
    moved = moved[is_elsewhere & ~is_self & ~is_again]

    at = np.insert(views.at[pages], positions, other_clicks)[moved]
    rows = np.insert(pages, positions, np.searchsorted(views.at, other_clicks, "right"))[moved]
    inserted = Views(
        np.where(parents[moved] >= 0, parents[moved], clicks[moved]),
        at,
        np.ones(len(moved), np.bool_),
        parents[moved] < 0,
        views.sessions[rows - 1],
    )
    return views.with_rows(rows, inserted)


def _is_in_history(loads: PageLoads, requests: Ints, present: Ints) -> Bools:
    """Whether each request repeats the `present` page or one that led to it.

    On a reload, and on going back to a page that it did not keep, a browser sends the referrer of
    the first request again. No click was made on that page.
    """
    timeline, referrers = loads.timeline, loads.referrer_ids
    is_repeat = np.zeros(len(requests), np.bool_)
    rows = np.arange(len(requests))
    for _ in range(_LONGEST_WAY_BACK):
        is_repeat[rows] |= (timeline.keys(present) == timeline.keys(requests[rows])) & (
            referrers[present] == referrers[requests[rows]]
        )
        present = loads.parents[present]
        rows, present = rows[present >= 0], present[present >= 0]
    return is_repeat
