"""Recognising a file by its content, never by its name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import polars as pl

from navcore.core.settings.input import InputSettings
from navcore.ingest.detect.column_names import may_matter
from navcore.ingest.detect.header import find_dialect
from navcore.ingest.detect.sequences import counted_paths
from navcore.ingest.detect.unsupported import refuse_by_start, refuse_error_log
from navcore.ingest.formats import exported, pattern_logs
from navcore.ingest.formats.access_log import AccessLog
from navcore.ingest.formats.cells import LineFormat, Table
from navcore.ingest.formats.delimited import read_delimited
from navcore.ingest.formats.field_logs import FIXED_FIELDS, W3CFields
from navcore.ingest.formats.json_files import JsonLines, read_document
from navcore.ingest.formats.json_objects import parsed
from navcore.ingest.formats.nested import flatten, holds_json, lists_events, one_event_a_row
from navcore.ingest.formats.typed_tables import PARQUET_START
from navcore.ingest.formats.wrappers import MESSAGE_FIELD, Wrapper, likely_wrappers
from navcore.ingest.io.lines import Lines
from navcore.ingest.plan import ReadPlan
from navcore.ingest.records import MisfitError

_LINES_TO_JUDGE = 500
_BY_PATTERN = (*pattern_logs.BUILT_IN, AccessLog(), *FIXED_FIELDS)
_JSON_DOCUMENT = re.compile(r'\s*(\{\s*["}]|\[\s*[{\["\]])')


@dataclass(frozen=True)
class LogFormat:
    lines: LineFormat | AccessLog
    wrappers: tuple[Wrapper, ...] = ()

    @property
    def title(self) -> str:
        return " ".join([self.lines.title, *(wrapper.title for wrapper in self.wrappers)])

    def has_other_messages(self, plan: ReadPlan) -> bool:
        """A server that logs to a stream puts everything there, not only its requests."""
        return bool(self.wrappers) or (
            isinstance(self.lines, JsonLines) and "status" in plan.columns
        )

    def unwrapped(self, lines: Lines) -> Lines:
        for wrapper in self.wrappers:
            lines = wrapper.removed(lines)
        return lines


def first_lines(head: bytes, count: int = _LINES_TO_JUDGE) -> list[str]:
    lines = b"\n".join(Lines(head).content.split(b"\n", count)[:count]).decode().split("\n")
    return [line.strip(" ") for line in lines if line.strip()]


def log_format_of(head: bytes, settings: InputSettings, file_name: str) -> LogFormat | None:
    """None for a file that must be read whole. This runs for every file, so it uses no Polars."""
    refuse_by_start(head, file_name)
    if head.startswith(PARQUET_START):
        return None
    # The first lines mostly settle it.
    lines = first_lines(head[: head.find(b"\n", 2000) + 1 or None])
    if not lines or exported.recognises(lines[0]):
        return None
    is_plain = not (MESSAGE_FIELD.search(lines[0]) or any(likely_wrappers(lines)))
    if is_plain and len(lines) > 1 and (found := _line_format(lines, settings, 1)):
        return LogFormat(found)
    return _unwrapping(head, settings, file_name, ())


def _unwrapping(
    head: bytes, settings: InputSettings, file_name: str, wrappers: tuple[Wrapper, ...]
) -> LogFormat | None:
    lines = first_lines(head)
    for wrapper in likely_wrappers(lines) if len(wrappers) < 2 else ():
        inner = wrapper.removed(Lines(head)).content
        if found := _unwrapping(inner, settings, file_name, (*wrappers, wrapper)):
            return found
    # A container's log has the server's other messages among the requests.
    judged = lines if wrappers else lines[:50] + lines[50::10]
    if line_format := _line_format(judged, settings, 0.01 if wrappers else 0.1):
        return LogFormat(line_format, wrappers)
    if not wrappers:
        refuse_error_log(lines, file_name)
    if settings.log_format and not wrappers:
        raise MisfitError(f"{file_name} does not fit the log format. It starts: {lines[0][:300]}")
    return None


def _line_format(
    lines: Sequence[str], settings: InputSettings, share: float
) -> LineFormat | AccessLog | None:
    def fits(pattern: str, share: float = share) -> bool:
        matches = (re.match(pattern, line[:20_000]) for line in lines)
        return all(matches) if share == 1 else sum(map(bool, matches)) >= share * len(lines)

    if settings.log_format:
        given = pattern_logs.compiled(settings.log_format)
        return given if _fits_given(given, lines) else None
    if fields := next((line for line in lines if line.startswith("#Fields:")), None):
        comments = "\n".join(line for line in lines if line.startswith("#"))
        day = "" if "date" in fields else "".join(re.findall(r"#Date: (\S+)", comments)[:1])
        is_iis = re.search("#Software: (Microsoft|IIS)", comments)
        return W3CFields("IIS log" if is_iis else "W3C log", day)
    if fits(r'\{\s*".*\}$', min(share * 4, 1)) and not lines[0].startswith("["):
        return _json_lines(lines)
    return next((known for known in _BY_PATTERN if fits(known.pattern)), None)


def _fits_given(given: pattern_logs.PatternLog, lines: Sequence[str]) -> bool:
    # By Polars, whose patterns take linear time whatever the user typed.
    texts = pl.Series(lines).str.replace_all('\\"', "'", literal=True)
    return texts.str.contains(f"^{given.pattern}").sum() * 10 >= len(lines)


def _json_lines(lines: Sequence[str]) -> JsonLines | None:
    """None for a document on one line, and for lines that each list a session's events."""
    record = next(filter(None, map(parsed, lines)), {})
    lists = [value for value in record.values() if isinstance(value, list) and value]
    if len(lines) == 1 and re.search(r'":\s*(\[\s*[{\[]|\{\s*"\d+":)', lines[0]):
        return None
    if any(isinstance(items[0], dict) and lists_events(record, items[0]) for items in lists):
        return None
    return JsonLines(frozenset(record))


def table_in_text(text: str, settings: InputSettings, file_name: str) -> Table | None:
    """None if the text has no columns."""
    is_wanted = partial(may_matter, settings=settings)
    if _JSON_DOCUMENT.match(text):
        return read_document(text, file_name, is_wanted)
    if dialect := find_dialect(text, settings):
        table = read_delimited(text, dialect, file_name)
        cells = table.cells
        if any(map(holds_json, cells.columns)):
            cells = flatten(cells, is_wanted)
        return replace(table, cells=one_event_a_row(cells, is_wanted))
    return counted_paths(text, file_name)


def table_in_frame(frame: pl.DataFrame, settings: InputSettings) -> Table:
    is_wanted = partial(may_matter, settings=settings)
    return Table(one_event_a_row(flatten(frame, is_wanted), is_wanted))
