"""The style sheets and the scripts of the figures, which the dashboard and the report share."""

from pathlib import Path

BARS_CSS, CARDS_CSS, DIAGRAM_CSS, SAVING_CSS, DIAGRAM_JS, SAVING_JS = (
    Path(__file__).with_name(name).read_text("utf-8")
    for name in ("bars.css", "cards.css", "diagram.css", "saving.css", "diagram.js", "saving.js")
)
