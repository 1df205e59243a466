"""Charts of the data itself: the ledger, time, lengths, and the timeout."""

import math
from itertools import pairwise

import numpy as np
import plotly.graph_objects as go

from navcore.charts.bars import count_bars, labelled_bars
from navcore.charts.style import BLUE, GREY, ORANGE, area_colour, figure
from navcore.core.arrays import Floats, Ints, largest_first
from navcore.core.ledger import Ledger, title_of
from navcore.core.sessions import Sessions
from navcore.core.wording import OTHER, duration, percent
from navcore.journeys.overview import Overview

_LONGEST, _TOP_PAGES, _MOST_BARS = 20, 8, 120
_HOUR = 3_600_000_000
_PERIODS = {"minute": _HOUR // 60, "hour": _HOUR, "day": 24 * _HOUR, "week": 168 * _HOUR}
_TICK_SECONDS = (1, 10, 60, 600, 3600, 36_000, 360_000)


def ledger_funnel(ledger: Ledger) -> go.Figure:
    """Each loss hangs from where the one before it left off."""
    counts = {"read": ledger.read, **ledger.losses, "kept as page views": ledger.kept}
    added = {"views added from referrers": ledger.inserted} if ledger.inserted else {}
    left = ledger.read - np.cumsum(list(ledger.losses.values()))
    colours = [BLUE, *(ORANGE if why == "unreadable" else GREY for why in ledger.losses), BLUE]
    texts = [f"{count:,} · {percent(count / ledger.read)}" for count in counts.values()]
    counts, texts = counts | added, [*texts, *(f"{count:,}" for count in added.values())]
    colours += [BLUE] * len(added)
    chart = labelled_bars([*map(title_of, counts)], [*counts.values()], texts, colours, "Records")
    return chart.update_traces(base=[0, *left.tolist(), 0, *[ledger.kept] * len(added)])


def sessions_over_time(starts: Ints) -> go.Figure:
    span = int(starts.max() - starts.min())
    name, width = next(
        ((n, w) for n, w in _PERIODS.items() if span <= _MOST_BARS * w), ("week", _PERIODS["week"])
    )
    periods, counts = np.unique(starts // width, return_counts=True)
    bars = go.Bar(
        x=(periods * width).astype("datetime64[us]"), y=counts, marker_color=BLUE, name=""
    )
    return figure(bars, height=250, x_title="Start (UTC)", y_title=f"Sessions per {name}")


def session_lengths(sessions: Sessions) -> go.Figure:
    counts = np.bincount(sessions.lengths.clip(max=_LONGEST))[1:]
    labels = [f"{length}{'+' * (length == _LONGEST)}" for length in range(1, len(counts) + 1)]
    bars = go.Bar(x=labels, y=counts, marker_color=BLUE, name="")
    return figure(
        bars, height=250, x_title="Page views in the session", y_title="Sessions"
    ).update_xaxes(type="category", tickangle=0)


def top_pages(found: Overview, page_ids: Ints, x_title: str) -> go.Figure:
    counts = np.bincount(page_ids)
    top = {
        found.sessions.pages[page]: int(counts[page])
        for page in largest_first(counts)[:_TOP_PAGES]
        if counts[page]
    }
    rest = {OTHER: len(page_ids) - sum(top.values())} if len(page_ids) > sum(top.values()) else {}
    colours = [area_colour(found.area_number, page) for page in top]
    return count_bars(top | rest, x_title, [*colours, GREY])


def entry_bars(found: Overview) -> go.Figure:
    return top_pages(found, found.sessions.entries, "Sessions")


def exit_bars(found: Overview) -> go.Figure:
    return top_pages(found, found.sessions.exits[found.sessions.finished], "Finished sessions")


def time_on_page(seconds: Floats) -> go.Figure:
    title = "Until the next page view. A session's last view has no such time."
    return time_histogram(seconds, title, "Views")


def time_histogram(seconds: Floats, x_title: str, y_title: str) -> go.Figure:
    decades = max(2, math.ceil(math.log10(seconds.max(initial=1))))
    counts, edges = np.histogram(np.log10(seconds.clip(1)), bins=6 * decades, range=(0, decades))
    spans = [f"{duration(10**low)} to {duration(10**high)}" for low, high in pairwise(edges)]
    bars = go.Bar(
        x=(edges[1:] + edges[:-1]) / 2,
        y=counts,
        marker_color=BLUE,
        hovertext=spans,
        hovertemplate="%{hovertext}: %{y:,}<extra></extra>",
    )
    return _with_time_axis(figure(bars, height=280, x_title=x_title, y_title=y_title))


def gap_histogram(gaps: Floats, timeout_minutes: float) -> go.Figure:
    return _with_timeout(
        time_histogram(gaps, "Time between one visitor's page views", "Gaps"), timeout_minutes
    )


def sessions_by_timeout(gaps: Floats, sessions: int, timeout_minutes: float) -> go.Figure:
    ordered, timeouts = np.sort(gaps), np.geomspace(60, 86_400, 60)
    counts = (
        sessions
        + np.searchsorted(ordered, timeout_minutes * 60, "right")
        - np.searchsorted(ordered, timeouts, "right")
    )
    line = go.Scatter(
        x=np.log10(timeouts),
        y=counts,
        line_color=BLUE,
        hovertext=list(map(duration, timeouts)),
        hovertemplate="%{hovertext}: %{y:,}<extra></extra>",
    )
    chart = figure(line, height=280, x_title="Timeout", y_title="Sessions")
    return _with_timeout(chart, timeout_minutes).update_yaxes(rangemode="tozero")


def _with_timeout(chart: go.Figure, minutes: float) -> go.Figure:
    chart.add_vline(
        x=np.log10(minutes * 60),
        line={"color": ORANGE, "width": 2},
        annotation_text=f" timeout: {duration(minutes * 60)}",
    )
    return _with_time_axis(chart)


def _with_time_axis(chart: go.Figure) -> go.Figure:
    return chart.update_xaxes(
        tickvals=np.log10(_TICK_SECONDS), ticktext=[duration(tick) for tick in _TICK_SECONDS]
    )
