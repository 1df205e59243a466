"""Keys and values, in which GA4 keeps the page and the session, as columns of their own."""

from collections.abc import Iterator

import polars as pl

from navcore.core.settings.input import InputSettings
from navcore.ingest.detect.columns import is_wanted, plain

_VALUE_NAMES = ("stringvalue", "intvalue", "floatvalue", "doublevalue")


def from_lists(
    column: pl.Series, name: str, settings: InputSettings
) -> Iterator[tuple[str, pl.Series]]:
    """Each cell is a list of objects with a key and a value."""
    pairs = column.rename("pair").to_frame().with_row_index().explode("pair").unnest("pair")
    pairs = pairs.rename(str.lower)
    if not {"key", "value"} <= {*pairs.columns}:
        return
    if isinstance(pairs.schema["value"], pl.Struct):
        pairs = pairs.with_columns(
            value=pl.coalesce(pl.col("value").struct.unnest().cast(pl.String))
        )
    yield from _columns(pairs, len(column), name, settings)


def from_rows(
    cells: pl.DataFrame, header: list[str], settings: InputSettings
) -> tuple[pl.DataFrame, list[str]]:
    """A flattened export may give each parameter a row. Any other table is returned as it is."""
    names = [plain(name) for name in header]
    values = [place for place, name in enumerate(names) if name.endswith(_VALUE_NAMES)]
    if "key" not in names or not values or len(names) == len(values) + 1:
        return cells, header
    key = cells.to_series(names.index("key"))
    others = [place for place in range(len(names)) if place not in (names.index("key"), *values)]
    events = cells[:, others]
    # The event's own cells are repeated in each of its rows, or left empty after the first.
    is_filled = events.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    rows = pl.DataFrame({"key": key, "same": events.hash_rows(), "is_filled": is_filled})
    same = pl.when("is_filled").then("same").forward_fill()
    rows = rows.with_columns(same=same.rle_id()).with_columns(
        repeat=pl.int_range(pl.len()).over("same", "key")
    )
    is_first = rows.select(pl.struct("same", "repeat").is_first_distinct()).to_series()
    pairs = rows.with_columns(index=is_first.cum_sum() - 1).select(
        "key",
        pl.col("index").first().over("same", "repeat"),
        value=cells.select(pl.coalesce(pl.nth(values).cast(pl.String))).to_series(),
    )
    found = dict(_columns(pairs, int(is_first.sum()), "event_params", settings))
    return events.filter(is_first).with_columns(**found), [*(header[at] for at in others), *found]


def _columns(
    pairs: pl.DataFrame, height: int, name: str, settings: InputSettings
) -> Iterator[tuple[str, pl.Series]]:
    """`pairs` has a `key`, a `value` and the `index` of their event."""
    for key in sorted(pairs["key"].cast(pl.String).drop_nulls().unique()):
        if is_wanted(f"{name}.{key}", settings):
            found = pairs.filter(pl.col("key") == key).cast({"value": pl.String})
            empty = pl.repeat(None, height, dtype=pl.String, eager=True)
            yield f"{name}.{key}", empty.scatter(found["index"], found["value"])
