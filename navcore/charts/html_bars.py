"""Bars in plain HTML, which need no script. Their look is in bars.css."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import TYPE_CHECKING

from navcore.core.stats import Share
from navcore.core.wording import rate_text

if TYPE_CHECKING:
    from navcore.findings.model import Finding


def html_bars(shares: Iterable[tuple[str, Share]], measure: str, *, highlight: bool = False) -> str:
    """With `highlight`, only the first bar is in colour."""
    rows = list(shares)
    widest = max((share.value for _, share in rows), default=0) or 1
    cells = "".join(
        f'<div class="label">{escape(label)}</div>{share_cells(share, widest)}'
        for label, share in rows
    )
    caption = f"<figcaption>{escape(measure)}</figcaption>"
    return f'<figure class="bars{" first" * highlight}">{cells}{caption}</figure>'


def share_cells(share: Share, widest: float, colour: str = "") -> str:
    style = f"width:{100 * share.value / widest:.1f}%" + f";background:{colour}" * bool(colour)
    return (
        f'<div class="track"><i style="{style}"></i></div><div class="value">'
        f"<b>{escape(rate_text(share.value))}</b> {share.hits:,} of {share.total:,}</div>"
    )


def key_figures(values: Mapping[str, str]) -> str:
    items = (
        f"<div><b>{escape(value)}</b><span>{escape(label)}</span></div>"
        for label, value in values.items()
    )
    return f'<div class="figures">{"".join(items)}</div>'


def finding_card(number: int, finding: "Finding", footer: str = "") -> str:
    """`footer` is HTML."""
    bars = html_bars(finding.bars.items(), finding.measure, highlight=True)
    return (
        f'<article class="finding"><div><h3><span>{number}</span> {escape(finding.headline)}</h3>'
        f"<p>{escape(finding.what_happened)} <b>{escape(finding.cost)}</b></p>"
        f"<p>{escape(finding.what_to_check)}</p>{footer}</div>{bars}</article>"
    )


def finding_cards(findings: Iterable["Finding"]) -> str:
    return "".join(finding_card(number, one) for number, one in enumerate(findings, 1))
