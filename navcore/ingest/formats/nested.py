"""Typed and nested data as a flat table of text: JSON, Parquet and the JSON inside their cells."""

from collections.abc import Iterator

import polars as pl

from navcore.core.settings.input import InputSettings
from navcore.ingest.detect.columns import plain
from navcore.ingest.formats import parameters
from navcore.ingest.formats.field_names import ROLES
from navcore.ingest.formats.json_objects import decode_objects, holds_json, joined_lines
from navcore.ingest.io.lines import Lines


def flatten(frame: pl.DataFrame, settings: InputSettings) -> pl.DataFrame:
    """Members of objects become columns with dotted names."""
    flat = pl.DataFrame(
        dict(pair for column in frame for pair in _flat(column, column.name, settings))
    )
    flat = flat.with_columns(pl.col(pl.String).str.strip_chars(" \r\n"))
    blank = [
        column.name
        for column in flat.select(pl.col(pl.String))
        if column.str.len_bytes().min() == 0
    ]
    return flat.with_columns(pl.selectors.by_name(blank).replace("", None))


def _flat(column: pl.Series, name: str, settings: InputSettings) -> Iterator[tuple[str, pl.Series]]:
    if column.dtype == pl.String and holds_json(name):
        column = _decoded_cells(column, name, settings)
    dtype = column.dtype
    if isinstance(dtype, pl.Struct):
        for member in column.struct.unnest():
            yield from _flat(member, f"{name}.{member.name}", settings)
    elif isinstance(dtype, pl.List) and isinstance(dtype.inner, pl.Struct):
        if holds_json(name):
            yield from parameters.from_lists(column, name, settings)
    elif isinstance(dtype, pl.List):
        if not dtype.inner.is_nested():
            texts = column.cast(pl.List(pl.String)).list
            is_path = plain(name) in ("path", *ROLES["sequence"].split())
            yield name, texts.join("\t") + "\t" if is_path else texts.first()
    elif isinstance(dtype, pl.Map):
        yield from _flat(column.map.entries(), name, settings)
    elif isinstance(dtype, pl.Datetime):
        yield name, column
    elif isinstance(dtype, pl.Duration):
        yield name, (column.dt.total_microseconds() / 1e6).cast(pl.String)
    elif dtype == pl.Binary:
        yield name, column.bin.encode("hex")
    elif dtype.is_float():  # so that an id is the same whether or not it was taken for a fraction
        yield name, column.cast(pl.String).str.strip_suffix(".0")
    elif not dtype.is_nested():
        yield name, column.cast(pl.String)


def _decoded_cells(column: pl.Series, name: str, settings: InputSettings) -> pl.Series:
    texts = column.str.replace_all(r"\s*[\r\n]\s*", " ").fill_null("null")
    # BigQuery's console wraps the cell in an object with the column's name. Do the same for all.
    opening = f'{{"{name}":'
    texts = texts.zip_with(
        texts.str.contains(rf'^\{{\s*"{pl.escape_regex(name)}"'), opening + texts + "}"
    )
    objects, is_object = decode_objects(Lines(joined_lines(texts)), settings)
    rows = pl.select(pl.when(is_object).then(is_object.cum_sum() - 1)).to_series()
    decoded = objects.get_column(name, default=pl.Series([None] * len(objects))).gather(rows)
    return decoded if decoded.dtype.is_nested() else column.clear(len(column))
