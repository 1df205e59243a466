"""The parts of a logged HTTP request that every log format writes alike."""

import polars as pl

_ADDRESS = (
    r"^\s*(?:(\d+\.\d+\.\d+\.\d+)(?::\d+)?|\[?([0-9a-fA-F]*:[0-9a-fA-F:.]+)(?:\](?::\d+)?)?)"
    r"\s*(?:,|$)"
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
    groups = texts.str.extract_groups(_ADDRESS).struct.unnest()
    return groups.select(pl.coalesce(pl.all())).to_series()


def visitor_of(address: pl.Expr, agent: pl.Expr) -> pl.Expr:
    return pl.when(address.is_not_null()).then(address.hash(1) ^ agent.fill_null("").hash(2))
