"""What a user agent says about its visitor. Each function takes distinct texts."""

import re

import numpy as np
import polars as pl
from crawlerdetect.providers import crawlers, exclusions

from navcore.core.arrays import Ints

_UNLISTED = r"blackbox.exporter|health.?check|^node$|mShots"
_WORDS = re.compile(r"(?:[\w /-]|\\[./-])+", re.ASCII)
_LOOKAROUND = re.compile(r"\(\?<?[=!]")
# Most browsers also give the names of those that they derive from, so the first match counts.
_BROWSERS = {
    "in-app": r"FBA[NV]|Instagram|Snapchat|Pinterest|MicroMessenger|musical_ly|GSA/|; wv\)",
    "Edge": r"Edg(e|A|iOS)?/",
    "Opera": r"Opera|OPR/|OPiOS/",
    "Samsung Internet": r"SamsungBrowser/",
    "other": r"YaBrowser|UC ?Browser|Vivaldi|QQBrowser|Maxthon|SeaMonkey|Silk/|MetaSr|coc_coc",
    "Internet Explorer": r"MSIE |Trident/",
    "Firefox": r"Firefox/|FxiOS/",
    "Chrome": r"Chrom(e|ium)/|CriOS/",
    "Safari": r"(Macintosh|iPhone|iPad|iPod|Windows).*(Safari/|Mobile/)",
}


def is_named_robot(agents: pl.Series) -> pl.Series:
    """The verdict of the CrawlerDetect list, through a regex engine that takes it all at once."""
    stripped = agents.str.strip_chars().str.replace_all(f"(?i){'|'.join(exclusions.data)}", "")
    # Most entries are plain words, which would take far longer to compile than to look for.
    words = set(filter(_WORDS.fullmatch, crawlers.data))
    by_word = stripped.str.contains_any(
        [word.replace("\\", "") for word in words], ascii_case_insensitive=True
    )
    plain = [one for one in crawlers.data if one not in words and not _LOOKAROUND.search(one)]
    # That engine has no lookaround, so Python's takes the few patterns that use it.
    rest = re.compile("|".join(filter(_LOOKAROUND.search, crawlers.data)) or "(?!)", re.IGNORECASE)
    by_rest = pl.Series([rest.search(agent) is not None for agent in stripped], dtype=pl.Boolean)
    return stripped.str.contains(f"(?i){'|'.join([*plain, _UNLISTED])}") | by_word | by_rest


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


def browser_numbers(agents: pl.Series) -> Ints:
    """Positions in the list of browsers."""
    numbers = np.full(len(agents), list(_BROWSERS).index("other"), np.int8)
    for number, pattern in reversed(list(enumerate(_BROWSERS.values()))):
        numbers[agents.str.contains(pattern).to_numpy()] = number
    return numbers


def browsers(agents: pl.Series) -> pl.Series:
    names = pl.Series(list(_BROWSERS)).gather(browser_numbers(agents))
    return names.zip_with(~agents.is_in(["", "-"]), pl.Series([""]))
