"""Sessions as JSON lines, CSV or Parquet. `navcore.ingest.formats.exported` reads each back."""

import io
from pathlib import Path

import polars as pl

from navcore.core.errors import InputError
from navcore.core.output import FORMULA_START, write_file
from navcore.core.sessions import Sessions
from navcore.ingest.formats.exported import TIME_LAYOUT, VERSION, VERSION_FIELD
from navcore.ingest.records import ATTRIBUTE

SUFFIXES = (".jsonl", ".csv", ".parquet")


def save_sessions(sessions: Sessions, path: str | Path) -> None:
    """Write sessions in the format that the ending of `path` names."""
    write_file(path, export_sessions(sessions, Path(path).suffix.lower()))


def export_sessions(sessions: Sessions, suffix: str) -> bytes:
    if suffix not in SUFFIXES:
        raise InputError(f"Sessions can be saved as {', '.join(SUFFIXES)}.")
    views = _views(sessions)
    buffer = io.BytesIO()
    if suffix == ".parquet":
        views.write_parquet(buffer)
        return buffer.getvalue()
    views = views.with_columns(pl.col("^time$").dt.to_string(TIME_LAYOUT))
    if suffix == ".csv":
        safe = views.with_columns(pl.col(pl.String).str.replace(FORMULA_START, "'$1"))
        safe.write_csv(buffer, include_bom=True)
    else:
        by_session = views.group_by(VERSION_FIELD, "session", maintain_order=True).agg(
            pl.col("^page$", "^time$").name.suffix("s"), pl.exclude("page", "time").first()
        )
        by_session.write_ndjson(buffer)
    return buffer.getvalue()


def _views(sessions: Sessions) -> pl.DataFrame:
    session = sessions.session_index
    columns = {
        "session": pl.Series(session),
        "page": pl.Series(sessions.pages, dtype=pl.String).gather(sessions.page_ids),
    }
    columns["still_open"] = pl.Series(~sessions.finished[session])
    if sessions.times is not None:
        columns["time"] = pl.Series(sessions.times).cast(pl.Datetime("us", "UTC"))
    for name, attribute in sessions.attributes.items():
        columns[ATTRIBUTE + name] = pl.Series(attribute.values).gather(attribute.codes[session])
    return pl.DataFrame(columns).select(
        pl.lit(VERSION).alias(VERSION_FIELD), pl.all(), in_click_order=sessions.in_click_order
    )
