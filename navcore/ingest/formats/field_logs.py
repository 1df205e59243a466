"""Logs of separated fields: W3C (IIS, CloudFront), AWS load balancers and Snowplow."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

import polars as pl

from navcore.ingest.formats.cells import Cutter
from navcore.ingest.io.lines import Lines, excerpt, lines_at

FIELDS_MARK = b"#Fields:"
_FIELDS_LINE = re.compile(rb"#Fields:(.*)")
_EXCERPT_BYTES = 2**15


@dataclass(frozen=True, eq=False)
class FixedFields:
    """A format without a header."""

    title: str
    # What its lines match.
    pattern: str
    separator: str
    fields: Mapping[int, str]
    # The last field that every version of the format has.
    needed: int

    def excerpts(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        return (excerpt(block, 8, _EXCERPT_BYTES) for block in islice(blocks, 1))

    def survey(self, lines: Lines) -> tuple[pl.DataFrame, Cutter]:
        return self._cut(lines, self.fields.values()), self._cut

    def _cut(self, lines: Lines, wanted: Collection[str]) -> pl.DataFrame:
        fields = {place: name for place, name in self.fields.items() if name in wanted}
        return _cells(lines.without_escaped_quotes(), self.separator, fields, self.needed)


FIXED_FIELDS = (
    FixedFields(
        "AWS load balancer log",
        r'(https?|h2|grpcs|wss?) \d{4}-\d\d-\d\dT\S+ (?:\S+ ){10}"',
        " ",
        {1: "time", 3: "client:port", 8: "elb_status_code", 11: "sent_bytes", 12: "request"}
        | {13: "user_agent", 21: "request_creation_time"},
        needed=14,
    ),
    FixedFields(  # the classic one
        "AWS load balancer log",
        r'\d{4}-\d\d-\d\dT\S+ \S+ \S+:\d+ (?:\S+ ){8}"',
        " ",
        {0: "time", 2: "client:port", 7: "elb_status_code", 10: "sent_bytes", 11: "request"}
        | {12: "user_agent"},
        needed=11,
    ),
    FixedFields(
        "Snowplow events",
        r"([^\t]*\t){3}\d[^\t]*(\t[^\t]*){127}$",
        "\t",
        {3: "collector_tstamp", 5: "event", 6: "event_id", 15: "domain_userid", 29: "page_url"}
        | {31: "page_referrer", 54: "se_action", 57: "se_value", 60: "tr_total", 77: "useragent"}
        | {123: "domain_sessionid", 124: "derived_tstamp"},
        needed=5,
    ),
)


@dataclass(frozen=True)
class W3CFields:
    """Rows follow the last #Fields line above them, and a file may have many."""

    title: str
    # From the #Date line, for a log that has times but no dates.
    day: str = ""

    def excerpts(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        seen = set()
        for block in blocks:
            for found in _FIELDS_LINE.finditer(block) if b"#" in block else ():
                if found[1] not in seen:
                    seen.add(found[1])
                    yield lines_at(block, found.start(), 8 * _EXCERPT_BYTES)

    def survey(self, lines: Lines) -> tuple[pl.DataFrame, Cutter]:
        names = b" ".join(_FIELDS_LINE.findall(lines.content)).decode().split()
        return self._cut(lines, names), self._cut

    def _cut(self, lines: Lines, wanted: Collection[str]) -> pl.DataFrame:
        pieces = []
        for names, rows in _runs(lines.content):
            fields = {place: name for place, name in enumerate(names) if name in wanted}
            separator = "\t" if b"\t" in rows[:_EXCERPT_BYTES] else " "
            cells = _cells(lines.rewritten(rows), separator, fields, max(len(names) - 1, 0))
            pieces.append(cells.with_columns(date=pl.lit(self.day)) if self.day else cells)
        return pl.concat(pieces, how="diagonal")


def with_their_headers(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Each block of a W3C log under the #Fields line that holds at its start."""
    header = b""
    for block in blocks:
        yield header + block
        if b"#" in block and (start := block.rfind(FIELDS_MARK)) >= 0:
            header = lines_at(block, start, 0)


def _runs(content: bytes) -> Iterator[tuple[list[str], bytes]]:
    """The lines under each set of fields. IIS repeats an unchanged header at every restart."""
    names: list[str] = []
    start = 0
    for found in _FIELDS_LINE.finditer(content, 0, content.find(b"\n", content.rfind(b"#"))):
        if (following := found[1].decode().split()) != names:
            end = content.rfind(b"\n", 0, found.start()) + 1
            if end > start:
                yield names, content[start:end]
            names, start = following, end
    yield names, content[start:]


def _cells(lines: Lines, separator: str, fields: Mapping[int, str], needed: int) -> pl.DataFrame:
    """Comments, and lines that do not reach field `needed`, give empty rows."""
    places = {0, *fields, needed}
    is_quoted = separator == " " and b'"' in lines.content
    try:
        names = map(str, range(max(places) + 1))
        cells = lines.fields(separator, names, quoted=is_quoted).select(map(str, places)).collect()
    except pl.exceptions.ComputeError:
        cells = pl.DataFrame()
    # A stray quote, which only the slow way keeps within its line.
    if is_quoted and len(cells) != len(lines):
        parts = lines.texts().str.extract_all(r'"[^"]*"|\S+').list
        cells = pl.DataFrame(
            {str(at): parts.get(at, null_on_oob=True).str.strip_chars('"') for at in places}
        )
    is_record = pl.col(str(needed)).is_not_null() & ~pl.col("0").str.starts_with("#").fill_null(
        False
    )
    named = (pl.when(is_record).then(str(place)).alias(name) for place, name in fields.items())
    return pl.DataFrame(height=len(cells)).hstack(cells.select(named).get_columns())
