"""Robots that one visit does not give away, known by the groups that they come in.

A person with a full cache loads no assets, just as most robots do not. But such people are a
minority in every group: where hardly anyone with some agent or referrer loads assets while most
visitors do, those who load none are robots.
"""

from collections.abc import Mapping

import polars as pl

from navcore.core.arrays import Bools
from navcore.sessionize.profiles import IS_BARE, IS_LONE, PAGES_WITHOUT_REFERRER
from navcore.sessionize.robots import EVIDENCE

_FEWEST = 3
# The provers are the visitors that load assets as a browser does.
_VISITORS, _PROVERS = pl.col("visitors"), pl.col("provers")
_AGENT, _SOURCE, _CLICKS, _IS_LONG = map(pl.col, ("agent", "source", "clicks", "is_long"))


class Cohorts:
    """What the whole log says about its groups of visitors. Each verdict is on rows of profiles."""

    def __init__(self, tables: Mapping[str, pl.DataFrame], own_sites: list[str]) -> None:
        census = tables["visitors"].cast({pl.UInt32: pl.Int64})
        self._pages, self._arrivals = tables["pages"], tables["arrivals"]
        self._is_browsed = pl.col("entry").is_in(self._pages["path"].implode())
        self._is_foreign = pl.col("is_other_site") & ~_SOURCE.is_in(own_sites)
        visitors, loaders, embedders = (
            census.select("visitors", "loaders", "embedders").sum().row(0)
        )
        assets_name_pages = embedders * 2 > loaders
        self._proof = pl.col("embeds_asset" if assets_name_pages else "loads_asset")
        self._census = census = census.with_columns(
            provers="embedders" if assets_name_pages else "loaders"
        )
        self._has_agents = bool((census["agent"] != 0).any())
        self._has_referrers = bool((census["source"] != "").any()) or embedders > 0
        self._browsers_are_usual = census.filter("is_browser")["visitors"].sum() * 2 > visitors
        self._agents = _totals(census, "agent")
        # Robots may borrow every agent, or every source, but seldom both.
        self._usual = _share_among_people(self._agents)
        if self._has_referrers and loaders >= EVIDENCE:
            self._usual = max(self._usual, _share_among_people(_totals(census, "source")))
        # On a quiet site, robots may be nearly all. The agents that people use still stand out.
        stand_out = self._usual >= 0.5 and (self._agents["provers"] > 1).sum() >= _FEWEST
        self._assets_are_logged = loaders >= max(_FEWEST, 0.1 * visitors) or stand_out
        # Where most assets are served elsewhere, few people load any, and a group proves nothing.
        self._is_telling = self._assets_are_logged and self._has_agents and self._usual >= 0.5

    def _mostly_robots(self, census: pl.DataFrame, key: pl.Expr) -> pl.Expr:
        """The groups whose share of provers is well below what caches could explain."""
        totals = _totals(census.with_columns(group=key), "group")
        share, spread = _PROVERS / _VISITORS, 1.28**2 / _VISITORS
        # The upper end of Wilson's interval, one-sided at 90%.
        margin = (spread * share * (1 - share) + spread**2 / 4).sqrt()
        most = (share + spread / 2 + margin) / (1 + spread)
        found = totals.filter(most < 0.55 * min(self._usual, 0.7), pl.lit(self._is_telling))
        return key.is_in(found["group"].implode())

    def _is_from_spammer(self) -> pl.Expr:
        """Spammers have many sites. Those seen too seldom to judge are judged together."""
        foreign = self._census.filter(self._is_foreign)
        common = _totals(foreign, "source").filter(_VISITORS >= _FEWEST)["source"]
        site = pl.when(_SOURCE.is_in(common.implode())).then(_SOURCE).otherwise(pl.lit(""))
        return self._is_foreign & self._mostly_robots(foreign, site)

    def _is_from_idle_site(self) -> pl.Expr:
        """Some spammers use real browsers. Too many of theirs never leave the home page."""
        sites = (
            self._census.filter(self._is_foreign)
            .group_by("source")
            .agg(pl.col("visitors", "clickers").sum(), pl.col("enters_at_root").all())
        )
        idle = sites.filter("enters_at_root", pl.col("clickers") == 0)
        others = self._census.filter("enters_at_root", ~_SOURCE.is_in(idle["source"].implode()))
        clickers, provers = others.select("clickers", "provers").sum().row(0)
        stays = 1 - min(clickers / max(provers, 1), 0.3)
        return _SOURCE.is_in(idle.filter(pl.lit(stays) ** _VISITORS < 0.01)["source"].implode())

    def referrer_spam(self, profiles: pl.DataFrame) -> Bools:
        loads_nothing = self._is_from_spammer() & IS_BARE & ~_CLICKS
        return _verdict(profiles, loads_nothing | self._is_from_idle_site())

    def guessers(self, profiles: pl.DataFrame) -> Bools:
        """Came unreferred to a page that no browser ever shows."""
        guesses = IS_BARE & IS_LONE & ~self._is_browsed
        # On a site with a long tail, people often open a page that nobody else does.
        requests = self._pages["requests"]
        is_covered = (requests == 1).sum() < 0.05 * float(requests.sum())
        applies = self._is_telling and self._has_referrers and is_covered
        return _verdict(profiles, guesses & applies)

    def assetless(self, profiles: pl.DataFrame) -> Bools:
        """Loads no asset on a site whose visitors do, with one more thing amiss."""
        is_script = ~pl.col("is_browser")
        if not self._assets_are_logged:
            is_odd = (is_script & self._browsers_are_usual) | self._is_never_referred()
            return _verdict(profiles, IS_BARE & is_odd & (_AGENT != 0))
        if not self._has_agents:
            return _verdict(profiles, IS_BARE & _IS_LONG)
        # Each test leaves out those that the one before has caught, who would spoil its counts.
        rest = self._census.filter(~self._is_from_spammer())
        by_agent = self._mostly_robots(rest, _AGENT)
        rest = rest.filter(~by_agent)
        by_source = self._mostly_robots(rest.filter(~self._is_foreign), _SOURCE) & ~_CLICKS
        by_length = self._mostly_robots(rest.filter(_IS_LONG), _IS_LONG)
        by_length |= _IS_LONG & self._pages_have_own_assets()

        is_referred = pl.col("referred") > 0
        # Robots borrow people's agents too, so a short visit may speak for itself.
        is_lifelike = (pl.col("loads_asset") & is_referred) | (_CLICKS & self._is_proven(_FEWEST))
        is_unusual = (pl.col("pages") >= PAGES_WITHOUT_REFERRER) & self._has_referrers
        is_unusual |= ~self._is_proven(1) & self._is_telling
        is_robot = (
            is_script
            | (by_agent & (_IS_LONG | ~is_lifelike))
            | (~is_referred & (_IS_LONG | (IS_BARE & is_unusual)))
            | (IS_BARE & (by_source | by_length | (IS_LONE & self._too_many_lone())))
        )
        return _verdict(profiles, is_robot & ~self._proof & ~pl.col("is_cached"))

    def _is_proven(self, provers: int) -> pl.Expr:
        return _AGENT.is_in(self._agents.filter(provers <= _PROVERS)["agent"].implode())

    def _is_never_referred(self) -> pl.Expr:
        """The agents of very many visitors who all come from nowhere, unlike most others."""
        is_idle = (_VISITORS >= 30) & (pl.col("referred") == 0) & (_PROVERS == 0)
        visitors, referred = (
            self._agents.filter(~is_idle).select("visitors", "referred").sum().row(0)
        )
        idle = self._agents.filter(is_idle, pl.lit(referred >= max(EVIDENCE, 0.3 * visitors)))
        return _AGENT.is_in(idle["agent"].implode())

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


def _verdict(profiles: pl.DataFrame, is_robot: pl.Expr) -> Bools:
    return profiles.select(is_robot).to_series().to_numpy()


def _totals(census: pl.DataFrame, key: str) -> pl.DataFrame:
    return census.group_by(key).agg(pl.col("visitors", "provers", "referred").sum())


def _share_among_people(groups: pl.DataFrame) -> float:
    """The share of the others who load assets, in the group of someone who does."""
    provers = groups["provers"].cast(pl.Float64)
    pairs = float((provers * (groups["visitors"] - 1)).sum())
    return float((provers * (provers - 1)).sum()) / pairs if pairs else 1
