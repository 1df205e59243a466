"""Records to sessions: the rules, the cut, and the assembly of what is left."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl

from navcore.core.arrays import Ints
from navcore.core.ledger import REASONS, Ledger, NoPageViewError
from navcore.core.sessions import Attribute, Sessions
from navcore.core.settings.sessions import SessionSettings
from navcore.core.threads import both
from navcore.ingest.io.categories import per_distinct
from navcore.ingest.records import ATTRIBUTE, MOST_EXAMPLES, Inventory, Records
from navcore.sessionize import agents, referrers, splitting
from navcore.sessionize.dataset import Dataset, Kind, PageNames, Routes
from navcore.sessionize.export import exported_actions, exported_errors
from navcore.sessionize.notes import notes_on_log
from navcore.sessionize.page_names import fit_page_names
from navcore.sessionize.page_urls import encoded, page_urls
from navcore.sessionize.rules import FilteredViews, LogStatistics, Partition


def sessionize(records: Records, settings: SessionSettings, routes: Routes = ()) -> Dataset:
    """Raises NoPageViewError if the rules leave nothing."""
    if records.inventory.layouts[0].ready_made:
        return assemble([ready_made_cut(records.events)], None, records.inventory, settings, routes)
    partition = Partition(records.events, records.inventory, settings).apply_rules()
    statistics = LogStatistics.total([partition.statistics])
    cut = splitting.cut_into_sessions(partition.judged(statistics, settings), settings)
    del partition
    return assemble([cut], statistics, records.inventory, settings, routes)


def ready_made_cut(events: pl.DataFrame) -> splitting.Cut:
    views = events.with_columns(first=splitting.changes(splitting.FILE, "session"))
    return splitting.Cut(FilteredViews(views, {}, {}), np.empty(0))


def assemble(
    cuts: Sequence[splitting.Cut],
    statistics: LogStatistics | None,
    inventory: Inventory,
    settings: SessionSettings,
    routes: Routes,
) -> Dataset:
    """Join the partitions' sessions. Ready-made sessions have no statistics."""
    ledger = _ledger([cut.filtered for cut in cuts], inventory)
    if not ledger.kept:
        raise NoPageViewError(ledger)
    views = pl.concat(cut.filtered.kept for cut in cuts)
    if statistics is not None:
        views = splitting.in_order_of_start(views)
        if "time" in views.columns:
            views = views.with_columns(
                still_open=splitting.near_a_break(views, statistics.moments, settings)
            )
    is_export = "still_open" in views.columns
    kind: Kind = "events" if statistics else "export" if is_export else "sequences"
    (page_ids, pages, routes), (attributes, notes) = both(
        lambda: page_urls(views, kind, settings, routes), lambda: _described(views)
    )
    sessions = _sessions(views, page_ids, pages, attributes, inventory)
    ignores_case = all(layout.ignores_case for layout in inventory.layouts)
    return Dataset(
        sessions,
        kind,
        ledger,
        inventory.plans,
        fit_page_names(sessions, ignores_case=ignores_case) if statistics else PageNames(),
        routes,
        tuple(notes),
        np.concatenate([cut.gaps for cut in cuts]),
    )


def _ledger(parts: Sequence[FilteredViews], inventory: Inventory) -> Ledger:
    counts: Counter[str] = sum((Counter(part.dropped) for part in parts), Counter())
    dropped = {reason: counts[reason] for reason in REASONS if counts[reason]}
    examples = {"unreadable": inventory.unreadable_examples}
    for reason in dropped:
        records = pl.concat(part.examples[reason] for part in parts if reason in part.examples)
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
    kept = sum(len(part.kept) for part in parts)
    return Ledger(inventory.read, kept, dropped, inventory.unreadable, examples)


def _described(views: pl.DataFrame) -> tuple[dict[str, Attribute], list[str]]:
    """The attributes of the sessions, and the notes on the log."""
    is_first, has = views["first"], views.columns.__contains__
    columns, sites = {}, []
    if has("agent"):
        columns["device"] = per_distinct(views["agent"].filter(is_first), agents.devices)
    if has("referrer") and views["referrer"].null_count() < len(views):
        sites = referrers.own_sites(views["referrer"].filter(~is_first))
        columns["source"] = referrers.traffic_sources(views["referrer"].filter(is_first), sites)
    if given := [name for name in views.columns if name.startswith(ATTRIBUTE)]:
        by_session = views.group_by(pl.col("first").cum_sum(), maintain_order=True)
        values = by_session.agg(pl.col(given).first(ignore_nulls=True))
        columns |= {name.removeprefix(ATTRIBUTE): values[name] for name in given}
    attributes = {name: Attribute(*encoded(column)) for name, column in columns.items()}
    known = {name: found for name, found in attributes.items() if found.values != ("",)}
    return known, list(notes_on_log(views, sites))


def _sessions(
    views: pl.DataFrame,
    page_ids: Ints,
    pages: tuple[str, ...],
    attributes: dict[str, Attribute],
    inventory: Inventory,
) -> Sessions:
    has = views.columns.__contains__
    offsets = np.append(views["first"].arg_true().to_numpy(), len(views)).astype(np.int64)
    return Sessions(
        page_ids,
        offsets,
        pages,
        views["time"].to_numpy() if has("time") else None,
        attributes,
        all(layout.in_click_order for layout in inventory.layouts),
        views["still_open"].gather(offsets[1:] - 1).to_numpy() if has("still_open") else None,
        views["inserted"].fill_null(False).to_numpy() if has("inserted") else None,
        exported_actions(views),
        exported_errors(views),
    )
