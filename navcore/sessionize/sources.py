"""Where a session came from: the kind of source, the referring site and the campaign."""

import polars as pl

from navcore.ingest.io.categories import per_distinct
from navcore.sessionize import masking, urls

_PLATFORMS = {
    "email": r"^(mail|outlook|webmail)\.[^.]+\.[a-z.]+$|^com\.google\.android\.gm$",
    "search": r"(^|\.)(google|bing|duckduckgo|yahoo|baidu|yandex|ecosia|qwant|naver)\.|^search\.",
    "social": r"(^|\.)(facebook|instagram|twitter|linkedin|reddit|pinterest|youtube|tiktok|bsky)\."
    r"|^(t\.co|x\.com|lnkd\.in|news\.ycombinator\.com)$",
}
# Mail programs and apps send no referrer, so a link's own tag says more.
_TAGGED = {
    "email": r"(?i)[?&]utm_(medium|source)=(e-?mail|newsletter)",
    "paid": r"(?i)[?&](utm_medium=(cp[cm]|ppc|paid|display)|(gclid|msclkid|[gw]braid)=)",
    "social": r"(?i)[?&](utm_medium=social|fbclid=)",
}


def is_platform(hosts: pl.Series) -> pl.Series:
    """Search engines, social networks and web mail."""
    return hosts.str.contains("|".join(_PLATFORMS.values()))


def usual_sites(referrers: pl.Series) -> list[str]:
    """The hosts that refer a twentieth or more of these views, and are no platform."""
    hosts = per_distinct(referrers, lambda texts: urls.hosts(texts).cast(referrers.dtype))
    counts = hosts.rename("host").value_counts().cast({"host": pl.String})
    counts = counts.filter(pl.col("host") != "", ~is_platform(counts["host"]))
    return sorted(counts.filter(pl.col("count") * 20 >= pl.col("count").sum())["host"])


def traffic_sources(referrers: pl.Series, entries: pl.Series, own: list[str]) -> pl.DataFrame:
    """The `source` and `referring site` of sessions, by the referrers and URLs of their entries."""

    def by_referrer(texts: pl.Series) -> pl.Series:
        host = pl.lit(urls.hosts(texts))
        source = pl.when(host.is_in(own)).then(pl.lit("this site")).otherwise(pl.lit("other site"))
        # A bare address may be a visitor's own machine.
        is_site = ~host.is_in(own) & host.str.contains(r"\.[a-z][\w-]*$")
        site = pl.when(is_site).then(host).otherwise(pl.lit(""))
        kind = _first_match(host, {"direct": "^$", **_PLATFORMS}, source)
        return pl.select(source=kind, site=site).cast(referrers.dtype).to_struct()

    def by_tag(texts: pl.Series) -> pl.Series:
        kinds = pl.select(_first_match(pl.lit(texts), _TAGGED, pl.lit(None)))
        return kinds.to_series().cast(referrers.dtype)

    source, site = per_distinct(referrers, by_referrer).struct.unnest()
    return pl.DataFrame(
        {"source": per_distinct(entries, by_tag).fill_null(source), "referring site": site}
    )


def campaigns(entries: pl.Series) -> pl.Series:
    def names(texts: pl.Series) -> pl.Series:
        tags = texts.str.extract(r"[?&](?:utm|mtm|pk)_campaign=([^&#]{1,100})").fill_null("")
        return masking.masked(urls.decoded(tags.str.replace_all("+", " ", literal=True))).cast(
            entries.dtype
        )

    return per_distinct(entries, names)


def _first_match(text: pl.Expr, patterns: dict[str, str], otherwise: pl.Expr) -> pl.Expr:
    for name, pattern in reversed(patterns.items()):
        otherwise = pl.when(text.str.contains(pattern)).then(pl.lit(name)).otherwise(otherwise)
    return otherwise
