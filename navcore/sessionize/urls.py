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
_QUERY = r"[\w%.\[\]-]+=(?s:.*)"
_ASSET = (
    r"(?i)\.(css|m?js|map|png|jpe?g|gif|webp|avif|heic|svgz?|ico|bmp|tiff?|xbm|woff2?|ttf|otf|eot|"
    r"mp[34g]|mpeg|m4[av]|webm|og[gv]|wav|avi|mov|flv|swf|m3u8|wasm|webmanifest|"
    r"zip|gz|tgz|bz2|xz|rar|7z|exe|dmg|msi|iso|axd|htc)$|^/bundles/|^/Content/css$|"
    r"^/(robots|ads|humans)\.txt$"
)
_FEED_OR_API = (
    r"(?i)\.(json|xml|rss|atom|rdf)$|/(feed|rss2?|atom|trackback)$|"
    r"^/(api|graphql|wp-json|_next|cdn-cgi|ajax|socket\.io|\.well-known)(/|$)|"
    r"/(xmlrpc|wp-cron|admin-ajax|load-scripts|load-styles|wp-tinymce)\.php$"
)
_EMAIL = r"[^/\s@]+(@|%40)[^/\s@]+\.[a-zA-Z]{2,}"
# Long runs of hex digits, UUIDs and JSON web tokens.
_TOKEN = r"[0-9a-fA-F]{24,}|[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|eyJ[\w-]+\.[\w.-]+"
_ADDRESS_OR_PHONE = r"/((\d{1,3}\.){3}\d{1,3}|\+\d{9,15}|(?i:[0-9a-f]{4}(:[0-9a-f]{0,4}){2,7}))\b"
_UNBROKEN_RUN = re.compile(r"[A-Za-z0-9_-]{20,}")


def is_url(texts: pl.Series) -> pl.Series:
    """False for event names, which are left as they are."""
    return texts.str.contains(f"^/|{_ORIGIN}")


def kinds(texts: pl.Series) -> pl.Series:
    """Flags for each text: `asset`, `feed` (or API call), `robots_file` and `icon`."""
    path, is_address = paths(texts), is_url(texts)
    is_feed_query = texts.str.contains(
        r"[?&](feed=(rss|atom|rdf|comments)|(relatedposts|wc-ajax|rest_route|ajax)=|format=json)"
    )
    # /wiki/Node.js and /tags/next.js/ are about a script.
    is_article = path.str.starts_with("/wiki/") | texts.str.ends_with(".js/")
    flags = {
        "asset": path.str.contains(_ASSET) & ~is_article,
        "feed": (path.str.contains(_FEED_OR_API) & ~path.str.ends_with(".html")) | is_feed_query,
        "robots_file": path == "/robots.txt",
        "icon": path.str.contains(r"favicon|apple-touch-icon"),
    }
    return pl.DataFrame({name: flag & is_address for name, flag in flags.items()}).to_struct()


def reload_keys(texts: pl.Series) -> pl.Series:
    """Equal for URLs that differ only in an anchor or a trailing slash. Null for event names."""
    keys = texts.str.replace(r"#[\w-]*$", "").str.strip_chars_end("/").hash()
    return pl.select(pl.when(is_url(texts)).then(keys)).to_series()


def hosts(texts: pl.Series) -> pl.Series:
    """The site that each absolute URL names, and "" for any other text."""
    origin = texts.str.extract_groups(_ORIGIN).struct
    return site_names(origin[0].fill_null(origin[1]).fill_null("").alias(texts.name))


def site_names(hosts: pl.Series) -> pl.Series:
    return hosts.str.to_lowercase().str.replace(r":\d+$", "").str.strip_prefix("www.")


def without_private_parts(names: pl.Series) -> pl.Series:
    """A name that is no URL may be a hash that stands for a page, so it keeps its tokens."""
    plain = names.str.replace(rf"\?{_QUERY}", "").str.replace_all(_EMAIL, ":email")
    return masked(names.str.replace(f"[?;&]{_QUERY}", "")).zip_with(is_url(names), plain)


def paths(texts: pl.Series) -> pl.Series:
    """A fragment such as #/cart is a single-page app's path, and is kept."""
    bare = (
        texts.str.replace(_ORIGIN, "")
        .str.replace(r"(\?[^#]*)?#!?/", "/")
        .str.replace(r"(?s)[?#].*", "")
    )
    return "/" + bare.str.replace_all(r"/{2,}", "/").str.strip_chars("/")


def decoded(texts: pl.Series) -> pl.Series:
    return _rewritten(texts, r"%|\\x", _unescaped)


def _unescaped(text: str) -> str:
    """Bytes that are not UTF-8 stay escaped, or pages that differ only in them would be merged."""
    text = unquote(text.replace("\\x", "%"), errors="surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 255:02X}", text)


def masked(texts: pl.Series) -> pl.Series:
    """With addresses, phone numbers and tokens replaced by placeholders."""
    texts = texts.str.replace_all(_EMAIL, ":email").str.replace_all(_TOKEN, ":token")
    texts = texts.str.replace_all(_ADDRESS_OR_PHONE, "/:private")
    return _rewritten(
        texts,
        r"\d[A-Za-z].*(\d[A-Za-z]|[A-Z])|[A-Z].*\d[A-Za-z]",
        lambda text: _UNBROKEN_RUN.sub(_masked_if_random, text),
    )


def _rewritten(texts: pl.Series, pattern: str, rewrite: Callable[[str], str]) -> pl.Series:
    """Python sees only the few texts that match."""
    places = texts.str.contains(pattern).arg_true()
    return texts.clone().scatter(
        places, pl.Series(map(rewrite, texts.gather(places)), dtype=pl.String)
    )


def _masked_if_random(run: re.Match[str]) -> str:
    """Words seldom switch from digits to letters, or between cases. Tokens do so all the time."""
    switches = max(len(re.findall(r"\d[A-Za-z]", part)) for part in re.split("[-_]", run[0]))
    has_digits_and_cases = re.search(r"\d[A-Za-z]", run[0]) and len(
        re.findall(r"[a-z\d][A-Z]", run[0])
    ) * 5 >= len(run[0])
    return ":token" if switches >= 3 or has_digits_and_cases else run[0]
