"""Logs of separated fields: W3C (IIS, CloudFront), AWS load balancers and Snowplow."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from urllib.parse import unquote

import polars as pl

from navcore.core.settings.input import InputSettings
from navcore.core.threads import in_order
from navcore.ingest.detect.columns import is_wanted
from navcore.ingest.formats.field_names import ALB_FIELDS, SNOWPLOW_FIELDS, SNOWPLOW_WIDTH
from navcore.ingest.formats.table import read_table
from navcore.ingest.io.categories import per_distinct
from navcore.ingest.io.lines import Lines, parse_blocks, share_matching
from navcore.ingest.io.source import Source
from navcore.ingest.records import Batch, Layout

_FIELDS_LINE = re.compile(rb"#Fields:(.*)")
_COMMENT = re.compile(rb"^#.*", re.MULTILINE)
# The request is the first quoted field, and every version of the format has the agent after it.
_ALB = r'^(https?|h2|grpcs|wss?) \d{4}-\d\d-\d\dT\S+ (?:\S+ ){10}"'


def recognises_w3c(head: pl.Series) -> bool:
    return head.str.starts_with("#Fields:").any()


def recognises_alb(head: pl.Series) -> bool:
    return share_matching(head, _ALB) >= 0.5


def recognises_snowplow(head: pl.Series) -> bool:
    is_wide = head.str.count_matches("\t", literal=True) == SNOWPLOW_WIDTH - 1
    return is_wide.sum() * 2 >= len(head) and "collector_tstamp" not in head[0].lower()


def read_w3c(source: Source, settings: InputSettings) -> Iterator[Batch]:
    head = source.head().decode(errors="replace")
    is_iis = re.search("#Software: (Microsoft|IIS)", head) is not None
    day = "".join(re.findall(r"#Date: (\S+)", head)[:1])

    def runs() -> Iterator[tuple[list[str], bytes]]:
        names: list[str] = []
        for block in source.blocks():
            for run in _runs(Lines(block).content, names):
                names = run[0]
                yield run

    def parse(run: tuple[list[str], bytes]) -> Batch:
        batch = _w3c_rows(Lines(run[1]), run[0], day, is_iis, settings, source.name)
        return replace(batch, layout=replace(batch.layout, ignores_case=is_iis))

    return in_order(parse, runs())


def _runs(content: bytes, names: list[str]) -> Iterator[tuple[list[str], bytes]]:
    """The rows under each set of fields. IIS repeats an unchanged header at every restart."""
    if b"#" not in content:
        yield names, content
        return
    first, *others = _FIELDS_LINE.split(content)
    rows = [first]
    for header, body in zip(others[::2], others[1::2], strict=True):
        if header.decode().split() != names:
            yield names, _COMMENT.sub(b"", b"".join(rows))
            names, rows = header.decode().split(), []
        rows.append(body)
    yield names, _COMMENT.sub(b"", b"".join(rows))


def _w3c_rows(
    lines: Lines, names: list[str], day: str, is_iis: bool, settings: InputSettings, file_name: str
) -> Batch:
    is_cloudfront = "x-edge-location" in names
    fields = {place: name for place, name in enumerate(names) if is_wanted(name, settings)}
    if not fields:
        return Batch(pl.DataFrame(), Layout("W3C log")).with_unreadable(lines.filled())
    separator = max(" \t", key=lambda mark: lines.content.count(mark.encode(), 0, 4096))
    cells, short = _cells(lines, separator, fields, len(names) - 1)
    for name in cells.columns:
        if is_cloudfront and name in ("cs-uri-stem", "cs-uri-query"):
            cells = cells.with_columns(pl.col(name).str.replace_all("%25", "%", literal=True))
        elif is_iis and name == "cs-uri-stem":
            cells = cells.with_columns(_spaced(cells[name]))
        elif name.lower() == "cs(user-agent)":
            cells = cells.with_columns(
                per_distinct(cells[name], _unquoted if is_cloudfront else _spaced).alias(name)
            )
    settings = settings.changed(time_zone="UTC") if "time" in names else settings
    if day and "time" in names and "date" not in names:
        cells = cells.with_columns(date=pl.lit(day))
    # In CloudFront's logs cs(Host) is the distribution, not the site.
    cells = cells.drop("cs(Host)", strict=False) if is_cloudfront else cells
    batch = read_table(
        cells, cells.columns, settings, file_name, "CloudFront log" if is_cloudfront else "W3C log"
    )
    return batch.with_unreadable(short)


def read_alb(source: Source, settings: InputSettings) -> Iterator[Batch]:
    def parse(lines: Lines) -> Batch:
        cells, short = _cells(lines.without_escaped_quotes(), " ", ALB_FIELDS, 14)
        cells = cells.select(
            pl.exclude("request_creation_time", "time", "client"),
            time=pl.coalesce(pl.col("request_creation_time").replace("-", None), "time"),
            client=per_distinct(cells["client"], lambda clients: clients.str.replace(r":\d+$", "")),
        )
        return read_table(
            cells, cells.columns, settings, source.name, "AWS load balancer log"
        ).with_unreadable(short)

    return parse_blocks(source, parse)


def read_snowplow(source: Source, settings: InputSettings) -> Iterator[Batch]:
    settings = settings.changed(time_zone="UTC")

    def parse(lines: Lines) -> Batch:
        cells, short = _cells(lines, "\t", SNOWPLOW_FIELDS, 5)
        cells = cells.with_columns(pl.coalesce("derived_tstamp", "collector_tstamp"))
        return read_table(
            cells, cells.columns, settings, source.name, "Snowplow events"
        ).with_unreadable(short)

    return parse_blocks(source, parse)


def _cells(
    lines: Lines, separator: str, fields: Mapping[int, str], needed: int
) -> tuple[pl.DataFrame, pl.Series]:
    """The wanted fields of the lines that reach field `needed`, and the lines that do not."""
    places = {*fields, needed}
    try:
        is_quoted = separator == " " and b'"' in lines.content
        cells = (
            lines.fields(separator, map(str, range(max(places) + 1)), quoted=is_quoted)
            .select(map(str, places))
            .collect()
        )
    except pl.exceptions.ComputeError:
        cells = pl.DataFrame()
    if len(cells) != len(lines):  # a stray quote, which only the slow way keeps within its line
        parts = lines.texts().str.extract_all(r'"[^"]*"|\S+').list
        cells = pl.DataFrame(
            {str(at): parts.get(at, null_on_oob=True).str.strip_chars('"') for at in places}
        )
    is_long = cells[str(needed)].is_not_null()
    named = cells.filter(is_long).select(
        **{name: pl.col(str(place)) for place, name in fields.items()}
    )
    return named, lines.where(~is_long)


def _unquoted(agents: pl.Series) -> pl.Series:
    return pl.Series([unquote(unquote(agent)) for agent in agents], dtype=pl.String)


def _spaced(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all("+", " ", literal=True)
