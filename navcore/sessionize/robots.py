"""Robots that do not give their names, known by what one visitor or one address does."""

from functools import cached_property

import numpy as np
import polars as pl

from navcore.core.arrays import Bools, Ints
from navcore.sessionize.distinct import Distinct
from navcore.sessionize.page_loads import PageLoads
from navcore.sessionize.record_kinds import Kind
from navcore.sessionize.timeline import DAY, SECOND, run_starts

# Rates and rhythms are judged only on this many page requests.
EVIDENCE = 20
_HUMANLY_FAST = 40 * SECOND
_READING = 1800 * SECOND
_FEWEST_AGENTS = 5
_FEWEST_MISSES = 3


class Behaviour:
    """Each verdict is a mask of places.

    It holds for one spell: a visitor's requests up to a silence of a day. Addresses change hands,
    and a log that is read month by month should lose the same visitors as one read whole.
    """

    def __init__(self, loads: PageLoads, agent: Distinct) -> None:
        """`agent` has one row for each owner."""
        self.loads, self.timeline, self.agent = loads, loads.timeline, agent
        timeline = loads.timeline
        is_first = run_starts(timeline.owners)
        is_first[1:] |= np.diff(timeline.times) > DAY
        self._spell_starts = np.flatnonzero(is_first)
        self._spell_lengths = np.diff(self._spell_starts, append=len(timeline))
        self.has_assets = self.any_by_owner(loads.embeds_asset)
        self.loads_content = self.any_by_owner(timeline.kinds == Kind.ASSET)
        documents = loads.documents
        self.pages = documents[
            (timeline.kinds[documents] == Kind.PAGE) & timeline.succeeded[documents]
        ]

    def any_by_owner(self, marks: Bools) -> Bools:
        found: Bools = np.logical_or.reduceat(marks, self.timeline.starts)
        return found

    def count_by_owner(self, places: Ints) -> Ints:
        return np.bincount(self.timeline.owners.take(places), minlength=len(self.timeline.starts))

    def _spells_of(self, places: Ints) -> Ints:
        return np.searchsorted(self._spell_starts, places, "right") - 1

    def _whole(self, spells: Ints) -> Bools:
        is_caught = np.zeros(len(self._spell_starts), np.bool_)
        is_caught[spells] = True
        return np.repeat(is_caught, self._spell_lengths)

    @cached_property
    def clicks(self) -> Bools:
        """For each owner, whether they followed a link from one page to another."""
        loads, timeline = self.loads, self.timeline
        pages = self.pages[loads.parents.take(self.pages) >= 0]
        parents = loads.parents.take(pages)
        is_click = timeline.keys(pages) != timeline.keys(parents)
        # A spammer's site has a home page too, and a link there is none from a page just seen.
        from_root = np.flatnonzero(loads.referrers.is_root.take(loads.referrer_ids.take(pages)))
        is_click[from_root] &= timeline.are_close(parents[from_root], pages[from_root], _READING)
        is_click &= loads.referrer_ids.take(pages) != loads.referrer_ids.take(parents)
        return self.count_by_owner(pages[is_click]) > 0

    @cached_property
    def reads_robots_file(self) -> Bools:
        """A crawler reads it first. A browser's extension does so once a page has loaded."""
        reads = np.flatnonzero(self.timeline.kinds == Kind.ROBOTS_FILE)
        spells = self._spells_of(reads)
        if len(reads):
            embedded = np.flatnonzero(self.loads.embeds_asset)
            earlier = np.searchsorted(embedded, reads)
            spells = spells[earlier == np.searchsorted(embedded, self._spell_starts[spells])]
        return self._whole(spells)

    @cached_property
    def scans(self) -> Bools:
        """Loads no assets, and asks for secrets, or mostly for pages that do not exist."""
        timeline = self.timeline
        is_bare = ~self.has_assets if self.has_assets.any() else ~self.loads_content
        asked = np.flatnonzero(np.repeat(is_bare, np.diff(timeline.starts, append=len(timeline))))
        # Where a link leads is the site's doing.
        typed = asked[self.loads.parents[asked] < 0]
        probes = typed[timeline.url_facts.is_probe[timeline.url.ids[typed]]]
        missed = typed[np.isin(timeline.statuses[typed], (400, 403, 404))]
        missed = missed[
            (timeline.kinds[missed] != Kind.ICON) & (timeline.kinds[missed] != Kind.ASSET)
        ]
        pairs = np.unique(self._spells_of(missed) << 32 | timeline.path_keys(missed))
        misses = np.bincount(pairs >> 32, minlength=len(self._spell_starts))
        pages = np.bincount(
            self._spells_of(self.pages[is_bare[timeline.owners[self.pages]]]), minlength=len(misses)
        )
        guessing = np.flatnonzero((misses >= _FEWEST_MISSES) & (misses >= pages))
        return self._whole(np.append(self._spells_of(probes), guessing))

    def timing(self, pages: Ints) -> tuple[Bools, Bools]:
        """Who asks for these `pages` too fast, and who at fixed intervals."""
        pages = pages[
            (self.count_by_owner(pages) >= EVIDENCE).take(self.timeline.owners.take(pages))
        ]
        spells, times = self._spells_of(pages), self.timeline.times[pages]
        last = EVIDENCE - 1
        is_hurried = (spells[last:] == spells[:-last]) & (
            times[last:] - times[:-last] < _HUMANLY_FAST
        )
        # A monitor may fetch a few pages in each round.
        gaps = np.diff(times, prepend=0)
        is_pause = ~run_starts(spells) & (gaps >= 5 * SECOND)
        is_pause &= np.bincount(spells)[spells] >= EVIDENCE
        gap, usual = pl.col("gap"), pl.col("gap").median().over("spell")
        rhythms = (
            pl.DataFrame({"spell": spells[is_pause], "gap": gaps[is_pause]})
            .with_columns(on_beat=(gap - usual).abs() <= (usual * 0.05).clip(SECOND))
            .group_by("spell")
            .agg(is_regular=(pl.col("on_beat").mean() >= 0.8) & (pl.len() >= EVIDENCE // 2))
        )
        regular = rhythms.filter("is_regular")["spell"].to_numpy()
        return self._whole(spells[last:][is_hurried]), self._whole(regular)

    @cached_property
    def _address_days(self) -> pl.DataFrame:
        """For each spell with a page: the agents at its address that day, and how many browse.

        A visitor browses who loads a page's assets or follows a link.
        """
        timeline = self.timeline
        has_page = np.zeros(len(timeline), np.bool_)
        has_page[self.pages] = True
        spells = np.flatnonzero(np.logical_or.reduceat(has_page, self._spell_starts))
        starts = self._spell_starts[spells]
        browses = (self.loads_content | self.clicks)[timeline.owners[starts]]
        table = pl.DataFrame(
            {
                "spell": spells,
                "address": timeline.column("visitor", starts) // 2**32,
                "day": timeline.times[starts] // DAY,
                "browses": browses,
            }
        )
        day = pl.col("address") * 2**20 + pl.col("day").cast(pl.UInt64, wrap_numerical=True)
        return table.with_columns(
            agents=pl.len().over(day), browsing=pl.col("browses").sum().over(day)
        )

    def address_census(self) -> pl.DataFrame:
        """How many of the visitors that are alone at their address browse."""
        alone = self._address_days.filter(pl.col("agents") == 1)
        return alone.select(visitors=pl.len(), browsing=pl.col("browses").sum())

    def rotates_agents(self, census: pl.DataFrame | None = None) -> Bools:
        """Many agents at one address, of which hardly any browses. The people in an office do.

        Without the `census`, this gives every suspect.
        """
        agents, idle = pl.col("agents"), pl.col("agents") - pl.col("browsing")
        fewest = float(_FEWEST_AGENTS)
        if census is not None:
            visitors, browsing = census.row(0)
            # So many people in a row would fail to browse in one case in a hundred.
            share = min(browsing / visitors, 0.6) if browsing >= 3 else 0
            fewest = max(fewest, round(np.log(0.01) / np.log1p(-share))) if share else np.inf
            is_unusual = pl.col("browsing") < share / 3 * agents
        else:
            is_unusual = idle >= 0.8 * agents
        caught = self._address_days.filter(~pl.col("browses"), idle >= fewest, is_unusual)
        return self._whole(caught["spell"].to_numpy())
