"""The ways to divide sessions into kinds of visitor."""

from dataclasses import dataclass

import numpy as np

from navcore.core.arrays import Bools, Ints, largest_first
from navcore.core.sessions import Sessions
from navcore.core.stats import contrast

ENTRY = "entry page"
_MOST_VALUES, _FEWEST_SESSIONS = 12, 30


@dataclass(frozen=True, eq=False)
class Division:
    """`codes` gives each session's place in `values`, or `len(values)` if it is rare or unknown."""

    name: str
    values: tuple[str, ...]
    codes: Ints

    @classmethod
    def of(cls, name: str, codes: Ints, values: tuple[str, ...]) -> "Division":
        counts = np.bincount(codes, minlength=len(values))
        common = [
            code
            for code in largest_first(counts)[:_MOST_VALUES].tolist()
            if values[code] and counts[code] >= _FEWEST_SESSIONS
        ]
        places = np.full(len(values), len(common), np.int8)
        places[common] = np.arange(len(common))
        return cls(name, tuple(values[code] for code in common), places[codes])


def divisions_of(sessions: Sessions) -> list[Division]:
    found = (Division.of(name, own.codes, own.values) for name, own in sessions.attributes.items())
    return [division for division in found if division.values and division.codes.any()]


def by_entry(sessions: Sessions) -> Division:
    return Division.of(ENTRY, sessions.entries, sessions.pages)


def is_a_mix(in_group: Bools, passed: Bools, strata: Ints) -> bool:
    """Whether much of a group's gap goes when only like is compared with like."""
    gap = passed[in_group].mean() - passed[~in_group].mean()
    return bool(contrast(in_group, passed, strata.astype(np.int64)).difference / gap < 0.6)
