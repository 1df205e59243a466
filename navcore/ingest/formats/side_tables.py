"""The two small tables that can go with sessions: a site's links, and coders' groupings."""

import csv
import io
from collections.abc import Iterator
from typing import NamedTuple

from navcore.core.errors import InputError
from navcore.ingest.formats.delimited import SEPARATORS
from navcore.ingest.formats.presets import comparable
from navcore.ingest.io.source import Source

_LINK_HEADERS = {"source", "from", "frompage", "sourcepage", "linksource", "src", "page"}


class Coding(NamedTuple):
    task: str
    session: str
    path: tuple[str, ...]
    coder: str
    group: str


class FilledSheet(NamedTuple):
    name: str
    # The cells of each row that has a group, by the `comparable` names of their columns.
    rows: list[dict[str, str]]


def read_links(source: Source) -> list[tuple[str, str]]:
    """Two pages a line: the one that holds the link, and the one it leads to."""
    text = source.text()
    readings = (
        [
            (row[0], row[1])
            for row in _rows(text, separator)
            if len(row) > 1 and all(row[:2]) and not row[0].startswith("#")
        ]
        for separator in "\t;,| "
    )
    lines = sum(1 for line in text.split("\n") if line.strip() and not line.startswith("#"))
    links = next((links for links in readings if len(links) * 2 > lines), [])
    if links and comparable(links[0][0]) in _LINK_HEADERS:
        del links[0]
    if not links:
        raise InputError(f"{source.name} holds no links. Each line needs two pages: from and to.")
    return links


def read_coding_sheets(source: Source) -> Iterator[FilledSheet]:
    """A file, or each sheet of a workbook that has a group filled in."""
    tables = [(member.name, _records(member.text())) for member in source.members()]
    sheets = [(name, records) for name, records in tables if records is not None]
    if not sheets:
        raise InputError(
            f"{source.name} is not a coding sheet: it needs the columns "
            f"{', '.join(Coding._fields)}."
        )
    if not any(record.get("group") for _, records in sheets for record in records):
        raise InputError(f"No row of {source.name} has its group filled in.")
    for name, records in sheets:
        # People write their name once, and it holds for the rows below.
        coder = next((record["coder"] for record in records if record.get("coder")), "")
        for record in records:
            record["coder"] = coder = record.get("coder") or coder
        if filled := [record for record in records if record.get("group")]:
            yield FilledSheet(name, filled)


def _records(text: str) -> list[dict[str, str]] | None:
    for separator in SEPARATORS:
        rows = iter(_rows(text, separator))
        header = next(
            (names for row in rows if {"path", "group"} <= {*(names := [*map(comparable, row)])}),
            None,
        )
        if header is not None:
            cells = ([cell.removeprefix("'") for cell in row] for row in rows)
            return [dict(zip(header, row, strict=False)) for row in cells]
    return None


def _rows(text: str, separator: str) -> list[list[str]]:
    try:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in reader]
    except csv.Error:
        return []
