"""The canonical behaviors of a group, with every session labelled by its nearest one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from navcore.areas.levels import Paths
from navcore.canonical.behavior import LEFT_OUT, ONE_PAGE, UNEXPLAINED, Behavior, Figures
from navcore.canonical.cut import Cut
from navcore.canonical.measures import GivenSimilarity, Measure
from navcore.canonical.naming import Path
from navcore.canonical.site import Site
from navcore.core.arrays import Bools, Floats, Ints, largest_first
from navcore.core.distinct_paths import DistinctPaths, distinct_paths
from navcore.core.errors import InputError
from navcore.core.outcomes import SUCCESS
from navcore.core.privacy import with_ids_on_request
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.settings import Settings
from navcore.core.settings.analysis import CanonicalSettings
from navcore.core.settings.areas import Level, LevelName
from navcore.core.settings.segments import Behaving
from navcore.core.stats import Share
from navcore.core.wording import counted, letter, path_text, percent

if TYPE_CHECKING:
    import pandas as pd

_CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False, repr=False)
class BehaviorGroup(Result):
    """Shares are of the `compared` sessions: not one-page visits, nor failed attempts left out."""

    name: str
    behaviors: tuple[Behavior, ...]
    # The other sessions, so that with the behaviors they add up to all.
    others: tuple[Figures, ...]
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
    # The paths of the compared sessions, in the form that the measure takes. Then the canonical
    # ones, in the order that breaks ties, and the label of each.
    distinct: DistinctPaths
    canonical: Sessions
    canonical_labels: Ints
    goal: str = ""

    @property
    def level(self) -> LevelName:
        return self.site.level

    @property
    def kinds(self) -> tuple[Figures, ...]:
        """Every session is in exactly one."""
        return (*self.behaviors, *self.others)

    def members(self, label: int) -> Ints:
        """The places in the segment of the sessions with a label."""
        found: Ints = self.positions[self.labels == label]
        return found

    def rule(self, label: int) -> Behaving:
        """What makes the sessions with a label the segment.

        Args:
            label: A behavior's place, or the `label` of one of `others`.

        Returns:
            A rule for `Project.where`.

        >>> group = shop.behaviors()
        >>> len(shop.where(group.rule(0)).selected) == group.behaviors[0].sessions
        True
        """
        kind = next((kind for kind in self.kinds if kind.label == label), None)
        if kind is None or isinstance(self.measure, GivenSimilarity):
            raise InputError("Only a behavior that was found by edit distance can be a segment.")
        own = self.options
        return Behaving(
            name=kind.name,
            nearest=self.canonical_labels.tolist().index(label) if label >= 0 else label,
            paths=tuple(self.canonical),
            group=self.name if own.group_by else "",
            found_with=own.changed(level=self.level, smallest_group=1),
            has_link_list=own.cost == "link" and self.site.listed_links is not None,
        )

    def with_goal(self, goal: str, reached: Bools) -> Self:
        """`reached` has a value for each session of the segment."""
        hits, finished = reached[self.positions], self.sessions.finished

        def rated(kinds: tuple[Any, ...]) -> tuple[Any, ...]:
            rates = (Share.of(hits[finished & (self.labels == kind.label)]) for kind in kinds)
            return tuple(replace(k, goal_rate=rate) for k, rate in zip(kinds, rates, strict=True))

        return replace(self, goal=goal, behaviors=rated(self.behaviors), others=rated(self.others))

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
        have_succeeded = (self.sessions.outcome_codes[self.compared] == SUCCESS).all()
        which = ("successful " if have_succeeded else "remaining ") * bool(self.failed)
        longer = " of two or more pages" if self.one_page else ""
        reaching = f" that reach {self.options.reaching}" * bool(self.options.reaching)
        noun = which + ("attempt" if self.sessions.is_study else "session")
        return (
            f"{counted(count, 'path')}{' through areas' * (self.level == 'areas')} "
            f"{'stands' if count == 1 else 'stand'} for "
            f"{percent(self.coverage)} "
            f"of the {counted(int(self.compared.sum()), noun)}{longer}{reaching}."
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
        asked = self.site.comparable(self.site.labelled(Sessions.from_paths([path])))
        places, distances = nearest(self.canonical, asked, self.measure)
        is_near = not is_far(distances, self.options.unexplained_above)[0]
        return int(self.canonical_labels[places[0]]) if is_near else None, float(distances[0])

    def detours(self, behavior: Behavior) -> list[str]:
        """Why its path is circuitous. Empty if it is not, or if the order of clicks is unknown."""
        return self.site.detours(behavior.pages)

    def variants(
        self, label: int, most: int, opened: Collection[str] = ()
    ) -> list[tuple[Path, int]]:
        """The commonest paths of the sessions with a label, each with its number of sessions.

        Among areas repeats are collapsed, and the `opened` areas show their pages.
        """
        members = self.sessions.select(self.labels == label)
        if not len(members):
            return []
        if areas := self.site.areas:
            apart = [page for page in members.pages if areas.area_of(page) in opened]
            members = Paths.of(members, areas, Level(name="areas", apart=tuple(apart))).collapsed
        found = distinct_paths(members)
        return [(found.paths[row], int(count)) for row, count in enumerate(found.counts[:most])]

    def busiest_pages(self, label: int, most: int) -> dict[str, Share]:
        """The pages that most of the sessions with a label view."""
        members = self.sessions.select(self.labels == label)
        counts = np.diff(members.first_views[1])
        pages = largest_first(counts)[:most].tolist()
        return {members.pages[page]: Share(int(counts[page]), len(members)) for page in pages}

    def by_path(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each session to one for each of the `distinct` paths."""
        found = np.empty(len(self.distinct.counts), values.dtype)
        found[self.distinct.places] = values[self.compared]
        return found

    def _data(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "level": self.level,
            "sessions": len(self.sessions),
            "behaviors": [behavior.to_dict() for behavior in self.behaviors],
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
