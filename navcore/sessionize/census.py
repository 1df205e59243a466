"""What the rules must know about the whole log. The counts of its partitions add up."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from navcore.core.arrays import Ints
from navcore.sessionize import page_loads, profiles
from navcore.sessionize.timeline import SECOND, run_starts

# The columns that each table is counted by.
_KEYS = {
    "sites": ["host"],
    "pages": ["path"],
    "prefetches": ["pair"],
    "visitors": profiles.CENSUS_KEYS,
    "arrivals": ["entry"],
    "addresses": [],
}


@dataclass(frozen=True)
class Census:
    # The first and last record of each minute, which is enough to find breaks in the log.
    moments: Ints
    # Only server logs have these.
    tables: dict[str, pl.DataFrame] = field(default_factory=dict)

    @property
    def own_sites(self) -> list[str]:
        return page_loads.own_sites(self.tables["sites"]) if "sites" in self.tables else []

    @classmethod
    def total(cls, parts: Sequence["Census"]) -> "Census":
        tables = {}
        for name, keys in _KEYS.items():
            if found := [part.tables[name] for part in parts if name in part.tables]:
                table = pl.concat(found)
                tables[name] = table.group_by(keys).sum() if keys else table.sum()
        return cls(np.unique(np.concatenate([part.moments for part in parts])), tables)


def moments_of(events: pl.DataFrame) -> Ints:
    if "time" not in events.columns:
        return np.empty(0, np.int64)
    times: Ints = events["time"].to_numpy()
    times = np.sort(times[run_starts(times)])
    is_new = run_starts(times // (60 * SECOND))
    return times[np.flatnonzero(is_new | np.roll(is_new, -1))]
