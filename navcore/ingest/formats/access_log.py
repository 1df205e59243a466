"""Apache and nginx logs: common and combined, with or without a virtual host or a proxy field."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TypeVar

import polars as pl

from navcore.core.threads import both, in_order
from navcore.ingest.formats import clients
from navcore.ingest.formats.requests import method_and_url, visitor_of
from navcore.ingest.formats.times import parse_times
from navcore.ingest.io.categories import new_categories, per_distinct
from navcore.ingest.io.lines import Lines
from navcore.ingest.plan import ReadPlan
from navcore.ingest.records import Batch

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
COLUMNS = {"page": "request", "visitor": "address and agent", "time": "time", "status": "status"}

_TEXTS = pl.col(pl.String)

Categories = dict[str, pl.Categorical]
Piece = TypeVar("Piece")


@dataclass(frozen=True)
class AccessLog:
    """Each line shows which of the optional fields it has, so no columns are chosen."""

    title: str = "access log"
    pattern: str = r'[^"{]+ \[[^\]"]*\d:\d\d:\d\d[^\]"]*\] "'


def stamps_in(lines: Lines) -> pl.Series:
    return lines.texts().str.extract(r' \[([^\]"]*)\] "').drop_nulls()


def read(
    pieces: Iterable[Piece], as_lines: Callable[[Piece], Lines], plan: ReadPlan
) -> Iterator[Batch]:
    """Lines are only cut into parts. Each distinct part is then read once for a run of blocks."""
    pieces = iter(pieces)

    def split(piece: Piece, categories: Categories) -> Batch:
        return _split(as_lines(piece).without_escaped_quotes(), categories)

    while True:
        run = islice(pieces, _BLOCKS_PER_RUN)
        if not (batches := list(in_order(partial(split, categories=_new_categories()), run))):
            return
        yield _interpreted(Batch.joined(batches), plan)


def _new_categories() -> Categories:
    """The parts that do not outlive the run get small tables of their own, which are faster."""
    own = {name: new_categories() for name in ("who", "stamp", "request")}
    return dict.fromkeys(("referrer", "agent", *_EXTRAS), new_categories()) | own


def _split(lines: Lines, categories: Categories) -> Batch:
    first_line = lines.content[: lines.content.index(b"\n")]
    is_plain = first_line.count(b'"') <= _COMBINED_QUOTES and first_line.endswith(b'"')
    parts = _parts(lines, categories, with_extras=not is_plain)
    if is_plain and parts["has_extras"].any():
        parts = _parts(lines, categories, with_extras=True)
    # A line cut off before the end of its agent would pass for another visitor.
    is_whole = parts["is_common"] | parts["has_extras"] | _closes_agent(parts, lines)
    readable = parts["status"].is_not_null() & is_whole
    if lines.unfinished:
        has_agent = parts["agent"].is_not_null().to_numpy()
        cut_off = [row for row in lines.unfinished if row and has_agent[row - 1] > has_agent[row]]
        readable = readable.scatter(cut_off, False)
    if not readable.all() and _EMPTY_USER in lines.content:
        return _split(lines.rewritten(lines.content.replace(_EMPTY_USER, b" - [")), categories)
    return lines.batch(parts.drop("is_common", "has_extras", "ends_with_agent", "size"), readable)


def _parts(lines: Lines, categories: Categories, *, with_extras: bool) -> pl.DataFrame:
    # Splitting on quotes is several times faster than one regular expression.
    head = pl.col("head").str.splitn("[", 2).struct.rename_fields(["who", "stamp"])
    extras = zip(_EXTRAS, _extras(), strict=True) if with_extras else ()
    parts = (
        lines.fields('"', _QUOTED_FIELDS[: None if with_extras else _COMBINED_QUOTES + 1])
        .with_columns(head.struct.unnest())
        .select(
            pl.col("who", "stamp", "request", "referrer", "agent"),
            *(extra.alias(name) for name, extra in extras),
            status=pl.col("result").str.slice(1, 3).cast(pl.Int16, strict=False),
            bytes=pl.col("result").str.slice(5).str.strip_chars_end().cast(pl.UInt32, strict=False),
            is_common=pl.col("referrer").is_null() & pl.col("gap").is_null(),
            has_extras=pl.col("label1").is_not_null(),
            ends_with_agent=pl.col("gap").is_not_null() & pl.col("label1").is_null(),
            size=pl.sum_horizontal(pl.col(_QUOTED_FIELDS[:_COMBINED_QUOTES]).str.len_bytes()),
        )
        .collect(engine="streaming")
    )
    # Inside the query, this takes half as long again.
    return parts.with_columns(texts.cast(categories[texts.name]) for texts in parts.select(_TEXTS))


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


def _interpreted(batch: Batch, plan: ReadPlan) -> Batch:
    parts = batch.events
    as_parts = pl.all().cast(parts.schema["agent"])

    def read_request(texts: pl.Series) -> pl.Series:
        fields = pl.select(method_and_url(pl.lit(texts))).select(as_parts)
        return fields.with_columns(line=texts.hash(3)).to_struct()

    def read_stamp(texts: pl.Series) -> pl.Series:
        return parse_times(texts.str.strip_chars_end("] "), plan)

    what, who = both(
        lambda: (
            per_distinct(parts["request"], read_request)
            .struct.unnest()
            .with_columns(time=per_distinct(parts["stamp"], read_stamp))
        ),
        lambda: _who(parts),
    )
    events = parts.drop("who", "stamp", "request", *_EXTRAS, strict=False).with_columns(*what, *who)
    events = events.with_columns(line=who["visitor"] ^ what["time"].hash() ^ what["line"])
    # The rules copy every column several times, and most logs have neither of these.
    events = events.drop(name for name in ("host", "user") if not events[name].count())
    readable = what["time"].is_not_null() & who["address"].is_not_null()
    fields = (
        pl.col(name).cast(pl.String).fill_null("") for name in ("who", "stamp", "request", "status")
    )
    lost = parts.filter(~readable).select("^file$", text=pl.format('{}[{}"{}" {}', *fields))
    lost = pl.concat([batch.unreadable, lost], how="diagonal")
    return Batch(events.filter(readable), lost.sort("file") if "file" in lost else lost)


def _who(parts: pl.DataFrame) -> pl.DataFrame:
    def read(name: str, reader: Callable[[pl.Series], pl.DataFrame]) -> pl.DataFrame:
        coded = per_distinct(
            parts[name], lambda texts: reader(texts).cast(parts["agent"].dtype).to_struct()
        )
        return coded.struct.unnest()

    def read_front(texts: pl.Series) -> pl.DataFrame:
        user = texts.str.extract(r" - (.+) $").replace("-", None)
        return clients.in_front(texts.str.strip_suffix(" ")).with_columns(user=user)

    host, address, user = read("who", read_front)
    for name in (
        name for name in _EXTRAS if name in parts and parts[name].null_count() < len(parts)
    ):
        site, forwarded = read(name, clients.after_agent)
        is_better = forwarded.is_not_null()
        if name != _EXTRAS[0]:  # it could as well be the server's own
            is_better &= per_distinct(address, clients.is_private)
            is_better &= ~per_distinct(forwarded, clients.is_private)
        host, address = host.fill_null(site), forwarded.zip_with(is_better, address)
    visitor = visitor_of(address, parts["agent"])
    return pl.DataFrame({"host": host, "address": address, "user": user, "visitor": visitor})
