"""Files that are plainly something else, each turned away by its name."""

import re
from collections.abc import Sequence

from navcore.core.errors import InputError
from navcore.ingest.formats.sequences import ARROW
from navcore.ingest.records import NoVisitsError

_SMALL_WORD = re.compile(
    r"\b(the|of|and|to|is|in|this|that|not|for|with|are|it|no|just|some|from|by)\b(?![-_/])"
)
_ERROR_LINE = r"\[(\w+:)?(emerg|alert|crit|error|warn|notice|info|debug)\] |^\[.*\] PHP \w+"
_TIMED_LINE = r"\d:\d\d|(?<![/\w-])\d{4}-\d\d-\d\d\b(?![/-])|(^|[\s,;=])1\d{9}(\d{3})*([\s,;.]|$)"
_ANSWERED_REQUEST = r"\b(GET|POST) /\S* [1-5]\d\d\b"
_CODE = r" = |[a-z]\(\)|\{$"
_OLE_START = b"\xd0\xcf\x11\xe0"


def refuse_by_start(head: bytes, file_name: str) -> None:
    if head.startswith(_OLE_START):
        raise InputError(
            f"{file_name} is in Excel's old format (.xls), or is protected by a password. Save the "
            "table as xlsx or CSV, without a password."
        )
    if re.match(rb"(\xef\xbb\xbf)?\s*<[!?a-zA-Z]", head):
        if re.search(rb"<log\b[^>]*xes|<trace>", head):
            raise InputError(
                f"{file_name} is an XES event log, which Navcore does not read. Convert it to CSV "
                "with a case, an activity and a time column, as pm4py and ProM can."
            )
        raise NoVisitsError(f"{file_name} is HTML or XML, not a log or a table.", "HTML or XML")


def refuse_error_log(lines: Sequence[str], file_name: str) -> None:
    if lines and _mostly(lines, _ERROR_LINE):
        raise NoVisitsError(
            f"{file_name} is an error log. Navcore needs the access log, which usually lies in the "
            "same folder.",
            "an error log",
        )


def refuse_other_text(lines: Sequence[str], file_name: str) -> None:
    if not lines:
        raise NoVisitsError(f"{file_name} has only comments.", "only comments")
    if set(lines) <= {"{}", "[]", "null"}:
        raise NoVisitsError(f"{file_name} is empty.", "empty")
    if (has_times := _mostly(lines, _TIMED_LINE)) or _mostly(lines, _ANSWERED_REQUEST):
        message = (
            f"{file_name} has {'times' if has_times else 'requests'}, but neither the layout of an "
            "access log nor a header that "
            f"Navcore knows. It starts: {lines[0][:200]}\nFor a log in a format of its own, give "
            "the format under Reading, or as log_format under [input] in the settings."
        )
        # Among other files, a log of requests must not be lost for its format.
        if _mostly(lines, r"\b(GET|POST)\b|[\s,;\"]/\w|://"):
            raise InputError(message)
        raise NoVisitsError(message, "no log of requests")
    if _mostly(lines, r"(^|[,;\t ])-?\d+\.\d+([,;\t ]|$)"):
        raise NoVisitsError(
            f"{file_name} holds measurements, not pages. It starts: {lines[0][:200]}",
            "a table of numbers",
        )
    if _are_rows_by_id(lines):
        raise InputError(
            f"{file_name} seems to have a line for each view, with an id in front. Add a header "
            "such as session,page. If each line is a session, choose the path separator under "
            "Reading, or set path_separator under [input] in the settings."
        )
    if sum(re.search(_CODE, line) is not None for line in lines) * 4 >= len(lines):
        raise NoVisitsError(f"{file_name} reads like code. It starts: {lines[0][:200]}", "code")
    if sum(map(_is_prose, lines)) * 4 >= len(lines):
        raise NoVisitsError(f"{file_name} reads like prose. It starts: {lines[0][:200]}", "prose")


def _mostly(lines: Sequence[str], pattern: str) -> bool:
    return sum(re.search(pattern, line[:2000]) is not None for line in lines) * 2 >= len(lines)


def _are_rows_by_id(lines: Sequence[str]) -> bool:
    """Lines of one width whose first numbers count up in runs, as recommenders' data sets do."""
    rows = [re.split(r"[\s,;:]+", line[:2000]) for line in lines]
    ids = [int(row[0]) for row in rows if re.fullmatch("[0-9]{1,18}", row[0])]
    is_table = len(ids) == len(rows) >= 20 and {*map(len, rows)} == {max(len(rows[0]), 2)}
    return is_table and ids == sorted(ids) and 1 < len(set(ids)) <= len(ids) / 2


def _is_prose(line: str) -> bool:
    """Titles as page names have small words too, but also a mark between the pages."""
    has_marks = re.search(rf"[;\t]|\S,\S|{ARROW}|^/", line)
    is_sentence = line.endswith((".", "!")) and line.count(" ") >= 3
    return not has_marks and (is_sentence or len(set(_SMALL_WORD.findall(line.lower()))) >= 2)
