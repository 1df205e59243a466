"""What every format is cut into: a table of text, but for times that came already typed."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import Protocol

import polars as pl

from navcore.ingest.io.lines import Lines

SAMPLE_ROWS = 2000

# Gives a row for each line, with at least those of the named columns that the lines have.
Cutter = Callable[[Lines, Collection[str]], pl.DataFrame]


@dataclass(frozen=True)
class Table:
    cells: pl.DataFrame
    format: str = "table of events"
    # The rows that did not fit the header.
    misfits: pl.DataFrame = field(default_factory=pl.DataFrame)
    has_header: bool = True


class LineFormat(Protocol):
    """A format with one record a line. Files in equal formats can be read as one."""

    @property
    def title(self) -> str: ...

    def excerpts(self, blocks: Iterable[bytes]) -> Iterable[bytes]:
        """The lines that detection needs to see."""

    def survey(self, lines: Lines) -> tuple[pl.DataFrame, Cutter]:
        """All fields of these lines, and a way to cut any others of the file."""


def sample_of(column: pl.Series) -> pl.Series:
    return (column.drop_nulls() if column.has_nulls() else column).head(SAMPLE_ROWS).cast(pl.String)


def share_of(column: pl.Series, pattern: str) -> float:
    sample = sample_of(column)
    return int(sample.str.contains(pattern).sum()) / max(len(sample), 1)


def mostly(column: pl.Series, pattern: str) -> bool:
    return share_of(column, pattern) > 0.5


def as_lines(cells: pl.DataFrame) -> pl.DataFrame:
    if cells.is_empty():
        return pl.DataFrame(schema={"text": pl.String})
    return cells.select(text=pl.concat_str(pl.all().cast(pl.String).fill_null(""), separator=","))


def first_filled(columns: Iterable[pl.Series]) -> pl.Series:
    return pl.select(pl.coalesce(columns)).to_series()


def only_where(condition: pl.Series, column: pl.Series) -> pl.Series:
    return pl.select(pl.when(condition).then(column)).to_series()
