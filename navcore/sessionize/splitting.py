"""Ordering page views by visitor and time, and cutting them into sessions."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from navcore.core.arrays import Floats, Ints, take_rows
from navcore.core.settings.sessions import SessionSettings
from navcore.ingest.io.categories import per_distinct
from navcore.ingest.records import ROWS_PER_FILE
from navcore.sessionize import urls
from navcore.sessionize.rules import FilteredViews

SECOND = 1_000_000
_YEAR = 365 * 86_400 * SECOND
# After so many new sessions within one timeout, so many timeouts of silence are no quiet spell.
_BREAKS = ((15, 1), (8, 4), (4, 24))
_SPENT = ("visitor", "session", "identity", "status", "method", "event")
FILE = (pl.col("row") // ROWS_PER_FILE).alias("file")


@dataclass(frozen=True)
class Cut:
    """The kept views have a column `first`, true where a session starts."""

    filtered: FilteredViews
    # Seconds between one visitor's views, where the timeout decides whether they are one session.
    gaps: Floats


def changes(*columns: str | pl.Expr) -> pl.Expr:
    values = (pl.col(column) if isinstance(column, str) else column for column in columns)
    return pl.any_horizontal(
        pl.int_range(pl.len()) == 0, *(value.ne_missing(value.shift()) for value in values)
    )


def cut_into_sessions(filtered: FilteredViews, settings: SessionSettings) -> Cut:
    views = filtered.kept
    has = views.columns.__contains__
    owner = [pl.col(name) for name in ("visitor", "session") if has(name)]
    steps = sorted(name for name in views.columns if name.startswith("step"))
    if not has("time"):
        # Without times, ids such as 1, 2, 3 start again in every file.
        ordered = views.sort(FILE, *owner, *steps, "row").with_columns(first=changes(FILE, *owner))
        return Cut(FilteredViews(ordered, filtered.dropped, filtered.examples), np.empty(0))

    # Logs come nearly in time order, so this and a grouping cost far less than one sort on all
    # keys.
    if steps or not views["time"].is_sorted():
        views = views.sort("time", *steps, maintain_order=True)
    places = (
        views.select(*owner, place=pl.int_range(pl.len(), dtype=pl.UInt32))
        .group_by(owner, maintain_order=True)
        .agg("place")
    )
    views = views[places["place"].explode()] if len(views) else views
    gap = pl.col("time").diff()
    is_up_to_timeout = ~changes(*owner) & (pl.col("session").is_null() if has("session") else True)
    views = views.with_columns(
        first=changes(*owner) | (is_up_to_timeout & (gap > _timeout(settings)))
    )
    gaps = views.select((gap / SECOND).filter(is_up_to_timeout)).to_series().to_numpy()

    keys = per_distinct(views["url"], urls.reload_keys)
    is_same = (keys == keys.shift()).fill_null(False)
    is_same &= views.select(~changes(*["host"] * has("host")) & ~pl.col("first")).to_series()
    is_soon = (gap <= round(settings.reload_seconds * SECOND)) & (settings.reload_seconds > 0)
    is_reload = views.select(is_soon & is_same).to_series()
    filtered = filtered.without(views, is_reload, "reload")
    return Cut(replace(filtered, kept=filtered.kept.drop(_SPENT, strict=False)), gaps)


def in_order_of_start(views: pl.DataFrame) -> pl.DataFrame:
    """So that the result depends neither on hashes nor on how the log was partitioned."""
    keys = [name for name in ("time", "row") if name in views.columns]
    firsts = views["first"].arg_true()
    order = views.select(keys)[firsts].select(pl.arg_sort_by(keys)).to_series().to_numpy()
    offsets = np.append(firsts.to_numpy(), len(views)).astype(np.int64)
    return views[take_rows(offsets, order.astype(np.int64))[0].astype(np.uint32)]


def near_a_break(views: pl.DataFrame, moments: Ints, settings: SessionSettings) -> pl.Series:
    """For each view, whether the log ends or breaks off less than one timeout later."""
    timeout = _timeout(settings)
    if moments[-1] < _YEAR:  # stopwatch times, as usability tools write them
        return pl.repeat(False, len(views), eager=True)
    lengths = np.diff(moments) / max(timeout, 60 * SECOND)
    silences, lengths = moments[:-1][lengths > 1], lengths[lengths > 1]
    starts = views["time"].filter(views["first"]).to_numpy()
    arrivals = np.searchsorted(starts, silences, "right") - np.searchsorted(
        starts, silences - timeout
    )
    is_break = np.any([(arrivals >= busy) & (lengths > long) for busy, long in _BREAKS], axis=0)
    breaks = np.append(silences[is_break], moments[-1])
    times = views["time"].to_numpy()
    return pl.Series(breaks[np.searchsorted(breaks, times)] - times < timeout)


def _timeout(settings: SessionSettings) -> int:
    return round(settings.timeout_minutes * 60 * SECOND)
