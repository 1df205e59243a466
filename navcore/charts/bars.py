"""Horizontal bars with their values written beside them."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from navcore.charts.style import BLUE, GREY, RED, figure, inert
from navcore.shares import Share
from navcore.wording import LEAVE, OTHER, percent

_ROW_HEIGHT = 27


def labelled_bars(
    labels: Sequence[str],
    values: Sequence[float],
    texts: Sequence[str],
    colours: Sequence[str],
    x_title: str,
    label_limit: int = 34,
) -> go.Figure:
    rows = list(range(len(labels)))
    bars = go.Bar(
        x=list(values),
        y=rows,
        orientation="h",
        marker_color=list(colours),
        text=list(texts),
        textposition="outside",
        cliponaxis=False,
        customdata=[inert(label) for label in labels],
        hovertemplate="%{customdata}<br>%{text}<extra></extra>",
    )
    chart = figure(bars, height=_ROW_HEIGHT * len(rows) + 62, x_title=x_title)
    ticks = [inert(label, label_limit) for label in labels]
    chart.update_yaxes(tickvals=rows, ticktext=ticks, autorange="reversed", showgrid=False)
    chart.update_xaxes(range=[0, 1.32 * (max(values, default=0) or 1)])
    return chart.update_layout(bargap=0.28)


def count_bars(
    counts: Mapping[str, int], x_title: str, colours: Sequence[str] | None = None
) -> go.Figure:
    """The counts are all the parts of one whole."""
    total = sum(counts.values())
    texts = [f"{count:,} · {percent(count / total)}" for count in counts.values()]
    return labelled_bars(
        list(counts), list(counts.values()), texts, colours or _colours(counts), x_title
    )


def share_bars(
    shares: Mapping[str, Share], x_title: str, colours: Sequence[str] | None = None
) -> go.Figure:
    """With 95% intervals."""
    values = [share.value for share in shares.values()]
    lows, highs = zip(*(share.interval for share in shares.values()), strict=True)
    texts = [
        f"{share.hits:,} of {share.total:,} ({percent(low)} to {percent(high)})"
        for share, low, high in zip(shares.values(), lows, highs, strict=True)
    ]
    chart = labelled_bars(
        list(shares), values, texts, colours or _colours(shares), x_title, label_limit=28
    )
    chart.update_traces(
        textposition="none",
        error_x={
            "array": [high - value for high, value in zip(highs, values, strict=True)],
            "arrayminus": [value - low for low, value in zip(lows, values, strict=True)],
            "thickness": 1.2,
            "width": 3,
            "color": GREY,
        },
    )
    written = [f" {percent(value)}" for value in values]
    chart.add_scatter(
        x=highs,
        y=list(range(len(values))),
        text=written,
        mode="text",
        textposition="middle right",
        hoverinfo="skip",
        cliponaxis=False,
    )
    return chart.update_xaxes(range=[0, 1.2 * max(highs)], tickformat=".0%", nticks=5)


def _colours(labels: Mapping[str, object]) -> list[str]:
    return [{LEAVE: RED, OTHER: GREY}.get(label, BLUE) for label in labels]
