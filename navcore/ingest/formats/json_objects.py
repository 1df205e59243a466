"""Lines of JSON to a table of some of their fields. A sample of the lines says which there are."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import msgspec
import polars as pl

from navcore.ingest.formats.cells import only_where
from navcore.ingest.io.lines import Lines

_DEEPEST = 6
_CHUNK_BYTES = 2**25
# Objects with more members have ids for keys.
_WIDEST = 300
_SCALARS: dict[type, pl.DataType] = {
    str: pl.String(),
    bool: pl.Boolean(),
    int: pl.Int64(),
    float: pl.Float64(),
}

# An example of every field that was seen: an object, a list of one item, or a scalar.
Shape = dict[str, Any]
# Is given the dotted name of a field.
FieldTest = Callable[[str], bool]


def parsed(text: str) -> Shape | None:
    try:
        return msgspec.json.decode(text, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError):
        return None


def shape_of(records: Iterable[object]) -> Shape:
    shape: Shape = {}
    for record in records:
        _merged(shape, record, depth=0)
    return shape


def as_valid_json(lines: Lines) -> Lines:
    """nginx writes a byte as \\xC3, which JSON does not allow."""
    if b"\\" not in lines.content or b"\\x" not in lines.content:
        return lines
    return lines.rewritten(lines.content.replace(b"\\\\", b"\\u005c").replace(b"\\x", b"\\u005cx"))


def decode_objects(lines: Lines, shape: Shape, is_wanted: FieldTest) -> pl.DataFrame:
    """A row for each line, which is empty if the line is no JSON object."""
    schema = _schema(shape, "", is_wanted)
    if not schema:
        return pl.DataFrame(height=len(lines))
    is_object = pl.Series(lines.end_with("}"))
    objects = _strictly(lines.content, schema)
    if objects is None or len(objects) != is_object.sum():
        # Some line may be broken, and only a check of each can say which.
        texts = lines.texts()
        is_object = pl.Series([parsed(text) is not None for text in texts])
        content = lines.rewritten(texts.filter(is_object)).content
        objects = None if is_object.all() else _strictly(content, schema)
        if objects is None:
            as_text = {name: _as_text(dtype) for name, dtype in schema.items()}
            objects = pl.DataFrame(schema=as_text).clear(int(is_object.sum()))
            with suppress(pl.exceptions.PolarsError):
                objects = pl.read_ndjson(content, schema=as_text, ignore_errors=True)
    if is_object.all():
        return objects
    return objects.select(pl.all().gather(only_where(is_object, is_object.cum_sum() - 1)))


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
    # The blocks of a log are read side by side already, and one chunk needs no joining.
    chunks = pyarrow.json.ReadOptions(use_threads=False, block_size=_CHUNK_BYTES)
    try:
        table = pyarrow.json.read_json(pa.BufferReader(content), chunks, options)
    except pa.ArrowInvalid:
        return None
    return pl.DataFrame(table)


def _merged(known: Any, value: Any, depth: int) -> Any:
    """The first kind of value that a field had stands, but a fraction widens a whole number."""
    if depth > _DEEPEST:
        return known
    if isinstance(value, dict) and isinstance(known, dict | None):
        known = {} if known is None else known
        for key, member in value.items():
            if key in known or len(known) < _WIDEST:
                known[key] = _merged(known.get(key), member, depth + 1)
        return known
    if isinstance(value, list) and isinstance(known, list | None):
        item = known[0] if known else None
        for member in value[:_WIDEST]:
            item = _merged(item, member, depth + 1)
        return None if item is None else [item]
    if type(value) is int and abs(value) >= 2**63:
        return ""
    return value if known is None or (type(known), type(value)) == (int, float) else known


def _schema(shape: Shape, prefix: str, is_wanted: FieldTest) -> dict[str, pl.DataType]:
    schema: dict[str, pl.DataType] = {}
    for key, example in shape.items():
        if isinstance(example, dict):
            if members := _schema(example, f"{prefix}{key}.", is_wanted):
                schema[key] = pl.Struct(members)
        elif example is not None and is_wanted(prefix + key) and (dtype := _leaf_type(example)):
            schema[key] = dtype
    return schema


def _leaf_type(example: object) -> pl.DataType | None:
    if not isinstance(example, list):
        return _SCALARS[type(example)]
    if isinstance(example[0], dict):
        members = _schema(example[0], "", lambda name: True)
        return pl.List(pl.Struct(members)) if members else None
    return pl.List(_SCALARS[type(example[0])]) if type(example[0]) in _SCALARS else None


def _as_text(dtype: object) -> pl.DataType:
    if isinstance(dtype, pl.Struct):
        return pl.Struct({field.name: _as_text(field.dtype) for field in dtype.fields})
    return pl.List(_as_text(dtype.inner)) if isinstance(dtype, pl.List) else pl.String()
