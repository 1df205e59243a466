"""Areas as a report may show them."""

from collections.abc import Collection, Mapping

import numpy as np

from navcore.areas.areas import Areas
from navcore.areas.url_tree import ANY
from navcore.core.privacy import rare_pages
from navcore.core.sessions import Sessions
from navcore.core.settings.areas import Area
from navcore.core.wording import shortened


def shareable_areas(
    areas: Areas, sessions: Sessions, placeholders: Mapping[str, str], keep: Collection[str]
) -> tuple[Area, ...]:
    """Each placeholder joins its page's area, and no area's name gives a rare page away.

    `keep` has the names that the user chose for a goal, a funnel, a segment or a pin.
    """
    members: dict[int, list[str]] = {}
    numbers = areas.numbers_in(sessions)
    for page, number in zip(sessions.pages, numbers.tolist(), strict=True):
        if page in placeholders:
            members.setdefault(number, []).append(placeholders[page])
    labels = np.array(areas.names, object)[numbers].tolist()
    rare = rare_pages(sessions.renamed(labels))

    def name_of(number: int, area: Area) -> str:
        if area.name in placeholders:
            return placeholders[area.name]
        names_a_rare_page = any(
            page in placeholders and shortened(page, 30) in area.name for page in area.pages[:2]
        )
        is_telling = names_a_rare_page or (area.name in rare and ANY in area.name)
        return f"(area {number + 1})" if is_telling and area.name not in keep else area.name

    return tuple(
        Area(name=name_of(number, area), pages=(*area.pages, *members.get(number, ())))
        for number, area in enumerate(areas.defined)
    )
