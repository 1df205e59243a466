"""The settings for making sessions, and for choosing among them."""

import ipaddress
from typing import Annotated

from msgspec import Meta

from navcore.core.errors import InputError
from navcore.core.settings.section import Section

Text = Annotated[str, Meta(pattern=r"\S")]


def address_range(text: str) -> ipaddress.IPv4Network | ipaddress.IPv6Network:
    try:
        return ipaddress.ip_network(str(text).strip(), strict=False)
    except ValueError as error:
        raise InputError(
            f"{text} is neither an address nor a range such as 192.0.2.0/24."
        ) from error


class SessionSettings(Section, frozen=True):
    timeout_minutes: Annotated[float, Meta(gt=0, le=525_600)] = 30.0
    reload_seconds: Annotated[float, Meta(ge=0, le=86_400)] = 30.0
    drop_duplicates: bool = True
    drop_other_events: bool = True
    drop_other_methods: bool = True
    drop_assets: bool = True
    drop_feeds: bool = True
    drop_prefetches: bool = True
    drop_background: bool = True
    drop_redirects: bool = True
    drop_errors: bool = True
    drop_named_robots: bool = True
    drop_robots_txt_readers: bool = True
    drop_inhuman_rates: bool = True
    drop_clockwork: bool = True
    drop_rotating_agents: bool = True
    drop_scanners: bool = True
    drop_referrer_spam: bool = True
    drop_assetless: bool = True
    drop_staff: bool = False
    complete_paths: bool = True
    actions_in_paths: bool = False
    # Addresses or ranges; sites; parts of agents; pages with those below them, where * is any text.
    exclude_addresses: tuple[str, ...] = ()
    exclude_referrers: tuple[Text, ...] = ()
    exclude_agents: tuple[Text, ...] = ()
    exclude_pages: tuple[Text, ...] = ()
    # A visitor who is shown one of these pages, or who comes from one of these ranges, is staff.
    staff_pages: tuple[Text, ...] = ("/wp-admin", "/admin", "/administrator")
    staff_addresses: tuple[str, ...] = ()
    detect_routing: bool = True
    routing_parameters: tuple[str, ...] = ()
    group_ids: bool = True
    # Pairs of a regular expression and the name for the pages that it matches.
    page_rules: tuple[tuple[str, str], ...] = ()
    # Above 0, a page is cut down to this many segments of its path.
    section_depth: Annotated[int, Meta(ge=0, le=10)] = 0

    def __post_init__(self) -> None:
        for text in (*self.exclude_addresses, *self.staff_addresses):
            address_range(text)


class PrivacySettings(Section, frozen=True):
    # Columns that reports and exports may show, beside those that are known to be harmless.
    shared_columns: tuple[str, ...] = ()
