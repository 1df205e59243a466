"""Sessions that Navcore exported, read back as they were."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from navcore.core.errors import InputError
from navcore.core.outcomes import CODES, UNKNOWN
from navcore.core.sessions import Attribute, outcomes_among
from navcore.ingest.io.source import Source
from navcore.ingest.plan import ReadPlan
from navcore.ingest.records import ATTRIBUTE, OWN_ID, Batch

VERSION_FIELD = "navcore_sessions"
VERSION = 2
TIME_LAYOUT = "%Y-%m-%dT%H:%M:%S%.fZ"
# Columns of JSON lists. An item belongs to the view that is `step` rows further on.
LISTS = {
    "actions": pl.Struct(
        {
            "step": pl.Int64,
            "name": pl.String,
            "kind": pl.String,
            "value": pl.Float64,
            "time": pl.String,
        }
    ),
    "errors": pl.Struct(
        {
            "step": pl.Int64,
            "url": pl.String,
            "status": pl.Int16,
            "is_asset": pl.Boolean,
            "is_entry": pl.Boolean,
        }
    ),
}


def recognises(first_line: str) -> bool:
    return first_line.lstrip('{" ').startswith(VERSION_FIELD)


def read(source: Source) -> tuple[ReadPlan, Batch]:
    content = source.text().encode()
    with _damage_reported(source.name):
        if content.lstrip().startswith(b"{"):
            sessions = pl.read_ndjson(io.BytesIO(content), infer_schema_length=None)
            lists = [name for name in LISTS if name in sessions.columns]
            views = (
                sessions.rename({"pages": "page", "times": "time"}, strict=False)
                .with_columns(map(as_json, lists))
                .with_row_index("line")
                .explode(pl.selectors.list())
                .with_columns(pl.when(pl.col("line").is_first_distinct()).then(n) for n in lists)
            )
        else:
            separator = ";" if b";" in content.partition(b"\n")[0] else ","
            views = pl.read_csv(content, separator=separator, infer_schema=False)
            views = views.select(pl.all().str.strip_prefix("'")).drop_nulls(VERSION_FIELD)
    return from_views(views, source.name)


def as_json(column: str) -> pl.Expr:
    """A column of lists as JSON text."""
    text = pl.struct(column).struct.json_encode().str.slice(len(column) + 4).str.head(-1)
    return pl.when(pl.col(column).is_not_null()).then(text).alias(column)


def from_views(views: pl.DataFrame, file_name: str) -> tuple[ReadPlan, Batch]:
    """`views` has one row for each page view."""
    with _damage_reported(file_name):
        if not views[VERSION_FIELD].cast(pl.String).is_in(["1", str(VERSION)]).all():
            raise InputError(f"{file_name} comes from a later Navcore. Upgrade to open it.")
        # This column comes last, so it is what a cut through a row damages.
        flags = views["in_click_order"].cast(pl.String).str.to_lowercase()
        if not flags.is_in(["true", "false"]).fill_null(False).all():
            raise InputError(f"{file_name} is a damaged or cut-off Navcore export.")
        if views.schema.get("time") == pl.String:
            views = views.with_columns(pl.col("time").str.to_datetime(TIME_LAYOUT, time_unit="us"))
        events = views.select(
            pl.col("session").cast(pl.UInt32),
            pl.col("page").alias("url"),
            pl.col("^time$").dt.epoch("us"),
            _is_true("still_open"),
            _is_true("^inserted$"),
            *(_checked_list(views[name]) for name in LISTS if name in views.columns),
            pl.col(f"^({ATTRIBUTE}|{OWN_ID}).*$").cast(pl.String),
            pl.col("^outcome$").replace_strict(CODES, default=UNKNOWN, return_dtype=pl.Int8),
        )
        if (views[VERSION_FIELD].cast(pl.String) == "1").all():
            events = _with_outcomes_of_version_1(events)
        in_order = views.select(_is_true("in_click_order").all()).item()
    is_whole = pl.all_horizontal(pl.col("^(session|url|time)$").is_not_null())
    plan = ReadPlan(
        file=file_name, format="Navcore export", ready_made=True, in_click_order=in_order
    )
    lost = events.filter(~is_whole).select(text=pl.col("url").fill_null(""))
    return plan, Batch(events.filter(is_whole), lost)


def _with_outcomes_of_version_1(events: pl.DataFrame) -> pl.DataFrame:
    """It has them only as an attribute."""
    outcomes = outcomes_among(
        {
            column.name.removeprefix(ATTRIBUTE): Attribute.of(column.fill_null(""))
            for column in events
            if column.name.startswith(ATTRIBUTE)
        }
    )
    return events if outcomes is None else events.with_columns(outcome=outcomes)


def _checked_list(texts: pl.Series) -> pl.Series:
    texts = texts.cast(pl.String).replace("", None)
    texts.str.json_decode(pl.List(LISTS[texts.name]))
    return texts


def _is_true(column: str) -> pl.Expr:
    return pl.col(column).cast(pl.String).str.to_lowercase().eq_missing("true")


@contextmanager
def _damage_reported(file_name: str) -> Iterator[None]:
    try:
        yield
    except pl.exceptions.PolarsError as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{file_name} is a damaged Navcore export: {cause}") from error
