"""Whose each event of a table is: its visitor and its session, as hashes."""

import polars as pl

from navcore.core.errors import InputError
from navcore.ingest.formats.cells import Roles, mostly
from navcore.ingest.formats.requests import first_address, visitor_of
from navcore.ingest.io.categories import per_distinct

_NO_ID = [
    "",
    "-",
    "-1",
    "\\N",
    "null",
    "NULL",
    "None",
    "NaN",
    "nan",
    "NA",
    "N/A",
    "(not set)",
    "undefined",
    "unknown",
    "anonymous",
    "guest",
    "00000000-0000-0000-0000-000000000000",
]
# An id this long was drawn at random, and so is unique across visitors.
_RANDOM_ID_LENGTH = 20


def owners_of(role: Roles, file_name: str) -> Roles:
    """A row's visitor is its first filled id, or else its address. Empty if nobody is named."""
    owners: Roles = {}
    ids = [role[name] for name in role if name.startswith("visitor")]
    for name in ("visitor", "session"):
        if name in role and mostly(role[name], r"^\d([.,]\d{1,5})?E\+\d\d$"):
            raise InputError(
                f"A spreadsheet has rounded the ids in {file_name}, so visitors are mixed up. "
                "Export it again without opening it."
            )
    # Many systems write 0 for all who are not logged in. With nothing else to go by, it is an id.
    stand_ins = len(ids) - 1 + any(name.startswith("address") for name in role)
    visitors = [
        hashed(column.replace("0", None) if place < stand_ins else column)
        for place, column in enumerate(ids)
    ]
    if addresses := [
        per_distinct(role[name], _address) for name in role if name.startswith("address")
    ]:
        address = pl.select(pl.coalesce(addresses)).to_series()
        visitors.append(visitor_of(address, role.get("agent")))
        owners |= {} if ids else {"address": address}
    if visitors:
        owners["visitor"] = pl.select(pl.coalesce(visitors)).to_series()
    if "session" in role:
        owners["session"] = hashed(role["session"])
        # The visitor's id may change at a login, and a random session id needs no help from it.
        if visitors:
            is_random = (role["session"].str.len_bytes() >= _RANDOM_ID_LENGTH).fill_null(False)
            owners["visitor"] = owners["session"].zip_with(is_random, owners["visitor"])
    if "task" in role and owners:  # each attempt at a task is a session
        owners["session"] = role["task"].hash(3) ^ owners.get("session", owners.get("visitor", 0))
    return owners


def hashed(ids: pl.Series) -> pl.Series:
    return pl.select(pl.when(~pl.lit(ids).is_in(_NO_ID)).then(pl.lit(ids).hash())).to_series()


def _address(texts: pl.Series) -> pl.Series:
    """An address or a host name, and null for anything that stands for none."""
    return first_address(texts).fill_null(texts.replace(_NO_ID, None))
