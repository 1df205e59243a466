"""Events as JSON: one object a line, or one document that holds a list of them."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
import polars as pl

from navcore.core.errors import InputError
from navcore.ingest.formats.cells import Cutter, Table
from navcore.ingest.formats.json_objects import (
    FieldTest,
    as_valid_json,
    decode_objects,
    parsed,
    shape_of,
)
from navcore.ingest.formats.nested import flatten
from navcore.ingest.formats.presets import preset_for, spelled
from navcore.ingest.io.lines import Lines, excerpt, lines_at

_TITLE = "JSON events"
_PAGE_KEYS = (b'url"', b'Url"', b'URL"', b'uri"', b'path"', b'page"', b'location"')
_RECORDS_TO_JUDGE = 2000


@dataclass(frozen=True)
class JsonLines:
    # Those of the first record. Files that start with other keys may be another vendor's.
    keys: frozenset[str]
    title: str = _TITLE

    def excerpts(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        for number, block in enumerate(blocks):
            yield (lines := excerpt(block, 4 if number else 32, 2**13))
            # Page views may be rare among other events.
            if not any(key in lines for key in _PAGE_KEYS):
                places = (place for key in _PAGE_KEYS if (place := block.find(key)) >= 0)
                yield from (lines_at(block, place, 2**12) for place in places)

    def survey(self, lines: Lines) -> tuple[pl.DataFrame, Cutter]:
        lines = as_valid_json(lines)
        shape = shape_of(map(parsed, lines.texts()))
        cells = flatten(decode_objects(lines, shape, lambda name: True), lambda name: True)
        preset = preset_for(cells.columns)
        for name in spelled(preset.rare) if preset else ():
            if name not in cells.columns and _add_field(shape, name):
                cells = cells.with_columns(pl.lit(None, pl.String).alias(name))

        def cut(lines: Lines, wanted: Collection[str]) -> pl.DataFrame:
            fields = {*wanted, *(name.rpartition(".")[0] for name in wanted)}
            fields |= {name.partition(".")[0] for name in wanted}
            objects = decode_objects(as_valid_json(lines), shape, fields.__contains__)
            return flatten(objects, wanted.__contains__)

        return cells, cut


def _add_field(shape: Any, name: str) -> bool:
    """False if the records lack the object that would hold it."""
    *parents, key = name.split(".")
    for parent in parents:
        shape = shape.get(parent) if isinstance(shape, dict) else None
    if isinstance(shape, dict) and shape.get(key) is None:
        # Caddy's headers are lists, and the other rare fields are texts or amounts.
        is_amount = key.lstrip("$") in ("revenue", "value")
        shape[key] = [""] if parents[-1:] == ["headers"] else 0.0 if is_amount else ""
    return shape is not None


def read_document(text: str, file_name: str, is_wanted: FieldTest) -> Table:
    try:
        lists = [msgspec.json.decode(text)]
    except (msgspec.DecodeError, RecursionError) as error:
        try:
            lists = [msgspec.json.Decoder().decode_lines(text)]
        except (msgspec.DecodeError, RecursionError):
            raise InputError(f"{file_name} is not valid JSON: {error}.") from error
    if isinstance(document := lists[0], dict):
        lists = [*_lists_in(document), lists]
    items = max(lists, key=len)
    if (
        len(items) == 1
        and isinstance(items[0], list)
        and all(type(one) is dict for one in items[0])
    ):
        items = items[0]  # as Moodle writes it
    records = [{"pages": item} if isinstance(item, list) else item for item in items]
    if not any(records):
        return Table(pl.DataFrame(), "")
    shape = shape_of(records[:: len(records) // _RECORDS_TO_JUDGE + 1])
    lines = Lines(msgspec.json.Encoder().encode_lines(records))
    return Table(flatten(decode_objects(lines, shape, lambda name: True), is_wanted), _TITLE)


def _lists_in(document: dict[str, Any]) -> Iterator[list[Any]]:
    """What may be the records."""
    columns = list(document.values())
    if columns and all(
        isinstance(cells, dict) and all(map(str.isdigit, cells)) for cells in columns
    ):
        # As pandas writes a table by default: for each column, an object of rows by number.
        yield [{name: cells.get(row) for name, cells in document.items()} for row in columns[0]]
    elif isinstance(names := document.get("columns"), list):
        rows = next((rows for rows in columns if isinstance(rows, list) and rows is not names), [])
        rows = document.get("data") or document.get("results") or rows
        yield [dict(zip(map(str, names), row, strict=False)) for row in rows if type(row) is list]
    else:
        for value in columns:
            if isinstance(value, list) and all(isinstance(item, dict | list) for item in value):
                yield value
