"""Recognising a file by its content, and handing it to its reader."""

from collections.abc import Callable, Iterator

import polars as pl

from navcore.core.settings.input import InputSettings
from navcore.ingest.detect.unsupported import refuse_lookalikes
from navcore.ingest.formats import (
    access_log,
    binary_tables,
    custom_log,
    delimited,
    exported,
    field_logs,
    json_events,
    sequences,
)
from navcore.ingest.io.lines import Lines
from navcore.ingest.io.source import ZIP_START, Source
from navcore.ingest.records import Batch

Reader = Callable[[Source, InputSettings], Iterator[Batch]]

# Each test is given the first lines of the file.
_BY_LINES: tuple[tuple[Callable[[pl.Series], bool], Reader], ...] = (
    (exported.recognises, exported.read),
    (field_logs.recognises_w3c, field_logs.read_w3c),
    (json_events.recognises_lines, json_events.read_lines),
    (access_log.recognises, access_log.read),
    (field_logs.recognises_alb, field_logs.read_alb),
    (field_logs.recognises_snowplow, field_logs.read_snowplow),
    (json_events.recognises_document, json_events.read_document),
)


def read_batches(source: Source, settings: InputSettings) -> Iterator[Batch]:
    """Nothing at all for an empty file."""
    head = source.head()
    if head.startswith(binary_tables.PARQUET_START):
        return binary_tables.read_parquet(source, settings)
    if head.startswith(ZIP_START):
        return binary_tables.read_workbook(source, settings)
    if settings.log_format:
        return custom_log.read(source, settings)
    lines = Lines(head).filled()
    reader = next((reader for test, reader in _BY_LINES if len(lines) and test(lines)), _read_text)
    return reader(source, settings)


def _read_text(source: Source, settings: InputSettings) -> Iterator[Batch]:
    text = source.text()
    if not text.strip():
        return
    if sequences.is_msweb(text):
        yield sequences.read_msweb(text)
    elif header := delimited.find_header(text, settings):
        yield delimited.read(text, header, settings, source.name)
    else:
        refuse_lookalikes(delimited.first_lines(text, 200), source.name)
        yield sequences.read_sequences(text, source.name)
