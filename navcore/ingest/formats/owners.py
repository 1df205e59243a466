"""Whose each event of a table is: its visitor and its session."""

from collections.abc import Mapping, Sequence

import polars as pl

from navcore.ingest.formats.cells import first_filled, only_where
from navcore.ingest.formats.requests import first_address, visitor_of
from navcore.ingest.io.categories import new_categories, per_distinct
from navcore.ingest.plan import ReadPlan
from navcore.ingest.records import OWN_ID

_NO_ID = [
    *("", "-", "-1", "\\N", "null", "NULL", "None", "NaN", "nan", "N/A", "#N/A", "(not set)"),
    *("undefined", "unknown", "anonymous", "guest", "00000000-0000-0000-0000-000000000000"),
]
# An id this long was drawn at random, and so is unique across visitors.
_RANDOM_ID_LENGTH = 20
# E-mail, IPv4 and IPv6 addresses.
ADDRESS = r"\S@\S+\.\w|\d+\.\d+\.\d+\.\d+|^[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:]+$"


def owners_of(columns: Mapping[str, Sequence[pl.Series]], plan: ReadPlan) -> dict[str, pl.Series]:
    """A row's visitor is its first filled id, or else its address and agent."""
    owners: dict[str, pl.Series] = {}
    blanks = [] if plan.na_is_an_id else ["NA"]
    ids, addresses = columns.get("visitor", ()), columns.get("address", ())
    # Many systems write 0 for all who are not logged in. With nothing else to go by, it is an id.
    stand_ins = len(ids) - 1 + bool(addresses)
    visitors = [
        hashed(column, *blanks, *["0"] * (place < stand_ins)) for place, column in enumerate(ids)
    ]
    if addresses:
        owners["address"] = _addresses(addresses)
        agent = first_filled(columns["agent"]) if "agent" in columns else None
        visitors.append(visitor_of(owners["address"], agent))
    if visitors:
        owners["visitor"] = first_filled(visitors)
    if visitors and "alias" in columns:
        alias = hashed(first_filled(columns["alias"]), *blanks, "0")
        owners["alias"] = only_where(alias != owners["visitor"], alias)
    if "session" in columns:
        session = first_filled(columns["session"])
        owners["session"] = hashed(session, *blanks)
        # The visitor's id may change at a login, and a random session id needs no help from it.
        if visitors:
            is_long = session.str.len_bytes() >= _RANDOM_ID_LENGTH
            is_random = owners["session"].is_not_null() & (is_long | plan.has_unique_session_ids)
            owners["visitor"] = owners["session"].zip_with(is_random, owners["visitor"])
            if "alias" in owners:
                owners["alias"] = only_where(~is_random, owners["alias"])
    if "task" in columns:  # each attempt at a task is a session
        task = pl.DataFrame([own.str.to_lowercase() for own in columns["task"]]).hash_rows(3)
        owners["session"] = task ^ owners.get("session", owners.get("visitor", 0))
    return owners


def own_ids(cells: pl.DataFrame, plan: ReadPlan) -> list[pl.Series]:
    """As the file writes them. An address is no id that Navcore keeps."""
    ids = (
        cells[name].cast(pl.String).alias(OWN_ID + title) for title, name in plan.own_ids.items()
    )
    return [only_where(~(own.is_in(_NO_ID) | own.str.contains(ADDRESS)), own) for own in ids]


def hashed(ids: pl.Series, *blanks: str) -> pl.Series:
    """Null for what stands for no id."""
    return only_where(~ids.is_in([*_NO_ID, *blanks]), ids.hash())


def _addresses(columns: Sequence[pl.Series]) -> pl.Series:
    """For each row, the first address or host name that is given."""
    categories = new_categories()

    def read(texts: pl.Series) -> pl.Series:
        return first_address(texts).fill_null(texts.replace(_NO_ID, None)).cast(categories)

    return first_filled(per_distinct(column, read) for column in columns)
