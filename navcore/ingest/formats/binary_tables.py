"""Parquet files and Excel workbooks."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from navcore.core.errors import InputError
from navcore.core.settings.input import InputSettings
from navcore.ingest.detect.unsupported import refuse_lookalikes
from navcore.ingest.formats import delimited, exported, sequences
from navcore.ingest.formats.nested import flatten
from navcore.ingest.formats.table import read_table
from navcore.ingest.io.limits import check_parquet, check_text, check_workbook
from navcore.ingest.io.source import Source
from navcore.ingest.records import Batch

PARQUET_START = b"PAR1"


def read_parquet(source: Source, settings: InputSettings) -> Iterator[Batch]:
    content = source.whole()
    try:
        check_parquet(content, source.name)
        frame = pl.read_parquet(io.BytesIO(content))
        check_text(frame, len(content), source.name)
    except InputError:
        raise
    except (pl.exceptions.PolarsError, ValueError, OSError) as error:
        raise InputError(f"{source.name} is a damaged or cut-off Parquet file.") from error
    if exported.VERSION_FIELD in frame.columns:
        yield exported.from_views(frame, source.name)
    else:
        cells = flatten(frame, settings)
        yield read_table(cells, cells.columns, settings, source.name)


def read_workbook(source: Source, settings: InputSettings) -> Iterator[Batch]:
    """Every sheet that holds a table of events. Others, such as notes, are passed over."""
    import fastexcel

    batches, faults = [], []
    content = source.whole()
    try:
        check_workbook(content, source.name)
        book = fastexcel.read_excel(content)
        sheets = [
            book.load_sheet(name, header_row=None, dtypes="string") for name in book.sheet_names
        ]
        # As text, a sheet gets the same search for its header as any CSV file.
        texts = [
            sheet.to_polars().write_csv(include_header=False)
            for sheet in sheets
            if sheet.visible == "visible" and sheet.width
        ]
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"{source.name} is not a workbook that can be read. Save the table as xlsx or CSV."
        ) from error
    for text in texts:
        header = delimited.find_header(text, settings)
        try:
            batches += [delimited.read(text, header, settings, source.name)] if header else []
        except InputError as error:
            faults.append(error)
    if len(texts) == 1 and not batches and not faults:
        batches = [_as_sequences(texts[0], source.name)]
    if not batches:
        raise next(
            iter(faults),
            InputError(
                f"No sheet of {source.name} has a header with a page column that Navcore "
                "recognises."
            ),
        )
    # A sheet of totals is no loss, but a sheet of events that cannot be read would be.
    if serious := [fault for fault in faults if "report of totals" not in str(fault)]:
        raise serious[0]
    for number, batch in enumerate(batches):
        yield (
            replace(batch, events=_among_sheets(batch.events, number))
            if len(batches) > 1
            else batch
        )


def _as_sequences(text: str, file_name: str) -> Batch:
    refuse_lookalikes([line.rstrip(",") for line in delimited.first_lines(text, 200)], file_name)
    return sequences.read_sequences(text, file_name)


def _among_sheets(events: pl.DataFrame, number: int) -> pl.DataFrame:
    if "time" not in events.columns:  # ids such as 1, 2, 3 start again on every sheet
        return events.with_columns(pl.col(pl.UInt64) ^ number)
    if "identity" in events.columns:
        return events
    # A sheet that is a copy of another, or of some of its rows, must not count twice.
    occurrence = pl.int_range(pl.len(), dtype=pl.UInt64).over("line")
    return events.with_columns(identity=pl.col("line") ^ occurrence)
