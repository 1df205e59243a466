"""What containers, log collectors and spreadsheets put around the lines of a log."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from navcore.ingest.io.lines import Lines

MESSAGE_FIELD = re.compile(r'"(log|@?message|MESSAGE|msg|textPayload|line|_raw)": ?"')
# Such a field holds a quoted request, or JSON.
_WRAPPED = re.compile(MESSAGE_FIELD.pattern + r'(?:\{\\"|[^"]*\\"[A-Z]+ )')
_QUOTED_LINE = r'(?:^|[,;\t])"([^"]*""[A-Z]+ (?:[^"]|"")*)"'
_COLOUR = r"\x1b\[[0-9;]*m"
# Compose's name of the service, kubectl's of the pod, the container runtime's time and stream, and
# syslog's fields up to the process id.
_PREFIX = r"^(?:[\w.-]+ +\| |\[pod/\S+\] |\S+ std(?:out|err) F |[\w :.+-]{15,80} [\w./-]+\[\d+\]: )"


@dataclass(frozen=True)
class Wrapper:
    title: str
    json_field: str = ""
    is_cell: bool = False

    def removed(self, lines: Lines) -> Lines:
        texts = lines.texts()
        if self.json_field:
            inner = texts.str.json_path_match(f"$['{self.json_field}']")
            inner = inner.str.strip_chars().str.replace_all("\n", " ", literal=True)
        elif self.is_cell:
            inner = texts.str.extract(_QUOTED_LINE).str.replace_all('""', '"', literal=True)
        else:
            inner = texts.str.replace_all(_COLOUR, "").str.replace(_PREFIX, "")
        return lines.rewritten(pl.select(pl.coalesce(inner, texts)).to_series())


def likely_wrappers(lines: Sequence[str]) -> Iterator[Wrapper]:
    if found := next(filter(None, map(_WRAPPED.search, lines)), None):
        yield Wrapper("inside JSON", json_field=found[1])
    if any('""' in line and re.search(_QUOTED_LINE, line) for line in lines):
        yield Wrapper("inside CSV", is_cell=True)
    if any("\x1b" in line or re.match(_PREFIX, line) for line in lines):
        yield Wrapper("behind a prefix")
