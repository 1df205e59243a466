"""Small pieces of plain-text phrasing shared by the pages, the charts and the command line."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from urllib.parse import unquote

START = "(start)"
LEAVE = "(leaves)"
STILL_OPEN = "(log ends)"
OTHER = "(other pages)"
# It ends the name of a group of pages that is called after two of them.
AND_MORE = " etc"
NOT_GIVEN = "(not given)"
REST_OF_SITE = "(rest of the site)"
PATH_SEPARATOR = " → "


def counted(number: int, noun: str) -> str:
    """`1 session`, `1,200 sessions`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    """A whole percentage that never rounds a part down to nothing or up to everything."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def rate_text(share: float) -> str:
    """With a decimal where it is small, so that 1.5% and 2.4% stay apart."""
    return f"{share:.1%}" if 0.0005 <= share < 0.0995 else percent(share)


def amount(value: float) -> str:
    """An estimate of money, to two digits."""
    return f"{float(f'{value:.2g}'):,.0f}"


def text_width(text: str) -> int:
    """In Latin letters. A Chinese, Japanese or Korean character, or an emoji, is as wide as two."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def start_of(text: str, width: int) -> str:
    """As much of the start as fits."""
    text = text[: max(width, 0)]
    while text_width(text) > width and text:
        text = text[:-1]
    return text


def shortened(text: str, limit: int = 40) -> str:
    """Cut in the middle, since the end of a URL says the most. Folders go before its name does."""
    if text_width(text[: limit + 1]) <= limit:
        return text
    if text.endswith(AND_MORE) and ", " in text:
        return shortened(text.partition(", ")[0], limit - len(AND_MORE)) + AND_MORE
    head = (limit - 1) // 3
    folders, _, name = text.rpartition("/")
    if len(folders) > 1 and " " not in text and text_width(name) > limit - head - 2:
        text, head = f"…/{name}", limit * 3 // 5
    return _cut_in_the_middle(text, limit, head)


def _cut_in_the_middle(text: str, limit: int, head: int) -> str:
    if text_width(text[: limit + 1]) <= limit:
        return text
    return f"{start_of(text, head)}…{start_of(text[::-1], limit - head - 1)[::-1]}"


def distinct_labels(
    names: Iterable[str], limit: int, shorten: Callable[[str, int], str] = shortened
) -> dict[str, str]:
    """A label of at most `limit` for each name. Names that would look alike keep what differs."""
    labels = {name: shorten(name, limit) for name in names}
    for relabel in (_from_the_difference, _from_the_difference, _numbered):
        alike: dict[str, list[str]] = {}
        for name, label in labels.items():
            alike.setdefault(label, []).append(name)
        for group in alike.values():
            labels |= relabel(group, limit) if len(group) > 1 else {}
    return labels


def _numbered(names: list[str], limit: int) -> dict[str, str]:
    return {name: f"{shortened(name, limit - 5)} ({n})" for n, name in enumerate(names, 1)}


def _from_the_difference(names: list[str], limit: int) -> dict[str, str]:
    first, last = min(names), max(names)
    same = first[: next((i for i, letter in enumerate(first) if letter != last[i]), len(first))]
    head = limit * 3 // 5
    # The word in which they differ is shown from its start, if there is room for that.
    word = re.search(r"[/ ]?[^/ ]*$", same)
    lead = start_of((word[0] if word else "")[::-1], head - 4)[::-1]
    cut = len(same) - len(lead)
    return {name: _cut_in_the_middle("…" * bool(cut) + name[cut:], limit, head) for name in names}


def repeats_text(mean: float) -> str:
    """So many views in a row, on average. Empty for hardly more than one."""
    return f"\u00d7{round(mean, 1):g}" * (mean >= 1.05)


def clicks_away(step: int) -> str:
    """`2 clicks before`, `1 click after`."""
    return f"{counted(abs(step), 'click')} {'before' if step < 0 else 'after'}"


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def path_text(pages: Sequence[str]) -> str:
    return PATH_SEPARATOR.join(pages)


def readable(page: str) -> str:
    """A page's name for a label. A title from a URL, such as Norse_mythology, gets its spaces."""
    return (
        unquote(page).replace("_", " ")
        if page[:1].isalnum() and not page.islower()
        else unquote(page)
    )


def times(count: int) -> str:
    """What follows a step that is repeated."""
    return f" \N{MULTIPLICATION SIGN}{count:,}" * (count > 1)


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
