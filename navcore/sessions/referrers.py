"""The kind of place that a session came from. The referrer itself is not kept."""

import polars as pl

from navcore.ingest.records import per_distinct
from navcore.sessions import urls

_KINDS = {
    "email": r"^(mail|outlook|webmail)\.",
    "search": r"(^|\.)(google|bing|duckduckgo|yahoo|baidu|yandex|ecosia|qwant|naver|search)\.",
    "social": r"(^|\.)(facebook|instagram|twitter|linkedin|reddit|pinterest|youtube|tiktok|bsky)\."
    r"|^(t\.co|x\.com|lnkd\.in|news\.ycombinator\.com)$",
}


def traffic_sources(referrers: pl.Series, is_entry: pl.Series) -> pl.Series:
    """For each entry: direct, search, social, email, other site or this site."""
    hosts = per_distinct(referrers, urls.hosts)
    # Logs seldom name their own site, but it is what views after the first are referred by.
    inner = hosts.filter(~is_entry & (hosts != "")).alias("host").value_counts()
    own = inner.filter(pl.col("count") * 20 >= pl.col("count").sum())["host"]
    host = pl.lit(hosts.filter(is_entry))
    source = (
        pl.when(host.is_in(own.implode())).then(pl.lit("this site")).otherwise(pl.lit("other site"))
    )
    for kind, pattern in reversed(_KINDS.items()):
        source = pl.when(host.str.contains(pattern)).then(pl.lit(kind)).otherwise(source)
    return pl.select(pl.when(host == "").then(pl.lit("direct")).otherwise(source)).to_series()
