"""One palette and one look for every chart."""

import html
from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go

from navcore.core.settings.models import ModelName
from navcore.core.wording import shortened

# Okabe and Ito's colours for colour-blind readers, then some of Paul Tol's.
BLUE, ORANGE, GREEN, PINK, SKY, RED = (
    "#1f7fc0",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
)
PALETTE = (BLUE, ORANGE, GREEN, PINK, SKY, RED, "#999933", "#8a6fd1", "#44aa99", "#aa4466")
# Vermilion is kept for leaving.
_PAGE_PALETTE = (*(own for own in PALETTE if own != RED), "#a6761d", "#5566cc", "#77b340")
GREY = "#8d98a5"

MODEL_COLOURS: dict[ModelName, str] = {
    "anchored": BLUE,
    "markov": GREY,
    "recommender": GREEN,
    "alergia": ORANGE,
    "variable-order": PINK,
    "popular": PALETTE[6],
    "alergia-proportions": RED,
    "hpa": SKY,
    "hpa-proportions": PALETTE[7],
}


def nth_colour(place: int) -> str:
    """Grey for a negative place, which stands for no group."""
    return GREY if place < 0 else PALETTE[place % len(PALETTE)]


def area_colour(area_number: Callable[[str], int], name: str) -> str:
    """The colour of an area, or of a page's area. `area_number` is that of a result."""
    number = area_number(name)
    return GREY if number < 0 else _PAGE_PALETTE[number % len(_PAGE_PALETTE)]


def inert(text: str, limit: int = 300) -> str:
    """Plotly renders some HTML in labels, so text from a file is escaped."""
    return html.escape(shortened(text, limit), quote=False)


def figure(
    *traces: Any, height: int, x_title: str = "", y_title: str = "", legend: bool = False
) -> go.Figure:
    return go.Figure(
        list(traces),
        {
            "height": height,
            "margin": {"l": 8, "r": 12, "t": 8, "b": 8},
            "showlegend": legend,
            "legend": {"orientation": "h", "yanchor": "bottom", "y": 1.01, "x": 0},
            "xaxis": {"title": {"text": x_title}, "automargin": True, "zeroline": False},
            "yaxis": {"title": {"text": y_title}, "automargin": True, "zeroline": False},
            "dragmode": False,
        },
    )
