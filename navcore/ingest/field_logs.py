"""Logs of separated fields: W3C (IIS, CloudFront), AWS load balancers and Snowplow."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from urllib.parse import unquote

import polars as pl

from navcore.ingest.columns import is_wanted
from navcore.ingest.field_names import ALB_FIELDS, SNOWPLOW_FIELDS, SNOWPLOW_WIDTH
from navcore.ingest.lines import line_blocks, share_matching, without_escaped_quotes
from navcore.ingest.records import Batch, Layout, per_distinct
from navcore.ingest.source import Source
from navcore.ingest.table import read_table
from navcore.settings import InputSettings

_FIELDS = "#Fields:"
# The request is the first quoted field, and every version of the format has the agent after it.
_ALB = r'^(https?|h2|grpcs|wss?) \d{4}-\d\d-\d\dT\S+ (?:\S+ ){10}"'


def recognises_w3c(head: pl.Series) -> bool:
    return head.str.starts_with(_FIELDS).any()


def recognises_alb(head: pl.Series) -> bool:
    return share_matching(head, _ALB) >= 0.5


def recognises_snowplow(head: pl.Series) -> bool:
    is_wide = head.str.count_matches("\t", literal=True) == SNOWPLOW_WIDTH - 1
    return is_wide.sum() * 2 >= len(head) and "collector_tstamp" not in head[0].lower()


def read_w3c(source: Source, settings: InputSettings) -> Iterator[Batch]:
    names: list[str] = []
    is_iis = False
    for lines in line_blocks(source):
        is_iis |= lines.head(10).str.contains("^#Software: (Microsoft|IIS)").any()
        starts = lines.str.starts_with(_FIELDS).arg_true().to_list()
        # IIS repeats its header at every restart, and only a changed one starts a new run.
        starts = [
            at
            for at, before in zip(starts, [None, *starts], strict=False)
            if before is None or lines[at] != lines[before]
        ]
        for start, end in pairwise(sorted({0, *starts, len(lines)})):
            if start in starts:
                names = lines[start].removeprefix(_FIELDS).split()
            rows = lines[start:end].filter(~lines[start:end].str.starts_with("#"))
            if len(rows):
                batch = _w3c_rows(rows, names, settings, source.name)
                yield replace(batch, layout=replace(batch.layout, ignores_case=is_iis))


def _w3c_rows(rows: pl.Series, names: list[str], settings: InputSettings, file_name: str) -> Batch:
    if not names:
        return Batch(pl.DataFrame(), Layout("W3C log")).with_unreadable(rows)
    is_cloudfront = "x-edge-location" in names
    fields = {place: name for place, name in enumerate(names) if is_wanted(name, settings)}
    cells, short = _cells(rows, "\t" if "\t" in rows[0] else " ", fields, len(names))
    for name in cells.columns:
        if is_cloudfront and name in ("cs-uri-stem", "cs-uri-query"):
            cells = cells.with_columns(pl.col(name).str.replace_all("%25", "%", literal=True))
        elif name.lower() == "cs(user-agent)":
            cells = cells.with_columns(
                per_distinct(cells[name], _unquoted if is_cloudfront else _spaced).alias(name)
            )
    # In CloudFront's logs cs(Host) is the distribution, not the site.
    cells = cells.drop("cs(Host)", strict=False) if is_cloudfront else cells
    batch = read_table(
        cells, cells.columns, settings, file_name, "CloudFront log" if is_cloudfront else "W3C log"
    )
    return batch.with_unreadable(short)


def read_alb(source: Source, settings: InputSettings) -> Iterator[Batch]:
    for lines in line_blocks(source):
        cells, short = _cells(without_escaped_quotes(lines), " ", ALB_FIELDS, 14)
        cells = cells.select(
            pl.exclude("request_creation_time", "time", "client"),
            time=pl.coalesce(pl.col("request_creation_time").replace("-", None), "time"),
            client=pl.col("client").str.replace(r":\d+$", ""),
        )
        yield read_table(
            cells, cells.columns, settings, source.name, "AWS load balancer log"
        ).with_unreadable(short)


def read_snowplow(source: Source, settings: InputSettings) -> Iterator[Batch]:
    for lines in line_blocks(source):
        cells, short = _cells(lines, "\t", SNOWPLOW_FIELDS, max(SNOWPLOW_FIELDS) + 1)
        cells = cells.with_columns(pl.coalesce("derived_tstamp", "collector_tstamp"))
        yield read_table(
            cells, cells.columns, settings, source.name, "Snowplow events"
        ).with_unreadable(short)


def _cells(
    lines: pl.Series, separator: str, fields: Mapping[int, str], fewest: int
) -> tuple[pl.DataFrame, pl.Series]:
    """The wanted fields of the lines that have at least `fewest`, and the lines that do not."""
    is_quoted = separator == " " and lines.str.contains(' "', literal=True).any()
    if is_quoted:
        is_whole = lines.str.count_matches('"', literal=True) % 2 == 0
        usable = lines.filter(is_whole)
    else:
        is_whole, usable = pl.repeat(True, len(lines), eager=True), lines
    wanted = sorted({*fields, fewest - 1})
    header = separator.join(map(str, range(wanted[-1] + 1)))
    try:
        cells = pl.read_csv(
            pl.concat([pl.Series([header]), usable]).str.join("\n").cast(pl.Binary).item(),
            separator=separator,
            quote_char='"' if is_quoted else None,
            columns=wanted,
            infer_schema=False,
            truncate_ragged_lines=True,
        )
    except pl.exceptions.ComputeError:  # a quote inside a field, which only the slow way can take
        parts = usable.str.extract_all(r'"[^"]*"|\S+').list
        cells = pl.DataFrame(
            {str(at): parts.get(at, null_on_oob=True).str.strip_chars('"') for at in wanted}
        )
    is_long = (
        cells[str(fewest - 1)].is_not_null()
        if separator == " "
        else usable.str.count_matches("\t", literal=True) >= fewest - 1
    )
    named = cells.filter(is_long).select(
        **{name: pl.col(str(place)) for place, name in fields.items()}
    )
    return named, pl.concat([lines.filter(~is_whole), usable.filter(~is_long)])


def _unquoted(agents: pl.Series) -> pl.Series:
    return pl.Series([unquote(unquote(agent)) for agent in agents], dtype=pl.String)


def _spaced(agents: pl.Series) -> pl.Series:
    return agents.str.replace_all("+", " ", literal=True)
