"""What vendors call their fields. A preset's fields are never displaced by a customer's own.

Names are compared without case and punctuation. Within a role, later ones fill in for earlier ones.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import unquote

import polars as pl


@dataclass(frozen=True)
class Preset:
    title: str
    # A file is the vendor's if it has all the fields of one of these lists.
    marks: tuple[str, ...] = ()
    # Other roles go by the usual names, among the fields at the top level.
    roles: dict[str, str] = field(default_factory=dict)
    # Fields that few records have, so that a sample may miss them.
    rare: str = ""
    # A pattern for the customer's own fields, which may become attributes.
    own_fields: str = "^$"
    decoders: dict[str, str] = field(default_factory=dict)
    is_utc: bool = False
    ignores_case: bool = False


def _inside(container: str, names: str) -> str:
    return ", ".join(f"{container}.{name}" for name in names.split(", "))


def _anywhere(container: str, names: str) -> str:
    """Flat exports keep or drop the name of the object."""
    return f"{_inside(container, names)}, {names}"


_OWN_PROPERTIES = r"^[^.$]+$|^((event|user)_)?properties\.(?!mp_)[^.$\[]+$"
_CADDY_HEADERS = "Sec-Purpose, Purpose, X-Moz, Sec-Fetch-Dest, Referer"

PRESETS = (
    Preset(
        "GA4 export",
        ("user_pseudo_id, event_name, event_timestamp",),
        {
            "page": _anywhere(
                "event_params", "page_location, page_path, firebase_screen, firebase_screen_class"
            ),
            "event": "event_name",
            "time": "event_timestamp",
            "visitor": "user_pseudo_id, user_id",
            "session": _anywhere("event_params", "ga_session_id"),
            "step": _anywhere(
                "event_params", "batch_page_id, batch_ordering_id, batch_event_index"
            ),
            "referrer": _anywhere("event_params", "page_referrer"),
            "value": "ecommerce.purchase_revenue, event_params.value, event_value_in_usd",
        },
        rare="event_params.firebase_screen, event_params.firebase_screen_class, event_params.value",
        own_fields=r"^(?!event_|user_|is_active)[^.]+$",
    ),
    Preset(
        "PostHog export",
        ("event, distinct_id, timestamp",),
        {
            "page": _anywhere("properties", "$current_url, $pathname, $screen_name"),
            "event": "event",
            "time": "timestamp",
            "visitor": "properties.$device_id, $device_id, person_id, distinct_id",
            "alias": _anywhere("properties", "$anon_distinct_id"),
            "session": _anywhere("properties", "$session_id"),
            "identity": "properties.$insert_id, uuid",
            "referrer": _anywhere("properties", "$referrer"),
            "agent": _anywhere("properties", "$raw_user_agent"),
            "value": _inside("properties", "revenue, value, amount, price"),
        },
        rare=_inside("properties", "$screen_name, $anon_distinct_id, revenue, value"),
        own_fields=_OWN_PROPERTIES,
    ),
    Preset(
        "Mixpanel export",
        ("event, properties.distinct_id, properties.time",),
        {
            "page": _inside("properties", "$current_url, current_url_path, $screen_name"),
            "event": "event",
            "time": "properties.time",
            "visitor": _inside("properties", "$device_id, distinct_id"),
            "alias": _inside("properties", "$anon_id, $anon_distinct_id"),
            "identity": "properties.$insert_id",
            "referrer": "properties.$referrer",
            "value": _inside("properties", "revenue, value, $amount, amount, price"),
        },
        rare=_inside("properties", "$anon_id, revenue, value"),
        own_fields=_OWN_PROPERTIES,
    ),
    Preset(
        "Amplitude export",
        ("amplitude_id, event_type, event_time",),
        {
            "page": _inside(
                "event_properties",
                "[Amplitude] Page Location, [Amplitude] Page URL, [Amplitude] Page Path, "
                "[Amplitude] Screen Name",
            ),
            "event": "event_type",
            "time": "event_time",
            "visitor": "device_id, amplitude_id",
            "session": "session_id",
            "identity": "$insert_id, uuid",
            "value": _inside("event_properties", "$revenue, revenue, value"),
        },
        rare="event_properties.$revenue",
        own_fields=r"^(event|user)_properties\.[^.$\[]+$|^(language|os_name|paying)$",
        is_utc=True,
    ),
    Preset(
        "Segment export",
        ("type, anonymousId",),
        {
            "page": "context.page.url, context.page.path, properties.url, properties.path, name",
            "event": "event, type",
            "time": "timestamp, originalTimestamp",
            "visitor": "anonymousId, userId",
            "identity": "messageId",
            "referrer": "context.page.referrer",
            "agent": "context.userAgent",
            "value": _inside("properties", "revenue, total, value"),
        },
        rare="event, properties.revenue",
        own_fields=r"^(properties|context\.traits)\.[^.]+$",
    ),
    Preset(
        "Snowplow events",
        ("collector_tstamp, domain_userid",),
        {
            "page": "page_url, page_urlpath",
            "event": "se_action, event_name, event",
            "time": "derived_tstamp, collector_tstamp",
            "visitor": "domain_userid",
            "value": "tr_total, se_value",
        },
        is_utc=True,
    ),
    Preset(
        "Matomo visits log",
        ("idVisit, type, url",),
        {
            "page": "url",
            "event": "eventAction, goalName, type",
            "time": "timestamp",
            "visitor": "visitorId",
            "session": "idVisit",
            "referrer": "referrerUrl",
            "value": "revenue, eventValue",
        },
        own_fields=r"^(visitorType|referrerType|browserName|language|dimension\d+)$",
        decoders={"event": "action is a view"},
    ),
    Preset(
        "Adobe Analytics data feed",
        ("post_visid_low, visit_num",),
        {
            "page": "post_page_url, page_url, post_pagename, pagename",
            "event": "post_page_event, page_event",
            "time": "post_cust_hit_time_gmt, hit_time_gmt",
            # The lower half of the id is enough to tell visitors apart.
            "visitor": "post_visid_low",
            "session": "visit_num",
            "step": "visit_page_num",
            "address": "",
            "excluded": "exclude_hit",
        },
        own_fields="^geo_region$",
        decoders={"event": "0 is a view"},
    ),
    Preset(
        "Moodle log",
        ("User full name, Event context",),
        {"page": "Event context", "visitor": "User full name", "event": "", "address": ""},
    ),
    Preset(
        "Caddy log",
        ("request.uri, request.remote_ip", "request.uri, request.remote_addr"),
        {
            "page": "request.uri",
            "method": "request.method",
            "site": "request.host",
            "time": "ts",
            "status": "status",
            # Caddy has put what trusted proxies forward into client_ip.
            "address": _inside(
                "request", "client_ip, headers.X-Forwarded-For, remote_ip, remote_addr"
            ),
            "user": "user_id",
            "bytes": "size",
            "agent": "request.headers.User-Agent",
            "referrer": "request.headers.Referer",
            "destination": "request.headers.Sec-Fetch-Dest",
            "purpose": _inside("request.headers", "Sec-Purpose, Purpose, X-Moz"),
            "content type": "resp_headers.Content-Type",
        },
        rare=_inside("request.headers", _CADDY_HEADERS),
    ),
    Preset(
        "Cloudflare log",
        ("EdgeStartTimestamp", "RayID, ClientIP"),
        {
            "page": "ClientRequestURI, ClientRequestPath",
            "time": "EdgeStartTimestamp, EdgeEndTimestamp",
            "address": "ClientIP",
            "status": "EdgeResponseStatus",
            "destination": "RequestHeaders.sec-fetch-dest",
            "purpose": "RequestHeaders.sec-purpose",
            "subrequest": "WorkerSubrequest",
            "request source": "ClientRequestSource",
        },
    ),
    Preset(
        "Traefik log",
        ("RequestPath, DownstreamStatus",),
        {"page": "RequestPath", "time": "StartUTC, StartLocal", "address": "ClientHost"},
    ),
    Preset(
        "CloudFront log",
        ("x-edge-location", "x-edge-request-id", "x-edge-result-type", "x-host-header"),
        # cs(Host) is the distribution, not the site.
        {"time": "timestamp(ms)", "site": "x-host-header"},
        decoders={"page": "percent", "query": "percent", "referrer": "percent", "agent": "unquote"},
        is_utc=True,
    ),
    Preset(
        "AWS load balancer log",
        ("client:port, elb_status_code",),
        {"time": "request_creation_time, time", "address": "client:port"},
        decoders={"address": "port"},
    ),
    Preset("IIS log", decoders={"page": "plus", "agent": "plus"}, is_utc=True, ignores_case=True),
    Preset("W3C log", decoders={"agent": "plus"}, is_utc=True),
)


def _unquoted(texts: pl.Series) -> pl.Series:
    return pl.Series([unquote(unquote(text)) for text in texts], dtype=pl.String)


DECODERS: dict[str, Callable[[pl.Series], pl.Series]] = {
    "plus": lambda texts: texts.str.replace_all("+", " ", literal=True),
    "percent": lambda texts: texts.str.replace_all("%25", "%", literal=True),
    "unquote": _unquoted,
    "port": lambda texts: texts.str.strip_chars_end("0123456789").str.strip_suffix(":"),
    "action is a view": lambda texts: texts.replace("action", "page_view"),
    "0 is a view": lambda texts: ("link " + texts).replace("link 0", "page_view"),
}


def spelled(names: str) -> list[str]:
    return names.split(", ") if names else []


@lru_cache(maxsize=4096)
def comparable(name: str) -> str:
    return re.sub(r"[^\w$]|_", "", name.casefold())


def preset_for(columns: Collection[str], title: str = "") -> Preset | None:
    """By the names of the columns, or else by the title of the format."""
    present = set(map(comparable, columns))
    marked = (
        preset
        for preset in PRESETS
        if any(present.issuperset(map(comparable, spelled(marks))) for marks in preset.marks)
    )
    return next(marked, None) or next((one for one in PRESETS if one.title == title), None)
