"""Sessions as JSON lines, CSV or Parquet. `navcore.ingest.formats.exported` reads each back."""

import io

import numpy as np
import polars as pl

from navcore.core.arrays import Ints
from navcore.core.errors import InputError
from navcore.core.occurrences import ACTION_KINDS, Actions, Errors
from navcore.core.outcomes import MEANINGS
from navcore.core.output import FORMULA_START
from navcore.core.sessions import Sessions
from navcore.ingest.formats.exported import LISTS, TIME_LAYOUT, VERSION, VERSION_FIELD, as_json
from navcore.ingest.records import ATTRIBUTE, OWN_ID
from navcore.sessionize.page_urls import encoded

SUFFIXES = (".jsonl", ".csv", ".parquet")
_UTC = pl.Datetime("us", "UTC")


def export_sessions(sessions: Sessions, suffix: str, numbers: Ints) -> bytes:
    """Everything that `sessions` hold, each under its number."""
    if suffix not in SUFFIXES:
        raise InputError(f"Sessions can be saved as {', '.join(SUFFIXES)}.")
    views, lists = _views(sessions, numbers), _lists(sessions, numbers)
    buffer = io.BytesIO()
    if suffix != ".parquet":
        views = views.with_columns(pl.col("^time$").dt.to_string(TIME_LAYOUT))
    if suffix == ".jsonl":
        lines = views.group_by(VERSION_FIELD, "session", maintain_order=True).agg(
            pl.col("^page$", "^time$").name.suffix("s"),
            pl.col("^inserted$"),
            pl.exclude("page", "time", "inserted").first(),
        )
        for name, items in lists.items():
            grouped = items.group_by("session").agg(pl.struct(pl.exclude("view")).alias(name))
            lines = lines.join(grouped, on="session", how="left", maintain_order="left")
        lines.write_ndjson(buffer)
        return buffer.getvalue()
    for name, items in lists.items():
        grouped = items.group_by("view").agg(pl.struct(pl.exclude("session", "step")).alias(name))
        texts = pl.repeat(None, len(views), dtype=pl.String, eager=True).alias(name)
        views = views.with_columns(
            texts.scatter(grouped["view"], grouped.select(as_json(name)).to_series())
        )
    if suffix == ".parquet":
        views.write_parquet(buffer)
    else:
        safe = views.with_columns(pl.col(pl.String).str.replace(FORMULA_START, "'$1"))
        safe.write_csv(buffer, include_bom=True)
    return buffer.getvalue()


def exported_actions(views: pl.DataFrame) -> Actions:
    """The actions in the views that were read from an export."""
    items = _items(views, "actions").drop_nulls("name")
    kinds = items["kind"].replace_strict(
        ACTION_KINDS, range(len(ACTION_KINDS)), default=ACTION_KINDS.index("event")
    )
    times = items["time"].str.to_datetime(TIME_LAYOUT, time_unit="us", strict=False)
    return Actions(
        items["view"].to_numpy(),
        *encoded(items["name"]),
        kinds.to_numpy(),
        items["value"].fill_null(np.nan).to_numpy(),
        times.dt.epoch("us").fill_null(0).to_numpy(),
    )


def exported_errors(views: pl.DataFrame) -> Errors:
    """The errors in the views that were read from an export."""
    items = _items(views, "errors").drop_nulls(["url", "status"])
    return Errors(
        items["view"].to_numpy(),
        *encoded(items["url"]),
        items["status"].to_numpy(),
        items["is_asset"].fill_null(False).to_numpy(),
        items["is_entry"].fill_null(False).to_numpy(),
    )


def _items(views: pl.DataFrame, name: str) -> pl.DataFrame:
    texts = views.get_column(name, default=pl.Series(name, dtype=pl.String))
    return (
        texts.to_frame()
        .with_row_index("view")
        .drop_nulls()
        .with_columns(pl.col(name).cast(pl.String).str.json_decode(pl.List(LISTS[name])))
        .explode(name)
        .unnest(name)
        .with_columns(pl.col("view") + pl.col("step").fill_null(0))
        .filter(pl.col("view").is_between(0, len(views) - 1))
        .sort("view", maintain_order=True)
    )


def _lists(sessions: Sessions, numbers: Ints) -> dict[str, pl.DataFrame]:
    actions, errors = sessions.actions, sessions.errors
    times = pl.Series(actions.times).cast(_UTC).dt.to_string(TIME_LAYOUT)
    columns = {
        "actions": {
            "name": pl.Series(actions.names, dtype=pl.String).gather(actions.name_ids),
            "kind": pl.Series(ACTION_KINDS).gather(actions.kinds),
            "value": pl.Series(actions.values, nan_to_null=True),
            **({} if sessions.times is None else {"time": times}),
        },
        "errors": {
            "url": pl.Series(errors.names, dtype=pl.String).gather(errors.name_ids),
            "status": pl.Series(errors.statuses),
            "is_asset": pl.Series(errors.is_asset),
            "is_entry": pl.Series(errors.is_entry),
        },
    }
    lists = {}
    for name, views in (("actions", actions.views), ("errors", errors.views)):
        if len(views):
            session = sessions.session_index[views]
            steps = views - sessions.offsets[session]
            places = {"view": views, "session": numbers[session], "step": steps}
            lists[name] = pl.DataFrame(places).with_columns(**columns[name])
    return lists


def _views(sessions: Sessions, numbers: Ints) -> pl.DataFrame:
    session = sessions.session_index
    columns = {
        "session": pl.Series(numbers[session]),
        "page": pl.Series(sessions.pages, dtype=pl.String).gather(sessions.page_ids),
    }
    columns["still_open"] = pl.Series(~sessions.finished[session])
    if sessions.times is not None:
        columns["time"] = pl.Series(sessions.times).cast(_UTC)
    if not sessions.requested.all():
        columns["inserted"] = pl.Series(~sessions.requested)
    if sessions.outcomes is not None:
        columns["outcome"] = pl.Series(sessions.outcomes[session]).replace_strict(MEANINGS)
    for kind, table in ((OWN_ID, sessions.own_ids), (ATTRIBUTE, sessions.attributes)):
        for name, column in table.items():
            columns[kind + name] = pl.Series(column.values).gather(column.codes[session])
    return pl.DataFrame(columns).select(
        pl.lit(VERSION).alias(VERSION_FIELD), pl.all(), in_click_order=sessions.in_click_order
    )
