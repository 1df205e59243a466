"""Looking at the cells of a table. They hold text, but for times that came already typed."""

import polars as pl

SAMPLE_ROWS = 2000

# The column that plays each role.
Roles = dict[str, pl.Series]


def sample_of(column: pl.Series) -> pl.Series:
    return (column.drop_nulls() if column.has_nulls() else column).head(SAMPLE_ROWS).cast(pl.String)


def mostly(column: pl.Series, pattern: str) -> bool:
    sample = sample_of(column)
    return sample.str.contains(pattern).sum() * 2 > len(sample)


def as_lines(cells: pl.DataFrame) -> pl.Series:
    return cells.select(
        pl.concat_str(pl.all().cast(pl.String).fill_null(""), separator=",")
    ).to_series()
