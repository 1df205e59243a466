"""Paths as rows of chips, in HTML. Their look is in cards.css."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from html import escape
from itertools import groupby

from navcore.canonical.behavior import Behavior, Figures, Steps
from navcore.canonical.behaviors import BehaviorGroup
from navcore.canonical.details import align
from navcore.charts.style import nth_colour
from navcore.core.wording import (
    counted,
    distinct_labels,
    letter,
    percent,
    readable,
    times,
)

_MOST_CHIPS, _CHIP_WIDTH, _ALIGNED_WIDTH = 30, 36, 26


def _labels(pages: Iterable[str], limit: int) -> dict[str, str]:
    """Pages that are shown together keep the part in which they differ."""
    texts = {page: readable(page) for page in pages}
    labels = distinct_labels(texts.values(), limit)
    return {page: labels[text] for page, text in texts.items()}


def _chip(page: str, label: str, kind: str = "", count: int = 1, more: str = "") -> str:
    repeats = f"<small>{times(count)}</small>" * (count > 1)
    return f'<span class="chip {kind}" title="{escape(page)}"{more}>{escape(label)}{repeats}</span>'


def _chips(
    steps: Steps, labels: Mapping[str, str], buttons: Mapping[str, int] | None = None
) -> str:
    shown, seen = [], set()
    for page, count in steps[:_MOST_CHIPS]:
        key = (buttons or {}).get(page)
        button = f' data-area="{key}" tabindex="0" role="button"' * (key is not None)
        shown.append(_chip(page, labels[page], "again" * (page in seen), count, button))
        seen.add(page)
    if len(steps) > _MOST_CHIPS:
        shown.append(f"{len(steps) - _MOST_CHIPS:,} more")
    return f'<div class="chips">{"<i>→</i>".join(shown)}</div>'


def chips(path: Sequence[str]) -> str:
    return _chips(_runs(path), _labels(path, _CHIP_WIDTH))


def _runs(path: Sequence[str]) -> Steps:
    return tuple((page, len(list(run))) for page, run in groupby(path))


def path_list(paths: Sequence[tuple[str, Sequence[str]]]) -> str:
    """Paths, each after a few words."""
    labels = _labels((page for _, path in paths for page in path), _CHIP_WIDTH)
    cells = (f"<tr><th>{escape(t)}</th><td>{_chips(_runs(p), labels)}</td></tr>" for t, p in paths)
    return f'<div class="alignment"><table>{"".join(cells)}</table></div>'


def behavior_cards(
    group: BehaviorGroup,
    most: int,
    opened: Collection[str] | None = None,
) -> str:
    """The `most` largest behaviors, and the sessions that no behavior stands for.

    With the `opened` areas, even if there are none, cards and areas can be clicked.
    """
    behaviors = group.behaviors[:most]
    steps = [one.example.steps(opened or ()) for one in behaviors]
    labels = _labels((page for own in steps for page, _ in own), _CHIP_WIDTH)
    buttons = {area: n for n, area in enumerate(group.site.openable) if opened is not None}
    cards = [
        _card(one, _chips(own, labels, buttons), group.detours(one), opened is not None)
        for one, own in zip(behaviors, steps, strict=True)
    ]
    return "".join(cards + [_card(one, "", [], opened is not None) for one in group.others])


def _card(kind: Figures, path: str, reasons: list[str], is_clickable: bool) -> str:
    exact = f", {kind.exact:,} exactly so" if isinstance(kind, Behavior) else ""
    facts = " · ".join(map(escape, [counted(kind.sessions, "session") + exact, *kind.facts]))
    mark = f'<span class="flag">Circuitous: {", ".join(reasons)}</span>' * bool(reasons)
    if kind.success and kind.success.hits * 2 < kind.success.total and kind.label >= 0:
        mark += f'<span class="flag">{"Most fail" if kind.success.hits else "All fail"}</span>'
    button = f' data-card="{kind.label}" tabindex="0" role="button"' * is_clickable
    return (
        f'<div class="{"behavior" if kind.label >= 0 else "remainder"}"{button} '
        f'style="--own:{nth_colour(kind.label)};--share:{kind.share_of_all:.1%}">'
        f'<div class="badge"><b>{letter(kind.label) if kind.label >= 0 else "&nbsp;"}</b>'
        f"<span>{escape(percent(kind.share_of_all))}</span></div>"
        f'<div><div class="headline"><strong>{escape(kind.name)}</strong>{mark}'
        f'<span class="facts">{facts}</span></div>{path}</div></div>'
    )


def alignment_table(canonical: Sequence[str], members: Sequence[tuple[Sequence[str], int]]) -> str:
    """Each member under the canonical path, with what it replaces, adds and skips."""
    rows = [("Canonical", align(canonical, canonical))]
    rows += [(counted(count, "session"), align(canonical, path)) for path, count in members]
    labels = _labels((step.page for _, steps in rows for step in steps), _ALIGNED_WIDTH)
    columns = sorted({step.column for _, steps in rows for step in steps})[: 2 * _MOST_CHIPS]
    lines = []
    for title, steps in rows:
        cells = (
            "".join(
                [_chip(s.page, labels[s.page], s.edit) for s in steps if s.column == column][
                    :_MOST_CHIPS
                ]
            )
            for column in columns
        )
        lines.append(f"<tr><th>{title}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>")
    key = "".join(_chip(kind, kind, kind) for kind in ("same", "replaced", "added", "skipped"))
    return (
        f'<div class="alignment"><table>{"".join(lines)}</table></div><div class="chips">'
        f"{key}</div>"
    )
