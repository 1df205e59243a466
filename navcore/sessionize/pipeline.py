"""Records to sessions: the rules, the cut, and the assembly of what is left."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from navcore.core.arrays import Bools, offsets_of
from navcore.core.ledger import REASONS, Ledger, NoPageViewError
from navcore.core.sessions import Attribute, Sessions
from navcore.core.settings.sessions import SessionSettings
from navcore.core.threads import both
from navcore.ingest.records import MOST_EXAMPLES, Inventory, Records
from navcore.sessionize import sources, splitting
from navcore.sessionize.attributes import as_attempts, session_attributes
from navcore.sessionize.census import Census
from navcore.sessionize.dataset import Dataset, PageNames, Routes
from navcore.sessionize.export import exported_actions, exported_errors
from navcore.sessionize.notes import notes_on_log
from navcore.sessionize.page_names import fit_page_names
from navcore.sessionize.page_urls import encoded, page_urls
from navcore.sessionize.rules import Cut, Partition
from navcore.sessionize.timeline import FILE
from navcore.sessionize.viewed import viewed_sessions


def sessionize(records: Records, settings: SessionSettings, routes: Routes = ()) -> Dataset:
    """Raises NoPageViewError if the rules leave nothing."""
    if records.inventory.ready_made:
        return ready_made(records, settings, routes)
    partition = Partition(records.events, records.inventory, settings)
    census = partition.census()
    cut = partition.cut(census)
    del partition
    return assemble([cut], census, records.inventory, settings, routes)


def ready_made(records: Records, settings: SessionSettings, routes: Routes) -> Dataset:
    """Sequences and exports are sessions already, and no rule applies to them."""
    inventory, has = records.inventory, records.events.columns.__contains__
    first = pl.any_horizontal(key.ne_missing(key.shift()) for key in (FILE, pl.col("session")))
    views = records.events.with_columns(first=first)
    is_export = has("still_open")
    if is_export:
        page_ids, pages = encoded(views["url"])
    else:
        page_ids, pages, routes = page_urls(views, settings, routes, are_events=False)
    offsets = np.append(views["first"].arg_true().to_numpy(), len(views)).astype(np.int64)
    sessions = Sessions(
        page_ids,
        offsets,
        pages,
        views["time"].to_numpy() if has("time") else None,
        session_attributes(views, [], are_final=is_export),
        inventory.in_click_order,
        views["still_open"].gather(offsets[1:] - 1).to_numpy() if is_export else None,
        views["inserted"].fill_null(False).to_numpy() if has("inserted") else None,
        exported_actions(views),
        exported_errors(views),
    )
    # Each view is a record here, whether or not it was once inserted.
    ledger = _ledger([], inventory, len(views), 0)
    return Dataset(
        as_attempts(sessions, views),
        "export" if is_export else "sequences",
        ledger,
        inventory.plans,
        PageNames(),
        routes,
    )


def assemble(
    cuts: Sequence[Cut],
    census: Census,
    inventory: Inventory,
    settings: SessionSettings,
    routes: Routes,
) -> Dataset:
    """Join the partitions' sessions."""
    pieces = [piece for cut in cuts for piece in cut.pieces]
    views = pl.concat((piece.views for piece in pieces), rechunk=True)
    inserted = int(views["inserted"].sum())
    ledger = _ledger(cuts, inventory, len(views) - inserted, inserted)
    if views.is_empty():
        raise NoPageViewError(ledger)
    order = splitting.order_of_start(views)
    views = views[order.astype(np.uint32)]
    rows = np.empty_like(order)
    rows[order] = np.arange(len(order))
    starts = offsets_of(np.array([len(piece.views) for piece in pieces]))

    def in_order(tables: Sequence[pl.DataFrame]) -> pl.DataFrame:
        moved = (
            table.with_columns(view=rows[table["view"].to_numpy() + start])
            for table, start in zip(tables, starts, strict=False)
        )
        return pl.concat(moved).sort("view", maintain_order=True)

    def described() -> tuple[dict[str, Attribute], tuple[str, ...], Bools | None]:
        own_sites = _own_sites(views, census)
        return (
            session_attributes(views, own_sites, are_final=False),
            tuple(notes_on_log(views, inventory.read, census, own_sites)),
            splitting.still_open(views, census.moments, settings)
            if "time" in views.columns
            else None,
        )

    actions, errors = (
        in_order([piece.actions for piece in pieces]),
        in_order([piece.errors for piece in pieces]),
    )
    (sessions, routes), (attributes, notes, still_open) = both(
        lambda: viewed_sessions(views, actions, errors, settings, routes), described
    )
    sessions = replace(
        sessions,
        attributes=attributes,
        in_click_order=inventory.in_click_order,
        still_open=still_open,
    )
    return Dataset(
        as_attempts(sessions, views),
        "events",
        ledger,
        inventory.plans,
        fit_page_names(sessions, ignores_case=inventory.ignores_case),
        routes,
        notes,
        np.concatenate([piece.gaps for piece in pieces]),
    )


def _own_sites(views: pl.DataFrame, census: Census) -> list[str]:
    if "referrer" not in views.columns:
        return []
    return census.own_sites or sources.usual_sites(views["referrer"].filter(~views["first"]))


def _ledger(cuts: Sequence[Cut], inventory: Inventory, kept: int, inserted: int) -> Ledger:
    counts: Counter[str] = sum((Counter(cut.dropped) for cut in cuts), Counter())
    dropped = {reason: counts[reason] for reason in REASONS if counts[reason]}
    examples = {"unreadable": inventory.unreadable_examples}
    for reason in dropped:
        records = pl.concat(cut.examples[reason] for cut in cuts if reason in cut.examples)
        fields = [
            name
            for name in ("time", "event", "method", "url", "status", "agent")
            if name in records.columns
        ]
        records = (
            records.sort("row")
            .head(MOST_EXAMPLES)
            .with_columns(pl.col("^time$").cast(pl.Datetime("us")).dt.to_string("%F %T"))
        )
        examples[reason] = tuple(
            records.select(
                pl.concat_str(fields, separator=" ", ignore_nulls=True).str.head(500)
            ).to_series()
        )
    return Ledger(inventory.read, kept, dropped, inventory.unreadable, examples, inserted)
