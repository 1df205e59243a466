"""What a URL is, and which page it stands for. Each function takes distinct texts."""

import re
from collections.abc import Callable
from urllib.parse import unquote

import polars as pl

_ORIGIN = r"^(?i:https?)://(?:[^/?#@]*@)?([^/?#]*)"
_ASSET = (
    r"(?i)\.(css|m?js|map|png|jpe?g|gif|webp|avif|svgz?|ico|bmp|tiff?|xbm|woff2?|ttf|otf|eot|"
    r"mp[34g]|mpeg|m4[av]|webm|og[gv]|wav|avi|mov|flv|swf|m3u8|wasm|webmanifest|"
    r"zip|gz|tgz|bz2|xz|rar|7z|exe|dmg|msi|iso)$|^/(robots|ads|humans)\.txt$"
)
_FEED_OR_API = (
    r"(?i)\.(json|xml|rss|atom|rdf)$|/(feed|rss2?|atom|trackback)$|"
    r"^/(api|graphql|wp-json|_next|cdn-cgi|\.well-known)(/|$)|"
    r"/(xmlrpc|wp-cron|admin-ajax|load-scripts|load-styles)\.php$"
)
_EMAIL = r"[^/\s@]+(@|%40)[^/\s@]+\.[a-zA-Z]{2,}"
# Long runs of hex digits, UUIDs and JSON web tokens.
_TOKEN = r"[0-9a-fA-F]{24,}|[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|eyJ[\w-]+\.[\w.-]+"
_UNBROKEN_RUN = re.compile(r"[A-Za-z0-9]{20,}")


def is_url(texts: pl.Series) -> pl.Series:
    """False for event names, which are left as they are."""
    return texts.str.contains(r"^(/|(?i:https?)://)")


def kinds(texts: pl.Series) -> pl.Series:
    """Flags for each text: `asset`, `feed` (or API call), `robots_file` and `icon`."""
    path, is_address = paths(texts), is_url(texts)
    is_feed_query = texts.str.contains(r"[?&]feed=(rss|atom|rdf|comments)")
    flags = {
        "asset": path.str.contains(_ASSET),
        "feed": path.str.contains(_FEED_OR_API) | is_feed_query,
        "robots_file": path == "/robots.txt",
        "icon": path.str.contains(r"favicon|apple-touch-icon"),
    }
    return pl.DataFrame({name: flag & is_address for name, flag in flags.items()}).to_struct()


def hosts(texts: pl.Series) -> pl.Series:
    """The site that each absolute URL names, and "" for any other text."""
    return site_names(texts.str.extract(_ORIGIN).fill_null(""))


def site_names(hosts: pl.Series) -> pl.Series:
    return hosts.str.to_lowercase().str.replace(r":\d+$", "").str.strip_prefix("www.")


def page_labels(texts: pl.Series) -> pl.Series:
    """The decoded path, without host, query, fragment, trailing slash or anything private."""
    return without_private_parts(decoded(paths(texts)).zip_with(is_url(texts), texts))


def without_private_parts(names: pl.Series) -> pl.Series:
    """A name that is no URL may well be a hash that stands for a page, so only addresses go from
    it.
    """
    return masked(names).zip_with(is_url(names), names.str.replace_all(_EMAIL, ":email"))


def paths(texts: pl.Series) -> pl.Series:
    bare = texts.str.replace(_ORIGIN, "").str.replace(r"(?s)([?#]|;(?i:jsessionid)=).*", "")
    return "/" + bare.str.replace_all(r"/{2,}", "/").str.strip_chars("/")


def decoded(texts: pl.Series) -> pl.Series:
    return _rewritten(texts, r"%|\\x", lambda text: unquote(text.replace("\\x", "%")))


def masked(texts: pl.Series) -> pl.Series:
    """With e-mail addresses and tokens replaced by placeholders."""
    texts = texts.str.replace_all(_EMAIL, ":email").str.replace_all(_TOKEN, ":token")
    return _rewritten(
        texts, _UNBROKEN_RUN.pattern, lambda text: _UNBROKEN_RUN.sub(_masked_if_random, text)
    )


def _rewritten(texts: pl.Series, pattern: str, rewrite: Callable[[str], str]) -> pl.Series:
    """Python sees only the few texts that match."""
    places = texts.str.contains(pattern).arg_true()
    return texts.clone().scatter(
        places, pl.Series(map(rewrite, texts.gather(places)), dtype=pl.String)
    )


def _masked_if_random(run: re.Match[str]) -> str:
    """Words seldom switch between letters and digits. Tokens do so all the time."""
    return ":token" if len(re.findall(r"\d+[A-Za-z]", run[0])) >= 3 else run[0]
