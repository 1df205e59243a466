"""What each record is, as far as the record itself says."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
import polars as pl

from navcore.core.arrays import Bools, Ints
from navcore.ingest.records import Inventory, is_view_event
from navcore.sessionize import urls
from navcore.sessionize.distinct import Distinct


class Kind(IntEnum):
    """The first four may be shown as a document, and the next four are what a document loads."""

    PAGE = 0
    PREFETCH = 1
    # A framework's request for a page's data, made for a click or ahead of one.
    ROUTER = 2
    FRAME = 3
    ASSET = 4
    # Icons and the like, which a browser asks for though no page needs them.
    ICON = 5
    FEED = 6
    BEACON = 7
    DOWNLOAD = 8
    ROBOTS_FILE = 9
    FORM = 10
    OTHER_METHOD = 11
    EVENT = 12


_EMBEDDED = r"css|m?js|png|jpe?g|gif|webp|avif|svgz?|woff2?|ttf"
_ASSET = (
    rf"\.({_EMBEDDED}|heic|ico|bmp|tiff?|xbm|otf|eot|cur|wasm|axd|htc|"
    r"mp[34gd]|mpeg|m4[avsf]|aac|cmf[av]|webm|og[gv]|wav|avi|mov|flv|swf|m3u8|vtt|srt)$|\d\.ts$|"
    r"^/bundles/|^/content/css$|^/_next/image$|/(load-scripts|load-styles|wp-tinymce)\.php$"
)
_ASSET_IN_QUERY = rf"(?i)[?&](src|path|url|files?|f|img|image|css|js)=[^&]*\.({_EMBEDDED})(&|$)"
_ICON = r"(favicon|apple-touch-icon)[^/]*\.\w+$|\.(map|webmanifest)$|^/(ads|humans)\.txt$"
_DOWNLOAD = (
    r"\.(zip|gz|tgz|tar|bz2|xz|rar|7z|exe|dmg|msi|iso|apk|deb|rpm|pkg|jar|whl|"
    r"docx?|xlsx?|pptx?|od[tsp]|rtf|epub|ics)$"
)
_FEED = (
    r"\.(json|xml|rss|atom|rdf)$|/(feed|rss2?|atom|trackback)$|"
    r"^/(api|graphql|wp-json|_next|cdn-cgi|ajax|socket\.io|\.well-known)(/|$)|"
    r"/(xmlrpc|wp-cron|admin-ajax)\.php$"
)
_FEED_QUERY = (
    r"[?&]((feed|flav|format)=(rss|atom|rdf|json)|feed=comments|"
    r"(relatedposts|wc-ajax|rest_route|ajax|_data)=)"
)
# What scripts post without anybody asking.
_TELEMETRY = (
    r"/(graphql|socket\.io|cdn-cgi|collect|beacon|track|logs?|metrics|heartbeat|ping|telemetry|"
    r"analytics|events?|rum|vitals|csp-report|xmlrpc|wp-cron|admin-ajax|matomo|piwik)(\.php|/|$)"
)
# Secrets and consoles that no page links to.
_PROBE = (
    r"/\.(env|git|svn|hg|aws|ssh|docker|vscode|idea|htaccess|htpasswd|ds_store)\b|/\.\./|"
    r"/(phpinfo|wp-config|eval-stdin)\.php|^/(actuator|server-status|boaform|hnap1)(/|$)|"
    r"/etc/passwd|^/[^/]*\.(sql|bak|old|swp)$"
)


@dataclass(frozen=True)
class UrlFacts:
    """One entry for each distinct URL."""

    kinds: Ints
    # Equal for URLs that differ only in an anchor, a last slash or a framework's parameter.
    keys: Ints
    # The same without the query and the letter case.
    path_keys: Ints
    is_url: Bools
    paths: pl.Series

    @classmethod
    def of(cls, texts: pl.Series) -> "UrlFacts":
        text, path, is_url = pl.col("text"), pl.col("path"), pl.col("is_url")
        # /wiki/Node.js and /tags/next.js/ are about a script.
        is_article = path.str.starts_with("/wiki/") | text.str.ends_with(".js/")
        kind = (
            pl.when(~is_url)
            .then(Kind.PAGE)
            .when(path == "/robots.txt")
            .then(Kind.ROBOTS_FILE)
            .when(path.str.contains(_ICON) & ~is_article)
            .then(Kind.ICON)
            .when((path.str.contains(_ASSET) & ~is_article) | text.str.contains(_ASSET_IN_QUERY))
            .then(Kind.ASSET)
            .when(path.str.contains(_DOWNLOAD) & ~is_article)
            .then(Kind.DOWNLOAD)
            .when(path.str.contains(_FEED) & ~path.str.ends_with(".html"))
            .then(Kind.FEED)
            .when(text.str.contains(_FEED_QUERY))
            .then(Kind.FEED)
            .when(text.str.contains(r"[?&]_rsc="))
            .then(Kind.ROUTER)
            .otherwise(Kind.PAGE)
        )
        paths = urls.paths(texts)
        query = text.str.extract(r"\?([^#]*)").str.replace(r"(^|&)(_rsc|_)=[^&]*", "").fill_null("")
        facts = (
            pl.LazyFrame({"text": texts, "spelled": paths, "is_url": urls.is_url(texts)})
            .with_columns(path=pl.lit(urls.decoded(paths)).str.to_lowercase())
            .select(
                kind.cast(pl.Int8).alias("kind"),
                ((pl.col("spelled").hash(1) ^ query.hash(2)) % 2**31).cast(pl.Int32).alias("key"),
                (path.hash() % 2**31).cast(pl.Int32).alias("path_key"),
                is_url,
                path,
            )
            .collect()
        )
        kinds, keys, path_keys, are_urls = (column.to_numpy() for column in facts.drop("path"))
        return cls(kinds, keys, path_keys, are_urls, facts["path"])

    def paths_with(self, pattern: str) -> Bools:
        return self.paths.str.contains(pattern).to_numpy()

    @cached_property
    def is_document(self) -> Bools:
        """A page that needs no assets."""
        return self.paths.str.ends_with(".pdf").to_numpy()

    @cached_property
    def is_probe(self) -> Bools:
        return self.paths_with(_PROBE)


def record_kinds(
    events: pl.DataFrame, url: Distinct, facts: UrlFacts, inventory: Inventory
) -> Ints:
    """What the record says of itself outweighs what its URL suggests."""
    has = events.columns.__contains__
    kinds = facts.kinds[url.ids]

    def flag(name: str, *, unknown: bool = False) -> Bools:
        return events[name].fill_null(unknown).to_numpy()

    if has("is_html") and has("is_navigation"):
        kinds[flag("is_html") & flag("is_navigation") & (kinds == Kind.FEED)] = Kind.PAGE
    if has("is_scripted"):
        kinds[(kinds == Kind.PAGE) & flag("is_scripted") & ~_is_html(events, url)] = Kind.FEED
    for name, kind in (
        ("is_asset", Kind.ASSET),
        ("is_download", Kind.DOWNLOAD),
        ("is_feed", Kind.FEED),
        ("is_prefetch", Kind.PREFETCH),
        ("is_frame", Kind.FRAME),
    ):
        if has(name):
            kinds[flag(name) & ((kinds == Kind.PAGE) | (kinds == Kind.ROUTER))] = kind
    if has("status"):
        status = events["status"]
        kinds[status.is_between(204, 205).fill_null(False).to_numpy() & (kinds <= Kind.FRAME)] = (
            Kind.BEACON
        )
    if has("method"):
        method = Distinct.of(events["method"])
        others = np.flatnonzero(~method.where(method.texts.is_in(["GET", ""])))
        is_form = method.texts.is_in(["POST", "PUT", "PATCH", "DELETE"]).to_numpy()
        if len(others):
            is_sent = is_form[method.ids[others]] & ~facts.paths_with(_TELEMETRY)[url.ids[others]]
            kinds[others] = np.where(is_sent, Kind.FORM, Kind.OTHER_METHOD)
        if (url.texts == "").any():
            kinds[url.where(url.texts == "")] = Kind.OTHER_METHOD
    if has("event") and inventory.marks_page_views:
        event = Distinct.of(events["event"])
        kinds[event.where(event.texts != "")] = Kind.PAGE
        kinds[~event.where(is_view_event(event.texts))] = Kind.EVENT
    return kinds


def _is_html(events: pl.DataFrame, url: Distinct) -> Bools:
    """Scripts such as Turbo fetch whole pages. A 304 does not repeat the type of its answer."""
    if "is_html" not in events.columns:
        return np.zeros(len(events), np.bool_)
    asked = events.select(pl.col("^visitor$"), "is_html", url=url.ids)
    is_html = pl.col("is_html").fill_null(
        pl.col("is_html").any().over(asked.drop("is_html").columns)
    )
    return asked.select(is_html).to_series().to_numpy()
