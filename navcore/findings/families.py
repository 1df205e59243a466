"""Pages that are alike, such as a shop's products. One template serves them all, and can break."""

import re

import numpy as np

from navcore.core.arrays import Ints
from navcore.core.sessions import Sessions
from navcore.core.texts import coded

_FEWEST_PAGES = 6
# The last part of a path inside a folder, or the number at the end of another name.
_OWN_PART = re.compile(r"(?<=[^/]/)[^/]+$|(?<=[^\W\d][-_ ])\d+$")
# Steps of a checkout share a folder too, but the goal follows them far more often.
_HIGHEST_GOAL_RATE, _STANDING_OUT, _EVIDENCE = 0.4, 2, 30


def family_names(sessions: Sessions, goal: str, conversions: Ints) -> list[str]:
    """For each page the name of its family, as in `/product/*`, or else its own.

    `conversions` counts, for each page, the sessions that view it and reach the goal.
    """
    sizes = np.diff(sessions.first_views[1])
    codes, names = coded([_OWN_PART.sub("*", page) for page in sessions.pages])

    def of_family(counts: Ints) -> Ints:
        return np.bincount(codes, counts * is_member).astype(np.int64)[codes]

    is_member = 2 * conversions <= conversions[sessions.id_of(goal)]
    rates = of_family(conversions) / np.maximum(of_family(sizes), 1)
    is_member &= (rates < _HIGHEST_GOAL_RATE) & (
        (conversions < _EVIDENCE) | (conversions < _STANDING_OUT * rates * sizes)
    )
    is_member &= of_family(np.ones_like(sizes)) >= _FEWEST_PAGES
    return [
        names[code] if belongs else page
        for page, code, belongs in zip(sessions.pages, codes, is_member, strict=True)
    ]
