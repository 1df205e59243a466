"""The style sheets of the diagrams, the cards and the bars."""

from pathlib import Path

BARS_CSS, CARDS_CSS, DIAGRAM_CSS = (
    Path(__file__).with_name(f"{name}.css").read_text("utf-8")
    for name in ("bars", "cards", "diagram")
)
