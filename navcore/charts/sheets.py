"""The style sheets of the diagrams, the cards and the bars, and the diagrams' script."""

from pathlib import Path

BARS_CSS, CARDS_CSS, DIAGRAM_CSS, DIAGRAM_JS = (
    Path(__file__).with_name(name).read_text("utf-8")
    for name in ("bars.css", "cards.css", "diagram.css", "diagram.js")
)
