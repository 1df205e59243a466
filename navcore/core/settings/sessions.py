"""The settings for making sessions, and for choosing among them."""

from datetime import date
from typing import Annotated

from msgspec import Meta

from navcore.core.settings.section import Section


class SessionSettings(Section, frozen=True):
    timeout_minutes: Annotated[float, Meta(gt=0, le=525_600)] = 30.0
    reload_seconds: Annotated[float, Meta(ge=0, le=86_400)] = 30.0
    drop_duplicates: bool = True
    drop_other_events: bool = True
    drop_other_methods: bool = True
    drop_assets: bool = True
    drop_feeds: bool = True
    drop_prefetches: bool = True
    drop_redirects: bool = True
    drop_errors: bool = True
    drop_named_robots: bool = True
    drop_robots_txt_readers: bool = True
    drop_inhuman_rates: bool = True
    drop_clockwork: bool = True
    drop_assetless: bool = True
    detect_routing: bool = True
    routing_parameters: tuple[str, ...] = ()
    group_ids: bool = True
    # Pairs of a regular expression and the name for the pages that it matches.
    page_rules: tuple[tuple[str, str], ...] = ()
    # Above 0, a page is cut down to this many segments of its path.
    section_depth: Annotated[int, Meta(ge=0, le=10)] = 0


class PrivacySettings(Section, frozen=True):
    # Columns that reports and exports may show, beside those that are known to be harmless.
    shared_columns: tuple[str, ...] = ()


class SegmentSettings(Section, frozen=True):
    """Which sessions are analysed. Days are in UTC, and both are included."""

    first_day: date = date.min
    last_day: date = date.max
    visits_page: str = ""
    # Pairs of an attribute and the values that it may have.
    attributes: tuple[tuple[str, tuple[str, ...]], ...] = ()
