"""Robots that one visit does not give away, known by the company that they keep.

A person with a full cache loads no assets, just as most robots do not. But people are a minority in
no group: where hardly anyone with some agent or referrer loads assets while most visitors do, those
who load none are robots.
"""

from collections.abc import Mapping

import numpy as np
import polars as pl

from navcore.core.arrays import Bools, Ints
from navcore.sessionize.record_kinds import Kind
from navcore.sessionize.robots import EVIDENCE, Behaviour
from navcore.sessionize.timeline import run_starts

CENSUS_KEYS = ("agent", "is_browser", "source", "is_other_site", "is_long", "enters_at_root")
# Someone who clicks through this many pages sends a referrer with some of them.
_PAGES_WITHOUT_REFERRER = 4
_FEWEST = 3
_RARE = "(rare sites)"
_VISITORS, _PROVERS = pl.col("visitors"), pl.col("provers")
# Nothing that the visitor loaded speaks for a person.
_IS_BARE = ~(pl.col("loads_asset") | pl.col("is_cached")) & (pl.col("documents") < pl.col("pages"))
_IS_LONE = (pl.col("referred") == 0) & (pl.col("pages") < _PAGES_WITHOUT_REFERRER)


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
        lone_loading=(_IS_LONE & loads).sum(),
        lone_bare=(_IS_LONE & _IS_BARE).sum(),
    )


class Cohorts:
    """What the whole log says about its groups of visitors. Each verdict is on rows of profiles."""

    def __init__(self, tables: Mapping[str, pl.DataFrame], own_sites: list[str]) -> None:
        census = tables["visitors"].cast({pl.UInt32: pl.Int64})
        self._pages, self._arrivals = tables["pages"], tables["arrivals"]
        self._is_browsed = pl.col("entry").is_in(self._pages["path"].implode())
        visitors, loaders, embedders = (
            census.select("visitors", "loaders", "embedders").sum().row(0)
        )
        has_referrers = embedders * 2 > loaders
        self._proof = pl.col("embeds_asset" if has_referrers else "loads_asset")
        self._has_agents = bool((census["agent"] != 0).any())
        self._has_referrers = bool((census["source"] != "").any()) or embedders > 0
        self._census = census.with_columns(provers="embedders" if has_referrers else "loaders")
        self._agents = self._census.group_by("agent").agg(
            pl.col("visitors", "provers", "referred").sum()
        )
        self._usual = _share_among_people(self._agents)
        # On a quiet site, robots may be nearly all. The agents that people use still stand out.
        is_shared = self._agents.select((_PROVERS > 1).sum()).item() >= _FEWEST
        self._assets_are_logged = loaders >= max(_FEWEST, 0.1 * visitors) or (
            is_shared and self._usual >= 0.5
        )
        browsers = census.filter("is_browser")["visitors"].sum()
        self._browsers_are_usual = browsers * 2 > visitors
        # Where most assets are served elsewhere, few people load any, and a group proves nothing.
        self._is_telling = self._assets_are_logged and self._has_agents and self._usual >= 0.5
        self._is_foreign = pl.col("is_other_site") & ~pl.col("source").is_in(own_sites)

    def _mostly_robots(self, groups: pl.DataFrame, key: str) -> pl.Expr:
        """The groups whose share of asset loaders is well below what caches could explain."""
        totals = groups.group_by(key).agg(_VISITORS.sum(), _PROVERS.sum())
        share, spread = _PROVERS / _VISITORS, 1.28**2 / _VISITORS
        # The upper end of Wilson's interval, one-sided at 90%.
        most = (share + spread / 2 + (spread * share * (1 - share) + spread**2 / 4).sqrt()) / (
            1 + spread
        )
        found = totals.filter(most < 0.55 * min(self._usual, 0.7), pl.lit(self._is_telling))
        return pl.col(key).is_in(found[key].implode())

    def referrer_spam(self, profiles: pl.DataFrame) -> Bools:
        """From a site whose visitors load nothing, or all stay on the home page and do nothing."""
        source = pl.col("source")
        sites = (
            self._census.filter(self._is_foreign)
            .group_by("source")
            .agg(
                pl.col("visitors", "provers", "clickers").sum(),
                at_root=pl.col("enters_at_root").all(),
            )
        )
        # Spammers have many sites. Those seen too seldom to judge are judged together.
        common = sites.filter(_VISITORS >= _FEWEST)["source"].implode()
        pooled = pl.when(source.is_in(common)).then(source).otherwise(pl.lit(_RARE)).alias("pool")
        loads_nothing = self._mostly_robots(sites.with_columns(pooled), "pool")
        idle = sites.filter("at_root", pl.col("clickers") == 0)
        others = self._census.filter("enters_at_root", ~source.is_in(idle["source"].implode()))
        clickers, provers = others.select("clickers", "provers").sum().row(0)
        stays = 1 - min(clickers / max(provers, 1), 0.3)
        idle = idle.filter(pl.lit(stays) ** _VISITORS < 0.01)
        is_spam = (loads_nothing & _IS_BARE & self._is_foreign & ~pl.col("clicks")) | source.is_in(
            idle["source"].implode()
        )
        return profiles.with_columns(pooled).select(is_spam).to_series().to_numpy()

    def guessers(self, profiles: pl.DataFrame) -> Bools:
        """Came unreferred to a page that no browser ever shows."""
        guesses = _IS_BARE & _IS_LONE & ~self._is_browsed
        # On a site with a long tail, people often open a page that nobody else does.
        requests = self._pages["requests"]
        is_covered = (requests == 1).sum() < 0.05 * float(requests.sum())
        applies = self._is_telling and self._has_referrers and is_covered
        return profiles.select(guesses & applies).to_series().to_numpy()

    def assetless(self, profiles: pl.DataFrame) -> Bools:
        """Loads no asset on a site whose visitors do, with one more thing amiss."""
        if not self._assets_are_logged:
            is_script = (
                ~pl.col("is_browser") & self._browsers_are_usual
            ) | self._is_never_referred()
            has_agent = pl.col("agent") != 0
            return profiles.select(_IS_BARE & is_script & has_agent).to_series().to_numpy()
        pages, is_bare = pl.col("pages"), _IS_BARE
        if not self._has_agents:
            return profiles.select(is_bare & pl.col("is_long")).to_series().to_numpy()
        agent = pl.col("agent")
        is_unproven = (
            ~agent.is_in(self._agents.filter(_PROVERS > 0)["agent"].implode()) & self._is_telling
        )
        is_disguise = self._mostly_robots(self._agents, "agent")
        is_unreferred = (pl.col("referred") == 0) & (
            (is_bare & (((pages >= _PAGES_WITHOUT_REFERRER) & self._has_referrers) | is_unproven))
            | pl.col("is_long")
        )
        # What is left once those agents are gone.
        rest = self._census.filter(~is_disguise)
        by_source = self._mostly_robots(rest.filter(~self._is_foreign), "source")
        in_bad_company = (by_source & ~pl.col("clicks")) | self._mostly_robots(
            rest.filter("is_long"), "is_long"
        )
        # An icon and a referrer speak for a person whose agent robots have borrowed.
        is_disguise &= ~(pl.col("loads_asset") & (pl.col("referred") > 0) & ~pl.col("is_long"))
        in_bad_company |= (_IS_LONE & self._too_many_lone()) | (
            pl.col("is_long") & self._pages_have_own_assets()
        )
        is_robot = is_unreferred | is_disguise | ~pl.col("is_browser") | (is_bare & in_bad_company)
        return (
            profiles.select(is_robot & ~self._proof & ~pl.col("is_cached")).to_series().to_numpy()
        )

    def _is_never_referred(self) -> pl.Expr:
        """The agents of very many visitors who all come from nowhere, unlike most others."""
        is_idle = (_VISITORS >= 30) & (pl.col("referred") == 0) & (_PROVERS == 0)
        visitors, referred = (
            self._agents.filter(~is_idle).select("visitors", "referred").sum().row(0)
        )
        idle = self._agents.filter(is_idle, pl.lit(referred >= max(EVIDENCE, 0.3 * visitors)))
        return pl.col("agent").is_in(idle["agent"].implode())

    def _too_many_lone(self) -> bool:
        """Whether far more visitors come unreferred, load nothing and leave than caches explain.

        Those who come unreferred and click on show how common full caches are.
        """
        counts = self._arrivals.filter(self._is_browsed).drop("entry").sum().row(0, named=True)
        odds = (counts["clickers_cached"] + 2) / (counts["clickers_loading"] + 2)
        people = odds * counts["lone_loading"]
        is_known = self._is_telling and counts["clickers_loading"] >= EVIDENCE
        return is_known and bool(counts["lone_bare"] >= 4 * people + 2 * _FEWEST)

    def _pages_have_own_assets(self) -> bool:
        """If so, no cache holds those of very many pages."""
        children, loading = self._pages.select("children", "loading").sum().row(0)
        return self._is_telling and bool(loading >= max(EVIDENCE, 0.3 * children))


def _share_among_people(agents: pl.DataFrame) -> float:
    """The share of the others who load assets, under the agent of someone who does."""
    provers = agents["provers"].cast(pl.Float64)
    pairs = float((provers * (agents["visitors"] - 1)).sum())
    return float((provers * (provers - 1)).sum()) / pairs if pairs else 1
