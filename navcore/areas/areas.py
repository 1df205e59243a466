"""Which area each page is in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from navcore.areas.neighbours import neighbour_areas
from navcore.areas.url_tree import ANY, folders_of, named_truthfully, tree_areas
from navcore.core.arrays import Ints, largest_first, sum_by
from navcore.core.errors import InputError
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.settings.areas import Area
from navcore.core.wording import REST_OF_SITE, counted, listed

if TYPE_CHECKING:
    import pandas as pd

# It follows the name of an opened area, for the pages that are not shown one by one.
REMAINDER = " (other pages)"
MOST_AREAS, _GROUPS_ON_A_SMALL_SITE = 12, 5
# A site reads well page by page if so few pages have so many of its views.
_READABLE_PAGES, _READABLE_SHARE = 20, 0.85
# Folders tell something if they hold a fair share of the views, and none holds most of them.
_FEWEST_IN_FOLDERS, _MOST_IN_ONE = 0.15, 0.6
_CLICKS_PER_PAGE = 2


@dataclass(frozen=True, eq=False, repr=False)
class Areas(Result):
    """The pages that no area names are the rest of the site, which comes last."""

    defined: tuple[Area, ...]
    origin: str
    # All of the project's sessions, so that no segment changes an area.
    _sessions: Sessions
    _last_asked: list[tuple[tuple[str, ...], Ints]] = field(default_factory=list)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return (*(area.name for area in self.defined), REST_OF_SITE)

    @cached_property
    def are_needed(self) -> bool:
        """Whether the site has too many busy pages to be shown one by one."""
        return _is_large(self._sessions)

    @cached_property
    def views(self) -> Ints:
        own = self._sessions
        return sum_by(self.numbers_in(own), own.views_per_page, len(self.names))

    @property
    def sentence(self) -> str:
        pages, areas = len(self._sessions.pages), int(np.count_nonzero(self.views))
        return f"{counted(pages, 'page')} in {counted(areas, 'area')}, {self.origin}."

    def number_of(self, page: str) -> int:
        """The place in `names` of a page's area."""
        if page in self._by_page:
            return self._by_page[page]
        parts = folders_of(page) if self._by_folder else ()
        for depth in range(len(parts), 0, -1):
            if parts[:depth] in self._by_folder:
                return self._by_folder[parts[:depth]]
        return len(self.defined)

    def numbers_in(self, sessions: Sessions) -> Ints:
        """`number_of` each of these sessions' pages."""
        # A report asks about the same pages for each of its views.
        pages, numbers = self._last_asked[0] if self._last_asked else ((), np.empty(0, np.int64))
        if sessions.pages is not pages:
            numbers = np.array([*map(self.number_of, sessions.pages)])
            self._last_asked[:] = [(sessions.pages, numbers)]
        return numbers

    def area_of(self, page: str) -> str:
        return self.names[self.number_of(page)]

    def pages_of(self, name: str) -> list[str]:
        """An area's pages, the busiest first."""
        number = self.place_of(name)
        return [page for page, own in self._numbers.items() if own == number]

    def place_of(self, name: str) -> int:
        if name not in self.names:
            raise InputError(f"There is no area {name}. There are {listed(self.names)}.")
        return self.names.index(name)

    def colour_number(self, name: str) -> int:
        """For a page or an area. The rest of the site has no colour, which is -1."""
        area = name.removesuffix(REMAINDER)
        number = self.names.index(area) if area in self.names else self.number_of(name)
        return number if number < len(self.defined) else -1

    def to_frame(self) -> "pd.DataFrame":
        """One row for each page, the busiest first."""
        import pandas as pd

        rows = [(page, self.names[number]) for page, number in self._numbers.items()]
        return pd.DataFrame(rows, columns=["page", "area"])

    def _data(self) -> dict[str, Any]:
        sizes = np.bincount([*self._numbers.values()], minlength=len(self.names)).tolist()
        rows = zip(self.names, sizes, self.views.tolist(), strict=True)
        return {"areas": [{"name": n, "pages": p, "views": v} for n, p, v in rows if p]}

    @cached_property
    def _numbers(self) -> dict[str, int]:
        """For each page, the busiest first."""
        return {page: self.number_of(page) for page in self._sessions.pages_by_traffic}

    @cached_property
    def _by_page(self) -> dict[str, int]:
        return {page: number for number, area in enumerate(self.defined) for page in area.pages}

    @cached_property
    def _by_folder(self) -> dict[tuple[str, ...], int]:
        patterns = ((text, n) for text, n in self._by_page.items() if text.endswith(ANY))
        return {folders_of(text.removesuffix(ANY)): number for text, number in patterns}


def areas_of(sessions: Sessions, defined: Sequence[Area] = ()) -> Areas:
    """Those that are defined, or else those found in the sessions, the busiest first."""
    if defined:
        return Areas(tuple(defined), "as you set them", sessions)
    is_large = _is_large(sessions)
    found, origin = divide(
        sessions,
        np.arange(len(sessions.pages)),
        MOST_AREAS,
        MOST_AREAS if is_large else _GROUPS_ON_A_SMALL_SITE,
        nested=is_large,
    )
    views = Areas(tuple(found), origin, sessions).views[:-1]
    return Areas(
        tuple(named_truthfully([found[place] for place in largest_first(views)])), origin, sessions
    )


def divide(
    sessions: Sessions, among: Ints, folders: int, groups: int, *, nested: bool = True
) -> tuple[list[Area], str]:
    """Some pages in up to so many folders or, if those tell little, groups. And which it was."""
    pages, views = [sessions.pages[page] for page in among], sessions.views_per_page[among]
    by_tree = Areas(tuple(tree_areas(pages, views, folders, nested=nested)), "", sessions)
    numbers = np.array([by_tree.number_of(page) for page in pages])
    shares = sum_by(numbers, views, len(by_tree.names)) / views.sum()
    are_several = np.bincount(numbers, minlength=len(shares)) > 1
    tells = shares[:-1][are_several[:-1]].sum() >= _FEWEST_IN_FOLDERS and (
        len(among) < len(sessions.pages) or shares[are_several].max() <= _MOST_IN_ONE
    )
    has_clicks = sessions.page_views - len(sessions) >= _CLICKS_PER_PAGE * len(sessions.pages)
    groups = min(groups, len(among) // 2)
    if (
        not tells
        and has_clicks
        and groups > 1
        and (found := neighbour_areas(sessions, among, groups))
    ):
        return found, "found from what comes before and after them"
    return list(by_tree.defined), "found from their URLs and their traffic"


def _is_large(sessions: Sessions) -> bool:
    busiest = np.sort(sessions.views_per_page)[-_READABLE_PAGES:]
    return bool(busiest.sum() < _READABLE_SHARE * sessions.page_views)
