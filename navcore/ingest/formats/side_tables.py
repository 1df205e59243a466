"""The two small tables that can go with sessions: a site's links, and coders' groupings."""

import csv
import io
from typing import NamedTuple

from navcore.core.errors import InputError
from navcore.core.wording import PATH_SEPARATOR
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


def read_codings(source: Source) -> list[Coding]:
    """The rows of a coding sheet that have a group filled in."""
    text = source.text()
    for separator in SEPARATORS:
        rows = iter(_rows(text, separator))
        header = next(
            (names for row in rows if {"path", "group"} <= {*(names := [*map(comparable, row)])}),
            None,
        )
        if header is None:
            continue
        records = (dict(zip(header, row, strict=False)) for row in rows)
        codings = [
            _coding(record) for record in records if record.get("group") and record.get("path")
        ]
        if not codings:
            raise InputError(f"No row of {source.name} has its group filled in.")
        return codings
    raise InputError(
        f"{source.name} is not a coding sheet: it needs the columns {', '.join(Coding._fields)}."
    )


def _coding(record: dict[str, str]) -> Coding:
    task, session, path, coder, group = (
        record.get(name, "").removeprefix("'") for name in Coding._fields
    )
    pages = tuple(page.strip() for page in path.split(PATH_SEPARATOR.strip()))
    return Coding(task, session, pages, coder or "coder", group.casefold())


def _rows(text: str, separator: str) -> list[list[str]]:
    try:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in reader]
    except csv.Error:
        return []
