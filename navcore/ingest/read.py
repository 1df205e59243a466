"""Recognise each file by its content, and join what the readers give."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from navcore.errors import InputError
from navcore.ingest import access_log, delimited, exported, sequences, table
from navcore.ingest.overlap import repeated_starts
from navcore.ingest.records import Batch, Records, new_categories
from navcore.ingest.source import Source
from navcore.progress import Progress, silent
from navcore.settings import InputSettings

if TYPE_CHECKING:
    import pandas as pd


def read_sources(
    sources: Sequence[Source], settings: InputSettings, progress: Progress = silent
) -> Records:
    """Parse the files. No rule is applied yet, so rules can change without parsing again."""
    if not sources:
        raise InputError("No file was given.")
    categories = new_categories()
    files, empty = [], []
    for number, archive in enumerate(sources):
        for source in archive.members():
            batches = []
            progress(number / len(sources), f"Reading {source.name}")
            for batch in _batches(source, settings):
                batches.append(_compacted(batch, categories))
                _check_readable(batches, source.name, is_complete=False)
                rows = sum(len(batch.events) for batch in batches)
                progress(number / len(sources), f"Reading {source.name}: {rows:,} records")
            if batches:
                files.append(_check_readable(batches, source.name, is_complete=True))
            else:
                empty.append(source.name)
    # Log rotation leaves empty files among full ones, so they are a fault only on their own.
    if not files:
        raise InputError(f"{empty[0]} is empty.")
    return _joined(files)


def read_frame(frame: "pd.DataFrame", settings: InputSettings) -> Records:
    """Read a pandas table exactly as its CSV would be read."""
    header = [str(name) for name in frame.columns]
    cells = pl.from_pandas(frame.astype("string").set_axis(map(str, range(len(header))), axis=1))
    batch = _compacted(table.read_table(cells, header, settings, "The table"), new_categories())
    return _joined([_check_readable([batch], "The table", is_complete=True)])


def _batches(source: Source, settings: InputSettings) -> Iterator[Batch]:
    head = source.head()
    if exported.is_export(head):
        yield exported.read_export(source)
    elif access_log.is_access_log(head):
        yield from access_log.read_access_log(source)
    elif head and (text := source.text()).strip():
        yield _read_text(text, settings, source.name)


def _read_text(text: str, settings: InputSettings, name: str) -> Batch:
    if sequences.is_msweb(text):
        return sequences.read_msweb(text)
    header = delimited.find_header(text, settings)
    if header is None:
        sequences.refuse_lookalikes(delimited.first_lines(text, 200), name)
        return sequences.read_sequences(text)
    cells, overlong = delimited.read_cells(text, header, name)
    if cells.is_empty() and len(overlong):
        return Batch(cells, "table", len(overlong), table.first_row(overlong))
    batch = table.read_table(cells, header.names, settings, name)
    return replace(
        batch,
        unreadable=batch.unreadable + len(overlong),
        unreadable_example=batch.unreadable_example or table.first_row(overlong),
    )


def _compacted(batch: Batch, categories: pl.Categorical) -> Batch:
    return replace(batch, events=batch.events.with_columns(pl.col(pl.String).cast(categories)))


def _check_readable(batches: list[Batch], name: str, *, is_complete: bool) -> Batch:
    """The pieces of one file as one batch, unless most of it could not be read."""
    events = pl.concat([batch.events for batch in batches])
    unreadable = sum(batch.unreadable for batch in batches)
    if unreadable > len(events):
        example = next((b.unreadable_example for b in batches if b.unreadable_example), "")
        raise InputError(
            f"Most of {name} cannot be read as {'an' if batches[0].format[0] == 'a' else 'a'} "
            f"{batches[0].format}: {unreadable:,} of {unreadable + len(events):,} records. "
            f"The first is: {example[:300] or 'an empty cell'}"
        )
    if is_complete and events.is_empty():
        raise InputError(f"{name} has no usable rows.")
    return replace(batches[0], events=events, unreadable=unreadable)


def _joined(files: list[Batch]) -> Records:
    def shape(file: Batch) -> tuple[bool, bool]:
        return file.ready_made, "time" in file.events.columns

    if odd := [file for file in files if shape(file) != shape(files[0])]:
        raise InputError(
            f"These files cannot be joined ({files[0].format} and {odd[0].format}): either all "
            "or none must be ready-made sessions, and all or none must have times."
        )
    no_lines = np.empty(0, np.uint64)
    repeated = repeated_starts(
        [f.events["line"].to_numpy() if "line" in f.events.columns else no_lines for f in files]
    )
    parts = [
        file.events.slice(skip).drop("line", strict=False).with_columns(file=pl.lit(n, pl.UInt32))
        for n, (file, skip) in enumerate(zip(files, repeated, strict=True))
    ]
    return Records(
        pl.concat(parts, how="diagonal_relaxed", rechunk=True),
        formats=tuple(dict.fromkeys(file.format for file in files)),
        unreadable=sum(file.unreadable for file in files),
        overlapping=sum(repeated),
        ready_made=files[0].ready_made,
        in_click_order=all(file.in_click_order for file in files),
    )
