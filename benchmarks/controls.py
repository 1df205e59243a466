"""Finding every control of a page, so that a new one is timed without being listed here."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from playwright.sync_api import Locator

from benchmarks.dashboard import Visitor

_KINDS = (
    *("stSelectbox", "stMultiSelect", "stSlider", "stNumberInput", "stCheckbox", "stRadio"),
    *("stButtonGroup", "stTextInput", "stTextArea", "stButton"),
)
_LABEL = """(box) => box.querySelector("[data-testid=stWidgetLabel]")?.textContent
    || box.querySelector("[aria-label]")?.ariaLabel || box.textContent"""
_OPENERS = "[data-testid=stPopoverButton], [data-testid=stExpander] summary"
# What is typed where any text would be refused.
_TEXTS = {"Page rules": "^/?(p|f) => grouped", "LogFormat": None}


@dataclass(frozen=True)
class Control:
    view: str
    # The popover or expander that holds it.
    inside: str
    kind: str
    label: str

    @property
    def name(self) -> str:
        """The label without the figure that some end in, which changes with the data."""
        return re.sub(r"( \([\d,]+\)|, [\d.]+)$", "", self.label)

    def reveal(self, visitor: Visitor) -> None:
        if self.view:
            visitor.view(self.view)
        if self.inside and not self._box(visitor).count():
            visitor.page.locator(_OPENERS).filter(has_text=self.inside).first.click()
            visitor.page.wait_for_timeout(400)

    def prepare(self, visitor: Visitor) -> Callable[[], None]:
        """Gives every input but the last, which runs the page and is returned to be timed."""
        box, page = self._box(visitor), visitor.page
        if self.kind in ("stSelectbox", "stMultiSelect"):
            box.get_by_role("combobox").click()
            others = page.get_by_role("option", selected=False, disabled=False)
            others = others.filter(has_not_text=re.compile("^(Select all|No options|No results)"))
            others.first.wait_for(timeout=2000)
            return others.first.click
        if self.kind in ("stTextInput", "stTextArea"):
            box.get_by_role("textbox").fill(self._text() or "")
            return box.get_by_role("textbox").blur
        if self.kind == "stSlider":
            return lambda: box.get_by_role("slider").first.press("ArrowRight")
        return self._button(box).first.click

    @property
    def can_be_typed(self) -> bool:
        return self._text() is not None

    def _text(self) -> str | None:
        return next((text for words, text in _TEXTS.items() if words in self.label), "news")

    def _button(self, box: Locator) -> Locator:
        if self.kind == "stNumberInput":
            return box.locator("button:enabled").last
        if self.kind == "stRadio":
            return box.locator("label:has(input:not(:checked))")
        if self.kind == "stButtonGroup":
            return box.locator("button:not([aria-checked=true])")
        return box.locator("label, button")

    def _box(self, visitor: Visitor) -> Locator:
        boxes = visitor.page.get_by_test_id(self.kind).filter(visible=True)
        labels = boxes.evaluate_all(f"(boxes) => boxes.map({_LABEL})")
        return boxes.nth(labels.index(self.label) if self.label in labels else len(labels))


def controls_in(visitor: Visitor, view: str) -> list[Control]:
    """Those of the present view, its popovers included. Of a row of buttons, the first stands."""
    page, found = visitor.page, dict[tuple[str, str], Control]()

    def note(inside: str) -> None:
        for kind in _KINDS:
            boxes = page.get_by_test_id(kind).filter(visible=True)
            boxes = boxes.filter(has_not=page.locator("input:disabled, textarea:disabled"))
            boxes = boxes.filter(has=page.locator("input, button:enabled, textarea"))
            labels = boxes.evaluate_all(f"(boxes) => boxes.map({_LABEL})")
            for label in labels[: 1 if kind == "stButton" else None]:
                found.setdefault((kind, label), Control(view, inside, kind, label))

    note("")
    for opener in page.locator(_OPENERS).filter(visible=True).all():
        title = opener.locator("p").first.inner_text()
        if title != "Open":
            opener.click()
            page.wait_for_timeout(400)
            note(title)
            opener.click()
            page.wait_for_timeout(300)
    return [
        control for control in found.values() if control.label != "View" and control.can_be_typed
    ]
