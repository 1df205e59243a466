"""What every search for behaviors in one segment shares."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from navcore.areas.areas import Areas
from navcore.areas.levels import Paths
from navcore.areas.url_tree import ANY
from navcore.canonical.courses import CourseCost, courses_of
from navcore.canonical.detours import Detours, clicks_of_a_short_trip
from navcore.canonical.measures import LinkCost, Measure, UnitCost
from navcore.core.arrays import Ints
from navcore.core.errors import InputError
from navcore.core.sessions import Sessions
from navcore.core.settings.areas import Level, LevelName

if TYPE_CHECKING:
    from navcore.canonical.links import Links

# A rarer step is more likely a bookmark, a second tab or a cached page than a link.
_RAREST_LINK = 0.02


@dataclass(frozen=True, eq=False)
class Site:
    """Results in the cache hold this, so it holds neither the project nor the cache."""

    sessions: Sessions
    # Each session's number in the whole data.
    numbers: Ints
    # The site's links, each a walk of two pages.
    listed_links: Sessions | None = None
    # Where paths are compared by their areas.
    areas: Areas | None = None

    @property
    def level(self) -> LevelName:
        return "areas" if self.areas else "pages"

    def measure(self, cost: str) -> Measure:
        if self.areas and cost == "link":
            raise InputError("Links are between pages. Choose the level pages, or the unit cost.")
        return (
            CourseCost() if self.areas else LinkCost(self.links) if cost == "link" else UnitCost()
        )

    def labelled(self, sessions: Sessions) -> Sessions:
        """With each view named after its area, where there are areas."""
        if not self.areas:
            return sessions
        return Paths.of(sessions, self.areas, Level(name="areas")).labelled

    def comparable(self, labelled: Sessions) -> Sessions:
        """In the form that the measure takes."""
        return courses_of(labelled, self.gateways) if self.areas else labelled

    @property
    def openable(self) -> list[str]:
        """The areas that have pages to show."""
        return (
            [name for name in self.areas.names if name not in self.gateways] if self.areas else []
        )

    @cached_property
    def gateways(self) -> frozenset[str]:
        """The areas that are one page."""
        defined = self.areas.defined if self.areas else ()
        return frozenset(a.name for a in defined if len(a.pages) == 1 and ANY not in a.pages[0])

    @cached_property
    def links(self) -> "Links":
        """The listed links, or else the transitions in the sessions."""
        from navcore.canonical.links import Links

        sessions, listed = self.sessions, self.listed_links
        links = Links(sessions, _RAREST_LINK) if listed is None else Links(listed)
        if links.known_share(sessions.pages) < 0.1:
            raise InputError(
                "The link list names almost none of these pages. Write them as the sessions do, "
                f"such as {sessions.pages[0]}."
            )
        return links

    def detours(self, path: Sequence[str]) -> list[str]:
        """Why a path is circuitous. Empty if it is not, or if it is no path of clicks."""
        if self.areas or not self.sessions.in_click_order:
            return []
        return Detours.of(path, self._fewest_clicks).reasons

    def _fewest_clicks(self, origin: str, destination: str) -> int | None:
        if self.listed_links is None:
            return clicks_of_a_short_trip(self.sessions, origin, destination)
        return self.links.clicks_to([destination])(origin)
