"""Parquet files, and tables from pandas or Polars."""

import io
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import polars as pl

from navcore.core.errors import InputError
from navcore.ingest.io.limits import check_parquet, check_text
from navcore.ingest.io.source import Source

if TYPE_CHECKING:
    import pandas as pd

Frame: TypeAlias = "pd.DataFrame | pl.DataFrame | pl.LazyFrame"
PARQUET_START = b"PAR1"


def read_parquet(source: Source) -> pl.DataFrame:
    content = source.whole()
    try:
        check_parquet(content, source.name)
        frame = pl.read_parquet(io.BytesIO(content))
        check_text(frame, len(content), source.name)
    except InputError:
        raise
    except (pl.exceptions.PolarsError, ValueError, OSError) as error:
        raise InputError(f"{source.name} is a damaged or cut-off Parquet file.") from error
    return frame


def as_polars(frame: Frame) -> pl.DataFrame:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return frame.lazy().collect()
    # A named index, as set_index leaves it, is a column like any other.
    indexed = [name for name in frame.index.names if name and name not in frame.columns]
    frame = frame.reset_index(indexed) if indexed else frame
    mixed = [name for name, dtype in frame.dtypes.items() if dtype == np.object_]
    return pl.from_pandas(frame.astype(dict.fromkeys(mixed, "string")).rename(columns=str))
