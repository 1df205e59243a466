"""Any log, given its Apache LogFormat or nginx log_format."""

import re
from collections.abc import Iterator

import polars as pl

from navcore.core.errors import InputError
from navcore.core.settings.input import InputSettings
from navcore.ingest.detect.columns import is_wanted
from navcore.ingest.formats.table import read_table
from navcore.ingest.io.lines import Lines, parse_blocks
from navcore.ingest.io.source import Source
from navcore.ingest.records import Batch

_PLACEHOLDER = re.compile(r"%[<>!\d,]*(?:\{([^}]*)\})?[<>]?(\^?[a-zA-Z%])|\$\{?(\w+)\}?")
_APACHE = {
    "h": "remote_host",
    "a": "client_ip",
    "t": "time",
    "r": "request",
    "s": "status",
    "m": "method",
    "U": "url",
    "q": "query_string",
    "v": "vhost",
    "V": "vhost",
}


def read(source: Source, settings: InputSettings) -> Iterator[Batch]:
    pattern, header = _compile(_bare(settings.log_format), settings)

    def parse(lines: Lines) -> Batch:
        texts = lines.without_escaped_quotes().filled()
        cells = texts.str.extract_groups(pattern).struct.unnest()
        matches = cells.to_series().is_not_null()
        batch = read_table(
            cells.filter(matches), header, settings, source.name, "log in the given format"
        )
        return batch.with_unreadable(texts.filter(~matches))

    return parse_blocks(source, parse)


def _bare(text: str) -> str:
    """The format itself, if the whole directive was pasted from a configuration file."""
    text = text.strip()
    if not re.match(r"(?i)log_?format\s|'", text):
        return text.replace('\\"', '"').replace("\\t", "\t")
    pieces = re.findall(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)\"""", text)
    return "".join(map("".join, pieces)).replace('\\"', '"').replace("\\t", "\t")


def _compile(layout: str, settings: InputSettings) -> tuple[str, list[str]]:
    """A pattern with one group for each field that is of use, and those fields' names."""
    pattern, header, done = "^", [], 0
    for found in _PLACEHOLDER.finditer(layout):
        argument, letter, variable = found.groups()
        pattern += _escaped(layout[done : found.start()])
        done = found.end()
        name = variable or (argument if letter in ("i", "C") else _APACHE.get(letter)) or ""
        if letter == "%":
            pattern += "%"
        elif letter == "t" and not argument:
            pattern += r"\[([^\]]*)\]"
        elif letter == "t":
            spaces = argument.count(" ")
            pattern += rf"(\S+(?: \S+){{{spaces}}})"
        else:
            body = _field_pattern(name, letter, layout[done : done + 1])
            pattern += (
                rf"\??({body})"
                if letter == "q"
                else f"({body})"
                if is_wanted(name, settings)
                else f"(?:{body})"
            )
        if is_wanted(name, settings):
            header.append(name)
    if not header:
        raise InputError(
            "The log format names no field that Navcore needs. Paste it as in the server's "
            'configuration, such as: %h %l %u %t "%r" %>s %b'
        )
    return pattern + _escaped(layout[done:]), header


def _field_pattern(name: str, letter: str | None, following: str) -> str:
    if letter == "U":
        return r'[^\s?"]*'
    if following == " " and "forwarded" in name.lower():
        return r"[^\s,]*(?:, ?[^\s,]+)*"
    if name == "time_local":
        return r"\S+ [+-]\d{4}"
    return f"[^{_escaped(following)}]*" if following and following not in "%$" else r"\S*"


def _escaped(text: str) -> str:
    return str(pl.escape_regex(text))
