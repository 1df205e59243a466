"""Apache and nginx logs: common and combined, with or without a virtual host or a proxy field."""

from collections.abc import Iterator

import polars as pl

from navcore.ingest.lines import Lines, parse_blocks, share_matching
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
    return parse_blocks(source, lambda lines: _parse(lines.without_escaped_quotes(), settings))


def _parse(lines: Lines, settings: InputSettings) -> Batch:
    # Splitting on quotes is several times faster than one regular expression.
    fields = lines.fields('"', range(len(_QUOTED_FIELDS)))
    fields.columns = list(_QUOTED_FIELDS)
    head = pl.col("head").str.split_exact(" [", 1).struct.rename_fields(["who", "stamp"])
    # A line cut off inside its referrer or agent would pass for another visitor.
    is_common = pl.col("referrer").is_null() & pl.col("gap").is_null()
    is_whole = pl.col("gap2").is_not_null() | (
        pl.col("gap").is_not_null() & pl.Series(lines.end_with('"'))
    )
    fields = (
        fields.lazy()
        .select(
            "agent",
            "referrer",
            "forwarded",
            head.struct.unnest(),
            *method_and_url(pl.col("request")),
            status=pl.when(is_common | is_whole).then(
                pl.col("result").str.slice(1, 3).cast(pl.Int16, strict=False)
            ),
            line=pl.col("head").hash(1) ^ pl.col("request").hash(2) ^ pl.col("result").hash(3),
        )
        .collect(engine="in-memory")
    )
    who = per_distinct(fields["who"], _host_and_client).struct.unnest()
    address = who["client"]
    if fields["forwarded"].null_count() < len(fields):
        address = per_distinct(fields["forwarded"], first_address).fill_null(address)
    times = per_distinct(
        fields["stamp"],
        lambda stamps: parse_times(stamps.str.strip_chars_end("] "), settings.date_order),
    )
    events = fields.drop("who", "stamp", "forwarded").with_columns(
        host=who["host"],
        address=address,
        time=times,
        visitor=visitor_of(pl.lit(address), pl.col("agent")),
    )
    readable = times.is_not_null() & fields["status"].is_not_null() & address.is_not_null()
    return Batch(events.filter(readable), Layout("access log")).with_unreadable(
        lines.where(~readable)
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
