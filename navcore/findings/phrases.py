"""How findings put pages, segments, days and losses into an owner's words."""

import re
from datetime import date

from navcore.core.stats import Estimate
from navcore.core.wording import amount, shortened

# Attributes that describe the visitor's equipment, where a gap points at the page.
TECHNICAL = re.compile(r"device|platform|browser|(^|[\W_])os$|operating", re.IGNORECASE)
# Attributes that say where visitors came from.
ACQUISITION = re.compile(r"source|channel|medium|campaign|referr", re.IGNORECASE)


def page_name(page: str) -> str:
    if page == "/":
        return "the home page"
    return "the page group " * page.endswith("*") + shortened(page, 70)


def capitalized(text: str) -> str:
    """A page's own name keeps its case."""
    return "T" + text[1:] if text.startswith("the ") else text


def segment_phrase(attribute: str, value: str) -> str:
    if TECHNICAL.search(attribute):
        return f"on {value}"
    return f"from {value}" if ACQUISITION.search(attribute) else f"where {attribute} is {value}"


def day_text(day: date, *, with_year: bool = True) -> str:
    return f"{day.day} {day:%B}" + f" {day.year}" * with_year


def period_text(first: date, last: date | None) -> str:
    if last is None:
        return f"since {day_text(first)}"
    if first == last:
        return f"on {day_text(first)}"
    return f"from {day_text(first, with_year=first.year != last.year)} to {day_text(last)}"


def goals_text(goals: Estimate, total: int, value: float) -> str:
    """`about 68 goals (50 to 85), worth about 5,800, beside the 470 that were reached`."""
    worth = f", worth about {amount(goals.estimate * value)}" * bool(value)
    return (
        f"about {goals.estimate:,.0f} goals (likely {max(goals.low, 0):,.0f} to {goals.high:,.0f})"
        f"{worth}, beside the {total:,} that were reached"
    )
