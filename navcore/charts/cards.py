"""Paths as rows of chips, in HTML. Their look is in cards.css."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from html import escape
from urllib.parse import unquote

from navcore.canonical.behaviors import Behavior, BehaviorGroup
from navcore.canonical.details import align
from navcore.charts.style import nth_colour
from navcore.core.wording import counted, duration, letter, percent, shortened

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


def behavior_cards(
    group: BehaviorGroup, most: int, placeholders: Mapping[str, str] | None = None
) -> str:
    names = placeholders or {}
    return "".join(
        _card(
            place,
            replace(one, pages=tuple(names.get(page, page) for page in one.pages)),
            group.detours(one),
        )
        for place, one in enumerate(group.behaviors[:most])
    )


def _card(place: int, behavior: Behavior, reasons: list[str]) -> str:
    facts = [
        f"{counted(behavior.sessions, 'session')}, {behavior.exact:,} exactly so",
        counted(len(behavior.pages), "page"),
    ]
    if success := behavior.success:
        facts += [f"{success.hits:,} of {success.total:,} succeed"] * bool(success.total)
        facts += [f"{behavior.sessions - success.total:,} unknown"] * (
            success.total < behavior.sessions
        )
    if behavior.median_seconds is not None:
        facts.append(f"median {duration(behavior.median_seconds)}")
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
