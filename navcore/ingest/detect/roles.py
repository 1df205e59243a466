"""Which column plays each role: the one that is named for it, if its values bear that out."""

from collections.abc import Sequence

import polars as pl

from navcore.core.settings.input import InputSettings
from navcore.ingest.detect.columns import assign_roles, plain
from navcore.ingest.detect.table_times import time_by_values
from navcore.ingest.formats.cells import mostly, sample_of
from navcore.ingest.formats.field_names import (
    ORDER_KEYS,
    ROLES,
    SEGMENT_CALLS,
    TELLING_EVENT,
    VAGUE_EVENT_NAMES,
)

# Where these say what a record is, most records have them. Otherwise they are some event's own.
_OF_EVERY_RECORD = f"{ROLES['status']} {ROLES['method']} {ROLES['request']} {ORDER_KEYS}".split()
_STATUS = r"^[1-5]\d\d(\.0)?$|^0+$"
_COMMON_STATUS = r"^(20[046]|30[1-478]|40[0134]|50[0-4])(\.0)?$"


def find_roles(
    cells: pl.DataFrame, header: Sequence[str], settings: InputSettings
) -> dict[str, int]:
    usable = [
        name if _may_play(name, column) else "" for name, column in zip(header, cells, strict=True)
    ]
    positions = assign_roles(usable, settings)
    if "status" not in positions:  # outside a log, the word means something else
        positions.pop("purpose", None)
    if "agent" in positions and not mostly(cells.to_series(positions["agent"]), r"/|^-$|(?i:bot)"):
        del positions["agent"]
    if (
        "time" not in positions
        and (place := time_by_values(cells, header, positions.values())) is not None
    ):
        positions["time"] = place
    for place, name in enumerate(header if "page" in positions else ()):
        if plain(name) in VAGUE_EVENT_NAMES and _holds_events(cells.to_series(place)):
            positions["event"] = place
    return positions


def _may_play(name: str, column: pl.Series) -> bool:
    spelled = plain(name)
    if spelled in _OF_EVERY_RECORD and column.null_count() * 2 > len(column):
        return False
    if spelled in ROLES["task"].split() and "." in name:  # an event's property, not a study's task
        return False
    if spelled in ROLES["status"].split():
        return mostly(column, _COMMON_STATUS if spelled in ("code", "response") else _STATUS)
    return column.null_count() < len(column)


def _holds_events(column: pl.Series) -> bool:
    sample = sample_of(column)
    return sample.str.contains(TELLING_EVENT).any() or (
        "page" in sample and sample.str.contains(SEGMENT_CALLS).all()
    )
