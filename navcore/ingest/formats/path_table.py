"""Tables in which a row is a whole session: in one cell, or in a column for each step."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from navcore.core.errors import InputError
from navcore.ingest.detect.columns import plain
from navcore.ingest.formats.cells import Roles, mostly, sample_of
from navcore.ingest.formats.sequences import ARROW

MAX_SESSIONS_FROM_COUNTS = 10_000_000
_COUNT_NAMES = ("count", "sessions", "frequency", "visits", "n")


def step_columns(header: Sequence[str]) -> list[int]:
    """The places of columns such as `Step 1`, `Step 2`, in that order. One alone is none."""
    numbered = [
        (int(found[1]), place)
        for place, name in enumerate(header)
        if (found := re.fullmatch(r"(?:step|page|screen|click)(\d+)", plain(name)))
    ]
    return [place for _, place in sorted(numbered)] if len(numbered) > 1 else []


def whole_paths(
    cells: pl.DataFrame, header: Sequence[str], role: Roles, page_name: str
) -> pl.Series | None:
    """Each row's path as text, or None if the rows are single events."""
    if steps := step_columns(header):
        return cells.select(
            pl.concat_str(pl.nth(steps), separator="\t", ignore_nulls=True) + "\t"
        ).to_series()
    if plain(page_name) != "path" or "status" in role:
        return None if role.keys() & {"page", "event", "request"} else role.get("sequence")
    sample = sample_of(role["page"]).str.replace(r"\?\S*$", "")
    several = sample.str.contains(rf"{ARROW}|\t|[\s;,|]/|^[^/].*[;,|]").sum() * 20 > len(sample)
    owner = role.get("session", role.get("visitor"))
    if owner is None or owner.is_unique().all():
        return role["page"] if several or mostly(sample, " ") else None
    # With times and several rows for each visitor, `Home > Shoes` is the name of one page.
    return role["page"] if several and ("time" not in role or "task" in role) else None


def repeated_by_count(
    rows: pl.DataFrame, cells: pl.DataFrame, header: Sequence[str], role: Roles
) -> pl.DataFrame:
    """A table of distinct paths, with no visitor or session,
    may say how many sessions took each.
    """
    names = [plain(name) for name in header]
    place = next((names.index(name) for name in _COUNT_NAMES if name in names), None)
    if place is None or role.keys() & {"visitor", "session"}:
        return rows
    counts = (
        cells.to_series(place)
        .str.replace_all(r"[,. ](\d{3})\b", "$1")
        .cast(pl.UInt32, strict=False)
    )
    if counts.has_nulls() or counts.cast(pl.Int64).sum() > MAX_SESSIONS_FROM_COUNTS:
        raise InputError(
            f"The column {header[place]} must hold whole numbers, up to "
            f"{MAX_SESSIONS_FROM_COUNTS:,} in all."
        )
    return rows.select(pl.exclude(f"^.*:{header[place].casefold()}$"))[
        np.repeat(np.arange(len(rows)), counts.to_numpy())
    ]
