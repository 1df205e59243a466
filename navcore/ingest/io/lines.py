"""Logs as lines of UTF-8, a block at a time. A stray byte spoils one character and nothing else."""

import copy
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import polars as pl

from navcore.core.arrays import Bools, Ints
from navcore.ingest.records import Batch

_NEWLINE = 10
_FEW_LINES = 1000


class Lines:
    """Row i of every result belongs to line i, blank lines included."""

    def __init__(self, block: bytes) -> None:
        if not block.isascii():
            block = block.decode("utf-8", "replace").lstrip("\ufeff\ufffd").encode()
        if b"\0" in block:  # what truncating a file that is still being written leaves behind
            block = block.replace(b"\0", b"")
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        # The lines with which a file ends, if they have no line feed.
        self.unfinished = [] if block.endswith(b"\n") else [block.count(b"\n")]
        self.content = block + b"\n" if self.unfinished else block
        self._files: Ints | None = None

    @classmethod
    def of_files(cls, contents: Sequence[bytes]) -> "Lines":
        """Small files as one block, in which each line knows its file."""
        files = [cls(content) for content in contents]
        sizes = [file.content.count(b"\n") for file in files]
        lines = files[0].rewritten(b"".join(file.content for file in files))
        ends = zip(files, np.cumsum(sizes).tolist(), strict=True)
        lines.unfinished = [end - 1 for file, end in ends if file.unfinished]
        lines._files = np.repeat(np.arange(len(files)), sizes)
        return lines

    def __len__(self) -> int:
        return len(self.ends)

    @cached_property
    def ends(self) -> Ints:
        return np.flatnonzero(np.frombuffer(self.content, np.uint8) == _NEWLINE)

    def rewritten(self, content: bytes | pl.Series) -> "Lines":
        """The same lines of the same files, with other text."""
        if isinstance(content, pl.Series):
            content = (content.fill_null("") + "\n").str.join().cast(pl.Binary).item()
        lines = copy.copy(self)
        vars(lines).pop("ends", None)
        lines.content = bytes(content)
        return lines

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
        return self.fields("\0", ["text"]).collect()["text"].fill_null("").str.strip_chars(" ")

    def end_with(self, character: str) -> Bools:
        endings: Bools = np.frombuffer(self.content, np.uint8)[self.ends - 1] == ord(character)
        return endings

    def without_escaped_quotes(self) -> "Lines":
        """Apache writes a quote as \\" and nginx as \\x22, which survives a split on quotes."""
        if b"\\" not in self.content:
            return self
        # Searching bytes for two characters is many times slower.
        content = np.frombuffer(self.content, np.uint8)
        slashes = np.flatnonzero(content == ord("\\"))
        run_starts = np.maximum.accumulate(slashes * (content[slashes - 1] != ord("\\")))
        escapes = slashes[((slashes - run_starts) % 2 == 0) & (content[slashes + 1] == ord('"'))]
        spans = pairwise([-2, *escapes.tolist(), len(content)])
        return self.rewritten(b"\\x22".join(self.content[start + 2 : end] for start, end in spans))

    def file_column(self) -> list[pl.Series]:
        """Empty for the lines of one file."""
        return [] if self._files is None else [pl.Series("file", self._files)]

    def batch(self, events: pl.DataFrame, readable: pl.Series) -> Batch:
        """From a row for each line. Blank lines and comments are not counted as unreadable."""
        rows = (~readable).arg_true().to_numpy().astype(np.int64)
        lost = self._at(rows).to_frame("text")
        for files in self.file_column():
            events, lost = events.with_columns(files), lost.with_columns(files.gather(rows))
        is_record = pl.col("text").str.contains(r"^[^#`]")
        return Batch(events.filter(readable) if len(rows) else events, lost.filter(is_record))

    def _at(self, rows: Ints) -> pl.Series:
        if len(rows) > _FEW_LINES:
            return self.texts().gather(rows).str.strip_chars()
        if not len(rows):
            return pl.Series(dtype=pl.String)
        starts = np.where(rows > 0, self.ends[rows - 1] + 1, 0).tolist()
        spans = zip(starts, self.ends[rows].tolist(), strict=True)
        return pl.Series(self.content[start:end].decode().strip() for start, end in spans)


def excerpt(block: bytes, places: int, size: int) -> bytes:
    """Whole lines of about `size` bytes, from each of some evenly spaced places."""
    if len(block) <= places * size:
        return block
    return b"".join(lines_at(block, len(block) * place // places, size) for place in range(places))


def lines_at(block: bytes, position: int, size: int) -> bytes:
    return block[
        block.rfind(b"\n", 0, position) + 1 : block.find(b"\n", position + size) + 1 or None
    ]
