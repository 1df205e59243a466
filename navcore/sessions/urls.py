"""What a URL is, and which page it stands for. Each function takes distinct texts."""

import re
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
_EMAIL = r"[^/\s@]+@[^/\s@]+\.[a-zA-Z]{2,}"
# Long runs of hex digits, UUIDs and JSON web tokens.
_TOKEN = r"[0-9a-fA-F]{24,}|[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|eyJ[\w-]+\.[\w.-]+"
_UNBROKEN_RUN = re.compile(r"[A-Za-z0-9]{20,}")


def is_url(texts: pl.Series) -> pl.Series:
    """False for event names, which are left as they are."""
    return texts.str.contains(r"^(/|(?i:https?)://)")


def is_asset(texts: pl.Series) -> pl.Series:
    return is_url(texts) & _paths(texts).str.contains(_ASSET)


def is_feed_or_api(texts: pl.Series) -> pl.Series:
    is_feed_query = texts.str.contains(r"[?&]feed=(rss|atom|rdf|comments)")
    return is_url(texts) & (_paths(texts).str.contains(_FEED_OR_API) | is_feed_query)


def is_robots_file(texts: pl.Series) -> pl.Series:
    return _paths(texts) == "/robots.txt"


def hosts(texts: pl.Series) -> pl.Series:
    """The site that each absolute URL names, and "" for any other text."""
    return site_names(texts.str.extract(_ORIGIN).fill_null(""))


def site_names(hosts: pl.Series) -> pl.Series:
    return hosts.str.to_lowercase().str.replace(r":\d+$", "").str.strip_prefix("www.")


def page_labels(texts: pl.Series) -> pl.Series:
    """The decoded path, without host, query, fragment, trailing slash or anything private."""
    paths = _paths(texts)
    encoded = paths.str.contains(r"%|\\x").arg_true()
    if len(encoded):
        decoded = [unquote(path.replace("\\x", "%")) for path in paths.gather(encoded)]
        paths = paths.scatter(encoded, decoded)
    paths = paths.str.replace_all(_EMAIL, ":email").str.replace_all(_TOKEN, ":token")
    suspect = paths.str.contains(_UNBROKEN_RUN.pattern).arg_true()
    if len(suspect):
        masked = [_UNBROKEN_RUN.sub(_masked_if_random, path) for path in paths.gather(suspect)]
        paths = paths.scatter(suspect, masked)
    return paths.zip_with(is_url(texts), texts)


def _paths(texts: pl.Series) -> pl.Series:
    paths = texts.str.replace(_ORIGIN, "").str.replace(r"(?s)([?#]|;(?i:jsessionid)=).*", "")
    return "/" + paths.str.replace_all(r"/{2,}", "/").str.strip_chars("/")


def _masked_if_random(run: re.Match[str]) -> str:
    """Words seldom switch between letters and digits. Tokens do so all the time."""
    return ":token" if len(re.findall(r"\d+[A-Za-z]", run[0])) >= 3 else run[0]
