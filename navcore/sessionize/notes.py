"""What an analyst should know before trusting the sessions."""

from collections.abc import Iterator

import polars as pl

from navcore.core.sessions import Sessions
from navcore.core.wording import listed, percent
from navcore.ingest.formats import clients
from navcore.ingest.io.categories import tally
from navcore.sessionize.census import Census

# The busiest of the ranges that Cloudflare publishes.
_CLOUDFLARE = r"^(172\.(6[4-9]|7[01])|162\.15[89]|104\.(1[6-9]|2[0-7])|141\.101|108\.162)\."


def notes_on_log(
    views: pl.DataFrame, records: int, census: Census, own_sites: list[str]
) -> Iterator[str]:
    if "address" in views.columns and _is_behind_a_proxy(views, records):
        yield (
            "Nearly all views seem to come from a proxy's addresses, so visitors with the same "
            "browser are mixed into one, and may pass for a robot. "
            "Log the X-Forwarded-For header to keep them apart."
        )
    has_hosts = "host" in views.columns and views["host"].null_count() < len(views)
    has_hosts = has_hosts or views["url"].head(1).cast(pl.String).str.starts_with("http").all()
    counts = census.tables.get("sites")
    sites = []
    if counts is not None:
        # A site's other names, and its address, refer only a few requests.
        counts = counts.filter(pl.col("host").is_in(own_sites))
        sites = sorted(counts.filter(pl.col("requests") * 20 >= pl.col("requests").sum())["host"])
    if "address" in views.columns and len(sites) > 1 and not has_hosts:
        yield (
            f"This log seems to mix {listed(sites)} but names no host, so pages with the "
            "same path are merged. Log the virtual host to keep them apart."
        )


def notes_on_sessions(sessions: Sessions) -> Iterator[str]:
    if not sessions.in_click_order:
        yield (
            "The pages of each session are sorted, not in click order. Use this data to compare "
            "with the 2004 paper, not to study routes."
        )
    if open_sessions := len(sessions) - int(sessions.finished.sum()):
        yield (
            f"{percent(open_sessions / len(sessions))} of the sessions ({open_sessions:,}) end "
            "within one timeout of the end of the log, "
            "or of a gap in it. They may still be open, so they count in no exit rate or goal rate."
        )


def _is_behind_a_proxy(views: pl.DataFrame, records: int) -> bool:
    """The robot rules may have left few views of those who were mixed, so the records count."""
    sample = views["address"].gather_every(len(views) // 1000 + 1).cast(pl.String)
    if sample.str.contains(_CLOUDFLARE).sum() >= 0.8 * len(sample):
        return True
    counts = tally(views["address"]).top_k(4, by="count")
    if counts["count"].sum() < 0.9 * len(views):
        return False
    agents = views["agent"].n_unique() if "agent" in views.columns else 0
    is_private = clients.is_private(counts["text"]).all()
    return agents >= (2 if is_private else 5) * len(counts) or (is_private and records >= 200)
