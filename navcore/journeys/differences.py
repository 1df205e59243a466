"""Which of many shares differ between two sets of sessions, by more than chance would give."""

from typing import NamedTuple

import numpy as np

from navcore.core.arrays import Ints, largest_first
from navcore.core.stats import Share, exact_p_value

LEVEL = 0.01
_MOST_TESTED, _LOWEST_Z = 300, 2.5
# With this many cases expected in every cell, so large a z passes any exact test.
_MANY, _BEYOND_DOUBT = 100, 12


class Difference(NamedTuple):
    place: int
    one: Share
    other: Share
    z: float


class Differences(NamedTuple):
    """The clearest first, and how many shares had enough sessions to be tested."""

    found: list[Difference]
    tested: int


def differences(
    one: Ints, of_one: Ints, other: Ints, of_other: Ints, tries: int = 1
) -> Differences:
    """Exact tests with a Bonferroni correction, for `tries` such calls.

    As in Tarone's method, a share with too few sessions ever to pass is no test, and costs the
    others nothing.
    """
    total, hits = (of_one + of_other).clip(1), one + other
    side, outcome = np.minimum(of_one, of_other), np.minimum(hits, total - hits)
    larger = np.maximum(side, outcome).clip(1) / total
    testable = np.flatnonzero(np.minimum(side, outcome) * np.log(larger) < np.log(LEVEL / 2))
    one, of_one, other, of_other = (own[testable] for own in (one, of_one, other, of_other))
    pooled = (one + other) / (of_one + of_other)
    z = np.abs(one / of_one - other / of_other) / np.sqrt(
        pooled * (1 - pooled) * (1 / of_one + 1 / of_other)
    )
    is_sure = (z > _BEYOND_DOUBT) & ((side * outcome / total)[testable] >= _MANY)
    found = []
    for place in largest_first(z)[: min(_MOST_TESTED, int((z > _LOWEST_Z).sum()))].tolist():
        shares = (
            Share(int(one[place]), int(of_one[place])),
            Share(int(other[place]), int(of_other[place])),
        )
        if is_sure[place] or exact_p_value(*shares) < LEVEL / (len(testable) * tries):
            found.append(Difference(int(testable[place]), *shares, float(z[place])))
    return Differences(found, len(testable))
