"""A small file can describe a huge table. Its size is checked before any memory is spent on it."""

import io
import zipfile
from collections.abc import Iterator

import polars as pl

from navcore.core.errors import InputError

MAX_RECORDS = 40_000_000
MAX_CELLS = 400_000_000
# The workbook reader keeps the whole rectangle up to the last filled cell.
MAX_SHEET_CELLS = 60_000_000
# A text that is stored once may fill any number of cells.
MAX_TEXT_EXPANSION, _TEXT_ALWAYS_ALLOWED = 200, 2**30
_SHARED_TEXT_CELL = r"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>\s*\d+"""
_FILLED_CELL = r'<(?:\w+:)?c [^>]*\br="[A-Z]{1,3}\d+"(?:[^>]*[^/>])?>'


def check_size(file_name: str, records: int, cells: int = 0) -> None:
    for count, limit, unit in ((records, MAX_RECORDS, "records"), (cells, MAX_CELLS, "cells")):
        if count > limit:
            raise InputError(
                f"{file_name} holds {count:,} {unit}, and the limit for one file that is no log "
                f"is {limit:,}. Split it into several files."
            )


def check_parquet(content: bytes, file_name: str) -> None:
    """Raises ValueError or OSError if the file is damaged."""
    import pyarrow.parquet

    footer = pyarrow.parquet.read_metadata(io.BytesIO(content))
    groups = map(footer.row_group, range(footer.num_row_groups))
    cells = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
    check_size(file_name, footer.num_rows, cells)


def check_text(frame: pl.DataFrame, stored: int, file_name: str) -> None:
    """For a table just read from Parquet, whose cells still share their texts."""
    _check_text_size(sum(map(_text_size, frame)), stored, file_name)


def _text_size(column: pl.Series) -> int:
    if isinstance(column.dtype, pl.Struct):
        return sum(map(_text_size, column.struct.unnest()))
    if isinstance(column.dtype, pl.Map):
        return _text_size(column.map.entries())
    if isinstance(column.dtype, pl.List | pl.Array):
        return _text_size(column.explode())
    if isinstance(column.dtype, pl.Categorical | pl.Enum):
        return int(column.cat.len_bytes().cast(pl.Int64).sum())
    return int(column.estimated_size()) if column.dtype in (pl.String, pl.Binary) else 0


def _check_text_size(size: int, stored: int, file_name: str) -> None:
    if size > max(_TEXT_ALWAYS_ALLOWED, MAX_TEXT_EXPANSION * stored):
        raise InputError(
            f"The cells of {file_name} hold {size / 2**30:,.1f} GB of text, and the limit is "
            f"{MAX_TEXT_EXPANSION} times the size of the file. Leave out its longest columns, or "
            "split it into several files."
        )


def check_workbook(content: bytes, file_name: str) -> None:
    archive = zipfile.ZipFile(io.BytesIO(content))

    def parts(kind: str) -> Iterator[pl.Series]:
        names = (name for name in archive.namelist() if kind in name.lower())
        return (pl.Series([archive.read(name).decode(errors="replace")]) for name in names)

    shared = next(parts("sharedstrings.xml"), pl.Series([""]))
    sizes = shared.str.replace_all(r"<(\w+:)?si\b", "\0").str.split("\0").explode().str.len_bytes()
    text_size = 0
    for sheet in parts("worksheets/"):
        uses = sheet.str.extract_all(_SHARED_TEXT_CELL).explode().str.extract(r"(\d+)$")
        numbers = uses.cast(pl.UInt32, strict=False).drop_nulls() + 1
        text_size += int(sizes.gather(numbers.filter(numbers < len(sizes))).cast(pl.Int64).sum())
        _check_text_size(text_size, len(content), file_name)
        places = (
            sheet.str.extract_all(_FILLED_CELL).explode().str.extract(r'\br="(\w+)"').drop_nulls()
        )
        if places.is_empty():
            continue
        row = max(places.str.replace(r"^\D+", "").cast(pl.Int64, strict=False).fill_null(0))
        column = max(places.str.strip_chars_end("0123456789").unique(), key=_column_number)
        if row * _column_number(column) > MAX_SHEET_CELLS:
            raise InputError(
                f"A sheet of {file_name} reaches to row {row:,} and column {column}, and the limit "
                f"is {MAX_SHEET_CELLS:,} cells. Delete any stray cell there, or save it as CSV."
            )


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))
