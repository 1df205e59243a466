"""Any text splits into words, so what is plainly not page sequences must be turned away."""

import re

from navcore.core.errors import InputError
from navcore.ingest.formats.sequences import ARROW

_SMALL_WORDS = {
    "the",
    "of",
    "and",
    "to",
    "is",
    "in",
    "this",
    "that",
    "not",
    "for",
    "with",
    "are",
    "it",
    "no",
    "just",
    "some",
}


def refuse_lookalikes(lines: list[str], file_name: str) -> None:
    lines = [line.strip() for line in lines if line.strip() and not line.startswith(("#", "%"))]

    def mostly(pattern: str) -> bool:
        return sum(re.search(pattern, line) is not None for line in lines) * 2 >= len(lines)

    if not lines:
        raise InputError(f"{file_name} has only comments.")
    if set(lines) <= {"{}", "[]", "null"}:
        raise InputError(f"{file_name} is empty.")
    if re.match(r"<[!?a-zA-Z]", lines[0]):
        kind = "is HTML or XML"
    elif mostly(
        r"\d:\d\d|(?<![/\w-])\d{4}-\d\d-\d\d\b(?![/-])|(^|[,;\t])1\d{9}(\d{3})*([,;\t.]|$)"
    ):
        kind = "has times, but neither the layout of an access log nor a header that Navcore knows"
    elif sum(map(_is_prose, lines)) * 4 >= len(lines):
        kind = "reads like prose"
    elif _has_header_row(lines):
        kind = "looks like a table, but Navcore knows none of its column names"
    elif _pairs_ids_with_urls(lines):
        kind = "looks like a table of ids and pages without a header. Add one, such as session,page"
    else:
        return
    raise InputError(
        f"{file_name} {kind}. It starts: {lines[0][:200]}\nFor a log in a format of its own, or "
        "a table with "
        "other column names, give the format or the names under Reading, or under [input] in "
        "the settings."
    )


def _is_prose(line: str) -> bool:
    """Titles as page names have small words too, but also a mark between the pages."""
    words = [word.strip(".,!?") for word in line.lower().split()]
    return (
        not re.search(rf"[;\t]|\S,\S|{ARROW}", line) and len(_SMALL_WORDS.intersection(words)) >= 2
    )


def _pairs_ids_with_urls(lines: list[str]) -> bool:
    rows = [re.fullmatch(r"([^/,;\s]+)[,;\s]+(?:/|https?:)[^,;\s]*", line) for line in lines]
    ids = [row[1] for row in rows if row]
    return len(ids) == len(rows) and 1 < len(set(ids)) < len(ids)


def _has_header_row(lines: list[str]) -> bool:
    for mark in ",;\t":
        header, *rows = (line.split(mark) for line in lines)
        if len(header) > 1 and len(rows) > 1 and all(len(row) == len(header) for row in rows):
            cells = [cell for row in rows for cell in row]
            has_totals = not header[-1].isdigit() and all(
                re.fullmatch(r"[\d.,:% ]+", row[-1]) for row in rows
            )
            return not set(header) & set(cells) and (has_totals or len(set(cells)) < len(cells))
    return False
