"""Horizontal bars with their values written beside them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import plotly.graph_objects as go

from navcore.charts.style import BLUE, GREY, RED, figure, inert
from navcore.core.stats import Share
from navcore.core.wording import LEAVE, OTHER, STILL_OPEN, distinct_labels, percent

if TYPE_CHECKING:
    from navcore.maps.profile import BoxProfile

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
    chart = figure(bars, height=_ROW_HEIGHT * len(rows) + 84, x_title=x_title)
    short = distinct_labels(labels, label_limit)
    ticks = [inert(short[label]) for label in labels]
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
        error_x=_intervals(list(shares.values())),
    )
    written = [f"\u2002{percent(value)}" for value in values]
    chart.add_scatter(
        x=highs,
        y=list(range(len(values))),
        text=written,
        mode="text",
        textposition="middle right",
        hoverinfo="skip",
        cliponaxis=False,
    )
    return chart.update_xaxes(range=[0, 1.2 * max(highs, default=1)], tickformat=".0%", nticks=5)


def _intervals(shares: Sequence[Share]) -> dict[str, object]:
    return {
        "array": [share.interval[1] - share.value for share in shares],
        "arrayminus": [share.value - share.interval[0] for share in shares],
        "thickness": 1.3,
        "width": 3,
        "color": "#5b6774",
    }


def _colours(labels: Mapping[str, object]) -> list[str]:
    return [{LEAVE: RED, OTHER: GREY, STILL_OPEN: GREY}.get(label, BLUE) for label in labels]


def next_page_bars(profile: "BoxProfile") -> go.Figure:
    return share_bars(profile.next_pages, "Next page: share of views, with 95% intervals")


def way_in_bars(profile: "BoxProfile") -> go.Figure:
    return share_bars(profile.ways_in, "Ways in: share of views, by the page before")
