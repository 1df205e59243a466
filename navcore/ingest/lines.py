"""Logs as lines of UTF-8, a block at a time. A stray byte spoils one character and nothing else."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property

import numpy as np
import polars as pl

from navcore.arrays import Bools, Ints
from navcore.ingest.records import Batch
from navcore.ingest.source import Source

_BLOCKS_AHEAD = 2
_NEWLINE = 10


class Lines:
    """Row i of every result belongs to line i, blank lines included."""

    def __init__(self, block: bytes) -> None:
        if not block.isascii():
            block = block.decode("utf-8", "replace").lstrip("\ufeff\ufffd").encode()
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if b"\0" in block:  # what truncating a file that is still being written leaves behind
            block = block.replace(b"\0", b"")
        self.content = block if block.endswith(b"\n") else block + b"\n"

    def __len__(self) -> int:
        return len(self._ends)

    def fields(
        self, separator: str, places: Iterable[int], *, quoted: bool = False
    ) -> pl.DataFrame:
        """Columns named by their places. A field that is empty or missing is null."""
        wanted = sorted(places)
        # A header of its own fixes the number of columns, whatever the first line holds.
        header = separator.join(map(str, range(wanted[-1] + 1))).encode()
        return pl.read_csv(
            b"\n".join((header, self.content)),
            separator=separator,
            quote_char='"' if quoted else None,
            columns=wanted,
            infer_schema=False,
            truncate_ragged_lines=True,
        )

    def texts(self) -> pl.Series:
        return self.fields("\0", [0]).to_series().fill_null("").str.strip_chars(" ")

    def filled(self) -> pl.Series:
        return _without_filler(self.texts())

    def where(self, chosen: pl.Series) -> pl.Series:
        """The text of the chosen lines, other than blank ones."""
        return self._at(np.flatnonzero(chosen.to_numpy()))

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
        return Lines(self.content.replace(b"\\\\", b"\\x5C").replace(b'\\"', b"\\x22"))

    def _at(self, rows: Ints) -> pl.Series:
        starts = np.where(rows > 0, self._ends[rows - 1] + 1, 0).tolist()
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
    """In order, while the next blocks are read and parsed."""
    with ThreadPoolExecutor(_BLOCKS_AHEAD) as pool:
        jobs: deque[Future[Batch]] = deque()
        for block in source.blocks():
            jobs.append(pool.submit(lambda content: parse(Lines(content)), block))
            if len(jobs) > _BLOCKS_AHEAD:
                yield jobs.popleft().result()
        yield from (job.result() for job in jobs)


def share_matching(lines: pl.Series, pattern: str) -> float:
    return int(lines.str.contains(pattern).sum()) / max(len(lines), 1)
