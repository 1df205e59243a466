"""Robots that do not give their names, known by how they behave."""

import polars as pl

# Rates and rhythms are judged only on this many page requests.
EVIDENCE = 20
_SECOND = 1_000_000
_HUMANLY_FAST = 40 * _SECOND
# Someone who clicks through this many pages sends a referrer with some of them.
_PAGES_WITHOUT_REFERRER = 4


def visitor_profiles(requests: pl.DataFrame) -> pl.DataFrame:
    """One row for each visitor. `requests` has the marks that `rules.Partition` makes."""
    return requests.group_by("visitor").agg(
        pl.col("agent").first(),
        pl.col(
            "loads_asset", "loads_more_than_icon", "embeds_asset", "is_cached", "reads_robots_file"
        ).any(),
        pages=pl.col("is_page").sum(),
        referred=(pl.col("is_page") & pl.col("has_referrer")).sum(),
    )


def agent_census(profiles: pl.DataFrame) -> pl.DataFrame:
    """For each agent: its visitors that asked for a page, and how many of them loaded assets."""
    return (
        profiles.filter(pl.col("pages") > 0)
        .group_by("agent")
        .agg(
            visitors=pl.len(),
            loaders=pl.col("loads_more_than_icon").sum(),
            embedders=pl.col("embeds_asset").sum(),
        )
        .with_columns(pl.col("agent").cast(pl.String))
    )


def timing(pages: pl.DataFrame, profiles: pl.DataFrame) -> pl.DataFrame:
    """For the visitors with enough page requests: `is_hurried` and `is_clockwork`."""
    busy = profiles.filter(pl.col("pages") >= EVIDENCE)["visitor"]
    time = pl.col("time")
    # A monitor may fetch a few pages in each round.
    gap = time.diff().filter(time.diff() >= 5 * _SECOND)
    on_the_beat = (gap - gap.median()).abs() <= pl.max_horizontal(gap.median() * 0.05, _SECOND)
    return (
        pages.filter(pl.col("visitor").is_in(busy.implode()))
        .sort("time")
        .group_by("visitor")
        .agg(
            is_hurried=(time.diff(EVIDENCE - 1) < _HUMANLY_FAST).any(),
            is_clockwork=(on_the_beat.mean() >= 0.8) & (gap.len() >= EVIDENCE // 2),
        )
    )


def assetless(profiles: pl.DataFrame, census: pl.DataFrame) -> pl.Series:
    """The visitors that load no asset, on a site whose visitors do, with no sign of a cache.

    A person with a full cache loads none either, so one more thing must be amiss: many pages and
    no referrer, or a browser name under which hardly anyone loads assets.
    """
    loaders, visitors = int(census["loaders"].sum()), int(census["visitors"].sum())
    if loaders < max(3, 0.1 * visitors):
        return profiles["visitor"].clear()
    pages, referred = pl.col("pages"), pl.col("referred")
    suspects = profiles.filter(~pl.col("is_cached")).with_columns(pl.col("agent").cast(pl.String))
    loads_none = ~pl.col("loads_asset")
    if census["agent"].is_null().all():  # the common format, which has no referrers either
        return suspects.filter(loads_none, pages >= EVIDENCE)["visitor"]
    # Crawlers fetch assets too, but a browser names the page that needs them.
    proof, provers = (
        ("embeds_asset", "embedders")
        if census["embedders"].sum() * 2 > loaders
        else ("loads_asset", "loaders")
    )
    is_browser = pl.col("agent").str.contains("^(Mozilla|Opera|Lynx|w3m)").fill_null(False)
    # Where most assets are served elsewhere, few people load any, and an agent proves nothing.
    is_telling = _share_among_people(census[provers], census["visitors"]) >= 0.5
    is_disguise = (
        (pl.col(provers) < 0.3 * pl.col("visitors")) & (pl.col("visitors") >= 3) & is_telling
    )
    stands_out = (pages >= _PAGES_WITHOUT_REFERRER) | ((pl.col(provers) == 0) & is_telling)
    never_referred = (referred == 0) & ((loads_none & stands_out) | (pages >= EVIDENCE))
    suspects = suspects.join(census, on="agent", how="left", nulls_equal=True)
    return suspects.filter(~pl.col(proof), never_referred | is_disguise | ~is_browser)["visitor"]


def _share_among_people(provers: pl.Series, visitors: pl.Series) -> float:
    """The share of the others who load assets, under the agent of someone who does."""
    provers = provers.cast(pl.Float64)
    pairs = float((provers * (visitors - 1)).sum())
    return float((provers * (provers - 1)).sum()) / pairs if pairs else 1
