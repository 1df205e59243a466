"""Apache and nginx logs: common and combined, with or without a virtual host or a proxy field."""

import re
from collections.abc import Iterator

import polars as pl

from navcore.ingest.records import Batch, new_categories, per_distinct
from navcore.ingest.source import Source, with_line_feeds
from navcore.ingest.times import parse_times

_LINE = re.compile(rb'(?:^|[\r\n])[^"\r\n]+ \[[^\]"\r\n]*\d:\d\d:\d\d[^\]"\r\n]*\] "')
# An optional virtual host, the client, the identity (all but always a dash) and the user.
_WHO = r"^(?:(?<host>\S+) )??(?<client>\S+) - .+$"
_WHO_WITH_IDENTITY = r"^(?<client>\S+) \S+ \S+$"
_ADDRESS = (
    r"^\s*(?:(\d+\.\d+\.\d+\.\d+)(?::\d+)?|\[?([0-9a-fA-F]*:[0-9a-fA-F:.]+)\]?(?::\d+)?)\s*(?:,|$)"  # noqa: E501
)
_QUOTED_FIELDS = ("head", "request", "result", "referrer", "gap", "agent", "gap2", "forwarded")


def is_access_log(head: bytes) -> bool:
    return _LINE.search(head) is not None


def read_access_log(source: Source) -> Iterator[Batch]:
    for block in source.blocks():
        text = with_line_feeds(block.decode("utf-8-sig", "replace"))
        if "\\" in text:
            # Apache writes a quote as \" and nginx as \x22. The latter survives a split on quotes.
            text = text.replace("\\\\", "\\x5C").replace('\\"', "\\x22")
        lines = pl.read_lines(text.encode()).filter(pl.col("line").str.strip_chars() != "")
        events = _parse(lines)
        readable = events.select(
            pl.all_horizontal(pl.col("time", "status", "visitor").is_not_null())
        ).to_series()
        unreadable = lines["line"].filter(~readable)
        yield Batch(
            events.filter(readable),
            "access log",
            unreadable=len(unreadable),
            unreadable_example=unreadable[0] if len(unreadable) else "",
        )


def _parse(lines: pl.DataFrame) -> pl.DataFrame:
    line = pl.col("line")
    quoted = line.str.split_exact('"', 7).struct.rename_fields(_QUOTED_FIELDS)
    head = pl.col("head").str.split_exact(" [", 1).struct.rename_fields(["who", "stamp"])
    request = pl.col("request").str.splitn(" ", 2).struct.rename_fields(["method", "target"])
    target = pl.col("target")
    fields = (
        lines.lazy()
        .select(line.hash(), quoted.struct.unnest())
        .with_columns(head.struct.unnest(), request.struct.unnest())
        .select(
            "line",
            "method",
            pl.col("who", "stamp", "forwarded").fill_null("").cast(new_categories()),
            pl.col("agent", "referrer").fill_null(""),
            url=pl.when(target.str.tail(9).str.starts_with(" HTTP/"))
            .then(target.str.head(-9))
            .otherwise(target.str.strip_suffix(" HTTP/2").str.strip_suffix(" HTTP/3")),
            # A line cut off inside its referrer or agent would pass for another visitor.
            status=pl.when(pl.col("referrer").is_null() | pl.col("gap2").is_not_null()).then(
                pl.col("result").str.slice(1, 3).cast(pl.Int16, strict=False)
            ),
        )
        .collect()
    )
    who = per_distinct(fields["who"], _host_and_client).struct.unnest()
    client = pl.coalesce(per_distinct(fields["forwarded"], _first_address), who["client"])
    return fields.select(
        "line",
        "method",
        "url",
        "status",
        "agent",
        "referrer",
        host=who["host"],
        time=per_distinct(fields["stamp"], _times),
        visitor=pl.when(who["client"].is_not_null()).then(pl.struct(client, "agent").hash()),
    )


def _host_and_client(who: pl.Series) -> pl.Series:
    who = who.str.strip_chars()
    parts = who.str.extract_groups(_WHO).struct.unnest()
    client = pl.col("client").fill_null(who.str.extract(_WHO_WITH_IDENTITY))
    return parts.with_columns(client).to_struct()


def _first_address(forwarded: pl.Series) -> pl.Series:
    groups = forwarded.str.extract_groups(_ADDRESS).struct.unnest()
    return groups.select(pl.coalesce(pl.all())).to_series()


def _times(stamps: pl.Series) -> pl.Series:
    stamps = stamps.str.strip_chars_end("] ")
    usual = stamps.str.to_datetime("%d/%b/%Y:%H:%M:%S %z", strict=False).dt.epoch("us")
    if usual.null_count() * 2 > len(usual):
        return usual.fill_null(parse_times(stamps, "auto"))
    return usual
