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
# Whatever a log collector put in front, then a virtual host or a forwarded list, the client, the
# identity (all but always a dash) and the user.
_WHO = r"^(?:.*? )??(?:(?<before>[^\s,]+(?:, ?[^\s,]+)*) )??(?<client>[^\s,]+(?:, ?[^\s,]+)*) - .+$"
_WHO_WITH_IDENTITY = r"^(?<client>\S+) \S+ \S+$"
_HOST_NAME = r"^(?i:[a-z0-9-]+\.)*(?i:[a-z][a-z0-9-]*)(:\d+)?$"
# An upstream server, which some formats log where others log the forwarded address.
_UPSTREAM = r"^(10|127|172|192\.168)\.[\d.]+:\d+$"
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
            pl.when(
                ~pl.col("gap2").str.ends_with("=") | pl.col("gap2").str.contains("(?i)forward|xff")
            )
            .then("forwarded")
            .alias("forwarded"),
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
        address = per_distinct(
            fields["forwarded"], lambda texts: first_address(texts.str.replace(_UPSTREAM, ""))
        ).fill_null(address)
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
    if who.str.contains(r"^[\w.-]+ - -$").all():
        return pl.select(
            pl.struct(host=pl.lit(None, pl.String), client=who.str.head(-4))
        ).to_series()
    parts = who.str.extract_groups(_WHO).struct
    before = parts["before"]
    client = (
        parts["client"]
        .fill_null(who.str.extract(_WHO_WITH_IDENTITY))
        .str.replace(r"^\S*[g-z]\S*:(\d+\.)", "$1")
    )
    # A server's own address is logged with its port, so one without is the client's.
    forwarded = first_address(before.str.replace(r"^[\d.]+:\d+$", ""))
    host = before.zip_with(forwarded.is_null(), client)
    return pl.select(
        pl.struct(
            host=pl.when(host.str.contains(_HOST_NAME)).then(host),
            client=pl.coalesce(forwarded, first_address(client), client),
        )
    ).to_series()
