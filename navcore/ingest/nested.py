"""Typed and nested data as a flat table of text: JSON, Parquet and the JSON inside their cells."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import msgspec
import polars as pl

from navcore.ingest.attributes import may_be_attribute
from navcore.ingest.columns import assign_roles, is_request_log, is_wanted, plain
from navcore.ingest.field_names import CONTAINERS, RARE_HEADERS, ROLES
from navcore.ingest.lines import Lines
from navcore.ingest.table_times import TIME_LIKE_NAME
from navcore.settings import InputSettings

_SAMPLE = 100
_DEEPEST = 4
_PARAMETER = pl.Struct(
    {"key": pl.String, "value": pl.Struct(dict.fromkeys(("string_value", "int_value"), pl.String))}
)

Shape = dict[str, Any]


def decode_objects(lines: Lines, settings: InputSettings) -> tuple[pl.DataFrame, pl.Series]:
    """The useful fields, as text, of the lines that are JSON objects, and which lines those are."""
    shape: Shape = {}
    for text in lines.sample(_SAMPLE):
        _merge(shape, _parsed(text) or {}, depth=0)
    request = shape.get("request")
    if isinstance(request, dict) and isinstance(request.get("headers"), dict):
        request["headers"] = dict.fromkeys(RARE_HEADERS, pl.List(pl.String)) | request["headers"]
    is_log = "request" in shape or is_request_log(assign_roles(list(shape), settings))

    def is_useful(name: str) -> bool:
        return (
            is_wanted(name, settings)
            or holds_json(name)
            or (not is_log and TIME_LIKE_NAME.search(name) is not None)
            or (not is_log and may_be_attribute(name))
        )

    # With no useful field, the names are still needed for the message that says so.
    schema = _schema(shape, "", is_useful) or dict.fromkeys(
        list(shape)[:30] or ["none"], pl.String()
    )
    is_object = pl.Series(lines.end_with("}"))
    with suppress(pl.exceptions.PolarsError):
        objects = pl.read_ndjson(lines.content, schema=schema)
        if len(objects) == is_object.sum():
            return objects, is_object
    # Some line is broken, and only a check of each can say which.
    texts = lines.texts()
    is_object = pl.Series([_parsed(text) is not None for text in texts])
    try:
        return pl.read_ndjson(
            _joined(texts.filter(is_object)), schema=schema, ignore_errors=True
        ), is_object
    except pl.exceptions.PolarsError:
        return pl.DataFrame(schema=schema), pl.repeat(False, len(texts), eager=True)


def _joined(texts: pl.Series) -> bytes:
    return bytes(texts.str.join("\n").cast(pl.Binary).item())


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
            yield from _parameters(column, name, settings)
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
    elif not dtype.is_nested():
        yield name, column.cast(pl.String)


def _decoded_cells(column: pl.Series, name: str, settings: InputSettings) -> pl.Series:
    texts = column.str.replace_all(r"\s*[\r\n]\s*", " ").fill_null("null")
    # BigQuery's console wraps the cell in an object with the column's name. Do the same for all.
    opening = f'{{"{name}":'
    texts = texts.zip_with(
        texts.str.contains(rf'^\{{\s*"{pl.escape_regex(name)}"'), opening + texts + "}"
    )
    objects, is_object = decode_objects(Lines(_joined(texts)), settings)
    rows = pl.select(pl.when(is_object).then(is_object.cum_sum() - 1)).to_series()
    decoded = objects.get_column(name, default=pl.Series([None] * len(objects))).gather(rows)
    return decoded if decoded.dtype.is_nested() else column.clear(len(column))


def _parameters(
    column: pl.Series, name: str, settings: InputSettings
) -> Iterator[tuple[str, pl.Series]]:
    """A list of keys and values, in which GA4 keeps the page and the session."""
    pairs = (
        column.rename("pair")
        .to_frame()
        .with_row_index()
        .explode("pair")
        .unnest("pair")
        .rename(str.lower)
    )
    if not {"key", "value"} <= {*pairs.columns}:
        return
    value = pl.col("value")
    if isinstance(pairs.schema["value"], pl.Struct):
        value = pl.coalesce(value.struct.unnest().cast(pl.String))
    for key in sorted(pairs["key"].drop_nulls().unique()):
        if is_wanted(f"{name}.{key}", settings):
            found = pairs.filter(pl.col("key") == key).select("index", value=value.cast(pl.String))
            empty = pl.repeat(None, len(column), dtype=pl.String, eager=True)
            yield f"{name}.{key}", empty.scatter(found["index"], found["value"])


def holds_json(name: str) -> bool:
    return f"{name.lower()}." in CONTAINERS and not name.lower().endswith("request")


def _parsed(text: str) -> Shape | None:
    try:
        return msgspec.json.decode(text, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError):
        return None


def _merge(shape: Shape, sample: Shape, depth: int) -> None:
    for key, value in sample.items():
        if isinstance(value, dict):
            if depth < _DEEPEST and isinstance(shape.setdefault(key, {}), dict):
                _merge(shape[key], value, depth + 1)
        elif isinstance(value, list):
            if value:
                shape.setdefault(
                    key, pl.List(_PARAMETER if isinstance(value[0], dict) else pl.String)
                )
        elif value is not None:
            shape.setdefault(key, pl.String())


def _schema(shape: Shape, prefix: str, is_useful: Callable[[str], bool]) -> dict[str, pl.DataType]:
    schema: dict[str, pl.DataType] = {}
    for key, kind in shape.items():
        if not isinstance(kind, dict):
            if is_useful(prefix + key):
                schema[key] = kind
        elif members := _schema(kind, f"{prefix}{key}.", is_useful):
            schema[key] = pl.Struct(members)
    return schema
