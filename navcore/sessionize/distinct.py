"""A column of text as numbers, so that the rules read each distinct text once."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from navcore.core.arrays import Bools, Ints
from navcore.ingest.io.categories import per_distinct


@dataclass(frozen=True)
class Distinct:
    # For each row, a position in `texts`. Null is "".
    ids: Ints
    texts: pl.Series

    @classmethod
    def of(cls, column: pl.Series) -> "Distinct":
        found = []

        def numbered(texts: pl.Series) -> pl.Series:
            found.append(texts.alias("text"))
            return pl.int_range(len(texts), dtype=pl.Int32, eager=True)

        return cls(per_distinct(column, numbered).to_numpy(), found[0])

    @classmethod
    def named(cls, events: pl.DataFrame, name: str) -> "Distinct":
        """A column that the events lack is empty in every row."""
        if name in events.columns:
            return cls.of(events[name])
        return cls(np.zeros(len(events), np.int32), pl.Series("text", [""]))

    def where(self, chosen: pl.Series) -> Bools:
        """For each row, whether its text is among those `chosen`."""
        return chosen.to_numpy().take(self.ids)

    def at(self, rows: Ints) -> "Distinct":
        return Distinct(self.ids.take(rows), self.texts)
