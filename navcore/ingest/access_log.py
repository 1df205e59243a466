"""Apache and nginx logs: common and combined, with or without a virtual host or a proxy field."""

from collections.abc import Iterator

import polars as pl

from navcore.ingest.lines import line_blocks, share_matching, without_escaped_quotes
from navcore.ingest.records import Batch, Layout, per_distinct
from navcore.ingest.requests import first_address, method_and_url, visitor_of
from navcore.ingest.source import Source
from navcore.ingest.times import parse_times
from navcore.settings import InputSettings

_LINE = r'^[^"{]+ \[[^\]"]*\d:\d\d:\d\d[^\]"]*\] "'
# An optional virtual host, the client or a list of them, the identity (a dash) and the user.
_WHO = r"^(?:(?<host>\S*[^\s,]) )??(?<client>[^\s,]+)(?:, ?[^\s,]+)* - .+$"
_WHO_WITH_IDENTITY = r"^(?<client>\S+) \S+ \S+$"
_QUOTED_FIELDS = ("head", "request", "result", "referrer", "gap", "agent", "gap2", "forwarded")


def recognises(head: pl.Series) -> bool:
    return share_matching(head, _LINE) >= 0.1


def read(source: Source, settings: InputSettings) -> Iterator[Batch]:
    for lines in line_blocks(source):
        events = _parse(without_escaped_quotes(lines), settings)
        readable = events.select(
            pl.all_horizontal(pl.col("time", "status", "visitor").is_not_null())
        ).to_series()
        batch = Batch(events.filter(readable), Layout("access log"))
        yield batch.with_unreadable(lines.filter(~readable))


def _parse(lines: pl.Series, settings: InputSettings) -> pl.DataFrame:
    line = pl.col("line")
    quoted = line.str.split_exact('"', 7).struct.rename_fields(_QUOTED_FIELDS)
    head = pl.col("head").str.split_exact(" [", 1).struct.rename_fields(["who", "stamp"])
    fields = (
        lines.to_frame()
        .lazy()
        .select(line.hash(), quoted.struct.unnest())
        .select(
            "line",
            "agent",
            "referrer",
            "forwarded",
            head.struct.unnest(),
            *method_and_url(pl.col("request")),
            # A line cut off inside its referrer or agent would pass for another visitor.
            status=pl.when(pl.col("referrer").is_null() | pl.col("gap2").is_not_null()).then(
                pl.col("result").str.slice(1, 3).cast(pl.Int16, strict=False)
            ),
        )
        .collect()
    )
    who = per_distinct(fields["who"], _host_and_client).struct.unnest()
    address = who["client"]
    if fields["forwarded"].null_count() < len(fields):
        address = per_distinct(fields["forwarded"], first_address).fill_null(address)
    return fields.drop("who", "stamp", "forwarded").with_columns(
        host=who["host"],
        address=address,
        time=per_distinct(
            fields["stamp"],
            lambda stamps: parse_times(stamps.str.strip_chars_end("] "), settings.date_order),
        ),
        visitor=visitor_of(pl.lit(address), pl.col("agent")),
    )


def _host_and_client(who: pl.Series) -> pl.Series:
    plain = who.str.strip_suffix(" - -")
    if not plain.str.contains(" ", literal=True).any():
        return pl.select(
            pl.struct(host=pl.lit(None, pl.String), client=plain.replace("", None))
        ).to_series()
    parts = who.str.extract_groups(_WHO).struct.unnest()
    return parts.with_columns(
        pl.col("client").fill_null(who.str.extract(_WHO_WITH_IDENTITY))
    ).to_struct()
