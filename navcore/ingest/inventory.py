"""What only all the files together can show: overlaps, logins, the date order, and strays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from navcore.core.errors import InputError
from navcore.core.settings.input import InputSettings
from navcore.core.wording import listed
from navcore.ingest.detect.sequences import SEQUENCES
from navcore.ingest.detect.times import OpenDateOrderError
from navcore.ingest.formats import access_log
from navcore.ingest.formats.pattern_logs import GIVEN_FORMAT
from navcore.ingest.io.overlap import repeated_rows, repeated_starts
from navcore.ingest.plan import ReadPlan
from navcore.ingest.records import MOST_EXAMPLES, Inventory, MisfitError

Result = TypeVar("Result")


@dataclass
class FileSummary:
    plan: ReadPlan
    # What would be said if this file were the only one.
    refusal: InputError | None = None
    records: int = 0
    unreadable: int = 0
    examples: tuple[str, ...] = ()
    first_time: int | None = None
    line_hashes: list[NDArray[np.uint64]] = field(default_factory=list)
    # Pairs of an `alias` and the `visitor` that it stands for.
    aliases: list[pl.DataFrame] = field(default_factory=list)
    # These two hold for the whole bundle.
    has_urls: bool = False
    has_view_events: bool = False


@dataclass(frozen=True, eq=False)
class Reading:
    """The settings, and what an earlier pass over the files has shown."""

    settings: InputSettings
    aliases: pl.DataFrame | None = None
    # The numbers of the text files that lie among logs.
    strays: frozenset[int] = frozenset()
    # Whether some file has what the settings name, so that those without are read unaided.
    fits_others: bool = False


class _ReadAgain(Exception):
    def __init__(self, reading: Reading) -> None:
        self.reading = reading


def until_settled(read: Callable[[Reading], Result], settings: InputSettings) -> Result:
    """`read` calls `take_inventory`, which now and then has it start again, better informed."""
    reading = Reading(settings)
    while True:
        try:
            return read(reading)
        except _ReadAgain as again:
            reading = again.reading


def take_inventory(summaries: Sequence[FileSummary], reading: Reading) -> Inventory:
    """Raises InputError if the files hold nothing, or do not go together."""
    files = [summary for summary in summaries if summary.records]
    _settle(summaries, reading)
    if not files:
        raise _nothing_to_read(summaries)
    for file in files:
        kinds = [(one.plan.ready_made, one.first_time is None) for one in (files[0], file)]
        if kinds[0] != kinds[1]:
            raise InputError(
                f"{files[0].plan.file} ({files[0].plan.format}) and {file.plan.file} "
                f"({file.plan.format}) cannot be joined: "
                "all files or none must be ready-made sessions, and all or none must have times."
            )
    logs, tables = (
        {
            number: np.concatenate(file.line_hashes)
            if file.line_hashes[1:]
            else file.line_hashes[0]
            for number, file in enumerate(summaries)
            if file.line_hashes and len(files) > 1 and ("status" in file.plan.columns) == is_log
        }
        for is_log in (True, False)
    )
    passed_over = (
        ReadPlan(file=file.plan.file, format="", passed_over=_kind_of(file))
        for file in summaries
        if not file.records
    )
    return Inventory(
        (*(file.plan for file in files), *passed_over),
        sum(file.records + file.unreadable for file in summaries),
        sum(file.unreadable for file in summaries),
        tuple(example for file in summaries for example in file.examples)[:MOST_EXAMPLES],
        np.concatenate([np.empty(0, np.int64), *repeated_starts(logs), *repeated_rows(tables)]),
        tuple(summary.first_time or 0 for summary in summaries),
        any(file.has_urls for file in files) and any(file.has_view_events for file in files),
    )


def _kind_of(unused: FileSummary) -> str:
    return unused.plan.passed_over or ("unreadable" if unused.unreadable else "empty")


def _settle(summaries: Sequence[FileSummary], reading: Reading) -> None:
    if misfits := [one.refusal for one in summaries if isinstance(one.refusal, MisfitError)]:
        if not any(_follows_settings(one.plan, reading.settings) for one in summaries):
            raise misfits[0]
        raise _ReadAgain(replace(reading, fits_others=True))
    if asking := [one.refusal for one in summaries if isinstance(one.refusal, OpenDateOrderError)]:
        orders = {summary.plan.date_order for summary in summaries} - {""}
        if len(orders) != 1:
            raise asking[0]
        raise _ReadAgain(
            replace(reading, settings=reading.settings.changed(date_order=orders.pop()))
        )
    # Any list of words passes for sequences, so beside logs it takes URLs to be one.
    if any(summary.records and not summary.plan.ready_made for summary in summaries):
        strays = {
            number
            for number, summary in enumerate(summaries)
            if summary.plan.format == SEQUENCES and not summary.has_urls
        }
        if strays:
            raise _ReadAgain(replace(reading, strays=frozenset(strays)))
    pairs = [pairs for summary in summaries for pairs in summary.aliases]
    if reading.aliases is None and pairs:
        aliases = pl.concat(pairs).unique("alias", keep="first")
        raise _ReadAgain(replace(reading, aliases=aliases))


def _follows_settings(plan: ReadPlan, settings: InputSettings) -> bool:
    if settings.log_format:
        return plan.format.startswith(GIVEN_FORMAT)
    return bool(plan.columns) and plan.columns != access_log.COLUMNS


def _nothing_to_read(summaries: Sequence[FileSummary]) -> InputError:
    if not summaries:
        return InputError("No file was given.")
    # Log rotation leaves empty files, and they are seldom the point.
    first, *others = sorted(summaries, key=lambda file: file.plan.passed_over in ("", "empty"))
    message = str(first.refusal or f"{first.plan.file} is empty.")
    if others:
        names = [file.plan.file for file in others]
        rest = listed(names if len(names) <= 4 else [*names[:3], f"{len(names) - 3:,} more"])
        message += f"\nThere are no visits in {rest} either."
    return InputError(message)
