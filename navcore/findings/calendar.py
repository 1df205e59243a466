"""The days that have traffic. Windows are laid over these, so one stray date moves nothing."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from navcore.core.arrays import Ints
from navcore.core.segments import start_days
from navcore.core.sessions import Sessions

# A run of days that stands this far from the next, with so few of the sessions, is a wrong clock.
_LONG_GAP, _STRAY_SHARE = 14, 0.005


@dataclass(frozen=True, eq=False)
class Calendar:
    # As `date` ordinals.
    ordinals: Ints
    # For each session, the place of its day among them. A stray one has `len(self)`.
    places: Ints

    @classmethod
    def of(cls, sessions: Sessions) -> "Calendar":
        days = start_days(sessions)
        if days is None:
            return cls(np.empty(0, np.int64), np.zeros(len(sessions), np.int64))
        counts = np.bincount(days - days.min())
        offsets = np.flatnonzero(counts)
        runs = np.cumsum(np.diff(offsets, prepend=0) > _LONG_GAP)
        sizes = np.bincount(runs, counts[offsets])
        offsets = offsets[(sizes > min(max(_STRAY_SHARE * len(days), 2), sizes.max() - 1))[runs]]
        places = np.full(len(counts), len(offsets))
        places[offsets] = np.arange(len(offsets))
        return cls(offsets + days.min(), places[days - days.min()])

    def __len__(self) -> int:
        return len(self.ordinals)

    def day(self, place: int) -> date:
        return date.fromordinal(int(self.ordinals[place]))

    def daily(self, sessions: Ints, groups: Ints | None = None, size: int = 1) -> Ints:
        """For each of `size` groups and each day, how many of these sessions start then."""
        width = len(self) + 1
        cells = self.places[sessions] + (0 if groups is None else groups.astype(np.int64) * width)
        return np.bincount(cells, minlength=size * width).reshape(size, width)[:, :-1]
