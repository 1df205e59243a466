"""A table of events, or of whole paths, to the common event columns."""

from collections.abc import Sequence

import polars as pl

from navcore.core.errors import InputError
from navcore.core.settings.input import InputSettings
from navcore.ingest.detect import columns
from navcore.ingest.detect.attributes import session_attributes
from navcore.ingest.detect.roles import find_roles
from navcore.ingest.detect.table_times import order_columns
from navcore.ingest.formats import parameters
from navcore.ingest.formats.cells import Roles, as_lines, mostly
from navcore.ingest.formats.field_names import (
    PAGE_VIEW_EVENT,
)
from navcore.ingest.formats.path_table import repeated_by_count, step_columns, whole_paths
from navcore.ingest.formats.requests import method_and_url, request_details
from navcore.ingest.formats.sequences import split_paths
from navcore.ingest.formats.spreadsheet_layout import filled_down, is_total_row
from navcore.ingest.formats.visitor_ids import hashed, owners_of
from navcore.ingest.records import Batch, Layout

_PREVIEW_ROWS = 5
_VIEW_COUNTS = ("views", "pageviews", "uniquepageviews", "screenpageviews")
_OF_A_RECORD = r"^(time|url|event|visitor|session|identity|status|step\d+)$"


def read_table(
    cells: pl.DataFrame,
    header: Sequence[str],
    settings: InputSettings,
    file_name: str,
    format_name: str = "table of events",
) -> Batch:
    """The columns of `cells` stand in the order of `header`."""
    columns.check_chosen(header, settings, file_name)
    if cells.is_empty():
        return Batch(pl.DataFrame(), Layout(format_name))
    cells, header = parameters.from_rows(cells, list(header), settings)
    positions = find_roles(cells, header, settings)
    role = {name: cells.to_series(position) for name, position in positions.items()}
    role |= {
        name: column.cast(pl.String)
        for name, column in role.items()
        if name not in ("time", "date")
    }
    role = filled_down(role)
    names = {name: header[position] for name, position in positions.items()}
    first_rows = cells.head(_PREVIEW_ROWS).cast(pl.String)
    preview = {
        name: column.to_list() for name, column in zip(header, first_rows, strict=True) if name
    }
    steps = step_columns(header)
    if "task" in role:
        cells = cells.with_columns(role["task"].alias(cells.columns[positions["task"]]))
    attributes = session_attributes(
        cells, ["" if place in steps else name for place, name in enumerate(header)], positions
    )

    is_total = is_total_row(cells)
    paths = whole_paths(cells, header, role, names.get("page", ""))
    if paths is not None:
        paths = pl.select(pl.when(~is_total).then(paths)).to_series()
        rows = repeated_by_count(attributes.with_columns(path=paths), cells, header, role)
        layout = Layout("table of paths", ready_made=True, preview=preview, roles=names)
        return Batch(split_paths(rows.drop_nulls("path"), file_name), layout).with_unreadable(
            as_lines(cells.filter(paths.is_null()))
        )

    pages, owners = _pages(role), owners_of(role, file_name)
    if not pages or (not owners and "time" in role):
        raise InputError(
            f"{file_name} has no {'visitor or session' if pages else 'page or event'} column "
            "with values that Navcore recognises. "
            f"Its columns are {columns.column_list(header)}. Name the columns under Reading, or "
            "under [input] in the settings."
        )
    if not owners or _counts_views(header, role):
        raise InputError(
            f"{file_name} looks like a report of totals: it lists pages, but not who saw them in "
            "which order. Export the raw events instead, one row for each page view."
        )
    owner = owners["session" if "session" in owners else "visitor"]
    order = order_columns(role, owner, names.get("time", ""), settings)
    events = pages | owners | request_details(role) | order
    if "time" in events:
        if "identity" in role:
            events["identity"] = _identities(role["identity"], names["identity"], events["time"])
        # Only what every piece of a file has, for the other fields of JSON come from a sample.
        events["line"] = pl.DataFrame(events).select(_OF_A_RECORD).hash_rows()

    table = attributes.with_columns(**events)
    has_page = pl.any_horizontal(pl.col("^(url|event)$").is_not_null())
    readable = (
        table.select(pl.all_horizontal(has_page, pl.col("^time$").is_not_null())).to_series()
        & ~is_total
    )
    batch = Batch(table.filter(readable), Layout(format_name, preview=preview, roles=names))
    return batch.with_unreadable(as_lines(cells.filter(~readable)))


def _counts_views(header: Sequence[str], role: Roles) -> bool:
    has_order = any(name in ("time", "session") or name.startswith("step") for name in role)
    return not has_order and any(columns.plain(name) in _VIEW_COUNTS for name in header)


def _pages(role: Roles) -> Roles:
    pages: Roles = {}
    if "request" in role:
        is_line = mostly(role["request"], r"^([A-Z]+ |-$)")
        pages = (
            pl.select(method_and_url(pl.lit(role["request"]))).to_dict()
            if is_line
            else {"url": role["request"]}
        )
    if "page" in role and "method" not in pages:
        pages["url"] = role["page"].replace(["NULL", "null", "\\N", "(not set)"], None)
        if (
            "query" in role
            and "status" in role
            and not role["page"].str.contains("?", literal=True).any()
        ):
            pages["url"] = (role["page"] + "?" + role["query"].replace("-", None)).fill_null(
                role["page"]
            )
    # Events that say a page was viewed, but not which, would all be one page.
    if "event" in role and (pages or not mostly(role["event"], PAGE_VIEW_EVENT)):
        pages["event"] = role["event"]
        pages.setdefault("url", pl.repeat(None, len(role["event"]), dtype=pl.String, eager=True))
    return pages


def _identities(ids: pl.Series, name: str, times: pl.Series) -> pl.Series:
    """A retry may arrive later. But `uuid` may name a user and `event_id` a type, so there the time
    must match too.
    """
    is_vague = columns.plain(name) == "uuid" or (
        columns.plain(name) == "eventid" and not mostly(ids, r"^.{20}")
    )
    return hashed(ids) ^ times.hash() if is_vague else hashed(ids)
