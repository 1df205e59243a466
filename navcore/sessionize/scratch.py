"""Tables of events in temporary files. Writing one again gives the same file."""

import io
import secrets
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from navcore.ingest.io.categories import by_code, in_categories, in_categories_of, new_categories

# Text is stored as numbers in columns that start with this, and once for all of them in full.
# Polars would keep a dictionary for each column, and take twice as long.
_CODED = "coded "
_SIZE_BYTES = 8


def store(events: pl.DataFrame, path: Path) -> None:
    events = in_categories_of([], events)
    texts = [pl.Series("text", dtype=pl.String)]

    def numbered(used: pl.Series) -> pl.Series:
        texts.append(used.alias("text"))
        return pl.int_range(len(used), dtype=pl.UInt32, eager=True)

    coded = events.select(pl.selectors.categorical())
    if coded.width:
        numbers = by_code(coded.get_columns(), numbered)
        events = events.with_columns(numbers.gather(c.to_physical()).alias(c.name) for c in coded)
    # Through memory, for Polars would hide the cause of a failed write.
    content = io.BytesIO()
    texts[-1].to_frame().write_ipc(content, compression="lz4")
    split = content.tell()
    events.rename({name: _CODED + name for name in coded.columns}).write_ipc(content)
    partial = path.with_name(f".{secrets.token_hex(8)}")
    with partial.open("wb") as file:
        file.writelines([split.to_bytes(_SIZE_BYTES), content.getbuffer()])
    partial.replace(path)


def fetch(paths: Iterable[Path], columns: pl.DataFrame | None = None) -> pl.DataFrame:
    """The files as one table, which has at least the columns of the empty table `columns`."""
    categories = new_categories()
    pieces = [] if columns is None else [in_categories(columns, categories)]
    for path in paths:
        with path.open("rb") as file:
            texts = pl.read_ipc(file.read(int.from_bytes(file.read(_SIZE_BYTES))))["text"]
            events = pl.read_ipc(file.read())
        texts = texts.cast(categories)
        coded = events.select(pl.selectors.starts_with(_CODED))
        events = events.with_columns(texts.gather(column).alias(column.name) for column in coded)
        pieces.append(events.rename(lambda name: name.removeprefix(_CODED)))
    return pl.concat(pieces, how="diagonal_relaxed", rechunk=True)


def as_text(events: pl.DataFrame) -> pl.DataFrame:
    """For a few rows that outlive their table, and must not keep all of its texts alive."""
    return events.cast({pl.selectors.categorical(): pl.String})
