"""What every search for behaviors in one segment shares."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from navcore.canonical.detours import Detours, clicks_of_a_short_trip
from navcore.core.arrays import Ints
from navcore.core.errors import InputError
from navcore.core.sessions import Sessions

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
        """Why a path is circuitous. Empty if it is not, or if the order of clicks is unknown."""
        if not self.sessions.in_click_order:
            return []
        if self.listed_links is None:
            return Detours.of(
                path, clicks_of_a_short_trip(self.sessions, path[0], path[-1])
            ).reasons
        return Detours.of(path, self.links.clicks_to(path[-1:])(path[0])).reasons
