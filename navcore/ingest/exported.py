"""Sessions that Navcore exported, read back as they were."""

import io

import polars as pl

from navcore.errors import InputError
from navcore.ingest.records import ATTRIBUTE, Batch
from navcore.ingest.source import Source

VERSION_FIELD = "navcore_sessions"
VERSION = 1
TIME_LAYOUT = "%Y-%m-%dT%H:%M:%S%.fZ"
_PARQUET = b"PAR1"


def is_export(head: bytes) -> bool:
    start = head.removeprefix(b"\xef\xbb\xbf").lstrip(b'{" ')
    return head.startswith(_PARQUET) or start.startswith(VERSION_FIELD.encode())


def read_export(source: Source) -> Batch:
    try:
        views = _views(b"".join(source.blocks()))
        if VERSION_FIELD not in views.columns:
            raise InputError(f"{source.name} is not a Navcore export. Save the table as CSV.")
        if not (views[VERSION_FIELD].cast(pl.String) == str(VERSION)).all():
            raise InputError(f"{source.name} comes from a later Navcore. Upgrade to open it.")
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
    except pl.exceptions.PolarsError as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{source.name} is a damaged Navcore export: {cause}") from error
    whole = events.drop_nulls(pl.selectors.by_name("session", "url", "time", require_all=False))
    return Batch(
        whole, "Navcore export", len(events) - len(whole), ready_made=True, in_click_order=in_order
    )


def _is_true(column: str) -> pl.Expr:
    return pl.col(column).cast(pl.String).str.to_lowercase().eq_missing("true")


def _views(content: bytes) -> pl.DataFrame:
    """One row for each page view."""
    if content.startswith(_PARQUET):
        return pl.read_parquet(io.BytesIO(content))
    if content.startswith(b"{"):
        sessions = pl.read_ndjson(io.BytesIO(content), infer_schema_length=None)
        sessions = sessions.rename({"pages": "page", "times": "time"}, strict=False)
        return sessions.explode(pl.selectors.list())
    return pl.read_csv(content, infer_schema=False).select(pl.all().str.strip_prefix("'"))
