"""Charts of funnels, comparisons and removal effects."""

import plotly.graph_objects as go

from navcore.charts.bars import labelled_bars, paired_bars
from navcore.charts.style import page_colour
from navcore.core.wording import percent
from navcore.journeys.comparison import Comparison
from navcore.journeys.conversion import ConversionProbabilities
from navcore.journeys.funnel import Funnel

MOST_SHIFTS, _MOST_EFFECTS = 7, 14


def funnel_bars(funnel: Funnel) -> go.Figure:
    bars = labelled_bars(
        funnel.steps,
        [share.hits for share in funnel.shares],
        [f"{share.hits:,} · {percent(share.value)}" for share in funnel.shares],
        [page_colour(step) for step in funnel.steps],
        "Sessions, and share of the step before",
        28,
    )
    return bars.update_layout(height=90 + 50 * len(funnel.steps))


def shift_bars(comparison: Comparison) -> go.Figure:
    shifts, (one, other) = comparison.shifts[:MOST_SHIFTS], comparison.sides
    return paired_bars(
        [shift.label for shift in shifts],
        [(one.name, [s.one for s in shifts]), (other.name, [s.other for s in shifts])],
        "Share of the sessions that reach the first page, with 95% intervals",
    )


def removal_effect_bars(found: ConversionProbabilities) -> go.Figure:
    effects = dict(list(found.removal_effects.items())[:_MOST_EFFECTS])
    bars = labelled_bars(
        list(effects),
        list(effects.values()),
        [percent(max(share, 0)) for share in effects.values()],
        [page_colour(page) for page in effects],
        "Share of conversions that pass the page",
        26,
    )
    return bars.update_xaxes(tickformat=".0%", tickvals=[0, 0.5, 1])
