"""The kind of place that a session came from. The referrer itself is not kept."""

import polars as pl

from navcore.ingest.io.categories import per_distinct
from navcore.sessionize import urls

_KINDS = {
    "email": r"^(mail|outlook|webmail)\.",
    "search": r"(^|\.)(google|bing|duckduckgo|yahoo|baidu|yandex|ecosia|qwant|naver|search)\.",
    "social": r"(^|\.)(facebook|instagram|twitter|linkedin|reddit|pinterest|youtube|tiktok|bsky)\."
    r"|^(t\.co|x\.com|lnkd\.in|news\.ycombinator\.com)$",
}
_ELSEWHERE = "|".join(_KINDS.values())


def marks(texts: pl.Series) -> pl.Series:
    """For each distinct referrer: `is_given`,
    and `is_elsewhere` for search engines and the like.
    """
    hosts = urls.hosts(texts)
    return pl.DataFrame(
        {"is_given": hosts != "", "is_elsewhere": hosts.str.contains(_ELSEWHERE)}
    ).to_struct()


def own_sites(referrers: pl.Series) -> list[str]:
    """Logs seldom name their own site, but it is what views after the first are referred by."""
    counts = referrers.drop_nulls().rename("host").value_counts()
    counts = counts.with_columns(urls.hosts(counts["host"].cast(pl.String))).filter(
        pl.col("host") != ""
    )
    counts = counts.group_by("host").sum().filter(~pl.col("host").str.contains(_ELSEWHERE))
    return sorted(counts.filter(pl.col("count") * 20 >= pl.col("count").sum())["host"])


def traffic_sources(referrers: pl.Series, own: list[str]) -> pl.Series:
    """For each entry: direct, search, social, email, other site or this site."""

    def kinds(texts: pl.Series) -> pl.Series:
        host = pl.lit(urls.hosts(texts))
        source = pl.when(host.is_in(own)).then(pl.lit("this site")).otherwise(pl.lit("other site"))
        for kind, pattern in reversed({"direct": "^$", **_KINDS}.items()):
            source = pl.when(host.str.contains(pattern)).then(pl.lit(kind)).otherwise(source)
        return pl.select(source).to_series()

    return per_distinct(referrers, kinds)
