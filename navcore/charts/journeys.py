"""Charts of what-ifs."""

import plotly.graph_objects as go

from navcore.charts.bars import labelled_bars
from navcore.charts.style import BLUE, GREY, area_colour
from navcore.journeys.what_if import Opportunities, WhatIf

_MOST_PAGES = 10


def opportunity_bars(found: Opportunities) -> go.Figure:
    gains = dict(list(found.gains.items())[:_MOST_PAGES])
    return labelled_bars(
        list(gains),
        list(gains.values()),
        [f"+{gain:,.{0 if gain >= 10 else 1}f}" for gain in gains.values()],
        [area_colour(found.area_number, page) for page in gains],
        "Goals gained with a tenth fewer exits",
        26,
    )


def what_if_bars(found: WhatIf) -> go.Figure:
    then, low, high = found.then
    texts = [f"{found.now:,}", f"{then:,.0f} (likely {low:,.0f} to {high:,.0f})"]
    title = f"Sessions that reach the goal, of {found.sessions:,}"
    bars = labelled_bars(["now", "then"], [found.now, then], texts, [GREY, BLUE], title)
    return bars.update_layout(height=200).update_xaxes(range=[0, 1.6 * max(found.now, then)])
