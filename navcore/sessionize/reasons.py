"""For each record, the first reason that applies to it, in the order of the ledger."""

import numpy as np
import polars as pl

from navcore.core.arrays import Bools, Ints
from navcore.core.ledger import REASONS, SWITCHES
from navcore.core.settings.sessions import SessionSettings
from navcore.ingest.records import MOST_EXAMPLES
from navcore.sessionize.record_kinds import Kind

KEPT = len(REASONS)
_OF_KIND = {
    Kind.EVENT: "not a page view event",
    Kind.FORM: "not a GET request",
    Kind.OTHER_METHOD: "not a GET request",
    Kind.ASSET: "asset",
    Kind.ICON: "asset",
    Kind.DOWNLOAD: "asset",
    Kind.ROBOTS_FILE: "asset",
    Kind.FEED: "feed or API call",
    Kind.PREFETCH: "prefetch",
    Kind.FRAME: "background request",
    Kind.BEACON: "background request",
}


class Reasons:
    def __init__(self, records: int, settings: SessionSettings) -> None:
        # Positions in REASONS, or KEPT.
        self.codes = np.full(records, KEPT, np.int8)
        self._settings = settings

    def applies(self, reason: str) -> bool:
        return reason not in SWITCHES or getattr(self._settings, SWITCHES[reason])

    def drop(self, reason: str, records: Ints | Bools) -> None:
        """Unless the rule is switched off."""
        if self.applies(reason):
            records = np.flatnonzero(records) if records.dtype == np.bool_ else records
            self.codes[records] = np.minimum(self.codes[records], REASONS.index(reason))

    def drop_what_is_no_page(self, kinds: Ints, statuses: Ints) -> None:
        by_kind = np.full(len(Kind), KEPT, np.int8)
        for kind, reason in _OF_KIND.items():
            by_kind[kind] = REASONS.index(reason) if self.applies(reason) else KEPT
        np.minimum(self.codes, by_kind.take(kinds), out=self.codes)
        self.drop("redirect", (statuses >= 300) & (statuses < 400) & (statuses != 304))
        self.drop("error", (statuses < 200) | (statuses >= 400))

    def tally(self, events: pl.DataFrame) -> tuple[dict[str, int], dict[str, pl.DataFrame]]:
        """For each reason that occurs, how many of the events it drops, and the first few."""
        counts, examples = {}, {}
        for code, reason in enumerate(REASONS):
            caught = self.codes == code
            if count := int(np.count_nonzero(caught)):
                counts[reason] = count
                examples[reason] = events[np.flatnonzero(caught)[:MOST_EXAMPLES]]
        return counts, examples
