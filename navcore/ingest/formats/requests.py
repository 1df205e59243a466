"""The parts of a logged HTTP request that every log format writes alike."""

from collections.abc import Mapping

import polars as pl

from navcore.ingest.formats.cells import first_filled, only_where
from navcore.ingest.io.categories import per_distinct

_ADDRESS = (
    r"^(?:\s*unknown,)*\s*"
    r"(?:(\d+\.\d+\.\d+\.\d+)(?::\d+)?|\[?([0-9a-fA-F]*:[0-9a-fA-F:.]+)(?:\](?::\d+)?)?)"
    r"\s*(?:,|$)"
)
PRIVATE_ADDRESS = r"^(10\.|127\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.|::1$|f[cd][0-9a-f]{2}:)"
# A flag, and the field and the values that raise it.
_SIGNS = (
    ("is_asset", "content type", r"^(image|font|video|audio)/|^(text|application)/(css|.*script)"),
    (
        "is_asset",
        "destination",
        r"^(image|font|script|style|video|audio|track|manifest|\w*worker)$",
    ),
    ("is_feed", "content type", r"^(text|application)/(\S*json|(rss\+|atom\+)?xml|event-stream)"),
    ("is_scripted", "destination", r"^empty$"),
    ("is_frame", "destination", r"^(i?frame|fencedframe|embed|object)$"),
    ("is_download", "content type", r"^application/(x-)?(g?zip|octet-stream|msword|vnd\.)"),
    ("is_prefetch", "purpose", r"(?i)prefetch|preview"),
    ("is_prefetch", "subrequest", r"(?i)^true$"),
    ("is_prefetch", "request source", r"^(?:[^e]|e[^y])"),  # all but Cloudflare's "eyeball"
    ("is_robot", "bot score", r"^([1-9]|[12]\d)$"),
    ("is_robot", "excluded", r"^[1-9]"),
)
# These flags are null where the field is empty.
_ANSWERS = (
    ("is_navigation", "destination", r"^document$"),
    ("is_html", "content type", r"^(text/html|application/xhtml)"),
)


def method_and_url(request: pl.Expr) -> list[pl.Expr]:
    """From `GET /a HTTP/1.1`. The URL may hold spaces, and the protocol may be missing."""
    parts = request.str.splitn(" ", 2)
    target = parts.struct[1].fill_null("")
    url = (
        pl.when(target.str.tail(9).str.starts_with(" HTTP/"))
        .then(target.str.head(-9))
        .otherwise(target.str.strip_suffix(" HTTP/2").str.strip_suffix(" HTTP/3"))
    )
    return [parts.struct[0].alias("method"), url.alias("url")]


def first_address(texts: pl.Series) -> pl.Series:
    """The leftmost address of a list, without its port. Null if there is none."""
    return first_filled(texts.str.extract_groups(_ADDRESS).struct.unnest())


def visitor_of(addresses: pl.Series, agents: pl.Series | None) -> pl.Series:
    """A hash of both, whose top 32 bits depend on the address alone. Null where there is none."""
    by_agent = (
        pl.Series([""]).hash(2)
        if agents is None
        else per_distinct(agents, lambda texts: texts.hash(2))
    )
    by_address = per_distinct(addresses, lambda texts: texts.hash(1))
    return only_where(addresses.is_not_null(), by_address ^ (by_agent % 2**28))


def request_details(role: Mapping[str, pl.Series]) -> dict[str, pl.Series]:
    """The event columns that a table's request fields give."""
    details = {name: role[name] for name in ("agent", "referrer", "user") if name in role}
    if "site" in role:
        details["host"] = role["site"]
    if "bytes" in role:
        details["bytes"] = role["bytes"].cast(pl.UInt32, strict=False)
    if "status" in role:
        status = role["status"].cast(pl.Float64, strict=False).cast(pl.Int16, strict=False)
        # A request without a status got no answer. Of any other event, that says nothing.
        details["status"] = status.fill_null(0) if role.keys() & {"method", "request"} else status
    if "method" in role:
        details["method"] = role["method"].str.to_uppercase()
    for flag, name, pattern in _SIGNS:
        if name in role:
            is_raised = role[name].str.contains(pattern).fill_null(False)
            details[flag] = is_raised | details.get(flag, False)
    for flag, name, pattern in _ANSWERS:
        if name in role:
            details[flag] = role[name].str.contains(pattern)
    return details
