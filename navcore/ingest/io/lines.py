"""Logs as lines of UTF-8, a block at a time. A stray byte spoils one character and nothing else."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np
import polars as pl

from navcore.core.arrays import Bools, Ints
from navcore.core.threads import in_order
from navcore.ingest.io.source import Source
from navcore.ingest.records import Batch

_NEWLINE = 10
_FEW_LINES = 1000


class Lines:
    """Row i of every result belongs to line i, blank lines included."""

    def __init__(self, block: bytes) -> None:
        if not block.isascii():
            block = block.decode("utf-8", "replace").lstrip("\ufeff\ufffd").encode()
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if b"\0" in block:  # what truncating a file that is still being written leaves behind
            block = block.replace(b"\0", b"")
        self.ends_in_mid_line = not block.endswith(b"\n")
        self.content = block + b"\n" if self.ends_in_mid_line else block

    def __len__(self) -> int:
        return len(self._ends)

    def fields(self, separator: str, names: Iterable[str], *, quoted: bool = False) -> pl.LazyFrame:
        """The first fields of each line. One that is empty or missing is null."""
        # Polars would skip blank lines at the start, and take an x there for zlib's mark.
        needs_lead = self.content.startswith((b"\n", b"x"))
        return pl.scan_csv(
            b"-\n" + self.content if needs_lead else self.content,
            has_header=False,
            separator=separator,
            quote_char='"' if quoted else None,
            schema=dict.fromkeys(names, pl.String),
            truncate_ragged_lines=True,
            missing_columns="insert",
            extra_columns="ignore",
        ).slice(int(needs_lead))

    def texts(self) -> pl.Series:
        return self.fields("\0", ["line"]).collect()["line"].fill_null("").str.strip_chars(" ")

    def filled(self) -> pl.Series:
        return _without_filler(self.texts())

    def where(self, chosen: pl.Series) -> pl.Series:
        """The text of the chosen lines, other than blank ones."""
        if chosen.sum() > _FEW_LINES:
            return _without_filler(self.texts().filter(chosen).str.strip_chars())
        return (
            self._at(chosen.arg_true().to_numpy()) if chosen.any() else pl.Series(dtype=pl.String)
        )

    def sample(self, size: int) -> pl.Series:
        return self._at(
            np.unique(np.random.default_rng(0).integers(len(self), size=size))
            if len(self) > 10 * size
            else np.arange(len(self))
        )

    def end_with(self, character: str) -> Bools:
        endings: Bools = np.frombuffer(self.content, np.uint8)[self._ends - 1] == ord(character)
        return endings

    def without_escaped_quotes(self) -> "Lines":
        """Apache writes a quote as \\" and nginx as \\x22.
        The latter survives a split on quotes.
        """
        if b"\\" not in self.content or b'\\"' not in self.content:
            return self
        content = self.content[:-1] if self.ends_in_mid_line else self.content
        return Lines(content.replace(b"\\\\", b"\\x5C").replace(b'\\"', b"\\x22"))

    def _at(self, rows: Ints) -> pl.Series:
        starts = np.where(rows > 0, self._ends[rows.astype(np.int64) - 1] + 1, 0).tolist()
        texts = [
            self.content[start:end].decode().strip()
            for start, end in zip(starts, self._ends[rows].tolist(), strict=True)
        ]
        return _without_filler(pl.Series(texts, dtype=pl.String))

    @cached_property
    def _ends(self) -> Ints:
        return np.flatnonzero(np.frombuffer(self.content, np.uint8) == _NEWLINE)


def _without_filler(texts: pl.Series) -> pl.Series:
    return texts.filter((texts.str.len_bytes() > 0) & ~texts.str.starts_with("```"))


def parse_blocks(source: Source, parse: Callable[[Lines], Batch]) -> Iterator[Batch]:
    return in_order(lambda block: parse(Lines(block)), source.blocks())


def share_matching(lines: pl.Series, pattern: str) -> float:
    return int(lines.str.contains(pattern).sum()) / max(len(lines), 1)
