"""Delimited text to a table of strings: the header is the first line that names known columns."""

import csv
import io
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import polars as pl

from navcore.core.errors import InputError
from navcore.core.settings.input import InputSettings
from navcore.ingest.detect.columns import assign_roles
from navcore.ingest.formats.cells import as_lines
from navcore.ingest.formats.json_objects import holds_json
from navcore.ingest.formats.nested import flatten
from navcore.ingest.formats.path_table import step_columns
from navcore.ingest.formats.table import read_table
from navcore.ingest.io.limits import check_size
from navcore.ingest.records import Batch

SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 50
# A spreadsheet may pad the header with thousands.
_UNNAMED_COLUMNS = 50
# A tab-separated cell that starts with a quote, and reaches the next tab without ending in one.
_OPEN_QUOTE = re.compile(r'[\t\n]"(?![^\t]*" *[\t\n])')


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    names: list[str]


def first_lines(text: str, count: int) -> list[str]:
    return text[: 2**17].split("\n")[:count]


def find_header(text: str, settings: InputSettings) -> Header | None:
    """The line and separator that give the most known names, so titles above it do no harm."""
    best, best_roles = None, 0
    lines = first_lines(text, _LINES_ABOVE_HEADER)
    for number, line in enumerate(lines):
        for separator in SEPARATORS:
            names = _cells(line, separator)
            roles = assign_roles(names, settings) | {
                f"column {place}": place for place in step_columns(names)
            }
            below = (_cells(row, separator) for row in lines[number + 1 :] if row.strip())
            if len(roles) > best_roles and _heads_a_table(names, roles, below):
                width = max(at for at, name in enumerate(names) if name) + _UNNAMED_COLUMNS
                best, best_roles = Header(number, separator, names[:width]), len(roles)
    return best


def read(text: str, header: Header, settings: InputSettings, file_name: str) -> Batch:
    cells, overlong = _read_cells(text, header, file_name)
    names = list(header.names)
    for place, name in enumerate(header.names):
        if holds_json(name):
            inner = flatten(cells.select(pl.nth(place).alias(name)), settings)
            cells, names = cells.hstack(inner), names + inner.columns
    return read_table(cells, names, settings, file_name).with_unreadable(as_lines(overlong))


def _read_cells(text: str, header: Header, file_name: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows that fit the header, and those with cells past its end. Columns go by position."""
    width = len(header.names)
    body = "".join(text.split("\n", header.line + 1)[header.line + 1 :])
    check_size(file_name, 0, cells=width * body.count("\n"))
    cells = _split(_without_padding(body, header.separator), header.separator, width + 1, file_name)
    cells = cells.select(pl.all().str.strip_chars().replace("", None))
    repeats_header = pl.all_horizontal(
        pl.col(str(position)).eq_missing(name or None) for position, name in enumerate(header.names)
    )
    cells = cells.filter(
        pl.any_horizontal(pl.all().is_not_null()), ~repeats_header, pl.first().ne_missing("```")
    )
    fits = pl.col(str(width)).is_null()
    return cells.filter(fits).drop(str(width)), cells.filter(~fits)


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


def _without_padding(body: str, separator: str) -> str:
    """A space between a separator and an opening quote would hide the quote."""
    padded = f'{separator} "'
    return body.replace(padded, f'{separator}"') if padded in body else body


def _cells(line: str, separator: str) -> list[str]:
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in row]


def _heads_a_table(names: list[str], roles: dict[str, int], below: Iterable[list[str]]) -> bool:
    """A session such as `home,search,page,user` has known words too, but no rows to match it."""
    if not roles.keys() & {"page", "event", "sequence", "request"} and len(roles) < 2:
        return False
    if len(names) == 1:
        return "sequence" in roles or names[0].casefold() in ("path", "page", "url")
    if len(roles) >= 3:
        return True
    rows = [row for row in below if row != names and any(row)]
    same_width = sum(sum(map(bool, names)) <= len(row) <= len(names) for row in rows) >= 0.7 * len(
        rows
    )
    echoes = sum(not set(filter(None, names)).isdisjoint(row) for row in rows)
    return same_width and echoes * 2 <= len(rows)
