"""The canonical behaviors of a group, with every session labelled by its nearest one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from navcore.canonical.cut import Cut
from navcore.canonical.measures import Measure
from navcore.canonical.site import Site
from navcore.core.arrays import Bools, Floats, Ints
from navcore.core.distinct_paths import DistinctPaths
from navcore.core.privacy import with_ids_on_request
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.settings import Settings
from navcore.core.settings.analysis import CanonicalSettings
from navcore.core.stats import Share
from navcore.core.wording import counted, letter, listed, path_text, percent

if TYPE_CHECKING:
    import pandas as pd

UNEXPLAINED, ONE_PAGE, LEFT_OUT = -1, -2, -3
_CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Behavior:
    """A real path, and the sessions that lie nearest to it."""

    pages: tuple[str, ...]
    sessions: int
    share: float
    exact: int
    # Among those of its sessions whose outcome is known. None where the data has no outcomes.
    success: Share | None
    median_seconds: float | None


@dataclass(frozen=True, eq=False, repr=False)
class BehaviorGroup(Result):
    """Shares are of the `compared` sessions: not one-page visits, nor failed attempts left out."""

    name: str
    behaviors: tuple[Behavior, ...]
    sessions: Sessions
    # For each of `sessions`: its place in the segment, its behavior (or UNEXPLAINED, ONE_PAGE or
    # LEFT_OUT), and its distance from the nearest behavior.
    positions: Ints
    labels: Ints
    distances: Floats
    cut: Cut | None
    measure: Measure
    options: CanonicalSettings
    site: Site
    # The paths of the compared sessions.
    distinct: DistinctPaths

    @property
    def numbers(self) -> Ints:
        """Each session's number in the whole data, whatever the segment."""
        return self.site.numbers[self.positions]

    @property
    def compared(self) -> Bools:
        return self.labels >= UNEXPLAINED

    @property
    def unexplained(self) -> int:
        return int((self.labels == UNEXPLAINED).sum())

    @property
    def one_page(self) -> int:
        return int((self.labels == ONE_PAGE).sum())

    @property
    def failed(self) -> int:
        """The failed attempts that `drop_failed` leaves out."""
        return int((self.labels == LEFT_OUT).sum())

    @property
    def coverage(self) -> float:
        return sum(behavior.sessions for behavior in self.behaviors) / max(
            int(self.compared.sum()), 1
        )

    @property
    def mean_distance(self) -> float:
        return float(self.distances[self.compared].mean()) if self.behaviors else 0.0

    @property
    def sentence(self) -> str:
        if not self.behaviors:
            return "No path to compare: every session here is a one-page visit or a failed attempt."
        count = len(self.behaviors)
        which = "successful " if self.failed else ""
        longer = " of two or more pages" if self.one_page else ""
        reaching = f" that reach {self.options.reaching}" * bool(self.options.reaching)
        return (
            f"{counted(count, 'path')} {'stands' if count == 1 else 'stand'} for "
            f"{percent(self.coverage)} "
            f"of the {counted(int(self.compared.sum()), which + 'session')}{longer}{reaching}."
        )

    @property
    def remainder(self) -> str:
        """The sessions that no behavior stands for, or ""."""
        compared, everyone = int(self.compared.sum()), len(self.sessions)
        kinds = ((self.one_page, "one-page visit"), (self.failed, "failed attempt"))
        apart = [f"{counted(n, kind)} ({percent(n / everyone)})" for n, kind in kinds if n]
        sentences = [
            f"Unexplained: {self.unexplained:,} ({percent(self.unexplained / max(compared, 1))})."
        ] * bool(self.unexplained)
        return " ".join(
            sentences
            + [f"Not compared, of all {everyone:,} sessions: {listed(apart)}."] * bool(apart)
        )

    def classify(self, path: Sequence[str]) -> tuple[int | None, float]:
        """Find the behavior that a new path is nearest to.

        Args:
            path: Its pages.

        Returns:
            The behavior's place in `behaviors`, or None if it is too far, and the distance.

        >>> group = shop.behaviors()
        >>> group.classify(group.behaviors[1].pages)
        (1, 0.0)
        """
        if not self.behaviors:
            return None, 1.0
        canonical = Sessions.from_paths(behavior.pages for behavior in self.behaviors)
        places, distances = nearest(canonical, Sessions.from_paths([path]), self.measure)
        return None if is_far(distances, self.options.unexplained_above)[0] else int(
            places[0]
        ), float(distances[0])

    def detours(self, behavior: Behavior) -> list[str]:
        """Why its path is circuitous. Empty if it is not, or if the order of clicks is unknown."""
        return self.site.detours(behavior.pages)

    def variants(self, place: int | None, most: int) -> list[tuple[tuple[str, ...], int]]:
        """The commonest paths of a behavior, or of no behavior, with their numbers of sessions."""
        label = UNEXPLAINED if place is None else place
        rows = np.flatnonzero(self.by_path(self.labels) == label)[:most]
        return [(self.distinct.paths[row], int(self.distinct.counts[row])) for row in rows.tolist()]

    def by_path(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each session to one for each of the `distinct` paths."""
        found = np.empty(len(self.distinct.counts), values.dtype)
        found[self.distinct.places] = values[self.compared]
        return found

    def _data(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "behaviors": [
                {"pages": b.pages, "sessions": b.sessions, "share": b.share}
                | (
                    {"succeeded": b.success.hits, "unknown": b.sessions - b.success.total}
                    if b.success
                    else {}
                )
                for b in self.behaviors
            ],
            "unexplained": self.unexplained,
            "one_page": self.one_page,
            "failed": self.failed,
            "mean_distance": self.mean_distance,
            "gap": self.cut.gap if self.cut else None,
        }

    def to_frame(self) -> "pd.DataFrame":
        """One row for each session, with its behavior's letter, and ids if `keep_ids`."""
        import pandas as pd

        apart = ["left out", "one page", "unexplained"]
        names = np.array([*map(letter, range(len(self.behaviors))), *apart])
        sessions = replace(with_ids_on_request(self.sessions, self.settings), attributes={})
        return pd.DataFrame(
            {
                "session": self.numbers,
                "group": self.name,
                "behavior": names[self.labels],
                **{name: column.texts() for name, column in sessions.descriptions.items()},
                "distance": np.where(
                    self.labels == ONE_PAGE, np.nan, self.distances.astype(float).round(4)
                ),
                "compared": self.compared,
                "path": [path_text(path) for path in self.sessions],
            }
        )


class BehaviorGroups(Result, list[BehaviorGroup]):
    """A list of groups, the largest first."""

    # On the groups that were too small.
    note: str = ""

    @property
    def sentence(self) -> str:
        if len(self) == 1:
            return self[0].sentence
        behaviors = sum(len(group.behaviors) for group in self)
        text = f"{counted(behaviors, 'behavior')} in {counted(len(self), 'group')}."
        return f"{text} {self.note}".strip()

    def made_with(self, settings: Settings) -> Self:
        stamped = super().made_with(settings)
        stamped[:] = [group.made_with(settings) for group in self]
        return stamped

    def to_frame(self) -> "pd.DataFrame":
        """One row for each session, with its group and its behavior's letter."""
        import pandas as pd

        return pd.concat((group.to_frame() for group in self), ignore_index=True)

    def _data(self) -> dict[str, Any]:
        return {"groups": [group._data() for group in self], "note": self.note}


def is_far(distances: Floats, limit: float) -> Bools:
    return distances > limit + 1e-6


def nearest(canonical: Sessions, paths: Sessions, measure: Measure) -> tuple[Ints, Floats]:
    """For each path, its nearest canonical path (the first, of equals) and the distance to it."""
    places, distances = np.empty(len(paths), np.int64), np.empty(len(paths), np.float32)
    step = max(1, _CELLS_AT_ONCE // len(canonical))
    for first in range(0, len(paths), step):
        rows = np.arange(first, min(first + step, len(paths)))
        table = measure.distances(canonical, paths.select(rows))
        places[rows], distances[rows] = table.argmin(axis=0), table.min(axis=0)
    return places, distances
