"""Any log, given its Apache LogFormat or nginx log_format. Some well-known ones are built in."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

import polars as pl

from navcore.core.errors import InputError
from navcore.ingest.formats.cells import Cutter
from navcore.ingest.io.lines import Lines, excerpt

GIVEN_FORMAT = "log in the given format"
_PLACEHOLDER = re.compile(r"%[<>!\d,]*(?:\{([^}]*)\})?[<>]?(\^?[a-zA-Z%])|\$\{?(\w+)\}?")
_APACHE = {
    **{"h": "remote_host", "a": "client_ip", "u": "remote_user", "t": "time", "r": "request"},
    **{"s": "status", "m": "method", "U": "url", "q": "query_string", "v": "vhost", "V": "vhost"},
    **{"b": "bytes", "B": "bytes", "O": "bytes"},
}
# The fields of a time that Apache builds from several %{...}t, by what each of them holds.
_TIME_PARTS = (
    ("time", r"%[FDdexc].*%[TRHIX]|%[TRHIX].*%[FDde]|^(\w+:)?[mu]?sec$|%s"),
    ("date", r"%[FDdex]"),
    ("time", r"%[TRHIX]"),
)
# nginx lists one value for each server that it tried, and each proxy adds an address.
_LIST = r"[^\s,]*(?:(?:, ?| : )[^\s,]+)*"
_ANY_PREFIX = "(?:.*? )??"


@dataclass(frozen=True)
class PatternLog:
    title: str
    # A regular expression in pieces, each with the name of the field that it matches, if any.
    pieces: tuple[tuple[str, str], ...]

    @cached_property
    def pattern(self) -> str:
        return "".join(f"(?:{piece})" for _, piece in self.pieces)

    def excerpts(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        return (excerpt(block, 8, 2**15) for block in islice(blocks, 1))

    def survey(self, lines: Lines) -> tuple[pl.DataFrame, Cutter]:
        return self._cut(lines, {name for name, _ in self.pieces if name}), self._cut

    def _cut(self, lines: Lines, wanted: Collection[str]) -> pl.DataFrame:
        pattern = "".join(f"({'' if name in wanted else '?:'}{part})" for name, part in self.pieces)
        groups = lines.without_escaped_quotes().texts().str.extract_groups(f"^{pattern}").struct
        names = [name for name, _ in self.pieces if name in wanted]
        return groups.rename_fields(names).struct.unnest().select(pl.all().replace("", None))


@cache
def compiled(log_format: str, title: str = GIVEN_FORMAT) -> PatternLog:
    layout, done = _bare(log_format), 0
    # syslog and the like put their own fields in front.
    pieces = [("", _ANY_PREFIX)]
    for found in _PLACEHOLDER.finditer(layout):
        pieces.append(("", _escaped(layout[done : found.start()])))
        done = found.end()
        argument, letter, variable = found.groups()
        for name, piece in _field(argument, letter, variable, layout[done : done + 1]):
            pieces.append(("" if name in dict(pieces) else name, piece))
    if not any(name for name, _ in pieces):
        raise InputError(
            "The log format names no field. Paste it as in the server's configuration, such as: "
            '%h %l %u %t "%r" %>s %b'
        )
    return PatternLog(title, (*pieces, ("", _escaped(layout[done:]))))


def _bare(text: str) -> str:
    """The format itself, if the whole directive was pasted from a configuration file."""
    text = text.strip()
    if re.match(r"(?i)log_?format\s|'", text):
        pieces = re.findall(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)\"""", text)
        text = "".join(map("".join, pieces))
    # The fraction and the zone of a time belong to the clock in front of them.
    text = re.sub(r"\}t([.,]?| )%\{(%z|[mu]sec_frac)\}t", r"\1\2}t", text)
    text = re.sub(r"\}t( ?)%\{%z\}t", r"\1%z}t", text)
    return text.replace('\\"', '"').replace("\\t", "\t")


def _field(
    argument: str | None, letter: str | None, variable: str | None, following: str
) -> list[tuple[str, str]]:
    if letter == "%":
        return [("", "%")]
    if letter == "t" and not argument:
        return [("", r"\["), ("time", r"[^\]]*"), ("", r"\]")]
    if letter == "t" and argument:
        name = next((name for name, codes in _TIME_PARTS if re.search(codes, argument)), "")
        word = rf"[^\s{_escaped(following.strip(':%'))}]+"
        return [(name, rf"{word}(?: +{word}){{{argument.count(' ')}}}")]
    headers = {"i": argument, "C": argument, "o": f"sent_http_{argument}"}
    name = variable or headers.get(letter or "") or _APACHE.get(letter or "", "")
    if letter == "U":
        return [(name, r'[^\s?"]*')]
    if name == "time_local":
        return [(name, r"\S+ [+-]\d{4}")]
    if following == " " and re.search("(?i)forwarded|^upstream_", name):
        return [(name, _LIST)]
    return [(name, f"[^{_escaped(following)}]*" if following.strip("%$") else r"\S*")]


def _escaped(text: str) -> str:
    return str(pl.escape_regex(text))


_PROXY_MANAGER = (
    '$status - $request_method $scheme $host "$request_uri" [Client $remote_addr] '
    '[Length $body_bytes_sent] [Gzip $gzip_ratio]{} "$http_user_agent" "$http_referer"'
)
BUILT_IN = (
    compiled(
        "[$time_local] $upstream_cache_status $upstream_status "
        + _PROXY_MANAGER.format(" [Sent-to $server]"),
        "Nginx Proxy Manager log",
    ),
    compiled("[$time_local] " + _PROXY_MANAGER.format(""), "Nginx Proxy Manager log"),
    compiled(
        '[$time] "$request" $status $flags $received $bytes_sent $duration $service_time '
        '"$http_x_forwarded_for" "$http_user_agent" "$request_id" "$host"',
        "Envoy log",
    ),
    compiled(
        '[$time_local] $remote_addr $requester $request_id $operation $key "$request" $status '
        '$error $bytes_sent $object_size $total $turn_around "$http_referer" "$http_user_agent"',
        "Amazon S3 log",
    ),
    compiled(
        '$time heroku[router]: at=$level method=$method path="$url" host=$host '
        'request_id=$request_id fwd="$http_x_forwarded_for" $dyno $connect $service status=$status',
        "Heroku router log",
    ),
    PatternLog(
        "Squid log",
        (
            *(("time", r"\d{10}\.\d+"), ("", r" +\d+ "), ("client_ip", r"\S+"), ("", r" [A-Z_]+/")),
            *(("status", r"\d+"), ("", r" \d+ "), ("request", r"\S+ \S+"), ("", r" \S+ \S+ ")),
            ("response_content_type", r"\S+"),
        ),
    ),
    PatternLog(
        "HAProxy log",
        (
            *(("", _ANY_PREFIX), ("client_ip", r"[0-9a-f.:]+"), ("", r":\d+ \[")),
            *(("time", r"[^\]]+"), ("", r"\] \S+ \S+ \S+ "), ("status", r"-?\d+"), ("", r" \+?")),
            *(("bytes", r"\d+"), ("", r' (?:\S+ ){5}(?:\{[^}]*\} )*"'), ("request", r'[^"]*')),
        ),
    ),
)
