"""Typed and nested data as a flat table of text: JSON, Parquet and the JSON inside their cells."""

from collections.abc import Callable, Iterator
from typing import Any

import msgspec
import polars as pl

from navcore.ingest.columns import is_wanted, may_be_attribute, plain
from navcore.ingest.field_names import CONTAINERS, RARE_HEADERS, ROLES
from navcore.settings import InputSettings

_SAMPLE = 400
_DEEPEST = 4
_PARAMETER = pl.Struct(
    {"key": pl.String, "value": pl.Struct(dict.fromkeys(("string_value", "int_value"), pl.String))}
)
_PARAMETERS = ("page_location", "ga_session_id", "page_referrer")

Shape = dict[str, Any]


def decode_objects(
    texts: pl.Series, settings: InputSettings, prefix: str = ""
) -> tuple[pl.DataFrame, pl.Series]:
    """The useful fields of each JSON object, and whether each text was one. Leaves are read as text."""
    is_object = (texts.str.starts_with("{") & texts.str.ends_with("}")).fill_null(False)
    objects = texts.filter(is_object)
    shape: Shape = {}
    for text in objects.gather_every(len(objects) // _SAMPLE + 1):
        _merge(shape, _parsed(text) or {}, depth=0)
    if isinstance(shape.get("request"), dict) and isinstance(shape["request"].get("headers"), dict):
        shape["request"]["headers"] = (
            dict.fromkeys(RARE_HEADERS, pl.List(pl.String)) | shape["request"]["headers"]
        )
    is_log = any(plain(name) in ROLES["status"].split()[:-2] or name == "request" for name in shape)
    schema = _schema(
        shape,
        prefix,
        lambda name: (
            is_wanted(name, settings)
            or _holds_json(name)
            or (not is_log and may_be_attribute(name))
        ),
    )
    schema = schema or dict.fromkeys(list(shape)[:30] or ["nothing"], pl.String())

    def decoded() -> pl.DataFrame:
        whole = texts.zip_with(is_object, pl.Series(["{}"])) if not is_object.all() else texts
        return pl.read_ndjson(whole.str.join("\n").cast(pl.Binary).item(), schema=schema)

    try:
        return decoded(), is_object
    except (
        pl.exceptions.ComputeError
    ):  # some line is broken, and only a check of each can say which
        is_object = pl.Series([_parsed(text or "") is not None for text in texts])
        return decoded(), is_object


def flatten(frame: pl.DataFrame, settings: InputSettings) -> pl.DataFrame:
    """Members of objects become columns with dotted names."""
    return pl.DataFrame(
        dict(pair for column in frame for pair in _flat(column, column.name, settings))
    )


def _flat(column: pl.Series, name: str, settings: InputSettings) -> Iterator[tuple[str, pl.Series]]:
    dtype = column.dtype
    if dtype == pl.String and _holds_json(name):
        column = decode_objects(column.str.replace_all(r"\s*\n\s*", " "), settings, f"{name}.")[
            0
        ].to_struct()
        dtype = column.dtype
    if isinstance(dtype, pl.Struct):
        for member in column.struct.unnest():
            yield from _flat(member, f"{name}.{member.name}", settings)
    elif isinstance(dtype, pl.List) and isinstance(dtype.inner, pl.Struct):
        if name.lower() == "event_params":
            yield from _parameters(column, name)
    elif isinstance(dtype, pl.List):
        if not dtype.inner.is_nested():
            texts = column.cast(pl.List(pl.String)).list
            is_path = plain(name) in ("path", *ROLES["sequence"].split())
            yield name, texts.join("\t") + "\t" if is_path else texts.first()
    elif isinstance(dtype, pl.Datetime):
        yield name, column.dt.epoch("us").cast(pl.Datetime("us")).cast(pl.String)
    elif isinstance(dtype, pl.Duration):
        yield name, (column.dt.total_microseconds() / 1e6).cast(pl.String)
    elif dtype != pl.Binary and not dtype.is_nested():
        yield name, column.cast(pl.String).str.strip_chars().replace("", None)


def _parameters(column: pl.Series, name: str) -> Iterator[tuple[str, pl.Series]]:
    """GA4 keeps the page and the session in a list of keys and typed values."""
    pairs = column.rename("pair").to_frame().with_row_index().explode("pair").unnest("pair")
    value = pl.coalesce(pl.col("value").struct.field("^(string|int)_value$").cast(pl.String))
    for key in _PARAMETERS:
        found = pairs.filter(pl.col("key") == key).select("index", value=value)
        empty = pl.repeat(None, len(column), dtype=pl.String, eager=True)
        yield f"{name}.{key}", empty.scatter(found["index"], found["value"])


def _holds_json(name: str) -> bool:
    return f"{name.lower()}." in CONTAINERS and name.lower() != "request"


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
