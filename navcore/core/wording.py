"""Small pieces of plain-text phrasing shared by the pages, the charts and the command line."""

import re
from collections.abc import Sequence

START = "(start)"
LEAVE = "(leaves)"
STILL_OPEN = "(log ends)"
OTHER = "(other pages)"
PATH_SEPARATOR = " → "


def counted(number: int, noun: str) -> str:
    """`1 session`, `1,200 sessions`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    """A whole percentage that never rounds a part down to nothing or up to everything."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def amount(value: float) -> str:
    """An estimate of money, to two digits."""
    return f"{float(f'{value:.2g}'):,.0f}"


def shortened(text: str, limit: int = 40) -> str:
    """Cut in the middle, since the end of a URL says the most. Folders go before its name does."""
    head = (limit - 1) // 3
    folders, _, name = text.rpartition("/")
    if len(text) > limit and len(folders) > 1 and " " not in text and len(name) > limit - head - 2:
        text, head = f"…/{name}", limit * 3 // 5
    if len(text) <= limit:
        return text
    return f"{text[:head]}…{text[head - limit + 1 :]}"


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def path_text(pages: Sequence[str]) -> str:
    return PATH_SEPARATOR.join(pages)


def typed_path(text: str) -> list[str]:
    """The pages of a path as someone types it: between arrows or semicolons, commas, or spaces."""
    marks = next((mark for mark in ("[-=]*>|→|;", ",") if re.search(mark, text)), r"\s")
    return [page.strip() for page in re.split(marks, text) if page.strip()]


def duration(seconds: float) -> str:
    """`42 s`, `3 min 5 s`, `2.5 h`."""
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{round(seconds / 3600, 1):,g} h"
    return f"{minutes} min" + f" {rest} s" * bool(rest) if minutes else f"{rest} s"


def letter(place: int) -> str:
    """A, B, ... Z, AA, AB."""
    return (letter(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)
