"""Sessions that Navcore exported, read back as they were."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from navcore.core.errors import InputError
from navcore.core.settings.input import InputSettings
from navcore.ingest.io.source import Source
from navcore.ingest.records import ATTRIBUTE, Batch, Layout

VERSION_FIELD = "navcore_sessions"
VERSION = 1
TIME_LAYOUT = "%Y-%m-%dT%H:%M:%S%.fZ"


def recognises(head: pl.Series) -> bool:
    return bool(head[0].lstrip('{" ').startswith(VERSION_FIELD))


def read(source: Source, settings: InputSettings) -> Iterator[Batch]:
    content = source.text().encode()
    with _damage_reported(source.name):
        if content.lstrip().startswith(b"{"):
            sessions = pl.read_ndjson(io.BytesIO(content), infer_schema_length=None)
            views = sessions.rename({"pages": "page", "times": "time"}, strict=False).explode(
                pl.selectors.list()
            )
        else:
            separator = ";" if b";" in content.partition(b"\n")[0] else ","
            views = pl.read_csv(content, separator=separator, infer_schema=False)
            views = views.select(pl.all().str.strip_prefix("'")).drop_nulls(VERSION_FIELD)
    yield from_views(views, source.name)


def from_views(views: pl.DataFrame, file_name: str) -> Batch:
    """`views` has one row for each page view."""
    with _damage_reported(file_name):
        if not (views[VERSION_FIELD].cast(pl.String) == str(VERSION)).all():
            raise InputError(f"{file_name} comes from a later Navcore. Upgrade to open it.")
        if views.schema.get("time") == pl.String:
            views = views.with_columns(pl.col("time").str.to_datetime(TIME_LAYOUT, time_unit="us"))
        events = views.select(
            pl.col("session").cast(pl.UInt32),
            pl.col("page").alias("url"),
            pl.col("^time$").dt.epoch("us"),
            _is_true("still_open"),
            pl.col(f"^{ATTRIBUTE}.*$").cast(pl.String),
        )
        in_order = views.select(_is_true("in_click_order").all()).item()
    whole = events.drop_nulls(pl.selectors.by_name("session", "url", "time", require_all=False))
    return Batch(
        whole,
        Layout("Navcore export", ready_made=True, in_click_order=in_order),
        len(events) - len(whole),
    )


def _is_true(column: str) -> pl.Expr:
    return pl.col(column).cast(pl.String).str.to_lowercase().eq_missing("true")


@contextmanager
def _damage_reported(file_name: str) -> Iterator[None]:
    try:
        yield
    except pl.exceptions.PolarsError as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{file_name} is a damaged Navcore export: {cause}") from error
