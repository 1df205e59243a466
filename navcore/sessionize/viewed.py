"""The tables of views, actions and errors as Sessions, with nothing left that names a visitor."""

from dataclasses import replace

import numpy as np
import polars as pl

from navcore.core.arrays import Bools, Ints, row_numbers
from navcore.core.occurrences import ACTION_KINDS, Actions, Errors
from navcore.core.sessions import Sessions
from navcore.core.settings.sessions import SessionSettings
from navcore.core.texts import Coded, without_unused
from navcore.ingest.io.categories import per_distinct, tally
from navcore.sessionize import masking
from navcore.sessionize.dataset import Routes
from navcore.sessionize.page_urls import encoded, page_urls
from navcore.sessionize.personal_paths import without_personal_segments

# A log has no column for what an order was worth, but the address of its form may say it.
_VALUE_IN_QUERY = r"[?&](?:value|total|revenue|amount)=([0-9]{1,12}(?:\.[0-9]+)?)(?:&|$)"


def viewed_sessions(
    views: pl.DataFrame,
    actions: pl.DataFrame,
    errors: pl.DataFrame,
    settings: SessionSettings,
    routes: Routes,
) -> tuple[Sessions, Routes]:
    """The sessions, still without attributes, and the routes in use."""
    has = views.columns.__contains__
    offsets = np.append(views["first"].arg_true().to_numpy(), len(views)).astype(np.int64)
    session_index = row_numbers(offsets)
    page_ids, pages, routes = page_urls(views, settings, routes)
    visitors = np.arange(len(offsets) - 1)
    if has("visitor"):
        visitors = views["visitor"].gather(offsets[:-1]).rank("dense").to_numpy().astype(np.int64)
    seen_before = _seen_before(page_ids, session_index, visitors)

    as_routed = settings.changed(detect_routing=False)
    named = [(page_ids, pages), *(page_urls(t, as_routed, routes)[:2] for t in (actions, errors))]
    met_in = [np.arange(len(views)), actions["view"].to_numpy(), errors["view"].to_numpy()]
    visits = [
        _visits(urls, visitors[session_index[rows]], seen_before[rows])
        for urls, rows in zip(named, met_in, strict=True)
    ]
    accounts = tally(views["user"])["text"] if has("user") else pl.Series(dtype=pl.String)
    masked = without_personal_segments(pl.concat(visits), accounts)
    page_names, targets, broken = (
        masked.slice(sum(map(len, visits[:number])), len(part))
        for number, part in enumerate(visits)
    )
    sessions = Sessions(
        page_ids,
        offsets,
        pages,
        views["time"].to_numpy() if has("time") else None,
        inserted=views["inserted"].to_numpy(),
        actions=_actions(actions, targets.gather(named[1][0])),
        errors=Errors(
            met_in[2],
            *encoded(broken.gather(named[2][0])),
            *(errors[name].to_numpy() for name in ("status", "is_asset", "is_entry")),
        ),
        seen_before=seen_before,
    )
    sessions = sessions.renamed(page_names.to_list())
    return _with_values_of_views(sessions, views["value"]) if has("value") else sessions, routes


def _with_values_of_views(sessions: Sessions, values: pl.Series) -> Sessions:
    """A view that has a value, as a purchase among plain events does, is an action of that name."""
    worth = values.fill_null(0).to_numpy()
    views = np.flatnonzero((worth != 0) & sessions.requested)
    if not len(views):
        return sessions
    own = Actions(
        views,
        *without_unused(sessions.page_ids[views], sessions.pages),
        np.full(len(views), ACTION_KINDS.index("event")),
        worth[views],
        np.zeros_like(views) if sessions.times is None else sessions.times[views],
    )
    both = Actions.stacked([own, sessions.actions], [0, 0])
    order = np.argsort(both.views, kind="stable")
    columns = {name: column[order] for name, column in both.arrays.items()}
    return replace(sessions, actions=Actions(names=both.names, **columns))


def _seen_before(page_ids: Ints, session_index: Ints, visitors: Ints) -> Bools:
    seen = np.zeros(len(page_ids), np.bool_)
    views = np.flatnonzero((np.bincount(visitors)[visitors] > 1).take(session_index))
    if len(views):
        sessions = session_index.take(views)
        pairs = pl.Series(visitors.take(sessions) << 32 | page_ids.take(views))
        in_session = pl.Series(sessions << 32 | page_ids.take(views))
        # A session's first view of a page decides for its later ones.
        repeats = ~pairs.is_first_distinct() & in_session.is_first_distinct()
        seen[views] = in_session.is_in(in_session.filter(repeats).implode()).to_numpy()
    return seen


def _visits(urls: Coded, visitors: Ints, seen_before: Bools) -> pl.DataFrame:
    ids, paths = urls
    lowest, highest = np.full(len(paths), 2**62), np.zeros(len(paths), np.int64)
    np.minimum.at(lowest, ids, visitors)
    np.maximum.at(highest, ids, visitors)
    returned = np.bincount(ids[seen_before], minlength=len(paths)) > 0
    columns = {"lowest": lowest, "highest": highest, "returned": returned}
    return pl.DataFrame({"path": pl.Series(paths, dtype=pl.String), **columns})


def _actions(table: pl.DataFrame, targets: pl.Series) -> Actions:
    """A form or a download is named by a verb, a space and its URL."""
    if table.is_empty():
        return Actions()
    blank = pl.repeat(None, len(table), dtype=pl.String, eager=True)
    kinds = table["kind"]
    verbs = table.get_column("method", default=blank).cast(pl.String)
    verbs = verbs.zip_with(kinds == ACTION_KINDS.index("form"), pl.Series(["Download"]))
    events = per_distinct(table.get_column("event", default=blank), masking.without_private_parts)
    in_query = table.get_column("url", default=blank).cast(pl.String).str.extract(_VALUE_IN_QUERY)
    values = table.get_column("value", default=in_query).cast(pl.Float64)
    return Actions(
        table["view"].to_numpy(),
        *encoded(events.zip_with(kinds == ACTION_KINDS.index("event"), verbs + " " + targets)),
        kinds.to_numpy(),
        values.fill_null(np.nan).to_numpy(),
        table["time"].to_numpy(),
    )
