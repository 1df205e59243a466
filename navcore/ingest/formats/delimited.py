"""Delimited text to a table of strings."""

import csv
import io
import re
from contextlib import suppress
from dataclasses import dataclass

import polars as pl

from navcore.core.errors import InputError
from navcore.ingest.formats.cells import Table
from navcore.ingest.io.limits import check_size

SEPARATORS = ",;\t|"
# A tab-separated cell that starts with a quote, and reaches the next tab without ending in one.
_OPEN_QUOTE = re.compile(r'[\t\n]"(?![^\t]*" *[\t\n])')


@dataclass(frozen=True)
class Dialect:
    separator: str
    # The number of lines above the first row, and the header's cells, which may be empty.
    skipped: int
    header: list[str]


def cells_of(line: str, separator: str) -> list[str]:
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in row]


def read_delimited(text: str, dialect: Dialect, file_name: str) -> Table:
    """A column without a name is called by its number, and left out if it is empty too."""
    header, separator = dialect.header, dialect.separator
    body = "".join(text.split("\n", dialect.skipped)[dialect.skipped :])
    check_size(file_name, 0, cells=len(header) * body.count("\n"))
    if separator == " ":  # columns may be aligned
        body = re.sub(r"(?m)^ +| +(?= |$)", "", body)
    # A space between a separator and an opening quote would hide the quote.
    body = body.replace(f'{separator} "', f'{separator}"') if '"' in body else body
    cells = _split(body, separator, len(header) + 1, file_name)
    cells = cells.select(pl.all().str.strip_chars().replace("", None))
    repeats_header = pl.all_horizontal(
        pl.nth(place).eq_missing(name or None) for place, name in enumerate(header)
    )
    cells = cells.filter(
        pl.any_horizontal(pl.all().is_not_null()), ~repeats_header, pl.first().ne_missing("```")
    )
    fits = cells.to_series(-1).is_null()
    columns: dict[str, pl.Series] = {}
    for place, (name, column) in enumerate(zip(header, cells.filter(fits), strict=False), 1):
        if name or column.null_count() < len(column):
            columns[f"column {place}" if not name or name in columns else name] = column
    return Table(pl.DataFrame(columns), misfits=cells.filter(~fits), has_header=any(header))


def _split(body: str, separator: str, width: int, file_name: str) -> pl.DataFrame:
    def parsed(text: str, quote: str | None) -> pl.DataFrame:
        # The widest row comes first, because it sets the number of columns.
        content = f"{separator.join(map(str, range(width)))}\n{text}".encode()
        return pl.read_csv(
            content,
            separator=separator,
            infer_schema=False,
            truncate_ragged_lines=True,
            quote_char=quote,
        )

    # Many programs write tab-separated cells as they are, quotes and all.
    if separator == "\t" and _OPEN_QUOTE.search(f"\n{body}\n"):
        return parsed(body, None)
    with suppress(pl.exceptions.PolarsError):
        return parsed(body, '"')
    # Python's reader takes a quote inside a cell, as in 24" monitor.
    reader, tidy = csv.reader(io.StringIO(body), delimiter=separator, strict=True), io.StringIO()
    try:
        csv.writer(tidy, delimiter=separator, lineterminator="\n").writerows(reader)
    except csv.Error as error:
        raise InputError(
            f"{file_name} is not valid CSV: a quote is left open by row {reader.line_num} "
            f"({error})."
        ) from error
    return parsed(tidy.getvalue(), '"')
