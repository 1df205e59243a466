"""What describes each session: its device, its source, and the columns of the file."""

from dataclasses import replace

import polars as pl

from navcore.core.outcomes import UNKNOWN
from navcore.core.sessions import Attribute, Sessions
from navcore.ingest.io.categories import per_distinct, tally
from navcore.ingest.records import ATTRIBUTE, OWN_ID
from navcore.sessionize import agents, sources
from navcore.sessionize.page_urls import encoded

STAFF = "staff"


def session_attributes(
    views: pl.DataFrame, own_sites: list[str], *, are_final: bool
) -> dict[str, Attribute]:
    """A column of the file outweighs what is derived under its name. An export's `are_final`."""
    has = views.columns.__contains__
    entries = (
        views.select(pl.col("^(url|agent|referrer|staff)$").filter("first"))
        if not are_final
        else views.clear()
    )
    columns = {}
    if has("agent"):
        columns["device"] = per_distinct(
            entries["agent"], lambda texts: agents.devices(texts).cast(views["agent"].dtype)
        )
        columns["browser"] = per_distinct(
            entries["agent"], lambda texts: agents.browsers(texts).cast(views["agent"].dtype)
        )
    if (
        has("referrer")
        and per_distinct(entries["referrer"], lambda texts: texts.str.len_bytes() > 1).any()
    ):
        columns |= sources.traffic_sources(entries["referrer"], entries["url"], own_sites).to_dict()
    if has(STAFF):
        columns["campaign"] = sources.campaigns(entries["url"])
        if entries[STAFF].any():
            columns[STAFF] = entries[STAFF].replace_strict({True: "yes", False: "no"})
    if given := [name for name in views.columns if name.startswith(ATTRIBUTE)]:
        values = _first_values(views, given)
        for name in given:
            column = values[name] if are_final else _in_one_spelling(values[name])
            columns[name.removeprefix(ATTRIBUTE)] = column
    return _not_blank(columns)


def as_attempts(sessions: Sessions, views: pl.DataFrame) -> Sessions:
    """With their outcomes and the file's own ids. An attempt at a task is never still open."""
    if names := [name for name in views.columns if name.startswith(OWN_ID)]:
        ids = _first_values(views, names)
        own_ids = _not_blank({name.removeprefix(OWN_ID): ids[name] for name in names})
        sessions = replace(sessions, own_ids=own_ids)
    if "outcome" in views.columns:
        outcomes = _first_values(views, ["outcome"])["outcome"].fill_null(UNKNOWN)
        sessions = replace(sessions, outcomes=outcomes.to_numpy())
    is_stored = "still_open" in views.columns
    return replace(sessions, still_open=None) if sessions.is_study and not is_stored else sessions


def _first_values(views: pl.DataFrame, names: list[str]) -> pl.DataFrame:
    by_session = views.group_by(pl.col("first").cum_sum(), maintain_order=True)
    return by_session.agg(pl.col(names).first(ignore_nulls=True))


def _not_blank(columns: dict[str, pl.Series]) -> dict[str, Attribute]:
    attributes = {name: Attribute(*encoded(column)) for name, column in columns.items()}
    return {name: found for name, found in attributes.items() if found.values != ("",)}


def _in_one_spelling(column: pl.Series) -> pl.Series:
    """Values that differ only in letter case take their commonest spelling."""
    spellings = tally(column).sort("count", "text", descending=[True, False])
    commonest = pl.col("text").first().over(pl.col("text").str.to_lowercase())
    best = spellings.select(commonest).to_series()
    if best.equals(spellings["text"]):
        return column
    return per_distinct(column, lambda texts: texts.replace(spellings["text"], best))
