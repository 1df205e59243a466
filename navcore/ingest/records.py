"""What every reader produces: events in common columns, and a count of what it could not read."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

# A reader gives `url` and those of the other columns that its format has.
#   url       text    the request target, page URL or event name
#   time      Int64   microseconds since 1970, UTC
#   visitor   UInt64  a hash; null where the record names no visitor
#   session   UInt64  a hash of the file's own session id
#   step      Float64 the position within the session
#   status    Int16
#   is_view   Boolean false for events that are not page views
#   still_open Boolean, in exported sessions
#   line      UInt64  a hash of the whole record, to find where rotated files overlap
#   method, agent, referrer, host: text
# Session attributes follow as text columns whose names start with ATTRIBUTE.
ATTRIBUTE = "attribute:"


@dataclass(frozen=True)
class Batch:
    """The events of one file, or of one piece of it."""

    events: pl.DataFrame
    format: str
    unreadable: int = 0
    unreadable_example: str = ""
    # True where the file already holds sessions, to which no rule applies.
    ready_made: bool = False
    in_click_order: bool = True


@dataclass(frozen=True)
class Records:
    """The events of all files, in file order, with text stored as categories."""

    events: pl.DataFrame
    formats: tuple[str, ...]
    unreadable: int
    overlapping: int
    ready_made: bool
    in_click_order: bool


def per_distinct(column: pl.Series, compute: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Apply `compute` to a categorical column without nulls, once for each distinct text."""
    distinct = column.unique()
    codes = distinct.to_physical().to_numpy()
    position = np.zeros(int(codes.max(initial=0)) + 1, np.uint32)
    position[codes] = np.arange(len(codes))
    return compute(distinct.cast(pl.String)).gather(position[column.to_physical().to_numpy()])


def new_categories() -> pl.Categorical:
    """A categorical type of its own, so that its texts are freed with the data that uses it."""
    return pl.Categorical(pl.Categories.random())
