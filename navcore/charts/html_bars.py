"""Bars in plain HTML, which need no script. Their look is in bars.css."""

from collections.abc import Iterable
from html import escape

from navcore.core.stats import Share
from navcore.core.wording import percent
from navcore.findings.search import Finding


def html_bars(shares: Iterable[tuple[str, Share]], measure: str, *, highlight: bool = False) -> str:
    """With `highlight`, only the first bar is in colour."""
    rows = list(shares)
    widest = max((share.value for _, share in rows), default=0) or 1
    cells = "".join(
        f'<div class="label">{escape(label)}</div>'
        f'<div class="track"><i style="width:{100 * share.value / widest:.1f}%"></i></div>'
        f'<div class="value"><b>{escape(percent(share.value))}</b> {share.hits:,} of '
        f"{share.total:,}</div>"
        for label, share in rows
    )
    caption = f"<figcaption>{escape(measure)}</figcaption>"
    return f'<figure class="bars{" first" * highlight}">{cells}{caption}</figure>'


def finding_cards(findings: Iterable[Finding]) -> str:
    return "".join(
        f'<article class="finding"><div><h3><span>{number}</span> {escape(one.headline)}</h3>'
        f"<p>{escape(one.text)}</p></div>"
        f"{html_bars(one.bars.items(), one.measure, highlight=one.kind != 'goal')}</article>"
        for number, one in enumerate(findings, 1)
    )
