"""A funnel as an SVG diagram, in which every bar and every way out can be clicked."""

from html import escape
from typing import NamedTuple

from navcore.charts.diagram import clickable, diagram, text_at
from navcore.charts.style import GREY, RED, area_colour, nth_colour
from navcore.core.arrays import Ints
from navcore.core.stats import Share
from navcore.core.wording import LEAVE, OTHER, counted, distinct_labels, duration, percent
from navcore.journeys.funnel import Funnel, shares_of

_WIDTH, _BARS, _LONGEST_BAR, _WAYS_OUT = 1100, 230, 370, 780
_ROW, _GAP, _WAYS_SHOWN = 19, 20, 3


class Mark(NamedTuple):
    text: str
    sessions: Ints


def funnel_diagram(funnel: Funnel, selected: int | None = None) -> str:
    return _drawn(funnel, selected)[0]


def marks(funnel: Funnel) -> list[Mark]:
    """What each key of the diagram stands for."""
    return _drawn(funnel, None)[1]


def _drawn(funnel: Funnel, selected: int | None) -> tuple[str, list[Mark]]:
    parts = funnel.parts or {"": (funnel.total, funnel.passed)}
    shares = {name: shares_of(*part) for name, part in parts.items()}
    widest = max(own[0].value for own in shares.values()) or 1
    names = distinct_labels([*funnel.steps, *(way for out in funnel.drop_outs for way in out)], 31)
    part_names = distinct_labels(parts, 14)
    found: list[Mark] = []

    def mark(kind: str, text: str, sessions: Ints, shapes: str) -> str:
        found.append(Mark(text, sessions))
        tooltip = escape(f"{counted(len(sessions), 'session')} {text}")
        attributes = clickable(len(found) - 1, kind, selected)
        return f"<g {attributes}><title>{tooltip}</title>{shapes}</g>"

    shapes = [
        text_at(_BARS, 12, "Sessions, and their share of the step before", "note left"),
        text_at(_WAYS_OUT, 12, "What those who get no further do next", "note left"),
    ]
    y = 26
    for place, step in enumerate(funnel.steps):
        height = max(
            len(parts) * _ROW, (_WAYS_SHOWN + 1) * _ROW - 8 if place < len(funnel.drop_outs) else 36
        )
        seconds = [None, *funnel.seconds][place]
        shapes.append(text_at(_BARS - 12, y + 14, names[step], "title right"))
        if seconds is not None:
            shapes.append(
                text_at(_BARS - 12, y + 30, f"typically {duration(seconds)} later", "note right")
            )
        thickness = _ROW - 3 if funnel.parts else 34
        for row, (name, (total, passed)) in enumerate(parts.items()):
            length = _LONGEST_BAR * Share(len(passed[place]), total).value / widest
            colour = nth_colour(row) if funnel.parts else area_colour(funnel.area_number, step)
            share, top = shares[name][place], y + row * _ROW
            label = f"{share.hits:,} · {percent(share.value)} {part_names[name]}"
            bar = _bar(_BARS, top, length, thickness, colour)
            bar += text_at(_BARS + length + 7, top + thickness / 2 + 4, label, "left")
            text = f"get as far as {step}" + f" ({name})" * bool(name)
            shapes.append(mark("step", text, passed[place], bar))
        for ways in funnel.drop_outs[place : place + 1]:
            lost = sum(map(len, ways.values()))
            shapes.append(text_at(_WAYS_OUT, y + 11, f"{lost:,} get no further", "title left"))
            for row, way in enumerate([way for way in ways if way != OTHER][:_WAYS_SHOWN], 1):
                part, top = len(ways[way]) / lost, y + row * (_ROW - 2)
                words = "leave" if way == LEAVE else f"go to {way}"
                label = f"{percent(part)} {words.replace(way, names[way])}"
                bar = _bar(_WAYS_OUT, top + 1, 60 * part, 11, RED if way == LEAVE else GREY)
                bar += text_at(_WAYS_OUT + 66, top + 11, label, "note left")
                shapes.append(mark("way", f"get as far as {step}, then {words}", ways[way], bar))
        y += height + _GAP
    return diagram("".join(shapes), _WIDTH, y - _GAP + 4, funnel.sentence, "funnel"), found


def _bar(x: float, y: float, length: float, thickness: float, colour: str) -> str:
    return (
        f'<rect class="bar" x="{x}" y="{y}" width="{max(length, 1.5):.1f}" height="{thickness}" '
        f'rx="3" fill="{colour}"/>'
    )
