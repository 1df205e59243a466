"""Two sets of sessions side by side: their numbers, a map of what differs, and their sub-paths."""

from dataclasses import replace
from html import escape

from navcore.charts.diagram import Arrow, draw
from navcore.charts.html_bars import share_cells
from navcore.charts.site_map import map_box
from navcore.charts.style import BLUE, GREY, ORANGE
from navcore.core.stats import Share
from navcore.core.wording import duration, path_text, rate_text
from navcore.journeys.comparison import Comparison
from navcore.journeys.next_steps import Shift

MOST_SHOWN = 6


def figures_table(found: Comparison) -> str:
    one, other = found.sides
    rows = {
        "Sessions": [f"{side.sessions:,}" for side in found.sides],
        "Reach the goal": [rate_text(side.goal.value) for side in found.sides if side.goal],
        "One-page visits": [rate_text(side.one_page.value) for side in found.sides],
        "Median pages": [f"{side.median_pages:g}" for side in found.sides],
        "Median time, 2+ pages": [
            "" if s.median_seconds is None else duration(s.median_seconds) for s in found.sides
        ],
    }
    shown = {title: cells for title, cells in rows.items() if any(cells)}
    lines = (
        f'<tr><th><i style="background:{colour}"></i>{escape(side.name)}</th>'
        + "".join(f"<td>{escape(cells[place])}</td>" for cells in shown.values())
        + "</tr>"
        for place, (side, colour) in enumerate(((one, BLUE), (other, ORANGE)))
    )
    titles = "".join(f"<th>{title}</th>" for title in shown)
    return f'<div class="sides"><table><tr><th></th>{titles}</tr>{"".join(lines)}</table></div>'


def difference_key(found: Comparison) -> str:
    one, other = (side.name for side in found.sides)
    return (
        f"Blue steps are likelier for “{one}”, and orange ones for “{other}”. Each gives the two "
        "shares of the sessions that reach its first box. Grey arrows are the usual ways in."
    )


def difference_map(found: Comparison) -> str:
    drawn, shifts = found.map, {(own.page, own.outcome): own for own in found.map_shifts}
    arrows = []
    for move in drawn.moves:
        ends = drawn.boxes[move.source].name, drawn.boxes[move.target].name
        arrow = Arrow(move.source, move.target, 1.1, path_text(ends), GREY)
        if shift := shifts.get(ends):
            arrow = replace(
                arrow,
                width=2.5 + 12 * min(abs(shift.difference), 0.5),
                tooltip=f"{arrow.tooltip}\n{_both(shift)}",
                colour=BLUE if shift.difference > 0 else ORANGE,
                label=_both(shift),
            )
        arrows.append(arrow)
    boxes = []
    for place, own in enumerate(drawn.boxes):
        leaving = shifts.get((own.name, None))
        box = replace(
            map_box(drawn, place), rows=(), toggle=None, exit_share=0, key=None, colour=GREY
        )
        if leaving:
            colour = BLUE if leaving.difference > 0 else ORANGE
            box = replace(box, note=f"leave: {_both(leaving)}", colour=colour)
        boxes.append(box if leaving else replace(box, note=""))
    return draw(boxes, arrows, found.sentence)


def paired_shares(rows: list[tuple[str, Share, Share]], measure: str) -> str:
    widest = max((share.value for _, *shares in rows for share in shares), default=0) or 1
    cells = "".join(
        f'<div class="label">{escape(label)}</div>'
        + "".join(
            share_cells(share, widest, colour)
            for share, colour in zip(shares, (BLUE, ORANGE), strict=True)
        )
        for label, *shares in rows[:MOST_SHOWN]
    )
    return f'<figure class="bars paired">{cells}<figcaption>{escape(measure)}</figcaption></figure>'


def shift_bars(found: Comparison) -> str:
    rows = [(own.label, own.one, own.other) for own in found.shifts]
    return paired_shares(rows, "Of the sessions that reach the first page")


def sub_path_bars(found: Comparison) -> str:
    rows = [(path_text(own.pages), own.one, own.other) for own in found.sub_paths]
    return paired_shares(rows, "Sessions that take it at least once")


def comparison_picture(found: Comparison) -> str:
    drawn = (
        f"{difference_map(found)}<p>{escape(difference_key(found))}</p>" if found.map_shifts else ""
    )
    return figures_table(found) + drawn + sub_path_bars(found) * bool(found.sub_paths)


def _both(shift: Shift) -> str:
    return f"{rate_text(shift.one.value)} vs {rate_text(shift.other.value)}"
