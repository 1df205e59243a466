"""The records of each visitor, side by side and in the order that they happened."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from navcore.core.arrays import Bools, Ints
from navcore.ingest.records import ROWS_PER_FILE, Inventory
from navcore.sessionize.distinct import Distinct
from navcore.sessionize.record_kinds import UrlFacts

SECOND = 1_000_000
DAY = 86_400 * SECOND
FILE = (pl.col("row") // ROWS_PER_FILE).alias("file")
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Timeline:
    """Each array has one entry for each record. A place is a position in them.

    An owner is a visitor, together with the file's own session id where there is one.
    """

    events: pl.DataFrame
    # Positions in `events`.
    records: Ints
    owners: Ints
    # 0 where the data has none.
    times: Ints
    kinds: Ints
    # 200 where the data has none.
    statuses: Ints
    url: Distinct
    url_facts: UrlFacts

    def __len__(self) -> int:
        return len(self.records)

    @cached_property
    def starts(self) -> Ints:
        """The first place of each owner."""
        return np.flatnonzero(run_starts(self.owners))

    @cached_property
    def succeeded(self) -> Bools:
        is_fine: Bools = ((self.statuses >= 200) & (self.statuses < 300)) | (self.statuses == 304)
        return is_fine

    @cached_property
    def is_redirect(self) -> Bools:
        is_redirect: Bools = (self.statuses >= 300) & (self.statuses < 400) & ~self.succeeded
        return is_redirect

    @cached_property
    def _keys(self) -> Ints:
        return self.url_facts.keys.take(self.url.ids)

    def keys(self, places: Ints) -> Ints:
        return self._keys.take(places)

    def path_keys(self, places: Ints) -> Ints:
        return self.url_facts.path_keys.take(self.url.ids.take(places))

    def column(self, name: str, places: Ints) -> pl.Series:
        return self.events[name][pl.Series(self.records.take(places).astype(np.uint32))]

    def flag(self, name: str, places: Ints) -> Bools:
        if name not in self.events.columns:
            return np.zeros(len(places), np.bool_)
        return self.column(name, places).fill_null(False).to_numpy()

    def are_close(self, earlier: Ints, later: Ints, microseconds: int) -> Bools:
        """For pairs of places, whether they have one owner and are at most so far apart."""
        is_soon = self.times[later] - self.times[earlier] <= microseconds
        close: Bools = is_soon & (self.owners[earlier] == self.owners[later])
        return close

    def latest(self, among: Ints, keys: Ints, asking: Ints, wanted: Ints) -> Ints:
        """For each place `asking`, its owner's last earlier place `among` with the key `wanted`.

        `keys` are those of `among`. The answer is -1 where there is none.
        """
        if not len(among) or not len(asking):
            return np.full(len(asking), -1)
        table = np.sort(keys.astype(np.int64) << 32 | among)
        found = table[np.searchsorted(table, wanted.astype(np.int64) << 32 | asking) - 1]
        places = found & 0xFFFFFFFF
        is_own = (places < asking) & (self.owners[places] == self.owners[asking])
        return np.where(is_own & (found >> 32 == wanted), places, -1)


def run_starts(values: Ints) -> Bools:
    """Where a value differs from the one before."""
    starts = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def by_owner(events: pl.DataFrame, chosen: Bools, inventory: Inventory) -> tuple[Ints, Ints]:
    """The positions of the `chosen` events in the timeline's order, and their owners' numbers."""
    has = events.columns.__contains__
    records = _in_order_of_time(events, np.flatnonzero(chosen), inventory)
    # Without times, ids such as 1, 2, 3 start again in every file.
    owner = [*map(pl.col, filter(has, ("visitor", "session"))), *[FILE] * (not has("time"))]
    ids = owner[0].fill_null(0) if len(owner) == 1 else pl.struct(owner).hash()
    hashes = events.select(ids).to_series().to_numpy().take(records)
    # Sorting numbers that carry their own position is many times faster than a stable argsort.
    bits = np.uint64(len(records).bit_length())
    lower, packed = (np.uint64(1) << bits) - np.uint64(1), hashes * _MIXER
    packed &= ~lower
    packed |= np.arange(len(records), dtype=np.uint32)
    packed.sort()
    order = (packed & lower).view(np.int64)
    packed >>= bits
    starts = run_starts(hashes.take(order))
    if np.count_nonzero(starts) != np.count_nonzero(run_starts(packed.view(np.int64))):
        order = np.argsort(hashes, kind="stable")  # two owners differ only in the bits given up
        starts = run_starts(hashes.take(order))
    lengths = np.diff(np.flatnonzero(starts), append=len(order))
    return records.take(order), np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)


def _in_order_of_time(events: pl.DataFrame, records: Ints, inventory: Inventory) -> Ints:
    """Equal times keep their order, and access.log.1 comes before access.log."""
    keys = [pl.col(name) for name in sorted(events.columns) if name.startswith("step")]
    starts = pl.Series(inventory.first_times, dtype=pl.Int64)
    if not starts.is_sorted():
        keys.append(pl.lit(starts).gather(FILE).alias("start"))
    if keys:
        table = events.select(keys)[records].with_columns(record=records)
        records = table.sort(table.columns[:-1], maintain_order=True)["record"].to_numpy()
    if "time" in events.columns and (keys or not events["time"].is_sorted()):
        records = records[np.argsort(events["time"].to_numpy().take(records), kind="stable")]
    return records
