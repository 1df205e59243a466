"""What makes a path circuitous."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from navcore.core.sessions import Sessions
from navcore.core.wording import counted

# A shorter way counts once so many of those who make the trip take it. A few strays, as from a
# bookmark, a second tab or events out of order, are no route.
_ROUTE_SHARE, _ROUTE_SESSIONS = 0.25, 3
_NEEDLESS_CLICKS = 3


@dataclass(frozen=True)
class Detours:
    clicks: int
    # Returns to a page seen earlier, and those of them that undo the click just before.
    revisits: int
    backtracks: int
    fewest_clicks: int | None

    @classmethod
    def of(cls, path: Sequence[str], fewest_clicks: Callable[[str, str], int | None]) -> "Detours":
        moves = without_repeats(path)
        backtracks = sum(page == earlier for page, earlier in zip(moves[2:], moves, strict=False))
        fewest = fewest_clicks(path[0], path[-1]) if len(moves) - 1 > _NEEDLESS_CLICKS else None
        return cls(len(moves) - 1, len(moves) - len(set(moves)), backtracks, fewest)

    @property
    def reasons(self) -> list[str]:
        """Why the path is circuitous. Empty if it is not."""
        reasons = []
        if self.backtracks:
            reasons.append(counted(self.backtracks, "backtrack"))
        if self.revisits > self.backtracks:
            reasons.append(counted(self.revisits, "revisit"))
        if self.fewest_clicks and self.clicks >= max(
            2 * self.fewest_clicks, self.fewest_clicks + _NEEDLESS_CLICKS
        ):
            reasons.append(f"{self.clicks} clicks where {self.fewest_clicks} would do")
        return reasons


def without_repeats(path: Sequence[str]) -> tuple[str, ...]:
    """Staying on a page is no click."""
    return tuple(page for step, page in enumerate(path) if step == 0 or page != path[step - 1])


def clicks_of_a_short_trip(sessions: Sessions, origin: str, destination: str) -> int | None:
    """The clicks within which a good part of the sessions get from one page to the other.

    None if too few make that trip.
    """
    if not (sessions.has_page(origin) and sessions.has_page(destination)):
        return None
    starts, ends = (sessions.first_views_of(sessions.id_of(page)) for page in (origin, destination))
    owners = sessions.session_index
    _, left, arrived = np.intersect1d(owners[starts], owners[ends], return_indices=True)
    clicks = ends[arrived] - starts[left]
    clicks = np.sort(clicks[clicks > 0])
    rank = max(_ROUTE_SESSIONS, int(np.ceil(_ROUTE_SHARE * len(clicks))))
    return int(clicks[rank - 1]) if len(clicks) >= rank else None
