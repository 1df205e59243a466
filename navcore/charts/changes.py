"""What has changed since a baseline, in HTML."""

from html import escape

from navcore.core.wording import rate_text
from navcore.findings.changes import Changes, Figure, Status
from navcore.findings.phrases import period_text


def changes_picture(found: Changes) -> str:
    before, now = (escape(period_text(*period)) for period in found.periods)
    rows = "".join(
        f"<tr><th>{figure.name}</th><td>{_value(figure, figure.before)}</td>"
        f"<td>{_value(figure, figure.now)}</td><td>{_change(figure)}</td></tr>"
        for figure in found.figures
    )
    findings = "".join(
        f"<li>{status_badge(own.status)} <b>{escape(own.finding.headline)}.</b> "
        f"{escape(own.verdict or own.finding.cost)}</li>"
        for own in found.outcomes
    )
    return (
        f'<ul class="outcomes">{findings}</ul><div class="sides"><table><tr><th></th><th>Baseline, '
        f"{before}</th><th>Now, {now}</th><th>Change</th></tr>{rows}</table></div>"
    )


def status_badge(status: Status) -> str:
    return f'<span class="status {status.split()[0]}">{status.capitalize()}</span>'


def _value(figure: Figure, value: float) -> str:
    return (
        escape(rate_text(value))
        if figure.is_rate
        else f"{value:,.{int(value < 20 and value % 1 > 0)}f}"
    )


def _change(figure: Figure) -> str:
    if figure.is_rate:
        points = f"{100 * (figure.now - figure.before):+.1f} points"
        return points + "<small>may be chance</small>" * figure.may_be_chance
    is_comparable = figure.before and figure.name != "Sessions"
    return f"{figure.now / figure.before - 1:+.0%}" if is_comparable else ""
