"""What the owner of the site leaves out, and who is staff. Each function takes distinct texts."""

import ipaddress
from collections.abc import Sequence

import polars as pl

from navcore.core.settings.sessions import address_range


def in_ranges(addresses: pl.Series, ranges: Sequence[str]) -> pl.Series:
    networks = [address_range(text) for text in ranges]
    # Python reads only the addresses that start like one of the ranges.
    starts = [
        "".join(
            f"{byte}\\."
            for byte in network.network_address.packed[: min(network.prefixlen // 8, 3)]
        )
        if network.version == 4
        else ".*:"
        for network in networks
    ]
    candidates = addresses.str.contains(f"(?i)^(::ffff:)?({'|'.join(starts)})").arg_true()

    def is_inside(text: str) -> bool:
        try:
            address = ipaddress.ip_address(text.lower().removeprefix("::ffff:"))
        except ValueError:  # a host's name
            return False
        return any(address in network for network in networks)

    found = pl.Series(map(is_inside, addresses.gather(candidates)), dtype=pl.Boolean)
    return pl.repeat(False, len(addresses), eager=True).scatter(candidates, found)


def agents_with(agents: pl.Series, parts: Sequence[str]) -> pl.Series:
    return agents.str.contains_any(list(parts), ascii_case_insensitive=True)


def on_sites(hosts: pl.Series, sites: Sequence[str]) -> pl.Series:
    """A site, given as a name or a URL, includes its subdomains."""
    names = (site.lower().split("//")[-1].split("/")[0].removeprefix("www.") for site in sites)
    return hosts.str.contains(rf"(^|\.)({'|'.join(map(_with_wildcards, names))})$")


def under_pages(paths: pl.Series, pages: Sequence[str]) -> pl.Series:
    """A page includes those below it, but the home page does not. `paths` are in lower case."""
    patterns = (_with_wildcards("/" + page.lower().strip("/")) for page in pages)
    return paths.str.contains(f"^({'|'.join(patterns)})(/|$)")


def _with_wildcards(text: str) -> str:
    return ".*".join(map(pl.escape_regex, text.split("*")))
