"""Events as JSON: one object a line, or one document that holds a list of them."""

from collections.abc import Iterator

import msgspec
import polars as pl

from navcore.core.errors import InputError
from navcore.core.settings.input import InputSettings
from navcore.ingest.formats.json_objects import decode_objects
from navcore.ingest.formats.nested import flatten
from navcore.ingest.formats.table import read_table
from navcore.ingest.io.lines import Lines, parse_blocks, share_matching
from navcore.ingest.io.source import Source
from navcore.ingest.records import Batch


def recognises_lines(head: pl.Series) -> bool:
    is_wrapper = len(head) == 1 and share_matching(
        head, r'^\{[^\[]*"(events|data|results|rows)":\s*\[\s*\{|^\{"[^"]+":\s*\{"\d+":'
    )
    return (
        share_matching(head, r'^\{\s*".*\}$') >= 0.4
        and not is_wrapper
        and not head[0].startswith("[")
    )


def recognises_document(head: pl.Series) -> bool:
    return share_matching(head.head(1), r'^(\{\s*("|$)|\[\s*([{\["\]]|$))') > 0


def read_lines(source: Source, settings: InputSettings) -> Iterator[Batch]:
    return parse_blocks(source, lambda lines: _read(lines, settings, source.name))


def read_document(source: Source, settings: InputSettings) -> Iterator[Batch]:
    text = source.text()
    try:
        documents = [msgspec.json.decode(text)]
    except (msgspec.DecodeError, RecursionError) as error:
        try:
            documents = [msgspec.json.Decoder().decode_lines(text)]
        except (msgspec.DecodeError, RecursionError):
            raise InputError(f"{source.name} is not valid JSON: {error}.") from error
    if _is_by_column(documents[0]):
        table = documents[0]
        rows = next(iter(table.values()))
        documents = [[{name: cells.get(row) for name, cells in table.items()} for row in rows]]
    elif isinstance(documents[0], dict):
        documents = [
            *(value for value in documents[0].values() if isinstance(value, list)),
            documents,
        ]
    records = [
        {"pages": item} if isinstance(item, list) else item for item in max(documents, key=len)
    ]
    if any(records):
        yield _read(Lines(msgspec.json.Encoder().encode_lines(records)), settings, source.name)


def _is_by_column(document: object) -> bool:
    """As pandas writes a table by default: for each column, an object of rows by number."""
    return (
        isinstance(document, dict)
        and bool(document)
        and all(
            isinstance(cells, dict) and all(map(str.isdigit, cells)) for cells in document.values()
        )
    )


def _read(lines: Lines, settings: InputSettings, file_name: str) -> Batch:
    objects, is_object = decode_objects(lines, settings)
    cells = flatten(objects, settings)
    batch = read_table(cells, cells.columns, settings, file_name, "JSON events")
    return batch.with_unreadable(lines.where(~is_object))
