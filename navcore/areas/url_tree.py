"""Areas from the folders in page names."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from navcore.core.arrays import Bools, Ints, largest_first
from navcore.core.settings.areas import Area

Folder = tuple[str, ...]
ANY, REST_OF = "/*", "rest of "
# A blog's years, months and days say nothing about what its posts are for.
_DATE = re.compile(r"/(19|20)\d\d(/\d\d?){0,2}(?=/|$)")
_SMALLEST_SHARE, _BUSIEST_PAGES = 0.01, 30
# What is left over has no meaning of its own, so taking from it counts for more.
_WEIGHT_OF_THE_REST = 2.0


def folders_of(page: str) -> Folder:
    return tuple(_DATE.sub("/:year", page).replace("?", "/").split("/"))


def in_folder(pages: Sequence[str], pattern: str) -> Bools:
    """For each page, whether it is in a folder such as /blog/*, at any depth."""
    folder = folders_of(pattern.removesuffix(ANY))
    return np.array([folders_of(page)[: len(folder)] == folder for page in pages], np.bool_)


def named_truthfully(areas: Sequence[Area]) -> list[Area]:
    """An area is called by its folder alone only if no other has a part of that folder."""

    def name_of(area: Area) -> str:
        folder = area.name.removeprefix(REST_OF)
        if area.pages != (folder,) or not folder.endswith(ANY):
            return area.name
        others = [page for other in areas if other is not area for page in other.pages]
        return REST_OF * bool(in_folder(others, folder).any()) + folder

    return [Area(name=name_of(area), pages=area.pages) for area in areas]


def tree_areas(pages: Sequence[str], views: Ints, most: int, *, nested: bool = True) -> list[Area]:
    """Split off the folder or the page that adds most entropy of views, up to `most` times.

    Without `nested`, nothing is split off from an area once that is made.
    """
    below: defaultdict[Folder, list[int]] = defaultdict(list)
    for page, parts in enumerate(map(folders_of, pages)):
        for depth in range(1 + (not parts[0]), len(parts) + 1):
            below[parts[:depth]].append(page)
    # Of two folders with the same pages the deeper comes first, as it is the better name.
    candidates = [
        ("/".join(folder) + ANY, np.array(members), len(folder))
        for folder, members in sorted(below.items(), key=lambda item: -len(item[0]))
        if 1 < len(members) < len(pages) and folder[-1]
    ]
    candidates += [
        (pages[page], np.array([page]), len(folders_of(pages[page])) + 1)
        for page in largest_first(views)[:_BUSIEST_PAGES].tolist()
    ]
    candidates = [c for c in candidates if views[c[1]].sum() >= _SMALLEST_SHARE * views.sum()]
    if not nested:
        inside = {page for _, members, _ in candidates if len(members) > 1 for page in members}
        candidates = [c for c in candidates if len(c[1]) > 1 or c[1][0] not in inside]

    owners, depths = np.zeros(len(pages), np.int64), np.zeros(len(pages), np.int64)
    chosen: list[str] = []

    def gain(candidate: tuple[str, Ints, int]) -> float:
        _, members, depth = candidate
        taken = members[depths[members] < (depth if nested else 1)]
        if not len(taken):
            return 0.0
        owner = owners[taken[0]]
        parts = np.array([views[taken].sum(), sizes[owner] - views[taken].sum()])
        if parts.min() < _SMALLEST_SHARE * views.sum() and (owner or parts[1] > parts[0]):
            return 0.0
        entropy = -(parts * np.log(parts.clip(1) / parts.sum())).sum() + 1e-9
        return float(entropy * (1 if owner else _WEIGHT_OF_THE_REST))

    while candidates and len(chosen) < most:
        sizes = np.bincount(owners, views)
        pattern, members, depth = best = max(candidates, key=gain)
        if not gain(best):
            break
        chosen.append(pattern)
        taken = members[depths[members] < depth]
        owners[taken], depths[taken] = len(chosen), depth
    return [Area(name=pattern, pages=(pattern,)) for pattern in chosen]
