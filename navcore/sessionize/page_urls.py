"""The URL that stands for each kept view: its site, its path and the query that routes it.

These hold nothing private, so a project can keep them and name its pages again later.
"""

import numpy as np
import polars as pl

from navcore.core.arrays import Ints
from navcore.core.settings.sessions import SessionSettings
from navcore.ingest.io.categories import new_categories, per_distinct, tally
from navcore.sessionize import masking, routing, urls
from navcore.sessionize.dataset import Routes


def page_urls(
    views: pl.DataFrame, settings: SessionSettings, known: Routes, *, are_events: bool = True
) -> tuple[Ints, tuple[str, ...], Routes]:
    """Each view's position in the sorted distinct URLs, those URLs, and the routes in use.

    A URL whose site is known starts with `//` and the site's name. In sequences, which are not
    events, names stay as they are spelled.
    """
    if views.is_empty():
        return np.empty(0, np.int32), (), known
    routes = set(known)
    # In the order in which `per_distinct` gives the texts.
    column = views["url"].fill_null("")
    weights = tally(column)["count"]

    def cleaned(texts: pl.Series) -> pl.Series:
        paths = urls.paths(texts)
        queries, found = routing.routing_queries(texts, paths, weights, settings, known)
        routes.update(found)
        if are_events:
            texts = urls.decoded(paths).zip_with(urls.is_url(texts), texts)
        return (per_distinct(texts, masking.without_private_parts) + queries).cast(new_categories())

    codes, paths = encoded(per_distinct(column, cleaned))
    if are_events:
        codes, paths = _with_sites(codes, paths, *encoded(_sites(views)))
    return codes, paths, tuple(sorted(routes))


def encoded(column: pl.Series) -> tuple[Ints, tuple[str, ...]]:
    """Codes into the sorted distinct texts. An accent is the same however it was composed."""
    values: list[str] = []

    def ranked(texts: pl.Series) -> pl.Series:
        if texts.str.len_bytes().sum() > texts.str.len_chars().sum():
            texts = texts.str.normalize("NFC")
        ranks = texts.rank("dense").cast(pl.Int32) - 1
        values.extend(texts.gather(np.unique(ranks.to_numpy(), return_index=True)[1]).to_list())
        return ranks

    return per_distinct(column, ranked).to_numpy(), tuple(values)


def _sites(views: pl.DataFrame) -> pl.Series:
    names = new_categories()

    def prefixes(hosts: pl.Series) -> pl.Series:
        # A bare address, as scanners ask for, is no site.
        is_site = hosts.str.contains(r"^[^/]*\.[a-z][^/]*$")
        return ("//" + hosts).zip_with(is_site, pl.Series([""])).cast(names)

    sites = per_distinct(views["url"], lambda texts: prefixes(urls.hosts(texts)))
    if "host" not in views.columns or views["host"].null_count() == len(views):
        return sites
    served = per_distinct(views["host"], lambda texts: prefixes(urls.site_names(texts)))
    is_served = views["host"].is_not_null() & per_distinct(views["url"], urls.is_url)
    return served.zip_with(is_served, sites)


def _with_sites(
    codes: Ints, paths: tuple[str, ...], site_codes: Ints, sites: tuple[str, ...]
) -> tuple[Ints, tuple[str, ...]]:
    if len(sites) == 1:
        return codes, tuple(sites[0] + path for path in paths) if sites[0] else paths
    pairs, codes = np.unique(site_codes.astype(np.int64) * len(paths) + codes, return_inverse=True)
    texts = pl.Series(sites).gather(pairs // len(paths)) + pl.Series(paths).gather(
        pairs % len(paths)
    )
    ranks, values = encoded(texts)
    return ranks[codes], values
