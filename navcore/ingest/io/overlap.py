"""The records that two files share. Each file is given as the hashes of its records."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from navcore.core.arrays import Ints
from navcore.ingest.records import ROWS_PER_FILE

Hashes = Mapping[int, NDArray[np.uint64]]


def repeated_starts(logs: Hashes) -> Iterator[Ints]:
    """Rotated logs often repeat the last lines of one file at the start of the next."""
    starters = defaultdict(list)
    for number, lines in logs.items():
        starters[int(lines[0])].append(number)
    # A table of the first lines' low bits rules out nearly every line in one look-up.
    may_start = np.zeros(2**24, np.bool_)
    may_start[[line % len(may_start) for line in starters]] = True
    repeated: dict[int, int] = {}
    for earlier, lines in logs.items() if len(logs) > 1 else ():
        for position in np.flatnonzero(may_start[lines & (len(may_start) - 1)]).tolist():
            tail = lines[position:]
            for later in starters.get(int(lines[position]), ()):
                # Of two equal files, the second is the copy.
                is_original = position == 0 and len(logs[later]) == len(tail) and later <= earlier
                if later == earlier or is_original or len(tail) <= repeated.get(later, 0):
                    continue
                if np.array_equal(logs[later][: len(tail)], tail):
                    repeated[later] = len(tail)
    return (number * ROWS_PER_FILE + np.arange(count) for number, count in repeated.items())


def repeated_rows(tables: Hashes) -> Iterator[Ints]:
    """Exports may be sorted in any way. A row counts as often as any one file has it."""
    if len(tables) < 2:
        return
    rows = pl.DataFrame(
        {
            "hash": np.concatenate(list(tables.values())),
            "row": np.concatenate(
                [number * ROWS_PER_FILE + np.arange(len(rows)) for number, rows in tables.items()]
            ),
        }
    ).filter(pl.col("hash").is_duplicated())
    copy = pl.int_range(pl.len()).over("hash", pl.col("row") // ROWS_PER_FILE)
    rows = rows.with_columns(copy=copy)
    yield rows.filter(~pl.struct("hash", "copy").is_first_distinct())["row"].to_numpy()
