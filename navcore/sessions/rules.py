"""Which records are page views by people. Each other record is dropped for exactly one reason."""

from collections.abc import Callable, Iterator

import polars as pl

from navcore.ingest.records import per_distinct
from navcore.sessions import agents, urls
from navcore.settings import SessionSettings


def page_views(
    events: pl.DataFrame, settings: SessionSettings
) -> tuple[pl.DataFrame, dict[str, int]]:
    """The events that pass every rule, and how many each rule was the first to drop."""
    kept = pl.repeat(True, len(events), eager=True)
    dropped = {}
    for reason, rule in _rules(events, settings):
        caught = kept & events.select(rule.fill_null(False)).to_series()
        dropped[reason] = int(caught.sum())
        kept &= ~caught
    return events.filter(kept), dropped


def _rules(events: pl.DataFrame, settings: SessionSettings) -> Iterator[tuple[str, pl.Expr]]:
    has = events.columns.__contains__

    def where(column: str, test: Callable[[pl.Series], pl.Series]) -> pl.Expr:
        return pl.lit(per_distinct(events[column].fill_null(""), test))

    if has("is_view"):
        yield "not a page view event", ~pl.col("is_view")
    owners = [name for name in ("visitor", "session") if has(name)]
    yield "no visitor", pl.all_horizontal(pl.col(owners).is_null())
    if has("method"):
        yield "not a GET request", (pl.col("method") != "GET") | pl.col("url").is_null()
    if settings.drop_assets:
        yield "asset", where("url", urls.is_asset)
        yield "feed or API call", where("url", urls.is_feed_or_api)
    if has("status"):
        status = pl.col("status")
        yield "redirect", status.is_between(300, 399) & (status != 304)
        if settings.drop_errors:
            yield "error", ~status.is_between(200, 399)
    if settings.drop_robots:
        if has("agent"):
            yield "named robot", where("agent", agents.is_named_robot)
        if has("visitor"):
            readers = events.filter(where("url", urls.is_robots_file))["visitor"]
            yield "visitor read robots.txt", pl.col("visitor").is_in(readers.implode())
