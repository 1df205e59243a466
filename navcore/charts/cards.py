"""Paths as rows of chips, in HTML. Their look is in cards.css."""

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING
from urllib.parse import unquote

from navcore.canonical.behaviors import Behavior, letter
from navcore.canonical.details import Detours, align
from navcore.charts.style import nth_colour
from navcore.core.wording import counted, duration, percent, shortened

if TYPE_CHECKING:
    from navcore.canonical.links import Links

_MOST_CHIPS = 30


def chip(page: str, kind: str = "", limit: int = 34) -> str:
    return (
        f'<span class="chip {kind}" title="{escape(page)}">'
        f"{escape(shortened(unquote(page), limit))}</span>"
    )


def chips(path: Sequence[str]) -> str:
    shown = [
        chip(page, "again" * (page in path[:step])) for step, page in enumerate(path[:_MOST_CHIPS])
    ]
    if len(path) > _MOST_CHIPS:
        shown.append(f"{len(path) - _MOST_CHIPS:,} more")
    return f'<div class="chips">{"<i>→</i>".join(shown)}</div>'


def behavior_cards(behaviors: Sequence[Behavior], links: "Links | None") -> str:
    """Without `links`, as for data that is not in click order, no path is marked as circuitous."""
    return "".join(
        _card(place, b, Detours.of(b.pages, links) if links else None)
        for place, b in enumerate(behaviors)
    )


def _card(place: int, behavior: Behavior, detours: Detours | None) -> str:
    facts = [
        f"{counted(behavior.sessions, 'session')}, {behavior.exact:,} exactly so",
        counted(len(behavior.pages), "page"),
    ]
    if behavior.success:
        facts.append(
            f"{behavior.success.hits:,} of {counted(behavior.success.total, 'attempt')} succeed"
        )
    if behavior.median_seconds is not None:
        facts.append(f"median {duration(behavior.median_seconds)}")
    reasons = detours.reasons if detours else []
    mark = f'<span class="circuitous">Circuitous: {", ".join(reasons)}</span>' if reasons else ""
    return (
        f'<div class="behavior" style="--own:{nth_colour(place)};--share:{behavior.share:.1%}">'
        f'<div class="badge"><b>{letter(place)}</b><span>{escape(percent(behavior.share))}</span>'
        "</div>"
        f'<div>{chips(behavior.pages)}<div class="facts">{" · ".join(facts)} {mark}</div></div>'
        "</div>"
    )


def alignment_table(canonical: Sequence[str], members: Sequence[tuple[Sequence[str], int]]) -> str:
    """Each member under the canonical path, with what it replaces, adds and skips."""
    rows = [("Canonical", align(canonical, canonical))]
    rows += [(counted(count, "session"), align(canonical, path)) for path, count in members]
    columns = sorted({step.column for _, steps in rows for step in steps})[: 2 * _MOST_CHIPS]
    lines = []
    for title, steps in rows:
        cells = (
            "".join([chip(s.page, s.edit, 24) for s in steps if s.column == column][:_MOST_CHIPS])
            for column in columns
        )
        lines.append(f"<tr><th>{title}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>")
    key = "".join(chip(kind, kind) for kind in ("same", "replaced", "added", "skipped"))
    return (
        f'<div class="alignment"><table>{"".join(lines)}</table></div><div class="chips">'
        f"{key}</div>"
    )
