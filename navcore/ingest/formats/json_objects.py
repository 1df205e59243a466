"""Lines of JSON to a table of their useful fields. A sample of the lines says which there are."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
import polars as pl

from navcore.core.settings.input import InputSettings
from navcore.ingest.detect.attributes import may_be_attribute
from navcore.ingest.detect.columns import assign_roles, is_request_log, is_wanted
from navcore.ingest.detect.table_times import TIME_LIKE_NAME
from navcore.ingest.formats.field_names import CONTAINERS, RARE_HEADERS
from navcore.ingest.io.lines import Lines

_SAMPLE = 100
_DEEPEST = 6
_PARAMETER_FIELDS = ("key", "value", "value.string_value", "value.int_value")
_SCALARS: dict[type, pl.DataType] = {
    str: pl.String(),
    bool: pl.Boolean(),
    int: pl.Int64(),
    float: pl.Float64(),
}

# An example of every field that was seen: an object, a list of one item, or a scalar.
Shape = dict[str, Any]


def decode_objects(lines: Lines, settings: InputSettings) -> tuple[pl.DataFrame, pl.Series]:
    """The useful fields of the lines that are JSON objects, and which lines those are."""
    if b"\\" in lines.content and b"\\x" in lines.content:  # nginx's \xC3 for a byte is no JSON
        lines = Lines(lines.content.replace(b"\\\\", b"\\u005c").replace(b"\\x", b"\\u005cx"))
    shape = _shape_of(lines.sample(_SAMPLE), {})
    if not _names_a_page(shape, settings):  # page views may be rare among other events
        texts = lines.texts()
        texts = texts.filter(texts.str.contains('(?i)(url|uri|path|page|location)"'))
        shape = _shape_of(texts.gather_every(len(texts) // _SAMPLE + 1), shape)
    request = shape.get("request")
    if isinstance(request, dict) and isinstance(request.get("headers"), dict):
        request["headers"] = {name: [""] for name in RARE_HEADERS} | request["headers"]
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
    objects = _strictly(lines.content, schema)
    if objects is not None and len(objects) == is_object.sum():
        return objects, is_object
    # Some line may be broken, and only a check of each can say which.
    texts = lines.texts()
    is_object = pl.Series([_parsed(text) is not None for text in texts])
    content = joined_lines(texts.filter(is_object))
    if not is_object.all() and (objects := _strictly(content, schema)) is not None:
        return objects, is_object
    as_text = {name: _as_text(dtype) for name, dtype in schema.items()}
    with suppress(pl.exceptions.PolarsError):
        return pl.read_ndjson(content, schema=as_text, ignore_errors=True), is_object
    return pl.DataFrame(schema=as_text), pl.repeat(False, len(texts), eager=True)


def holds_json(name: str) -> bool:
    return f"{name.lower()}." in CONTAINERS and not name.lower().endswith("request")


def joined_lines(texts: pl.Series) -> bytes:
    return bytes(texts.str.join("\n").cast(pl.Binary).item())


def _strictly(content: bytes, schema: dict[str, pl.DataType]) -> pl.DataFrame | None:
    """None if a line is broken or a field changes its type.

    Arrow reads lists up to eight times faster than Polars, but only Polars takes a mix of types.
    """
    import pyarrow as pa
    import pyarrow.json

    def arrow_type(dtype: object) -> pa.DataType:
        if isinstance(dtype, pl.Struct):
            return pa.struct([(field.name, arrow_type(field.dtype)) for field in dtype.fields])
        if isinstance(dtype, pl.List):
            return pa.list_(arrow_type(dtype.inner))
        return pa.type_for_alias("bool" if dtype == pl.Boolean else str(dtype))

    options = pyarrow.json.ParseOptions(
        pa.schema(arrow_type(pl.Struct(schema))), unexpected_field_behavior="ignore"
    )
    try:
        table = pyarrow.json.read_json(pa.BufferReader(content), parse_options=options)
    except pa.ArrowInvalid:
        return None
    return pl.DataFrame(table)


def _parsed(text: str) -> Shape | None:
    try:
        return msgspec.json.decode(text, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError):
        return None


def _shape_of(texts: pl.Series, shape: Shape) -> Shape:
    for text in texts:
        shape = _merged(shape, _parsed(text) or {}, depth=0)
    return shape


def _names_a_page(shape: Shape, settings: InputSettings) -> bool:
    def has_page(name: str) -> bool:
        return name == "event_params" or bool(
            assign_roles([name], settings).keys() & {"page", "request"}
        )

    return bool(_schema(shape, "", has_page))


def _merged(known: Any, value: Any, depth: int) -> Any:
    """The first kind of value that a field had stands, but a fraction widens a whole number."""
    if depth > _DEEPEST:
        return known
    if isinstance(value, dict) and isinstance(known, dict | None):
        known = known or {}
        for key, member in value.items():
            known[key] = _merged(known.get(key), member, depth + 1)
        return known
    if isinstance(value, list) and isinstance(known, list | None):
        item = known[0] if known else None
        for member in value[:_SAMPLE]:
            item = _merged(item, member, depth + 1)
        return None if item is None else [item]
    return value if known is None or (type(known), type(value)) == (int, float) else known


def _schema(shape: Shape, prefix: str, is_useful: Callable[[str], bool]) -> dict[str, pl.DataType]:
    schema: dict[str, pl.DataType] = {}
    for key, example in shape.items():
        if isinstance(example, dict):
            if members := _schema(example, f"{prefix}{key}.", is_useful):
                schema[key] = pl.Struct(members)
        elif example is not None and is_useful(prefix + key) and (dtype := _leaf_type(example)):
            schema[key] = dtype
    return schema


def _leaf_type(example: object) -> pl.DataType | None:
    if not isinstance(example, list):
        return _SCALARS[type(example)]
    if isinstance(example[0], dict):
        members = _schema(example[0], "", _PARAMETER_FIELDS.__contains__)
        return pl.List(pl.Struct(members)) if members else None
    return pl.List(_SCALARS[type(example[0])]) if type(example[0]) in _SCALARS else None


def _as_text(dtype: object) -> pl.DataType:
    if isinstance(dtype, pl.Struct):
        return pl.Struct({field.name: _as_text(field.dtype) for field in dtype.fields})
    return pl.List(_as_text(dtype.inner)) if isinstance(dtype, pl.List) else pl.String()
