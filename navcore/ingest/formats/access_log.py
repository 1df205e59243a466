"""Apache and nginx logs: common and combined, with or without a virtual host or a proxy field."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import polars as pl

from navcore.core.settings.input import InputSettings
from navcore.core.threads import both, in_order
from navcore.ingest.detect.times import parse_times
from navcore.ingest.formats import clients
from navcore.ingest.formats.requests import method_and_url, visitor_of
from navcore.ingest.io.categories import new_categories, per_distinct
from navcore.ingest.io.lines import Lines, share_matching
from navcore.ingest.io.source import Source
from navcore.ingest.records import Batch, Layout

_LINE = r'^[^"{]+ \[[^\]"]*\d:\d\d:\d\d[^\]"]*\] "'
_QUOTED_FIELDS = (
    *("head", "request", "result", "referrer", "gap", "agent"),
    *("label1", "extra1", "label2", "extra2", "label3", "extra3"),
)
# Fields after the agent. The first is the usual place of the forwarded address.
_EXTRAS = ("extra1", "extra2", "extra3", "unquoted")
# Apache's way to write one. Its quotes would shift every field.
_EMPTY_USER = b' "" ['
_COMBINED_QUOTES = 6
_BLOCKS_PER_RUN = 32
_LAYOUT = Layout("access log")


def recognises(head: pl.Series) -> bool:
    return share_matching(head, _LINE) >= 0.1


def read(source: Source, settings: InputSettings) -> Iterator[Batch]:
    """Lines are only cut into parts. Each distinct part is then read once for a run of blocks."""
    blocks = source.blocks()
    while True:
        split = partial(_split, categories=new_categories())
        pieces = list(in_order(split, islice(blocks, _BLOCKS_PER_RUN)))
        if not pieces:
            return
        yield _interpreted(Batch.joined(pieces), settings)


def _split(block: bytes, categories: pl.Categorical) -> Batch:
    lines = Lines(block).without_escaped_quotes()
    first_line = lines.content[: lines.content.index(b"\n")]
    is_plain = first_line.count(b'"') <= _COMBINED_QUOTES and first_line.endswith(b'"')
    parts = _parts(lines, categories, with_extras=not is_plain)
    if is_plain and parts["has_extras"].any():
        parts = _parts(lines, categories, with_extras=True)
    # A line cut off before the end of its agent would pass for another visitor.
    is_whole = parts["is_common"] | parts["has_extras"] | _closes_agent(parts, lines)
    readable = parts["status"].is_not_null() & is_whole
    if lines.ends_in_mid_line and parts["agent"].tail(2).is_null().to_list() == [False, True]:
        readable[-1] = False
    if not readable.all() and _EMPTY_USER in block:
        return _split(block.replace(_EMPTY_USER, b" - ["), categories)
    parts = parts.drop("is_common", "has_extras", "ends_with_agent", "size").filter(readable)
    return Batch(parts, _LAYOUT).with_unreadable(lines.where(~readable))


def _parts(lines: Lines, categories: pl.Categorical, *, with_extras: bool) -> pl.DataFrame:
    # Splitting on quotes is several times faster than one regular expression.
    head = pl.col("head").str.splitn("[", 2).struct.rename_fields(["who", "stamp"])
    extras = zip(_EXTRAS, _extras(), strict=True) if with_extras else ()
    return (
        lines.fields('"', _QUOTED_FIELDS[: None if with_extras else _COMBINED_QUOTES + 1])
        .with_columns(head.struct.unnest())
        .select(
            pl.col("who", "stamp", "request", "referrer", "agent").cast(categories),
            *(extra.cast(categories).alias(name) for name, extra in extras),
            status=pl.col("result").str.slice(1, 3).cast(pl.Int16, strict=False),
            bytes=pl.col("result").str.slice(5).str.strip_chars_end().cast(pl.UInt32, strict=False),
            line=pl.col("head").hash(1) ^ pl.col("request").hash(2) ^ pl.col("result").hash(3),
            is_common=pl.col("referrer").is_null() & pl.col("gap").is_null(),
            has_extras=pl.col("label1").is_not_null(),
            ends_with_agent=pl.col("gap").is_not_null() & pl.col("label1").is_null(),
            size=pl.sum_horizontal(pl.col(_QUOTED_FIELDS[:_COMBINED_QUOTES]).str.len_bytes()),
        )
        .collect(engine="streaming")
    )


def _extras() -> Iterator[pl.Expr]:
    """Only what could be an address or a host, for ids and timings would fill the categories."""
    for number in "123":
        label, value = pl.col(f"label{number}"), pl.col(f"extra{number}")
        is_of_use = ~label.str.ends_with("=") | label.str.contains("(?i)forward|xff|host=$")
        yield pl.when(is_of_use & value.str.contains(r"\.[\w-]*[a-z.]|:")).then(value)
    yield pl.col("label1").str.extract(r"^ (\d+\.\d+\.\d+\.\d+|[0-9a-f]{4}:[0-9a-f:]+)(?:[, ]|$)")


def _closes_agent(parts: pl.DataFrame, lines: Lines) -> pl.Series:
    """Finding each line's end is slow. Mostly, counting bytes shows that no quote is missing."""
    candidates = parts["ends_with_agent"]
    size_if_closed = parts["size"].sum() + len(parts) * (_COMBINED_QUOTES + len("\n"))
    if not candidates.any() or (candidates.all() and len(lines.content) == size_if_closed):
        return candidates
    return candidates & pl.Series(lines.end_with('"'))


def _interpreted(batch: Batch, settings: InputSettings) -> Batch:
    parts = batch.events
    as_parts = pl.all().cast(parts.schema["who"])

    def read_request(texts: pl.Series) -> pl.Series:
        return pl.select(method_and_url(pl.lit(texts))).select(as_parts).to_struct()

    def read_stamp(texts: pl.Series) -> pl.Series:
        return parse_times(texts.str.strip_chars_end("] "), settings.date_order)

    what, who = both(
        lambda: (
            per_distinct(parts["request"], read_request)
            .struct.unnest()
            .with_columns(time=per_distinct(parts["stamp"], read_stamp))
        ),
        lambda: _who(parts),
    )
    events = parts.drop("who", "stamp", "request", *_EXTRAS, strict=False).with_columns(*what, *who)
    readable = what["time"].is_not_null() & who["address"].is_not_null()
    lost = parts.filter(~readable).cast(pl.String).fill_null("")
    lost = lost.select(pl.format('{}[{}"{}" {}', "who", "stamp", "request", "status"))
    return replace(batch, events=events.filter(readable)).with_unreadable(lost.to_series())


def _who(parts: pl.DataFrame) -> pl.DataFrame:
    def read(name: str, reader: Callable[[pl.Series], pl.DataFrame]) -> pl.DataFrame:
        coded = per_distinct(
            parts[name], lambda texts: reader(texts).cast(parts[name].dtype).to_struct()
        )
        return coded.struct.unnest()

    host, address = read("who", lambda texts: clients.in_front(texts.str.strip_suffix(" ")))
    for name in (
        name for name in _EXTRAS if name in parts and parts[name].null_count() < len(parts)
    ):
        site, forwarded = read(name, clients.after_agent)
        is_better = forwarded.is_not_null()
        if name != _EXTRAS[0]:  # it could as well be the server's own
            is_better &= per_distinct(address, clients.is_private)
            is_better &= ~per_distinct(forwarded, clients.is_private)
        host, address = host.fill_null(site), forwarded.zip_with(is_better, address)
    (user,) = read(
        "who", lambda texts: texts.str.extract(r" - (.+) $").replace("-", None).to_frame()
    )
    visitor = visitor_of(address, parts["agent"])
    return pl.DataFrame({"host": host, "address": address, "user": user, "visitor": visitor})
