"""Cells to events, as a plan says. Nothing is guessed here."""

import numpy as np
import polars as pl

from navcore.core.errors import InputError
from navcore.core.outcomes import CODES, meaning_of
from navcore.ingest.formats.cells import Table, as_lines, first_filled, only_where
from navcore.ingest.formats.owners import hashed, own_ids, owners_of
from navcore.ingest.formats.presets import DECODERS
from navcore.ingest.formats.requests import method_and_url, request_details
from navcore.ingest.formats.sequences import split_paths
from navcore.ingest.formats.times import (
    CLOCK,
    across_midnight,
    numbers_in,
    parse_times,
    written_times,
)
from navcore.ingest.io.categories import new_categories, per_distinct
from navcore.ingest.plan import ReadPlan
from navcore.ingest.records import ATTRIBUTE, Batch

MAX_SESSIONS_FROM_COUNTS = 10_000_000
# A number, which may have a currency on either side.
AMOUNT = r"^(?:\p{Sc}|[A-Z]{3})? ?(-?[0-9][0-9.,'\s]*(?:[eE][+-]?[0-9]+)?)(?:\p{Sc}|[A-Z]{3})?$"
_NO_TEXT = ["-", "NULL", "null", "\\N", "(not set)"]
# A dash is how logs leave a field empty. In other roles it is a value.
_MAY_BE_DASHED = ("page", "time", "query", "site", "user", "purpose", "destination", "content type")
_OF_A_RECORD = r"^(time|url|event|visitor|session|identity|status|step\d+)$"
_TOTAL = r"(?i)^((grand )?totals?|sum|summe|gesamt):?$"


def convert_table(table: Table, plan: ReadPlan) -> Batch:
    cells = without_totals(table.cells)
    events, readable = (convert_paths if plan.ready_made else convert_rows)(cells, plan)
    lost = (cells.filter(~readable), table.cells[len(cells) :], table.misfits)
    return Batch(
        events if plan.ready_made else events.filter(readable), pl.concat(map(as_lines, lost))
    )


def without_totals(cells: pl.DataFrame) -> pl.DataFrame:
    """Without a last row that sums up the others."""
    if cells.is_empty() or not cells.width:
        return cells
    first = cells.to_series()
    is_total = first.dtype == pl.String and first.tail(1).str.contains(_TOTAL).any()
    return cells[:-1] if is_total and (first == first[-1]).sum() == 1 else cells


def convert_rows(cells: pl.DataFrame, plan: ReadPlan) -> tuple[pl.DataFrame, pl.Series]:
    """An event for each row, and which of them could be read."""
    cells = _completed(cells, plan)
    columns = {role: _decoded(cells, plan, role) for role in plan.columns}
    role = {name: first_filled(found) for name, found in columns.items() if name != "step"}
    events = request_details(role) | _pages(role) | owners_of(columns, plan)
    events |= {f"step{place}": _steps(step) for place, step in enumerate(columns.get("step", ()))}
    if "value" in role:
        events["value"] = _amounts(role["value"])
    owner = events["session" if "session" in events else "visitor"]
    if (written := written_times(role)) is not None:
        times = parse_times(written, plan)
        events["time"] = across_midnight(times, owner) if plan.time_layout == CLOCK else times
        if "identity" in role:
            salt = 0 if plan.has_unique_event_ids else times.hash()
            events["identity"] = hashed(role["identity"]) ^ salt
        events["line"] = pl.DataFrame(events).select(_OF_A_RECORD).hash_rows()
    table = _attributes(cells, plan).with_columns(**events)
    has_page = pl.any_horizontal(pl.col("^(url|event)$").is_not_null())
    readable = table.select(pl.all_horizontal(has_page, pl.col("^time$").is_not_null()))
    return _with_outcomes(_with_final_outcomes(table, plan), plan), readable.to_series()


def times_as_written(cells: pl.DataFrame, plan: ReadPlan) -> pl.Series | None:
    roles = plan.columns.keys() & {"time", "date", "year", "month", "hour", "minute", "second"}
    return written_times({role: first_filled(_decoded(cells, plan, role)) for role in roles})


def _completed(cells: pl.DataFrame, plan: ReadPlan) -> pl.DataFrame:
    """With the columns that this piece of the file lacks, and merged cells filled down."""
    missing = plan.columns_in_use().difference(cells.columns)
    cells = cells.with_columns(pl.lit(None, pl.String).alias(name) for name in missing)
    return cells.with_columns(cells[plan.columns[role]].forward_fill() for role in plan.filled_down)


def _decoded(cells: pl.DataFrame, plan: ReadPlan, role: str) -> list[pl.Series]:
    columns = [cells[name] for name in plan.columns_of(role)]
    if role in ("time", "date") and isinstance(columns[0].dtype, pl.Datetime):
        return [column for column in columns if column.dtype == columns[0].dtype]
    columns = [column.cast(pl.String) for column in columns]
    if role in _MAY_BE_DASHED:
        columns = [_without_placeholders(column) for column in columns]
    decode = DECODERS[plan.decoders[role]] if role in plan.decoders else pl.Series.clone
    if role == "agent":  # they are long and few
        coded = new_categories()
        return [
            per_distinct(column, lambda texts: decode(texts).replace("", None).cast(coded))
            for column in columns
        ]
    return list(map(decode, columns))


def _without_placeholders(texts: pl.Series) -> pl.Series:
    is_placeholder = texts.is_in(_NO_TEXT)
    return only_where(~is_placeholder, texts) if is_placeholder.any() else texts


def _pages(role: dict[str, pl.Series]) -> dict[str, pl.Series]:
    pages = {"event": role["event"]} if "event" in role else {}
    if "request" in role:
        return pages | pl.select(method_and_url(pl.lit(role["request"]))).to_dict()
    if "page" not in role:
        return pages | {"url": role["event"].clear(len(role["event"]))}
    url = role["page"]
    if "query" in role:
        query = only_where(~url.str.contains("?", literal=True), role["query"])
        url = (url + "?" + query.str.strip_prefix("?")).fill_null(url)
    return pages | {"url": url}


def _steps(texts: pl.Series) -> pl.Series:
    """From 3, Step 3 or 1:05. The last may be hours or minutes, but the order is the same."""
    return numbers_in(texts.str.replace(r"^[^\d-]+", "").str.replace(":", ".", literal=True))


def _amounts(texts: pl.Series) -> pl.Series:
    """From 1234.5, $1,234.50 or 1.234,50 €."""
    plain = texts.cast(pl.Float64, strict=False)
    if plain.null_count() > texts.null_count():
        digits = texts.str.extract(AMOUNT).str.replace_all(r"[\s']|[.,](\d{3})\b", "$1")
        plain = plain.fill_null(numbers_in(digits))
    return only_where(plain.is_finite(), plain)


def _attributes(cells: pl.DataFrame, plan: ReadPlan) -> pl.DataFrame:
    return pl.DataFrame(height=len(cells)).with_columns(
        *(
            cells[column].cast(pl.String).alias(ATTRIBUTE + name)
            for name, column in plan.attributes.items()
        ),
        *own_ids(cells, plan),
    )


def _outcome_attribute(plan: ReadPlan) -> str:
    column = plan.columns.get("outcome")
    return next((ATTRIBUTE + name for name, own in plan.attributes.items() if own == column), "")


def _with_outcomes(rows: pl.DataFrame, plan: ReadPlan) -> pl.DataFrame:
    if not (name := _outcome_attribute(plan)):
        return rows
    known = {value.casefold(): meaning for value, meaning in plan.outcomes.items()}

    def codes(values: pl.Series) -> pl.Series:
        # The plan of a log is made from a sample, which may lack a rare value.
        found = (known.get(v.casefold()) or meaning_of(v, plan.columns["outcome"]) for v in values)
        return pl.Series([CODES[meaning] for meaning in found], dtype=pl.Int8)

    return rows.with_columns(outcome=per_distinct(rows[name], codes))


def _with_final_outcomes(events: pl.DataFrame, plan: ReadPlan) -> pl.DataFrame:
    """Tools that log the outcome at each step say "not yet" until the last."""
    if not (name := _outcome_attribute(plan)):
        return events
    place = pl.int_range(pl.len()) * (-1 if plan.row_order == "newest-first" else 1)
    order = [*events.select("^time$", r"^step\d$").columns, place]
    outcome = pl.col(name).sort_by(order).last(ignore_nulls=True)
    return events.with_columns(outcome.over(events.select("^(visitor|session)$").columns))


def convert_paths(
    cells: pl.DataFrame, plan: ReadPlan, *carried: pl.Series
) -> tuple[pl.DataFrame, pl.Series]:
    """An event for each page of each row's path, and which rows had one."""
    cells = _completed(cells, plan)
    steps = [cells[name].cast(pl.String) for name in plan.columns_of("path")]
    paths = steps[0]
    if len(steps) > 1:  # R writes NA after the end of a shorter path
        pages = (only_where(step != "NA", step) for step in steps)
        paths = pl.select(pl.concat_str(pages, separator="\t", ignore_nulls=True)).to_series()
    rows, readable = (
        _with_outcomes(_attributes(cells, plan), plan).with_columns(*carried, path=paths),
        paths.is_not_null(),
    )
    if "count" in plan.columns:
        rows = rows[np.repeat(np.arange(len(rows)), _counts(cells, plan))]
    separator = "\t" if len(steps) > 1 else plan.path_separator
    return split_paths(rows.drop_nulls("path"), separator, plan.file), readable


def _counts(cells: pl.DataFrame, plan: ReadPlan) -> list[int]:
    names = plan.columns_of("count")
    cells = cells[list(names)].cast(pl.String)
    parts = [_amounts(texts.str.replace(r"^(\d+)\.(\d{3})$", "$1$2")) for texts in cells]
    counts = pl.select(pl.sum_horizontal(parts)).to_series()
    is_whole = first_filled(parts).is_not_null() & (counts % 1 == 0) & (counts >= 0)
    if not is_whole.all():
        cell = cells[names[0]].filter(~is_whole)[0]
        raise InputError(
            f"The column {names[0]} of {plan.file} must hold whole numbers, but one cell is "
            f"{cell[:60] if cell else 'empty'}."
        )
    if counts.sum() > MAX_SESSIONS_FROM_COUNTS:
        raise InputError(
            f"The counts in {plan.file} add up to more than the limit, "
            f"{MAX_SESSIONS_FROM_COUNTS:,} sessions."
        )
    return counts.cast(pl.Int64).to_list()
