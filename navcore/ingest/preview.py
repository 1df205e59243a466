"""The start of a file as Navcore sees it, for correcting its plan. Nothing here is stored."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from navcore.core.errors import InputError
from navcore.core.settings.input import InputSettings
from navcore.ingest.detect.file_format import first_lines, table_in_frame, table_in_text
from navcore.ingest.detect.table_plan import draft_plan
from navcore.ingest.files import Bundle, bundles, survey
from navcore.ingest.formats.access_log import AccessLog
from navcore.ingest.formats.cells import Table
from navcore.ingest.formats.typed_tables import PARQUET_START, Frame, as_polars, read_parquet
from navcore.ingest.io.source import Source

_ROWS = 6
_LONGEST_TEXT = 300


@dataclass(frozen=True)
class Preview:
    file: str
    # Its first lines, unless it is no text.
    lines: tuple[str, ...] = ()
    # Its first rows by column, if it has columns to choose from.
    columns: dict[str, list[str | None]] = field(default_factory=dict)
    # The roles that can be told, even if they are too few to read the file.
    roles: dict[str, str] = field(default_factory=dict)


def preview_of(
    origin: "Sequence[Source] | Frame", settings: InputSettings, about: str = ""
) -> Preview:
    """Of the file that the text `about` names, or else the first. No fault of it stops this."""
    if not isinstance(origin, Sequence):
        return Preview("The table", (), _first_rows(table_in_frame(as_polars(origin), settings)))
    source = _named(origin, about)
    preview = Preview(source.name)
    with suppress(InputError):
        file = _named(source.members(), about)
        head = file.head()
        is_text = not head.startswith(PARQUET_START) and b"\0\0" not in head[:200]
        lines = first_lines(head, _ROWS) if is_text else []
        preview = Preview(file.name, tuple(line[:_LONGEST_TEXT] for line in lines))
        if table := _table_in(next(bundles([file], settings)), settings):
            preview = replace(preview, columns=_first_rows(table))
            preview = replace(preview, roles=draft_plan(table, settings, file.name).columns)
    return preview


def _named(files: Iterable[Source], about: str) -> Source:
    """The longest name counts, for a.log is also part of a.log.1."""
    return max(files, key=lambda file: len(file.name) * (file.name in about))


def _table_in(bundle: Bundle, settings: InputSettings) -> Table | None:
    file = bundle.files[0]
    if bundle.log_format:
        lines = bundle.log_format.lines
        return None if isinstance(lines, AccessLog) else survey(bundle, lines)[0]
    if file.head().startswith(PARQUET_START):
        return table_in_frame(read_parquet(file), settings)
    return None if bundle.refusal else table_in_text(file.text(), settings, file.name)


def _first_rows(table: Table) -> dict[str, list[str | None]]:
    return {
        column.name: column.head(_ROWS).cast(str).str.head(_LONGEST_TEXT).to_list()
        for column in table.cells
    }
