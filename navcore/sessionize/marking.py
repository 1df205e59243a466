"""The rules that need no other record: what each record is, and who sent it."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from navcore.core.arrays import Bools, Ints
from navcore.core.settings.sessions import SessionSettings
from navcore.core.threads import both
from navcore.ingest.records import Inventory
from navcore.sessionize import agents, exclusions, urls
from navcore.sessionize.distinct import Distinct
from navcore.sessionize.page_loads import PageLoads, Referrers
from navcore.sessionize.reasons import KEPT, Reasons
from navcore.sessionize.record_kinds import UrlFacts, record_kinds
from navcore.sessionize.timeline import Timeline, by_owner


class MarkedEvents:
    """Each array has one entry for each event, in the order of the files."""

    def __init__(
        self, events: pl.DataFrame, inventory: Inventory, settings: SessionSettings
    ) -> None:
        self.events = events = _with_session_owners(events)
        self._inventory, self._settings = inventory, settings
        self._has = events.columns.__contains__
        self.reasons = Reasons(len(events), settings)
        # Analytics tools see only what browsers show, so nothing is inferred from their events.
        self.is_server_log = self._has("status") and self._has("time")

        def read_senders() -> tuple[Distinct, Distinct, Referrers]:
            agent, referrer = Distinct.named(events, "agent"), Distinct.named(events, "referrer")
            for reason, caught in self._first_rules(agent):
                self.reasons.drop(reason, caught)
            return agent, referrer, Referrers(referrer.texts, self.is_server_log)

        def read_urls() -> tuple[Distinct, UrlFacts, Ints]:
            url = Distinct.named(events, "url")
            facts = UrlFacts.of(url.texts)
            return url, facts, record_kinds(events, url, facts, inventory)

        senders, targets = both(read_senders, read_urls)
        self.agent, self._referrer, self._referrers = senders
        self._url, self._facts, self._kinds = targets
        self.browsers = agents.browser_numbers(self.agent.texts)
        # The others count toward no further rule.
        self.is_left: Bools = self.reasons.codes == KEPT
        self._times, self._statuses = (
            self._numbers("time", 0, np.int64),
            self._numbers("status", 200, np.int16),
        )
        self.reasons.drop_what_is_no_page(self._kinds, self._statuses)

    def page_loads(self, chosen: Bools) -> PageLoads:
        """The `chosen` events by visitor and time."""
        records, owners = by_owner(self.events, chosen, self._inventory)
        timeline = Timeline(
            self.events,
            records,
            owners,
            self._times.take(records),
            self._kinds.take(records),
            self._statuses.take(records),
            self._url.at(records),
            self._facts,
        )
        return PageLoads(timeline, self._referrer.ids.take(records), self._referrers)

    def _numbers(self, name: str, unknown: int, dtype: type) -> Ints:
        if self._has(name):
            return self.events[name].fill_null(unknown).to_numpy()
        return np.full(len(self.events), unknown, dtype)

    def _first_rules(self, agent: Distinct) -> Iterator[tuple[str, Bools]]:
        events, settings, has = self.events, self._settings, self._has
        repeated = self._inventory.is_repeat()
        if has("identity"):
            same = pl.struct(
                pl.col("^(identity|visitor|session|event|url)$"), repeated.alias("repeated")
            ).hash()
            repeated |= pl.col("identity").is_not_null() & ~same.is_first_distinct()
        yield "duplicate", events.select(repeated).to_series().to_numpy()
        yield "no visitor", events["visitor" if has("visitor") else "session"].is_null().to_numpy()
        if ranges := settings.exclude_addresses:
            address = Distinct.named(events, "address")
            yield "excluded", address.where(exclusions.in_ranges(address.texts, ranges))
        if parts := settings.exclude_agents:
            yield "excluded", agent.where(exclusions.agents_with(agent.texts, parts))
        if has("agent"):
            is_named = agent.where(agents.is_named_robot(agent.texts))
            if not has("status"):  # an app sends its events through a library that is on the list
                url = Distinct.named(events, "url")
                is_named &= url.where(urls.is_url(url.texts))
            yield "named robot", is_named
        if has("is_robot"):
            yield "named robot", events["is_robot"].fill_null(False).to_numpy()


def _with_session_owners(events: pl.DataFrame) -> pl.DataFrame:
    """A row without a visitor, as before a login, takes its session's if that has only one."""
    if not {"visitor", "session"} <= {*events.columns} or not events["visitor"].null_count():
        return events
    known = pl.col("visitor").drop_nulls()
    only = pl.when(known.n_unique() <= 1).then(known.first().fill_null(0)).over("session")
    return events.with_columns(
        pl.col("visitor").fill_null(pl.when(pl.col("session").is_not_null()).then(only))
    )
