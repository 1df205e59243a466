"""What each visitor of a server log did in all, and counts of visitors by their groups."""

import numpy as np
import polars as pl

from navcore.core.arrays import Ints
from navcore.sessionize.record_kinds import Kind
from navcore.sessionize.robots import EVIDENCE, Behaviour
from navcore.sessionize.timeline import run_starts

CENSUS_KEYS = ("agent", "is_browser", "source", "is_other_site", "is_long", "enters_at_root")
# Someone who clicks through this many pages sends a referrer with some of them.
PAGES_WITHOUT_REFERRER = 4
# Nothing that the visitor loaded speaks for a person.
IS_BARE = ~(pl.col("loads_asset") | pl.col("is_cached")) & (pl.col("documents") < pl.col("pages"))
# A short visit from nowhere.
IS_LONE = (pl.col("referred") == 0) & (pl.col("pages") < PAGES_WITHOUT_REFERRER)


def visitor_profiles(behaviour: Behaviour, pages: Ints) -> pl.DataFrame:
    """One row for each owner of these `pages`."""
    loads, timeline, count = behaviour.loads, behaviour.timeline, behaviour.count_by_owner
    referrers, hosts = loads.referrers, loads.referrers.hosts
    entries = pages[run_starts(timeline.owners.take(pages))]
    owners, urls = timeline.owners[entries], timeline.url.ids.take(pages)
    is_asset = (timeline.kinds == Kind.ASSET) | (timeline.kinds == Kind.ICON)
    sources = loads.referrer_ids[entries]
    named = loads.referrer_ids.take(pages)
    # Robots like to give the very page that they ask for as their referrer.
    is_self = np.where(referrers.is_root, -1, referrers.urls.keys).take(named) == timeline.keys(
        pages
    )
    columns = {
        "pages": count(pages),
        "referred": count(pages[referrers.is_given.take(named) & ~is_self]),
        "is_cached": count(pages[timeline.statuses.take(pages) == 304]) > 0,
        "documents": count(pages[timeline.url_facts.is_document.take(urls)]),
        "loads_asset": behaviour.any_by_owner(is_asset),
        "loads_content": behaviour.loads_content,
        "embeds_asset": behaviour.has_assets,
        "clicks": behaviour.clicks,
    }
    agents = behaviour.agent.texts
    is_browser = agents.str.contains("^(Mozilla|Opera|Lynx|w3m)")
    return pl.DataFrame({name: column[owners] for name, column in columns.items()}).with_columns(
        owner=owners,
        entry=timeline.url_facts.path_keys[timeline.url.ids[entries]],
        # 0 stands for no agent.
        agent=(agents.hash() * ~agents.is_in(["", "-"])).gather(behaviour.agent.ids[owners]),
        is_browser=is_browser.gather(behaviour.agent.ids[owners]),
        source=hosts.gather(sources),
        is_other_site=referrers.may_be_own[sources],
        entry_loads=(loads.first_resources[entries] >= 0) | (timeline.statuses[entries] == 304),
        is_long=pl.col("pages") >= EVIDENCE,
        enters_at_root=pl.Series(
            (timeline.url_facts.paths == "/").gather(timeline.url.ids[entries])
        ),
    )


def visitor_census(profiles: pl.DataFrame) -> pl.DataFrame:
    return profiles.group_by(CENSUS_KEYS).agg(
        visitors=pl.len(),
        loaders=pl.col("loads_content").sum(),
        embedders=pl.col("embeds_asset").sum(),
        clickers=pl.col("clicks").sum(),
        referred=(pl.col("referred") > 0).sum(),
    )


def arrival_census(profiles: pl.DataFrame) -> pl.DataFrame:
    """For each entry page, the unreferred visitors who clicked on, and those who did not."""
    clicks, loads = pl.col("clicks"), pl.col("entry_loads")
    direct = profiles.filter(pl.col("source") == "", ~pl.col("is_long"))
    return direct.group_by("entry").agg(
        clickers_loading=(clicks & loads).sum(),
        clickers_cached=(clicks & ~loads).sum(),
        lone_loading=(IS_LONE & loads).sum(),
        lone_bare=(IS_LONE & IS_BARE).sum(),
    )
