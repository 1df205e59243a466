"""Text as numbered categories, so that work is done once for each distinct text."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from navcore.core.arrays import Ints


def new_categories() -> pl.Categorical:
    """A categorical type of its own, so that its texts are freed with the data that uses it."""
    return pl.Categorical(pl.Categories.random())


def per_distinct(column: pl.Series, compute: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Apply `compute` to a column of text, once for each distinct text. Null counts as ""."""
    if column.dtype == pl.String:
        column = column.cast(new_categories())
    if column.null_count():
        column = column.fill_null("")
    return _looked_up(by_code([column], compute), column)


def by_code(columns: Sequence[pl.Series], compute: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """A table to look up codes in, for the texts in these columns of one categorical type."""
    arrays = list(map(_codes, columns))
    is_used = np.zeros(max(int(codes.max()) + 1 if len(codes) else 0 for codes in arrays), np.bool_)
    for codes in arrays:
        is_used[codes] = True
    used = np.flatnonzero(is_used)
    places = np.zeros(len(is_used), np.uint32)
    places[used] = np.arange(len(used))
    return compute(_texts(used, columns[0])).gather(places)


def _looked_up(table: pl.Series, column: pl.Series) -> pl.Series:
    # Indexing takes the codes as they are, where `gather` would copy them first.
    return table[column.to_physical()]


def tally(column: pl.Series) -> pl.DataFrame:
    """Each `text` of a categorical column and its `count`, without the hashing of value_counts."""
    counts = np.bincount(_codes(column))
    used = np.flatnonzero(counts)
    return pl.DataFrame({"text": _texts(used, column), "count": counts[used]})


def _codes(column: pl.Series) -> Ints:
    return column.drop_nulls().to_physical().to_numpy()


def _texts(codes: Ints, column: pl.Series) -> pl.Series:
    return pl.Series(codes.astype(np.uint32)).cat.to(column.dtype).cast(pl.String)


def in_categories(events: pl.DataFrame, categories: pl.Categorical) -> pl.DataFrame:
    """With all text in these categories, so that tables from several places can be joined."""
    others = {dtype for dtype in events.dtypes if isinstance(dtype, pl.Categorical)} - {categories}
    for dtype in others:
        columns = [column for column in events if column.dtype == dtype]
        recoded = by_code(columns, lambda texts: texts.cast(categories))
        events = events.with_columns(
            _looked_up(recoded, column).alias(column.name) for column in columns
        )
    return events.with_columns(pl.col(pl.String).cast(categories))


def in_categories_of(earlier: Sequence[pl.DataFrame], events: pl.DataFrame) -> pl.DataFrame:
    """In the first categories that any of these tables has, which saves recoding that one."""
    dtypes = (dtype for table in (*earlier[:1], events) for dtype in table.dtypes)
    found = next((dtype for dtype in dtypes if isinstance(dtype, pl.Categorical)), None)
    return in_categories(events, found or new_categories())
