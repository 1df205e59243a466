"""Cutting page views into sessions."""

from dataclasses import dataclass, fields, replace

import numpy as np
import polars as pl

from navcore.core.arrays import Bools, Floats, Ints, take_rows
from navcore.core.settings.sessions import SessionSettings
from navcore.sessionize import urls
from navcore.sessionize.record_kinds import Kind
from navcore.sessionize.timeline import DAY, SECOND, Timeline, run_starts

# After so many new sessions within one timeout, so many timeouts of silence are no quiet spell.
_BREAKS = ((15, 1), (8, 4), (4, 24))


@dataclass(frozen=True)
class Views:
    """Page views in the order of a timeline, as parallel arrays."""

    # The place of the request for the page, and the place at which the page was shown.
    places: Ints
    at: Ints
    inserted: Bools
    # True where the page is not that request's own, but the one that its referrer names.
    is_referrer: Bools
    sessions: Ints

    @classmethod
    def of(cls, places: Ints, at: Ints | None = None, inserted: Bools | None = None) -> "Views":
        never = np.zeros(len(places), np.bool_)
        return cls(
            places,
            places if at is None else at,
            never if inserted is None else inserted,
            never,
            np.zeros(len(places), np.int32),
        )

    def __len__(self) -> int:
        return len(self.places)

    def where(self, kept: Bools) -> "Views":
        if kept.all():
            return self
        return Views(*(getattr(self, column.name)[kept] for column in fields(self)))

    def with_rows(self, positions: Ints, rows: "Views") -> "Views":
        """With each of `rows` in front of the view at its position."""
        if not len(rows):
            return self
        names = [column.name for column in fields(self)]
        return Views(*(np.insert(getattr(self, n), positions, getattr(rows, n)) for n in names))


def timeout_of(settings: SessionSettings) -> int:
    return round(settings.timeout_minutes * 60 * SECOND)


def has_timeout(timeline: Timeline, places: Ints) -> Bools:
    """A session id of the file's own outweighs the timeout."""
    has = timeline.events.columns.__contains__
    if has("time") and has("session"):
        return timeline.column("session", places).is_null().to_numpy()
    return np.full(len(places), has("time"))


def cut_into_sessions(
    views: Views, timeline: Timeline, settings: SessionSettings
) -> tuple[Views, Floats]:
    """The views with their sessions' numbers, and the seconds of each pause that was judged."""
    is_first = run_starts(timeline.owners.take(views.at))
    gaps = np.diff(timeline.times.take(views.at), prepend=0)
    is_judged = ~is_first & has_timeout(timeline, views.at)
    is_first |= is_judged & (gaps > timeout_of(settings))
    return replace(views, sessions=np.cumsum(is_first, dtype=np.int32) - 1), gaps[
        is_judged
    ] / SECOND


def reloads(views: Views, timeline: Timeline, settings: SessionSettings) -> Bools:
    """The views that repeat the URL before them within `reload_seconds`."""
    is_reload = np.zeros(len(views), np.bool_)
    if settings.reload_seconds > 0:
        repeats = np.flatnonzero(
            ~(run_starts(views.sessions) | run_starts(timeline.keys(views.places)))
        )
        first, second = views.places[repeats - 1], views.places[repeats]
        is_same = timeline.url_facts.is_url[timeline.url.ids[second]]
        is_same &= (timeline.kinds[first] != Kind.EVENT) & (timeline.kinds[second] != Kind.EVENT)
        is_same &= _hosts(timeline, first) == _hosts(timeline, second)
        soon = round(settings.reload_seconds * SECOND)
        is_reload[repeats] = is_same & timeline.are_close(
            views.at[repeats - 1], views.at[repeats], soon
        )
    return is_reload


def _hosts(timeline: Timeline, places: Ints) -> Ints:
    hosts = urls.hosts(timeline.url.texts.gather(timeline.url.ids[places]))
    if "host" in timeline.events.columns:
        hosts = timeline.column("host", places).cast(pl.String).fill_null(hosts)
    return hosts.hash().to_numpy()


def order_of_start(views: pl.DataFrame) -> Ints:
    """An order that depends neither on hashes nor on how the log was partitioned."""
    keys = [name for name in ("time", "row") if name in views.columns]
    firsts = views["first"].arg_true()
    order = views.select(keys)[firsts].select(pl.arg_sort_by(keys)).to_series().to_numpy()
    offsets = np.append(firsts.to_numpy(), len(views)).astype(np.int64)
    return take_rows(offsets, order.astype(np.int64))[0]


def has_dates_only(moments: Ints) -> bool:
    """Midnights are whole days apart, give or take the hour of daylight saving time."""
    hours, rest = np.divmod(np.diff(moments), 3600 * SECOND)
    return (
        len(moments) > 1 and not rest.any() and bool(np.all((hours > 22) & ((hours + 1) % 24 <= 2)))
    )


def still_open(views: pl.DataFrame, moments: Ints, settings: SessionSettings) -> Bools:
    """For each session, whether the log ends or breaks off less than one timeout after it."""
    firsts, times = views["first"].arg_true().to_numpy(), views["time"].to_numpy()
    starts, ends = times[firsts], times[np.append(firsts[1:], len(views)) - 1]
    timeout = timeout_of(settings)
    if moments[-1] < 365 * DAY:  # stopwatch times, as usability tools write them
        return np.zeros(len(firsts), np.bool_)
    lengths = np.diff(moments) / max(
        timeout, DAY + 3600 * SECOND if has_dates_only(moments) else 60 * SECOND
    )
    silences, lengths = moments[:-1][lengths > 1], lengths[lengths > 1]
    arrivals = np.searchsorted(starts, silences, "right") - np.searchsorted(
        starts, silences - timeout
    )
    is_break = np.any([(arrivals >= busy) & (lengths > long) for busy, long in _BREAKS], axis=0)
    breaks = np.append(silences[is_break], moments[-1])
    is_open: Bools = breaks[np.searchsorted(breaks, ends)] - ends < timeout
    return is_open
