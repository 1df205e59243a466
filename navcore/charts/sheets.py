"""The style sheets of the diagrams and the cards."""

from pathlib import Path

CARDS_CSS = Path(__file__).with_name("cards.css").read_text("utf-8")
DIAGRAM_CSS = Path(__file__).with_name("diagram.css").read_text("utf-8")
