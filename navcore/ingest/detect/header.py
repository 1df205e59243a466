"""Whether a text is a table, by which separator, and below which titles."""

import re
from collections import Counter
from collections.abc import Iterator

from navcore.core.settings.input import InputSettings
from navcore.ingest.detect.column_names import column_called, plain, ranks_of, step_columns
from navcore.ingest.formats.delimited import SEPARATORS, Dialect, cells_of
from navcore.ingest.formats.presets import preset_for
from navcore.ingest.formats.sequences import ARROW

_LINES_ABOVE_HEADER = 50
# A spreadsheet may pad the header with thousands.
_UNNAMED_COLUMNS = 50
# What a cell may plainly be, other than a word. The first that matches counts.
_KINDS = {
    "url": r"/|https?://",
    "time": r"[^\"]{0,20}\d:\d\d.{0,20}$|\d{1,4}[-/.]\d\d?[-/.]\d{2,4}$|1\d{9}(\d{3})*(\.\d+)?$",
    "address": r"\S+@\S+\.\w+$|\d+\.\d+\.\d+\.\d+$",
    "number": r"-?[\d.,% ]+$",
    "path": rf".*({ARROW}|\S[;|]\S)",
}

Rows = list[tuple[int, list[str]]]


def find_dialect(text: str, settings: InputSettings) -> Dialect | None:
    """None if the text is no table."""
    lines = text[: 2**19].split("\n")[:200]
    lines = lines[:-1] if len(text) > 2**19 and 1 < len(lines) < 200 else lines
    readings = {
        separator: [
            (number, cells)
            for number, line in enumerate(lines)
            if any(cells := cells_of(line[: 2**17], separator))
        ]
        for separator in SEPARATORS
        if separator == "," or separator in text[: 2**19]
    }
    if settings.header_row != "none":
        known = (
            one for mark, rows in readings.items() for one in _known_headers(rows, mark, settings)
        )
        if best := max(known, key=lambda found: found[0], default=None):
            return best[1]
        if dialect := _header_with_spaces(lines, settings):
            return dialect
    for separator in sorted(readings, key="\t;,|".index):
        if dialect := _unknown_table(readings[separator], separator, settings):
            return dialect
    return None


def _known_headers(
    rows: Rows, separator: str, settings: InputSettings
) -> Iterator[tuple[int, Dialect]]:
    """Each line that could be the header, with the number of names that are known in it."""
    chosen = list(settings.chosen_columns().values())
    for place, (number, names) in enumerate(rows[:_LINES_ABOVE_HEADER]):
        distinct = [
            name for name in dict.fromkeys(names[:2000]) if 0 < len(name) < 60 and not _kind(name)
        ]
        known = [name for name in distinct if ranks_of(name) or column_called(name, chosen)]
        score = len({*known, *step_columns(distinct)}) + 3 * bool(known and preset_for(distinct))
        if score and _heads_a_table(names, score, [row for _, row in rows[place + 1 :]]):
            width = max(at for at, name in enumerate(names) if name) + _UNNAMED_COLUMNS
            yield score, Dialect(separator, number + 1, names[:width])


def _header_with_spaces(lines: list[str], settings: InputSettings) -> Dialect | None:
    """Sequences have spaces too, so here the header comes first and every row is as wide."""
    rows = [(number, cells_of(line[: 2**17].strip(), " ")) for number, line in enumerate(lines)]
    rows = [(number, cells) for number, cells in rows if cells]
    if settings.path_separator == " " or len({len(cells) for _, cells in rows}) != 1:
        return None
    known, dialect = next(_known_headers(rows, " ", settings), (0, None))
    return dialect if dialect and known > 1 and dialect.skipped == rows[0][0] + 1 else None


def _heads_a_table(names: list[str], known: int, below: list[list[str]]) -> bool:
    """A session such as `home,search,page,user` has known words too, but no rows to match it."""
    if len(names) == 1:
        return "path" in ranks_of(names[0]) or plain(names[0]) in ("path", "page", "url")
    filled = set(filter(None, names))
    if known < 2 and not any(ranks_of(name).keys() & {"page", "event", "path"} for name in filled):
        return False
    rows = [row for row in below if row != names]
    same_width = sum(len(filled) <= len(row) <= len(names) for row in rows) >= 0.7 * len(rows)
    echoes = sum(not filled.isdisjoint(row) for row in rows)
    return echoes * 2 <= len(rows) and (same_width or known >= max(3, len(filled) / 2))


def _unknown_table(rows: Rows, separator: str, settings: InputSettings) -> Dialect | None:
    """Rows of one width are a table if a header, or the kinds of their cells, show it."""
    rows = [(number, row) for number, row in rows if not re.match(r"[#%]( |$)|```", row[0])]
    if not rows or settings.path_separator == separator:
        return None
    width = Counter(len(row) for _, row in rows).most_common(1)[0][0]
    start = next(at for at, (_, row) in enumerate(rows) if len(row) == width)
    # A spreadsheet pads a title to the width of the table.
    start = next(
        (at for at, (_, row) in enumerate(rows[:10]) if at >= start and sum(map(bool, row)) > 1),
        start,
    )
    number, first = rows[start]
    body = [row for _, row in rows[start + 1 :] if len(row) == width]
    if width < 2 or len(body) < 0.9 * (len(rows) - start - 1):
        return None
    kinds = [_column_kind(column) for column in zip(*body or [first], strict=True)]
    is_header = settings.header_row == "auto" and _is_header(first, body, kinds)
    if is_header or settings.header_row == "first":
        return Dialect(separator, number + 1, first)
    ids = [row[0] for row in (first, *body)]
    is_labelled = len(set(ids)) == len(ids) and set(kinds[1:]) == {"url"}
    has_ids = any(
        all(re.fullmatch(r"\S*\d\S*", cell) for cell in one) for one in zip(*body, strict=True)
    )
    is_mixed = len(set(kinds)) > 1 and not is_labelled
    is_table = (
        {"time", "address"} & {*kinds}
        or ("url" in kinds and has_ids)
        or (kinds.count("path") == 1 and has_ids)
    )
    if settings.chosen_columns() or (body and is_mixed and is_table):
        return Dialect(separator, number, [""] * width)
    return None


def _is_header(first: list[str], body: list[list[str]], kinds: list[str]) -> bool:
    """Words above cells that are none, or above words that recur while they do not."""
    names = list(filter(None, first))
    if not body or any(map(_kind, names)):
        return False
    if any(name and kind for name, kind in zip(first, kinds, strict=True)):
        return True
    cells = [cell for row in body for cell in row if cell]
    stands_apart = len(set(names) - set(cells)) == len(names) >= len(first) - 1
    return stands_apart and len(body) > 1 and len(set(cells)) < len(cells)


def _kind(cell: str) -> str:
    return next((kind for kind, pattern in _KINDS.items() if re.match(pattern, cell[:300])), "")


def _column_kind(cells: tuple[str, ...]) -> str:
    kinds = Counter(_kind(cell) for cell in cells[:50] if cell)
    if kinds["path"] * 4 >= kinds.total() > 0:
        return "path"
    return next((kind for kind, count in kinds.items() if count >= 0.8 * kinds.total()), "")
