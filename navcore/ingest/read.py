"""Reading files into one table of events. No rule is applied, so rules can change without it."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from navcore.core.errors import InputError
from navcore.core.progress import Progress, silent
from navcore.core.settings.input import InputSettings
from navcore.ingest.detect.date_order import settled_by_all
from navcore.ingest.detect.file_format import read_batches
from navcore.ingest.formats.nested import flatten
from navcore.ingest.formats.table import read_table
from navcore.ingest.io.categories import in_categories_of, per_distinct
from navcore.ingest.io.limits import MAX_RECORDS
from navcore.ingest.io.overlap import repeated_starts
from navcore.ingest.io.source import Source
from navcore.ingest.plan import ReadPlan
from navcore.ingest.records import (
    MOST_EXAMPLES,
    ROWS_PER_FILE,
    Batch,
    Inventory,
    Layout,
    Records,
    is_view_event,
)

if TYPE_CHECKING:
    import pandas as pd

Frame: TypeAlias = "pd.DataFrame | pl.DataFrame | pl.LazyFrame"

# Files that lie beside the data in exports and log folders.
_COMPANION = re.compile(
    r"(^|/)(_success|(readme|license)[^/]*|[^/]*manifest\.json|[^/]*error[._]log[^/]*)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class FileSummary:
    name: str
    layout: Layout
    records: int
    first_time: int | None
    unreadable: int
    examples: tuple[str, ...]
    line_hashes: NDArray[np.uint64]
    has_urls: bool = False
    has_view_events: bool = False


def read_sources(
    sources: Sequence[Source], settings: InputSettings, progress: Progress = silent
) -> Records:
    return settled_by_all(
        lambda reading: _read_all(sources, reading, progress),
        settings,
        lambda records: records.inventory.unreadable,
    )


def _read_all(sources: Sequence[Source], settings: InputSettings, progress: Progress) -> Records:
    pieces: list[pl.DataFrame] = []
    summaries: list[FileSummary] = []
    for place, archive in enumerate(sources):
        for source in data_files(archive, is_alone=len(sources) == 1):

            def keep(events: pl.DataFrame, place: int = place, name: str = source.name) -> None:
                pieces.append(in_categories_of(pieces, events))
                if (count := sum(map(len, pieces))) > MAX_RECORDS:
                    raise InputError(
                        f"An upload is limited to {MAX_RECORDS:,} records. For more, "
                        "run navcore sessions FILE... "
                        "--out sessions.parquet, and upload that."
                    )
                progress(place / len(sources), f"Reading {name}: {count:,} records")

            summaries.append(
                read_file(source.name, read_batches(source, settings), len(summaries), keep)
            )
    inventory = take_inventory(summaries)
    return Records(pl.concat(pieces, how="diagonal_relaxed", rechunk=True), inventory)


def read_frame(frame: Frame, settings: InputSettings) -> Records:
    """Read a pandas or Polars table as a file with the same columns would be read."""
    if not isinstance(frame, pl.DataFrame | pl.LazyFrame):
        # A named index, as set_index leaves it, is a column like any other.
        indexed = [name for name in frame.index.names if name and name not in frame.columns]
        frame = frame.reset_index(indexed) if indexed else frame
        mixed = [name for name, dtype in frame.dtypes.items() if dtype == np.object_]
        frame = pl.from_pandas(frame.astype(dict.fromkeys(mixed, "string")).rename(columns=str))
    cells = flatten(frame.lazy().collect(), settings)
    pieces: list[pl.DataFrame] = []
    batch = read_table(cells, cells.columns, settings, "The table")
    batch = replace(batch, events=in_categories_of([], batch.events))
    inventory = take_inventory([read_file("The table", [batch], 0, pieces.append)])
    return Records(pieces[0], inventory)


def data_files(archive: Source, *, is_alone: bool) -> Iterable[Source]:
    for source in archive.members():
        if (is_alone and source is archive) or not _COMPANION.search(source.name):
            yield source


def read_file(
    name: str, batches: Iterable[Batch], number: int, keep: Callable[[pl.DataFrame], None]
) -> FileSummary:
    """Hand each piece of file `number` to `keep`.
    Raises InputError once most of it is unreadable.
    """
    summary = FileSummary(name, Layout(""), 0, None, 0, (), np.empty(0, np.uint64))
    hashes = [summary.line_hashes]
    for batch in batches:
        events = batch.events
        if len(events):
            first_row = number * ROWS_PER_FILE + summary.records
            keep(
                events.drop("line", strict=False).with_columns(
                    row=pl.int_range(first_row, first_row + len(events))
                )
            )
            hashes += [events["line"].to_numpy()] if "line" in events.columns else []
        summary = replace(
            summary,
            layout=summary.layout if summary.records else batch.layout,
            records=summary.records + len(events),
            first_time=summary.first_time if summary.records else _first_time(events),
            has_urls=summary.has_urls
            or (len(events) > 0 and events["url"].null_count() < len(events)),
            has_view_events=summary.has_view_events or _has_view_events(events),
            unreadable=summary.unreadable + batch.unreadable,
            examples=(summary.examples + batch.examples)[:MOST_EXAMPLES],
        )
        if summary.unreadable > summary.records:
            raise InputError(
                f"Most of {name} cannot be read ({summary.layout.format}): "
                f"{summary.unreadable:,} of "
                f"{summary.unreadable + summary.records:,} records lack a page, the right "
                "fields, or a time in a form that Navcore knows. "
                f"The first is: {''.join(summary.examples[:1])[:300]}"
            )
    return replace(summary, line_hashes=np.concatenate(hashes))


def _has_view_events(events: pl.DataFrame) -> bool:
    if "event" not in events.columns:
        return len(events) > 0
    return per_distinct(events["event"], is_view_event).any()


def _first_time(events: pl.DataFrame) -> int | None:
    return int(events["time"][0]) if len(events) and "time" in events.columns else None


def take_inventory(summaries: Sequence[FileSummary]) -> Inventory:
    """Raises InputError if the files hold nothing, or do not go together."""
    # Log rotation leaves empty files among full ones, so they are a fault only on their own.
    files = [summary for summary in summaries if summary.records]
    if not summaries:
        raise InputError("No file was given.")
    if not files:
        raise InputError(
            f"{summaries[0].name} "
            f"{'has a header but no rows' if summaries[0].layout.format else 'is empty'}."
        )
    for file in files:
        if (file.layout.ready_made, file.first_time is None) != (
            files[0].layout.ready_made,
            files[0].first_time is None,
        ):
            raise InputError(
                f"{files[0].name} ({files[0].layout.format}) and {file.name} "
                f"({file.layout.format}) cannot be joined: "
                "all files or none must be ready-made sessions, and all or none must have times."
            )
    return Inventory(
        tuple(file.layout for file in files),
        tuple(
            ReadPlan(file=file.name, format=file.layout.format, columns=file.layout.roles)
            for file in files
        ),
        sum(file.records + file.unreadable for file in files),
        sum(file.unreadable for file in files),
        tuple(example for file in files for example in file.examples)[:MOST_EXAMPLES],
        tuple(repeated_starts([summary.line_hashes for summary in summaries])),
        tuple(summary.first_time or 0 for summary in summaries),
        any(file.has_urls for file in files) and any(file.has_view_events for file in files),
    )
