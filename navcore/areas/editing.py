"""Renaming, merging and splitting areas. Each gives the definitions to keep in the settings."""

from collections.abc import Sequence

import numpy as np

from navcore.areas.areas import Areas, divide
from navcore.areas.url_tree import REST_OF
from navcore.core.errors import InputError
from navcore.core.sessions import Sessions
from navcore.core.settings.areas import Area
from navcore.core.wording import REST_OF_SITE

_FOLDERS_SPLIT_OFF, _GROUPS = 2, 3


def merged(areas: Areas, names: Sequence[str], new_name: str) -> list[Area]:
    """It takes the place, and so the colour, of the first. One alone is renamed."""
    places = [areas.place_of(name) for name in names]
    pages = [page for name in names for page in _patterns(areas, name)]
    joined = Area(name=new_name, pages=tuple(pages))
    kept = [joined if place == places[0] else area for place, area in enumerate(areas.defined)]
    kept = [area for place, area in enumerate(kept) if place not in places[1:]]
    return kept + [joined] * (names[0] == REST_OF_SITE)


def split(areas: Areas, sessions: Sessions, name: str) -> list[Area]:
    """Into its busiest folders or pages, or into groups of neighbours."""
    among = np.array([sessions.id_of(page) for page in areas.pages_of(name)], np.int64)
    if len(among) < 2:
        raise InputError(f"The area {name} cannot be split, since it has no two pages.")
    parts = divide(sessions, among, _FOLDERS_SPLIT_OFF, _GROUPS)[0]
    inside, found = {sessions.pages[page] for page in among}, Areas(tuple(parts), "", sessions)
    for part in [
        part for part in parts if {part.name, REST_OF + part.name}.isdisjoint(areas.names)
    ]:
        divided = Areas(tuple(with_area(areas, part)), "", sessions)
        # A folder may also hold pages of other areas, which must stay where they are.
        if not inside.issuperset(divided.pages_of(part.name)):
            listed = part.changed(pages=[p for p in found.pages_of(part.name) if p in inside])
            divided = Areas(tuple(with_area(areas, listed)), "", sessions)
        areas = divided
    return [area for area in areas.defined if area.name != name or areas.pages_of(name)]


def with_area(areas: Areas, new: Area) -> list[Area]:
    """Its pages and folders leave the areas that named them. One of the same name gains them."""
    taken = {*new.pages}
    kept = [
        (area.name, [page for page in area.pages if page not in taken]) for area in areas.defined
    ]
    pages = dict(kept)
    pages.setdefault(new.name, []).extend(new.pages)
    return [Area(name=name, pages=tuple(own)) for name, own in pages.items() if own]


def _patterns(areas: Areas, name: str) -> Sequence[str]:
    return (
        areas.pages_of(name) if name == REST_OF_SITE else areas.defined[areas.place_of(name)].pages
    )
