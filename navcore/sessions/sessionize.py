"""Order page views by visitor and time, and cut them into sessions."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from navcore.arrays import Ints
from navcore.errors import InputError
from navcore.ingest.records import ATTRIBUTE, Records, new_categories, per_distinct
from navcore.sessions import agents, referrers, rules, urls
from navcore.sessions.ledger import Ledger
from navcore.sessions.model import Attribute, Sessions
from navcore.settings import SessionSettings
from navcore.wording import counted, listed

_SECOND = 1_000_000
_YEAR = 365 * 86_400 * _SECOND
# After this many new sessions within one timeout, a whole timeout of silence is no quiet spell.
_ARRIVALS_BEFORE_A_BREAK = 15


@dataclass(frozen=True)
class Loaded:
    """Sessions, with the account of the records they were made from."""

    sessions: Sessions
    ledger: Ledger
    formats: tuple[str, ...]
    # What the analyst should know before trusting the sessions.
    notes: tuple[str, ...]

    @property
    def sentence(self) -> str:
        sessions = self.sessions
        return (
            f"{counted(len(sessions), 'session')} with {counted(sessions.page_views, 'view')} of "
            f"{counted(len(sessions.pages), 'page')}, from {counted(self.ledger.read, 'record')} "
            f"({listed(self.formats)})."
        )


def sessionize(records: Records, settings: SessionSettings) -> Loaded:
    """Raises InputError, with the reasons, if the rules leave no page view."""
    dropped = {"repeated in another file": records.overlapping}
    if records.ready_made:
        views = records.events.with_columns(first=_changes("file", "session"), page="url")
    else:
        views, by_rule = rules.page_views(records.events, settings)
        dropped |= by_rule
        if views.is_empty():
            causes = ", ".join(f"{reason} ({n:,})" for reason, n in dropped.items() if n)
            raise InputError(f"No page view is left. Every record was dropped: {causes}.")
        ordered = _cut(views, settings)
        views = _by_start(_without_reloads(ordered, settings))
        views = views.with_columns(page=_labels(views))
        if "time" in views.columns:
            views = views.with_columns(still_open=_near_a_break(views, records, settings))
        dropped["reload"] = len(ordered) - len(views)
    ledger = Ledger(len(views), {why: n for why, n in dropped.items() if n}, records.unreadable)
    return Loaded(_sessions(views, records.in_click_order), ledger, records.formats, ())


def _changes(*columns: str) -> pl.Expr:
    changed = (pl.col(name).ne_missing(pl.col(name).shift()) for name in columns)
    return pl.any_horizontal(pl.int_range(pl.len()) == 0, *changed)


def _cut(views: pl.DataFrame, settings: SessionSettings) -> pl.DataFrame:
    """Sort the views, and mark the first of each session."""
    has = views.columns.__contains__
    # Without times, ids such as 1, 2, 3 start again in every file.
    owner = [name for name in ("visitor", "session") if has(name)] + ["file"] * (not has("time"))
    order = [name for name in ("time", "step") if has(name)]
    first = _changes(*owner)
    if has("time"):
        timed_out = pl.col("time").diff() > round(settings.timeout_minutes * 60 * _SECOND)
        first |= (timed_out & pl.col("session").is_null()) if has("session") else timed_out
    ordered = views.with_row_index("row").sort(*owner, *order, "row")
    return ordered.with_columns(first=first)


def _without_reloads(views: pl.DataFrame, settings: SessionSettings) -> pl.DataFrame:
    if "time" not in views.columns or not settings.reload_seconds:
        return views
    same = ~_changes(*(name for name in ("url", "host") if name in views.columns))
    soon = pl.col("time").diff() <= round(settings.reload_seconds * _SECOND)
    return views.filter(~(same & soon & ~pl.col("first") & per_distinct(views["url"], urls.is_url)))


def _by_start(views: pl.DataFrame) -> pl.DataFrame:
    """Put sessions in the order they began, so that the result does not depend on hashes."""
    keys = [name for name in ("time", "row") if name in views.columns]
    starts = [pl.when("first").then(key).forward_fill() for key in keys]
    return views.sort(starts, maintain_order=True)


def _near_a_break(views: pl.DataFrame, records: Records, settings: SessionSettings) -> pl.Series:
    """For each view, whether the log ends or breaks off less than one timeout later."""
    timeout = round(settings.timeout_minutes * 60 * _SECOND)
    logged = np.sort(records.events["time"].to_numpy())
    if logged[-1] < _YEAR:  # stopwatch times, as usability tools write them
        return pl.repeat(False, len(views), eager=True)
    silences = logged[:-1][np.diff(logged) > timeout]
    starts = views["time"].filter(views["first"]).to_numpy()
    arrivals = np.searchsorted(starts, silences, "right") - np.searchsorted(
        starts, silences - timeout
    )
    breaks = np.append(silences[arrivals >= _ARRIVALS_BEFORE_A_BREAK], logged[-1])
    times = views["time"].to_numpy()
    return pl.Series(breaks[np.searchsorted(breaks, times)] - times < timeout)


def _labels(views: pl.DataFrame) -> pl.Series:
    """Page names, with the host in front only where the data holds several sites."""
    labels = per_distinct(views["url"], urls.page_labels)
    hosts = per_distinct(views["url"], urls.hosts)
    if "host" in views.columns:
        served = per_distinct(views["host"].fill_null(""), urls.site_names)
        hosts = served.zip_with(served != "", hosts)
    # A stray request for another site, as proxy scanners send, does not make a second site.
    named = hosts.filter(hosts != "")
    if named.n_unique() > 1 and len(named) * 2 > len(hosts):
        labels = hosts + labels
    return labels.cast(new_categories())


def _sessions(views: pl.DataFrame, in_click_order: bool) -> Sessions:
    is_first = views["first"]
    columns = {}
    if "agent" in views.columns:
        columns["device"] = per_distinct(
            views["agent"].filter(is_first).fill_null(""), agents.devices
        )
    if "referrer" in views.columns and views.select((pl.col("referrer") != "").any()).item():
        columns["source"] = referrers.traffic_sources(views["referrer"].fill_null(""), is_first)
    given = [name for name in views.columns if name.startswith(ATTRIBUTE)]
    if given:
        by_session = views.group_by(pl.col("first").cum_sum(), maintain_order=True)
        values = by_session.agg(pl.col(given).first(ignore_nulls=True))
        columns |= {name.removeprefix(ATTRIBUTE): values[name] for name in given}
    attributes = {name: Attribute(*_encoded(column)) for name, column in columns.items()}
    page_ids, pages = _encoded(views["page"])
    offsets = np.append(is_first.arg_true().to_numpy(), len(views)).astype(np.int64)
    return Sessions(
        page_ids,
        offsets,
        pages,
        views["time"].to_numpy() if "time" in views.columns else None,
        {name: found for name, found in attributes.items() if found.values != ("",)},
        in_click_order,
        views["still_open"].gather(offsets[1:] - 1).to_numpy()
        if "still_open" in views.columns
        else None,
    )


def _encoded(column: pl.Series) -> tuple[Ints, tuple[str, ...]]:
    """Codes into the sorted distinct texts. An accent is the same however it was composed."""
    values: list[str] = []

    def ranks(texts: pl.Series) -> pl.Series:
        texts = texts.str.normalize("NFC")
        values.extend(texts.unique().sort())
        return texts.rank("dense").cast(pl.Int32) - 1

    if column.dtype == pl.String:
        column = column.cast(new_categories())
    return per_distinct(column.fill_null(""), ranks).to_numpy(), tuple(values)
