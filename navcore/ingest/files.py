"""Reading files one after another: first the plan of each, then its events."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import polars as pl

from navcore.core.errors import InputError
from navcore.core.settings.input import InputSettings
from navcore.core.threads import in_order
from navcore.ingest.detect import times
from navcore.ingest.detect.file_format import (
    LogFormat,
    first_lines,
    log_format_of,
    table_in_frame,
    table_in_text,
)
from navcore.ingest.detect.sequences import plan_sequences
from navcore.ingest.detect.table_plan import plan_table
from navcore.ingest.formats import access_log, exported, sequences
from navcore.ingest.formats.cells import Cutter, LineFormat, Table, as_lines
from navcore.ingest.formats.events import convert_paths, convert_rows, convert_table
from navcore.ingest.formats.field_logs import W3CFields, with_their_headers
from navcore.ingest.formats.times import parse_times
from navcore.ingest.formats.typed_tables import PARQUET_START, read_parquet
from navcore.ingest.io import source as sources
from navcore.ingest.io.lines import Lines
from navcore.ingest.io.source import Source
from navcore.ingest.plan import ReadPlan
from navcore.ingest.records import Batch, MisfitError, NoVisitsError


@dataclass(frozen=True)
class Bundle:
    """One file, or several small logs in one format. Each step of reading has a fixed cost."""

    files: list[Source]
    log_format: LogFormat | None = None
    # Why the file cannot be read, if its first bytes already show that.
    refusal: InputError | None = None

    def blocks(self) -> Iterator[bytes]:
        blocks = (block for file in self.files for block in file.blocks())
        is_w3c = self.log_format and isinstance(self.log_format.lines, W3CFields)
        return with_their_headers(blocks) if is_w3c else blocks

    def lines(self, block: bytes | list[bytes]) -> Lines:
        lines = Lines(block) if isinstance(block, bytes) else Lines.of_files(block)
        return self.log_format.unwrapped(lines) if self.log_format else lines

    def pieces(self) -> Iterable[bytes | list[bytes]]:
        """What `lines` takes, so that it can run beside the reading of the next piece."""
        return self.blocks() if len(self.files) == 1 else [[file.whole() for file in self.files]]


def bundles(files: Iterable[Source], settings: InputSettings) -> Iterator[Bundle]:
    held, size = Bundle([]), 0
    for file in files:
        try:
            bundle = Bundle([file], log_format_of(file.head(), settings, file.name))
        except (NoVisitsError, MisfitError) as error:
            bundle = Bundle([file], refusal=error)
        joins = bundle.log_format and file.is_unpacked
        fits = joins and size + file.stored_size <= sources.BLOCK_BYTES
        if held.files and not (fits and bundle.log_format == held.log_format):
            yield held
            held, size = Bundle([]), 0
        if not joins:
            yield bundle
            continue
        held = held if held.files else replace(bundle, files=[])
        held.files.append(file)
        size += file.stored_size
    if held.files:
        yield held


def read_bundle(bundle: Bundle, settings: InputSettings) -> tuple[ReadPlan, Iterable[Batch]]:
    """Raises NoVisitsError if the files are about something else."""
    first, log_format = bundle.files[0], bundle.log_format
    if bundle.refusal:
        raise bundle.refusal
    if log_format is None:
        plan, batch = _read_whole(first, settings)
        return plan, [batch]
    if isinstance(log_format.lines, access_log.AccessLog):
        plan = _plan_access_log(bundle, log_format.title, settings)
        return plan, access_log.read(bundle.pieces(), bundle.lines, plan)
    sample, cut = survey(bundle, log_format.lines)
    plan = plan_table(_with_rows(sample, first.name), settings, first.name)
    plan = plan.changed(format=log_format.title.replace(log_format.lines.title, plan.format))
    wanted = plan.columns_in_use()

    def convert(piece: bytes | list[bytes]) -> Batch:
        lines = bundle.lines(piece)
        cells = cut(lines, wanted)
        if plan.ready_made:
            return _paths_by_line(lines, cells, plan)
        return lines.batch(*convert_rows(cells, plan))

    return plan, in_order(convert, bundle.pieces())


def survey(bundle: Bundle, line_format: LineFormat) -> tuple[Table, Cutter]:
    files = bundle.files[:: len(bundle.files) // 200 + 1]
    blocks = (
        bundle.blocks() if len(files) == 1 else [Lines.of_files([f.whole() for f in files]).content]
    )
    pieces = [Lines(piece).content for piece in line_format.excerpts(blocks)]
    cells, cut = line_format.survey(bundle.lines(b"".join(pieces)))
    if cells.width:
        cells = cells.filter(pl.any_horizontal(pl.all().is_not_null()))
    return Table(cells, line_format.title), cut


def _paths_by_line(lines: Lines, cells: pl.DataFrame, plan: ReadPlan) -> Batch:
    events, readable = convert_paths(cells, plan, *lines.file_column())
    return Batch(events, lines.batch(cells, readable).unreadable)


def _plan_access_log(bundle: Bundle, title: str, settings: InputSettings) -> ReadPlan:
    stamps = access_log.stamps_in(bundle.lines(bundle.files[0].head()))
    plan = ReadPlan(
        file=bundle.files[0].name,
        format=title,
        columns=access_log.COLUMNS,
        time_layout=times.time_layout(stamps),
        date_order=times.date_order(stamps, settings.date_order),
    )
    is_reversed = times.runs_backwards(parse_times(stamps, plan))
    found = "newest-first" if is_reversed else "oldest-first"
    return plan.changed(row_order=found if settings.row_order == "auto" else settings.row_order)


def _read_whole(file: Source, settings: InputSettings) -> tuple[ReadPlan, Batch]:
    head = file.head()
    if head.startswith(PARQUET_START):
        return read_typed(read_parquet(file), settings, file.name)
    if exported.recognises("".join(first_lines(head, 1))):
        return exported.read(file)
    text = file.text().replace("\xa0", " ").replace("\0", "")
    if not text.strip():
        raise NoVisitsError(f"{file.name} is empty.", "empty")
    if sequences.MSWEB.search(text, 0, 2**18):
        return sequences.read_msweb(text, file.name)
    is_msnbc = sequences.MSNBC.match(text)
    if not is_msnbc and (table := table_in_text(text, settings, file.name)):
        return _read_table(table, settings, file.name)
    paths = sequences.paths_in(text)
    plan = plan_sequences(paths, settings, file.name)
    plan = plan.changed(format="UCI MSNBC") if is_msnbc else plan
    return plan, sequences.read_sequences(text, paths, plan)


def read_typed(frame: pl.DataFrame, settings: InputSettings, name: str) -> tuple[ReadPlan, Batch]:
    if exported.VERSION_FIELD in frame.columns:
        return exported.from_views(frame, name)
    return _read_table(table_in_frame(frame, settings), settings, name)


def _read_table(table: Table, settings: InputSettings, name: str) -> tuple[ReadPlan, Batch]:
    plan = plan_table(_with_rows(table, name), settings, name)
    return plan, convert_table(table, plan)


def _with_rows(table: Table, name: str) -> Table:
    if len(table.misfits) > len(table.cells):
        raise InputError(
            f"Most rows of {name} have more cells than its header. The first is: "
            f"{as_lines(table.misfits.head(1)).item()[:300]}"
        )
    if table.cells.is_empty():
        state = "has a header but no rows" if table.cells.width else "is empty"
        raise NoVisitsError(f"{name} {state}.", "empty")
    return table
