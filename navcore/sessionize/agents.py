"""What a user agent says about its visitor. Each function takes distinct texts."""

import re

import polars as pl
from crawlerdetect.providers import crawlers, exclusions

_UNLISTED = r"blackbox.exporter|health.?check|^node$"
_LOOKAROUND = re.compile(r"\(\?<?[=!]")


def is_named_robot(agents: pl.Series) -> pl.Series:
    """The verdict of the CrawlerDetect list, through a regex engine that takes it all at once."""
    stripped = agents.str.strip_chars().str.replace_all(f"(?i){'|'.join(exclusions.data)}", "")
    plain = [pattern for pattern in crawlers.data if not _LOOKAROUND.search(pattern)]
    # That engine has no lookaround, so Python's takes the few patterns that use it.
    rest = re.compile("|".join(filter(_LOOKAROUND.search, crawlers.data)) or "(?!)", re.IGNORECASE)
    by_rest = pl.Series([rest.search(agent) is not None for agent in stripped], dtype=pl.Boolean)
    return stripped.str.contains(f"(?i){'|'.join([*plain, _UNLISTED])}") | by_rest


def devices(agents: pl.Series) -> pl.Series:
    agent = pl.lit(agents)
    is_mobile = agent.str.contains(r"Mobi|iPhone|iPod|Opera Mini")
    return pl.select(
        pl.when(agent.is_in(["", "-"]))
        .then(pl.lit(""))
        .when(agent.str.contains(r"iPad|Tablet;") | (agent.str.contains("Android") & ~is_mobile))
        .then(pl.lit("tablet"))
        .when(is_mobile)
        .then(pl.lit("mobile"))
        .otherwise(pl.lit("desktop"))
    ).to_series()
