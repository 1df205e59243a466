"""Charts of funnels, comparisons and what-ifs."""

import plotly.graph_objects as go

from navcore.charts.bars import labelled_bars, paired_bars
from navcore.charts.style import BLUE, GREY, page_colour
from navcore.core.wording import percent
from navcore.journeys.comparison import Comparison
from navcore.journeys.funnel import Funnel
from navcore.journeys.what_if import Opportunities, WhatIf

MOST_SHIFTS, _MOST_PAGES = 7, 10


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


def opportunity_bars(found: Opportunities) -> go.Figure:
    gains = dict(list(found.gains.items())[:_MOST_PAGES])
    return labelled_bars(
        list(gains),
        list(gains.values()),
        [f"+{gain:,.{0 if gain >= 10 else 1}f}" for gain in gains.values()],
        [page_colour(page) for page in gains],
        "Goals gained with a tenth fewer exits",
        26,
    )


def what_if_bars(found: WhatIf) -> go.Figure:
    then, low, high = found.then
    texts = [f"{found.now:,}", f"{then:,.0f} (likely {low:,.0f} to {high:,.0f})"]
    title = f"Sessions that reach the goal, of {found.sessions:,}"
    bars = labelled_bars(["now", "then"], [found.now, then], texts, [GREY, BLUE], title)
    return bars.update_layout(height=200).update_xaxes(range=[0, 1.6 * max(found.now, then)])
