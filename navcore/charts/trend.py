"""A rate day by day, with the findings marked on it."""

from datetime import date, datetime, time, timedelta
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go

from navcore.charts.style import BLUE, GREY, ORANGE, RED, figure, inert
from navcore.core.arrays import Floats
from navcore.findings.model import Finding
from navcore.findings.trend import Series, Trend

_HALF_DAY, _WEEK = timedelta(hours=12), 7
# With fewer successes a day than this, the line is the rate of the week around each day.
_STEADY_HITS = 8
_DAY = "%{x|%a %-d %b %Y}: "
_WIDTH, _HEIGHT, _LEFT, _TOP = 900, 190, 44, 20


def trend_chart(trend: Trend, height: int = 330) -> go.Figure:
    """The rate above, and each day's sessions below."""
    chart = figure(height=height, legend=len(trend.series) > 1)
    is_weekly = _is_weekly(trend)
    for series, colour in zip(trend.series, (BLUE, GREY), strict=False):
        common = {"x": trend.days, "name": inert(series.name), "legendgroup": colour}
        chart.add_scatter(
            y=_rates(series, weekly=False),
            mode="markers",
            marker={
                "color": colour,
                "size": 4 if is_weekly else 6,
                "opacity": 0.35 if is_weekly else 1,
            },
            customdata=np.column_stack([series.hits, series.totals]),
            hovertemplate=_DAY
            + "%{y:.1%}, %{customdata[0]:,} of %{customdata[1]:,}<extra></extra>",
            showlegend=False,
            **common,
        )
        chart.add_scatter(
            y=_rates(series, weekly=is_weekly),
            mode="lines",
            line_color=colour,
            hoverinfo="skip",
            **common,
        )
    chart.add_bar(
        x=trend.days,
        y=trend.series[0].totals,
        yaxis="y2",
        marker={"color": GREY, "opacity": 0.55},
        hovertemplate=_DAY + "%{y:,} sessions<extra></extra>",
        showlegend=False,
    )
    spans = [(number, one, *_span(one, trend)) for number, one in trend.marks.items()]
    return chart.update_layout(
        margin_t=24,
        legend={"x": 1, "xanchor": "right"},
        xaxis={
            "anchor": "y2",
            "type": "date",
            "tickformat": "%-d %b",
            "range": _span(None, trend),
            "dtick": 86_400_000 if len(trend.days) < 10 else None,
        },
        yaxis={
            "domain": [0.27, 1],
            "tickformat": ".1~%",
            "rangemode": "tozero",
            "title": "Rate, by week" if is_weekly else "Rate",
        },
        yaxis2={"domain": [0, 0.2], "title": "Sessions", "nticks": 2, "automargin": True},
        shapes=[_mark(one, start, end) for _, one, start, end in spans],
        annotations=[
            {
                "x": start,
                "yref": "paper",
                "y": 0.2 if one.kind == "traffic" else 1,
                "xanchor": "left",
                "yanchor": "bottom",
                "text": f"<b>{number}</b>",
                "font": {"color": _colour(one), "size": 14},
                "showarrow": False,
                "hovertext": inert(one.headline),
            }
            for number, one, start, _ in spans
        ],
    )


def trend_svg(trend: Trend) -> str:
    """The first series' line. It needs no script."""
    is_weekly, (start, end) = _is_weekly(trend), _span(None, trend)
    rates = _rates(trend.series[0], weekly=is_weekly)
    top, bottom = max(float(np.nan_to_num(rates).max()), 0.01) * 1.1, _TOP + _HEIGHT

    def x(moment: datetime) -> float:
        return round(_LEFT + (moment - start) / (end - start) * (_WIDTH - _LEFT), 1)

    parts = []
    for number, one in trend.marks.items():
        left, right = map(x, _span(one, trend))
        right = left + 6 if one.kind == "broken" else right
        parts.append(
            f'<g fill="{_colour(one)}"><text x="{left + 2}" y="{_TOP - 5}">{number}</text><rect '
            f'x="{left}" y="{_TOP}" width="{right - left:.1f}" height="{_HEIGHT}" '
            'opacity=".1"/></g>'
        )
    step = next(size for size in (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25) if top / size < 6)
    for tick in np.arange(0, top, step):
        y = round(bottom - tick / top * _HEIGHT, 1)
        parts.append(
            f'<path d="M{_LEFT} {y}H{_WIDTH}" stroke="{GREY}" opacity=".3"/>'
            f'<text x="{_LEFT - 6}" y="{y + 4}" text-anchor="end">{100 * tick:.3g}%</text>'
        )
    for day in trend.days[:: len(trend.days) // 8 + 1]:
        place = f'x="{x(_midnight(day))}" y="{bottom + 18}"'
        parts.append(f'<text {place} text-anchor="middle">{day.day} {day:%b}</text>')
    points = " ".join(
        f"{x(_midnight(day))},{bottom - rate / top * _HEIGHT:.1f}"
        for day, rate in zip(trend.days, rates, strict=True)
        if not np.isnan(rate)
    )
    title = escape(f"Share that {trend.measure}, by {'week' if is_weekly else 'day'}")
    key = " The numbers are those of the findings." * bool(trend.marks)
    return (
        f'<figure class="trend"><svg viewBox="0 0 {_WIDTH + 20} {bottom + 24}" role="img" '
        f'aria-label="{title}">{"".join(parts)}<polyline points="{points}"/></svg>'
        f"<figcaption>{title}.{key}</figcaption></figure>"
    )


def _mark(finding: Finding, start: datetime, end: datetime) -> dict[str, Any]:
    """A surge is marked among the sessions. A broken link gets only a line where it begins."""
    common = {"x0": start, "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    if finding.kind == "broken":
        return common | {"type": "line", "x1": start, "line": {"color": ORANGE, "dash": "dot"}}
    band = common | {"type": "rect", "x1": end, "fillcolor": _colour(finding), "line_width": 0}
    return band | ({"y1": 0.2, "opacity": 0.3} if finding.kind == "traffic" else {"opacity": 0.1})


def _is_weekly(trend: Trend) -> bool:
    return len(trend.days) > 4 * _WEEK and trend.series[0].hits.mean() < _STEADY_HITS


def _rates(series: Series, *, weekly: bool) -> Floats:
    window = np.ones(_WEEK if weekly else 1)
    hits, totals = (np.convolve(counts, window, "same") for counts in (series.hits, series.totals))
    return np.where(totals > 0, hits / np.maximum(totals, 1), np.nan)


def _span(finding: Finding | None, trend: Trend) -> tuple[datetime, datetime]:
    """A day's point stands in the middle of its stretch. None stands for all days."""
    first, last = (finding.first_day, finding.last_day) if finding else (None, None)
    return _midnight(first or trend.days[0]) - _HALF_DAY, _midnight(
        last or trend.days[-1]
    ) + _HALF_DAY


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time())


def _colour(finding: Finding) -> str:
    return {"traffic": BLUE, "broken": ORANGE}.get(finding.kind, RED)
