"""The map of an automaton as a diagram."""

from navcore.automata.map import AutomatonMap, MapState
from navcore.charts.diagram import Arrow, Box, arrow_width, draw
from navcore.charts.style import GREY, page_colour
from navcore.core.wording import counted, percent

MAP_KEY = "Wider arrows carry more views; the orange bar is the share that leaves."


def map_diagram(found: AutomatonMap, selected: int | None = None) -> str:
    largest = max(found.flows.values(), default=1)
    arrows = [
        Arrow(
            source,
            target,
            arrow_width(count, largest),
            f"{found.states[source].name}\n→ {found.states[target].name}\n"
            f"{counted(count, 'transition')}",
        )
        for (source, target), count in found.flows.items()
    ]
    return draw([_box(state) for state in found.states], arrows, found.caption, selected)


def _box(state: MapState) -> Box:
    visits, exits = state.visits, state.exit_rate
    if state.state == 0 and not state.other_pages:
        sessions = counted(visits, "session")
        return Box(0, state.column, "Start", "", f"{visits:,}", sessions, GREY, is_small=True)
    leaving = f" · {percent(exits.value)} leave" if exits else ""
    return Box(
        state.state,
        state.column,
        state.page,
        f"+ {counted(state.other_pages, 'page')}" if state.other_pages else state.way_in,
        f"{visits:,}{leaving}",
        f"{state.name}\n{counted(visits, 'view')}{leaving or ' · exit rate unknown'}",
        page_colour(state.page),
        exits.value if exits else 0,
    )
