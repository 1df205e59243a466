"""Who made each request of an access log, and to which site. Functions take distinct texts."""

import polars as pl

from navcore.ingest.formats.requests import PRIVATE_ADDRESS, first_address

# Whatever a log collector put in front, then a virtual host or a forwarded list, the client, the
# identity (all but always a dash) and the user.
_WHO = r"^(?:.*? )??(?:(?<before>[^\s,]+(?:, ?[^\s,]+)*) )??(?<client>[^\s,]+(?:, ?[^\s,]+)*) - .+$"
_FORWARDED_IN_BRACKETS = r"\S+ \(([\da-fA-F][^)]*)\) "
_WHO_WITH_IDENTITY = r"^(?<client>\S+) \S+ \S+$"
_HOST_NAME = r"^(?i:[a-z0-9-]+\.)*(?i:[a-z][a-z0-9-]*)(:\d+)?$"
# An upstream server, which some formats log where others log the forwarded address.
_UPSTREAM = r"^(10|127|172|192\.168)\.[\d.]+:\d+$"


def in_front(who: pl.Series) -> pl.DataFrame:
    """`host` and `client`, from what stands before the time."""
    if who.str.contains(r"^[\w.-]+ - -$").all():
        return pl.select(host=pl.lit(None, pl.String), client=who.str.head(-4))
    who = who.str.replace(" (-) ", " ", literal=True).str.replace(_FORWARDED_IN_BRACKETS, "$1 ")
    parts = who.str.extract_groups(_WHO).struct
    before = parts["before"]
    client = (
        parts["client"]
        .fill_null(who.str.extract(_WHO_WITH_IDENTITY))
        .str.replace(r"^\S*[g-z]\S*:(\d+\.)", "$1")
    )
    # An address in front is the client's, unless it has a port or is the only private one.
    forwarded = first_address(before.str.replace(r"^[\d.]+:\d+$", ""))
    is_server = is_private(forwarded) & ~is_private(client)
    host = before.zip_with(forwarded.is_null(), client)
    return pl.select(
        host=pl.when(host.str.contains(_HOST_NAME)).then(host),
        client=pl.coalesce(pl.when(~is_server).then(forwarded), first_address(client), client),
    )


def after_agent(texts: pl.Series) -> pl.DataFrame:
    """`host` and `client`, from a field that may list forwarded addresses or name the site."""
    is_site = texts.str.contains(_HOST_NAME) & texts.str.contains(r"\.[a-z]{2,}(:\d+)?$")
    return pl.select(
        host=pl.when(is_site).then(texts), client=first_address(texts.str.replace(_UPSTREAM, ""))
    )


def is_private(addresses: pl.Series) -> pl.Series:
    return addresses.str.contains(PRIVATE_ADDRESS).fill_null(False)
