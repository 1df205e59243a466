"""Reading files into one table of events. No rule is applied, so rules can change without it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from navcore.core.arrays import Ints
from navcore.core.errors import InputError
from navcore.core.progress import Progress, silent
from navcore.core.settings.input import InputSettings
from navcore.ingest.detect.times import OpenDateOrderError
from navcore.ingest.files import bundles, read_bundle, read_typed
from navcore.ingest.formats.cells import mostly
from navcore.ingest.formats.typed_tables import Frame, as_polars
from navcore.ingest.inventory import FileSummary, Reading, take_inventory, until_settled
from navcore.ingest.io.categories import in_categories_of, per_distinct
from navcore.ingest.io.limits import MAX_RECORDS
from navcore.ingest.io.source import Source
from navcore.ingest.plan import ReadPlan
from navcore.ingest.records import (
    MOST_EXAMPLES,
    ROWS_PER_FILE,
    Batch,
    MisfitError,
    NoVisitsError,
    Records,
    is_view_event,
)

__all__ = ["Frame", "read_files", "read_frame", "read_sources"]

Keep = Callable[[pl.DataFrame], None]


def read_sources(
    sources: Sequence[Source], settings: InputSettings, progress: Progress = silent
) -> Records:
    def read(reading: Reading) -> Records:
        pieces: list[pl.DataFrame] = []
        place = 0

        def files() -> Iterator[Source]:
            nonlocal place
            for place, source in enumerate(sources):  # noqa: B007
                yield from source.members()

        def keep(events: pl.DataFrame) -> None:
            pieces.append(in_categories_of(pieces, events))
            if (count := sum(map(len, pieces))) > MAX_RECORDS:
                raise InputError(
                    f"An upload is limited to {MAX_RECORDS:,} records. For more, run navcore "
                    "sessions FILE... --out sessions.parquet, and upload that."
                )
            progress(place / len(sources), f"Reading {sources[place].name}: {count:,} records")

        inventory = take_inventory(read_files(files(), reading, keep), reading)
        return Records(pl.concat(pieces, how="diagonal_relaxed", rechunk=True), inventory)

    return until_settled(read, settings)


def read_frame(frame: Frame, settings: InputSettings) -> Records:
    """Read a pandas or Polars table as a file with the same columns would be read."""
    plan, batch = read_typed(as_polars(frame), settings, "The table")

    def read(reading: Reading) -> Records:
        pieces: list[pl.DataFrame] = []
        summaries = _account_for([plan], [batch], 0, reading, pieces.append)
        inventory = take_inventory(summaries, reading)
        return Records(in_categories_of([], pieces[0]), inventory)

    return until_settled(read, settings)


def read_files(
    files: Iterable[Source], reading: Reading, keep: Keep, first_number: int = 0
) -> list[FileSummary]:
    """Hand the events to `keep`, a piece at a time. The files are numbered from `first_number`."""
    summaries: list[FileSummary] = []
    for bundle in bundles(files, reading.settings):
        number, names = first_number + len(summaries), [file.name for file in bundle.files]
        try:
            if number in reading.strays:
                raise NoVisitsError(f"{names[0]} is plain text.", "plain text")
            plan, batches = read_bundle(bundle, reading.settings)
        except (NoVisitsError, MisfitError, OpenDateOrderError) as error:
            if isinstance(error, MisfitError) and reading.fits_others:
                plain = replace(reading, settings=reading.settings.for_any_file())
                summaries += read_files(bundle.files, plain, keep, number)
                continue
            kind = error.kind if isinstance(error, NoVisitsError) else ""
            plans = [ReadPlan(file=name, format="", passed_over=kind) for name in names]
            summaries += (FileSummary(plan, error.with_traceback(None)) for plan in plans)
        else:
            plans = [plan.changed(file=name) for name in names]
            is_noisy = bool(bundle.log_format and bundle.log_format.has_other_messages(plan))
            summaries += _account_for(plans, batches, number, reading, keep, is_noisy=is_noisy)
    return summaries


def _account_for(
    plans: Sequence[ReadPlan],
    batches: Iterable[Batch],
    first_number: int,
    reading: Reading,
    keep: Keep,
    *,
    is_noisy: bool = False,
) -> list[FileSummary]:
    """Number the rows, and count them for each file. Raises InputError once most are unreadable.

    A log that `is_noisy` holds whatever else the server printed.
    """
    summaries = [FileSummary(plan) for plan in plans]
    for batch in batches:
        events = batch.events
        sizes, lost = (_sizes(table, len(plans)) for table in (events, batch.unreadable))
        starts = np.cumsum(sizes) - sizes
        firsts = (first_number + np.arange(len(plans))) * ROWS_PER_FILE + summaries[0].records
        rows = np.arange(len(events))
        rows += np.repeat(firsts - starts, sizes) if plans[1:] else firsts
        times, lines = (
            events[n].to_numpy() if n in events.columns else None for n in ("time", "line")
        )
        has_urls, has_view_events = _marks(events, plans[0])
        for summary, start, size in zip(summaries, starts.tolist(), sizes.tolist(), strict=True):
            if size and times is not None and not summary.records:
                summary.first_time = int(times[start])
            if size and lines is not None:
                summary.line_hashes.append(lines[start : start + size])
            summary.records += size
            summary.has_urls |= has_urls
            summary.has_view_events |= has_view_events
        for place in np.flatnonzero(lost):
            texts = batch.unreadable["text"].slice(lost[:place].sum(), lost[place])
            summary = summaries[place]
            summary.unreadable += len(texts)
            summary.examples += tuple(
                texts.head(MOST_EXAMPLES - len(summary.examples)).str.head(500)
            )
        _check_readable(summaries, is_noisy=is_noisy)
        if len(events):
            events = _with_logins(events.with_columns(row=rows), summaries[0], reading)
            if plans[0].row_order == "newest-first":
                events = events.with_columns(
                    step9=-(pl.col("row") % ROWS_PER_FILE).cast(pl.Float64)
                )
            keep(events.drop("line", "file", "alias", strict=False))
    return summaries


def _sizes(table: pl.DataFrame, files: int) -> Ints:
    if "file" not in table.columns:
        return np.array([len(table)] + [0] * (files - 1))
    return np.bincount(table["file"].to_numpy(), minlength=files)


def _marks(events: pl.DataFrame, plan: ReadPlan) -> tuple[bool, bool]:
    """Whether the events have pages, and whether some say that they are page views."""
    if events.is_empty():
        return False, False
    has_urls = mostly(events["url"], "^/|://") if plan.ready_made else events["url"].count() > 0
    if "event" not in events.columns:
        return has_urls, True
    return has_urls, per_distinct(events["event"], is_view_event).any()


def _check_readable(summaries: Sequence[FileSummary], *, is_noisy: bool) -> None:
    """Small logs are judged together, for one of them may hold little but a broken line."""
    read = sum(summary.records for summary in summaries)
    lost = sum(summary.unreadable for summary in summaries)
    if lost > read * (100 if is_noisy else 1):
        worst = max(summaries, key=lambda summary: summary.unreadable)
        raise InputError(
            f"Most of {worst.plan.file} cannot be read ({worst.plan.format}): "
            f"{worst.unreadable:,} of {worst.unreadable + worst.records:,} records lack a page, "
            "the right fields, or a time in a form that Navcore knows. "
            f"The first is: {worst.examples[0][:300]}"
        )


def _with_logins(events: pl.DataFrame, summary: FileSummary, reading: Reading) -> pl.DataFrame:
    """The first pass notes which ids are one visitor's, and the second joins them."""
    if reading.aliases is not None and "visitor" in events.columns:
        aliases, visitors = reading.aliases
        return events.with_columns(pl.col("visitor").replace(aliases, visitors))
    if "alias" in events.columns and events["alias"].count():
        pairs = events.select("alias", "visitor").drop_nulls()
        summary.aliases.append(pairs.unique("alias", keep="first", maintain_order=True))
    return events
