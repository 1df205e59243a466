"""A rate day by day as SVG, above each day's sessions, with the findings marked on it."""

from collections.abc import Callable, Iterator
from datetime import date
from html import escape

import numpy as np

from navcore.charts.diagram import diagram, text_at
from navcore.charts.style import BLUE, GREY, ORANGE, RED
from navcore.core.arrays import Floats
from navcore.core.wording import rate_text, shortened
from navcore.findings.trend import Series, Trend

_WEEK = 7
# With fewer successes a day than this, the line is the rate of the week around each day.
_STEADY_HITS = 8
_WIDTH, _LEFT, _TOP, _GAP, _BARS = 1100, 58, 36, 16, 34
_TICKS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25)
# Past this many days, the points would only hide the line.
_MOST_POINTS = 400

Scale = Callable[[float], float]


def trend_diagram(trend: Trend, height: int = 170) -> str:
    """`height` is that of the rates alone."""
    is_weekly = len(trend.days) > 4 * _WEEK and trend.series[0].hits.mean() < _STEADY_HITS
    lines = [_rates(series, _WEEK if is_weekly else 1) for series in trend.series]
    top = min(max(float(np.nan_to_num(lines).max()), 0.01) * (1.3 if is_weekly else 1.1), 1.0)
    first, span = trend.days[0].toordinal() - 0.5, (trend.days[-1] - trend.days[0]).days + 1
    bottom, floor = _TOP + height, _TOP + height + _GAP + _BARS

    def x(ordinal: float) -> float:
        return round(_LEFT + min(max(ordinal - first, 0), span) / span * (_WIDTH - _LEFT - 24), 1)

    def y(rate: float) -> float:
        return round(bottom - rate / top * height, 1)

    title = f"Share that {trend.measure}, by {'week' if is_weekly else 'day'}"
    shapes = [text_at(_LEFT, 12, shortened(title, 90), "note left"), *_marks(trend, x, floor)]
    for tick in np.arange(0, top + 1e-9, next(size for size in _TICKS if top / size < 6)).tolist():
        shapes.append(f'<path class="grid" d="M{_LEFT} {y(tick)}H{_WIDTH - 24}"/>')
        shapes.append(text_at(_LEFT - 6, y(tick) + 4, f"{100 * tick:.3g}%", "note right"))
    shapes += [
        text_at(x(day.toordinal()), floor + 15, f"{day.day} {day:%b}", "note")
        for day in trend.days[:: len(trend.days) // 10 + 1]
    ]
    shapes += _sessions(trend, x, floor)
    for place, (series, line) in reversed([*enumerate(zip(trend.series, lines, strict=True))]):
        colour = (BLUE, GREY)[place]
        points = (
            f"{x(d.toordinal())},{y(r)}"
            for d, r in zip(trend.days, line, strict=True)
            if not np.isnan(r)
        )
        shapes.append(f'<polyline stroke="{colour}" points="{" ".join(points)}"/>')
        dots = "".join(_dots(trend.days, series, x, y, top)) * (len(trend.days) <= _MOST_POINTS)
        shapes.append(f'<g fill="{colour}" opacity="{0.35 if is_weekly else 1}">{dots}</g>')
        if len(lines) > 1:
            right = _WIDTH - 130 + 106 * place
            shapes.append(
                text_at(right, 12, f"● {shortened(series.name, 40)}", "title right", colour)
            )
    return diagram("".join(shapes), _WIDTH, floor + 22, title, "trend")


def _rates(series: Series, days: int) -> Floats:
    hits, totals = (np.convolve(own, np.ones(days), "same") for own in (series.hits, series.totals))
    return np.where(totals > 0, hits / np.maximum(totals, 1), np.nan)


def _dots(days: list[date], series: Series, x: Scale, y: Scale, top: float) -> Iterator[str]:
    for day, hits, total in zip(days, series.hits.tolist(), series.totals.tolist(), strict=True):
        if total and hits / total <= top:
            text = escape(
                f"{day:%a} {day.day} {day:%b %Y}: {rate_text(hits / total)}, {hits:,} of {total:,}"
            )
            centre = f'cx="{x(day.toordinal())}" cy="{y(hits / total)}"'
            yield f'<circle {centre} r="2.8"><title>{text}</title></circle>'


def _sessions(trend: Trend, x: Scale, floor: float) -> Iterator[str]:
    totals = trend.series[0].totals
    most = max(int(totals.max()), 1)
    bars = "".join(
        f"M{x(day.toordinal() - 0.4)} {floor}v{-_BARS * total / most:.1f}"
        f"H{x(day.toordinal() + 0.4)}V{floor}"
        for day, total in zip(trend.days, totals.tolist(), strict=True)
    )
    yield f'<path d="{bars}" fill="{GREY}" opacity=".5"/>'
    yield text_at(_LEFT - 6, floor - _BARS + 8, f"{most:,}", "note right")
    yield text_at(_LEFT - 6, floor, "sessions", "note right")


def _marks(trend: Trend, x: Scale, floor: float) -> Iterator[str]:
    """A surge is marked among the sessions. A broken link gets only a line where it begins."""
    taken: list[float] = []
    for number, one in trend.marks.items():
        left = x((one.first_day or trend.days[0]).toordinal() - 0.5)
        right = (
            left + 2 if one.kind == "broken" else x((one.last_day or date.max).toordinal() + 0.5)
        )
        top = floor - _BARS - 4 if one.kind == "traffic" else _TOP
        colour, opacity = {"traffic": (BLUE, 0.25), "broken": (ORANGE, 0.7)}.get(
            one.kind, (RED, 0.1)
        )
        taken.append(left + 14 * sum(abs(left - other) < 12 for other in taken))
        yield (
            f'<rect x="{left}" y="{top}" width="{right - left:.1f}" height="{floor - top}" '
            f'fill="{colour}" opacity="{opacity}"><title>{escape(one.headline)}</title></rect>'
        )
        yield text_at(taken[-1], top - 3, str(number), "title left", colour)
    if trend.since > trend.days[0]:
        left = x(trend.since.toordinal() - 0.5)
        yield f'<path class="divider" d="M{left} {_TOP - 16}V{floor}"/>'
        yield text_at(left - 5, _TOP - 6, "baseline", "note right")
