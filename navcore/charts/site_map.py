"""A site's map as a diagram."""

from navcore.areas.url_tree import REST_OF
from navcore.charts.diagram import Arrow, Box, arrow_width, draw
from navcore.charts.style import GREEN, area_colour
from navcore.core.wording import counted, duration, percent, repeats_text
from navcore.maps.site_map import MapBox, Move, SiteMap

MAP_KEY = (
    "Wider arrows carry more transitions. Green ones start sessions, and each half of a "
    "two-way arrow is for the box that it points at. The "
    "orange bar is the share of views after which people leave."
)
REPEATS_KEY = "\u00d72 means two views in a row there, on average."
_NUMBERED_ARROWS = 24


def selections(found: SiteMap) -> list[tuple[int, ...]]:
    """The boxes that each key of the diagram stands for: one for a box, two for an arrow.

    The button that opens or closes the area of a box has the key -1 - place.
    """
    return [*((place,) for place in range(len(found.boxes))), *(move[:2] for move in found.moves)]


def map_diagram(found: SiteMap, selected: int | None = None, *, times: bool = False) -> str:
    largest = max((move.transitions for move in found.moves), default=1)
    arrows = [
        Arrow(
            move.source,
            move.target,
            arrow_width(move.transitions, largest),
            f"{found.boxes[move.source].name}\n→ {found.boxes[move.target].name}\n"
            + move_text(move),
            None if move.source or found.boxes[0].way_in else GREEN,
            label=_label(move, times) * (rank < _NUMBERED_ARROWS),
            key=len(found.boxes) + rank,
        )
        for rank, move in enumerate(found.moves)
    ]
    boxes = [map_box(found, place) for place in range(len(found.boxes))]
    return draw(boxes, arrows, found.sentence, selected)


def move_text(move: Move) -> str:
    after = (
        "" if move.median_seconds is None else f", typically after {duration(move.median_seconds)}"
    )
    return counted(move.transitions, "transition") + after


def map_box(found: SiteMap, place: int) -> Box:
    own = found.boxes[place]
    visits, exits = own.visits, own.exit_rate
    if place == 0 and not own.way_in:
        sessions = counted(visits, "session")
        return Box(0, 0, "Start", "", f"{visits:,}", sessions, GREEN, is_small=True, row=0)
    leaving = f" · {percent(exits.value)} leave" if exits else ""
    return Box(
        place,
        own.column,
        own.label,
        _subtitle(own),
        f"{visits:,}{leaving}",
        f"{own.name}\n{counted(visits, 'view')}{leaving or ' · exit rate unknown'}"
        + "".join(f"\n{page}: {views:,}" for page, views in own.busiest),
        area_colour(found.area_number, own.area or own.label),
        exits.value if exits else 0,
        row=own.row,
        is_goal=own.is_goal,
        rows=tuple(
            (page.removeprefix(own.area.removeprefix(REST_OF).removesuffix("*")), f"{views:,}")
            for page, views in own.busiest
        ),
        toggle=(-1 - place, "+", f"Open {own.area}") if own.area == own.label else None,
    )


def _subtitle(box: MapBox) -> str:
    parts = (
        "the goal" * box.is_goal,
        box.way_in,
        counted(box.pages, "page") * bool(box.area),
        repeats_text(box.repeats),
    )
    return " · ".join(filter(None, parts))


def _label(move: Move, times: bool) -> str:
    if times:
        return "" if move.median_seconds is None else duration(move.median_seconds)
    return f"{move.transitions:,}"
