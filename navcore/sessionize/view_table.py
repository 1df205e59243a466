"""The page views of a timeline as a table, which no longer needs the other records."""

import numpy as np
import polars as pl

from navcore.core.arrays import Bools, Ints
from navcore.ingest.records import ATTRIBUTE, OWN_ID
from navcore.sessionize import urls
from navcore.sessionize.record_kinds import Kind
from navcore.sessionize.splitting import Views
from navcore.sessionize.timeline import Timeline, run_starts

_COLUMNS = (
    "^(url|event|host|visitor|user|agent|referrer|address|value|row|outcome|"
    f"({ATTRIBUTE}|{OWN_ID})(?s:.*))$"
)


def view_table(views: Views, timeline: Timeline, is_staff: Bools) -> pl.DataFrame:
    """`first` is true where a session starts. `is_staff` describes each owner."""
    has = timeline.events.columns.__contains__
    records = timeline.records.take(views.places).astype(np.uint32)
    table = timeline.events.select(pl.col(_COLUMNS))[records].with_columns(
        first=run_starts(views.sessions),
        inserted=views.inserted,
        staff=is_staff.take(timeline.owners.take(views.places)),
    )
    if has("time"):
        table = table.with_columns(time=timeline.times.take(views.at))
    if has("event"):
        # An event that is let into the paths is a step of its own, and no reload of its page.
        is_event = pl.lit(pl.Series(timeline.kinds.take(views.places) == Kind.EVENT))
        url = pl.when(is_event).then("event").otherwise(pl.coalesce("url", "event"))
        table = table.with_columns(url=url).drop("event")
    if views.is_referrer.any():
        table = _with_referrers_as_urls(table, np.flatnonzero(views.is_referrer))
    return table


def _with_referrers_as_urls(views: pl.DataFrame, rows: Ints) -> pl.DataFrame:
    """The URLs name a host only if the log's own do."""
    named = views[rows].select(pl.col("^(url|referrer|host)$").cast(pl.String))
    has_host = urls.hosts(named["url"]) != ""
    if "host" in named.columns:
        has_host |= named["host"].is_not_null()
        views = views.with_columns(views["host"].scatter(rows, None))
    texts = named["referrer"].zip_with(has_host, urls.without_origin(named["referrer"]))
    return views.with_columns(views["url"].scatter(rows, texts.cast(views["url"].dtype)))
