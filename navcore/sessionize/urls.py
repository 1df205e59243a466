"""What a URL is, and which page it stands for. Each function takes distinct texts."""

import re
from collections.abc import Callable
from urllib.parse import unquote

import polars as pl

# A scheme and a host, or a host that plainly is one.
_ORIGIN = (
    r"^(?:[A-Za-z][A-Za-z+.-]*://(?:[^/?#@]*@)?([^/?#]*)|((?i:www\.[a-z0-9.-]+)|"
    r"(?:[A-Za-z0-9-]+\.)+[a-z]{2,6})/)"
)


def is_url(texts: pl.Series) -> pl.Series:
    """False for event names, which are left as they are."""
    return texts.str.contains(f"^/|{_ORIGIN}")


def hosts(texts: pl.Series) -> pl.Series:
    """The site that each absolute URL names, and "" for any other text."""
    if texts.str.starts_with("/").all():
        return pl.repeat("", len(texts), dtype=pl.String, eager=True).alias(texts.name)
    origin = texts.str.extract_groups(_ORIGIN).struct
    return site_names(origin[0].fill_null(origin[1]).fill_null("").alias(texts.name))


def site_names(hosts: pl.Series) -> pl.Series:
    return hosts.str.to_lowercase().str.replace(r":\d+$", "").str.strip_prefix("www.")


def without_origin(texts: pl.Series) -> pl.Series:
    return texts.str.replace(_ORIGIN, "")


def paths(texts: pl.Series) -> pl.Series:
    """A fragment such as #/cart is a single-page app's path, and is kept."""
    bare = without_origin(texts)
    if bare.str.contains("#", literal=True).any():
        bare = bare.str.replace(r"(\?[^#]*)?#!?/", "/").str.splitn("#", 2).struct[0]
    bare = bare.str.splitn("?", 2).struct[0].alias(texts.name)
    if bare.str.contains("//", literal=True).any():
        bare = bare.str.replace_all(r"/{2,}", "/")
    return "/" + bare.str.strip_chars("/")


def decoded(texts: pl.Series) -> pl.Series:
    return rewritten(texts, r"%|\\x", _unescaped)


def _unescaped(text: str) -> str:
    """Bytes that are not UTF-8 stay escaped, or pages that differ only in them would be merged."""
    text = unquote(text.replace("\\x", "%"), errors="surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 255:02X}", text)


def rewritten(texts: pl.Series, pattern: str, rewrite: Callable[[str], str]) -> pl.Series:
    """Python sees only the few texts that match."""
    places = texts.str.contains(pattern).arg_true()
    return texts.clone().scatter(
        places, pl.Series(map(rewrite, texts.gather(places)), dtype=pl.String)
    )
