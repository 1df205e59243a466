"""A table of events, or of whole paths, to the common event columns."""

from collections.abc import Sequence

import polars as pl

from navcore.errors import InputError
from navcore.ingest import columns
from navcore.ingest.attributes import session_attributes
from navcore.ingest.records import Batch, Layout, per_distinct
from navcore.ingest.requests import first_address, method_and_url, visitor_of
from navcore.ingest.sequences import ARROW, split_paths
from navcore.ingest.times import parse_times
from navcore.settings import InputSettings

_PREVIEW_ROWS, _SAMPLE_ROWS = 5, 2000
_NO_ID = [
    "",
    "-",
    "-1",
    "null",
    "NULL",
    "None",
    "NaN",
    "nan",
    "NA",
    "N/A",
    "(not set)",
    "undefined",
]
# An id this long was drawn at random, and so is unique across visitors.
_RANDOM_ID_LENGTH = 20

Roles = dict[str, pl.Series]


def read_table(
    cells: pl.DataFrame,
    header: Sequence[str],
    settings: InputSettings,
    file_name: str,
    format_name: str = "table of events",
) -> Batch:
    """`cells` holds text, and its columns stand in the order of `header`."""
    columns.check_chosen(header, settings, file_name)
    if cells.is_empty():
        return Batch(pl.DataFrame(), Layout(format_name))
    filled = [
        name if cells.to_series(place).null_count() < len(cells) else ""
        for place, name in enumerate(header)
    ]
    positions = columns.assign_roles(filled, settings)
    if "status" in positions and not _mostly(
        cells.to_series(positions["status"]), r"^\d\d\d(\.0)?$|^0$"
    ):
        del positions["status"]
    role = {name: cells.to_series(position) for name, position in positions.items()}
    attributes = session_attributes(cells, header, positions)
    preview = {
        name: cells.to_series(place).head(_PREVIEW_ROWS).to_list()
        for place, name in enumerate(header)
        if name
    }
    names = {name: header[position] for name, position in positions.items()}

    paths = _path_column(role, names)
    if paths is not None:
        layout = Layout("table of paths", ready_made=True, preview=preview, roles=names)
        batch = Batch(split_paths(attributes.with_columns(path=paths).drop_nulls("path")), layout)
        return batch.with_unreadable(as_lines(cells.filter(paths.is_null())))

    events = (
        _pages(role, header, file_name) | _owners(role, header, file_name) | _request_details(role)
    )
    if "time" in role or "date" in role:
        events |= {
            "time": parse_times(_time_texts(role), settings.date_order),
            "line": cells.hash_rows(),
        }
    steps = (
        role[name].str.replace(",", ".").cast(pl.Float64, strict=False)
        for name in role
        if name.startswith("step")
    )
    events |= {
        f"step{place}": step for place, step in enumerate(steps) if step.null_count() < len(step)
    }
    if "identity" in role and (
        columns.plain(names["identity"]) != "eventid" or _mostly(role["identity"], r"\D")
    ):
        events["identity"] = _hashed(role["identity"])

    table = attributes.with_columns(**events)
    readable = pl.any_horizontal(pl.col("^(url|event)$").is_not_null())
    mask = table.select(pl.all_horizontal(readable, pl.col("^time$").is_not_null())).to_series()
    batch = Batch(table.filter(mask), Layout(format_name, preview=preview, roles=names))
    return batch.with_unreadable(as_lines(cells.filter(~mask)))


def as_lines(cells: pl.DataFrame) -> pl.Series:
    return cells.select(pl.concat_str(pl.all().fill_null(""), separator=",")).to_series()


def _mostly(column: pl.Series, pattern: str) -> bool:
    sample = column.drop_nulls().head(_SAMPLE_ROWS)
    return sample.str.contains(pattern).sum() * 2 > len(sample)


def _path_column(role: Roles, names: dict[str, str]) -> pl.Series | None:
    """The column whose cells are whole sessions, if there is one."""
    if "page" in role and columns.plain(names["page"]) == "path" and "status" not in role:
        sample = role["page"].head(_SAMPLE_ROWS).str.replace(r"\?\S*$", "")
        several = sample.str.contains(rf"{ARROW}|[;,|\t]|\s/").sum() * 4 > len(sample)
        has_no_owner = not any(name.startswith(("visitor", "session", "address")) for name in role)
        one_row_each = "session" in role and role["session"].is_unique().all()
        if several or ((has_no_owner or one_row_each) and _mostly(sample, " ")):
            return role["page"]
    return None if role.keys() & {"page", "event", "request"} else role.get("sequence")


def _pages(role: Roles, header: Sequence[str], file_name: str) -> Roles:
    pages: Roles = {}
    if "request" in role:
        is_line = _mostly(role["request"], r"^([A-Z]+ |-$)")
        pages = (
            pl.select(method_and_url(pl.lit(role["request"]))).to_dict()
            if is_line
            else {"url": role["request"]}
        )
    if "page" in role and "method" not in pages:
        pages["url"] = role["page"]
        if "query" in role:
            with_query = role["page"] + "?" + role["query"].replace("-", None)
            pages["url"] = with_query.fill_null(role["page"])
    if "event" in role:
        pages["event"] = role["event"]
        pages.setdefault("url", pl.repeat(None, len(role["event"]), dtype=pl.String, eager=True))
    if not pages:
        raise _unknown_columns(file_name, "page or event", header)
    return pages


def _owners(role: Roles, header: Sequence[str], file_name: str) -> Roles:
    """Whose each event is."""
    owners = {}
    if "visitor" in role:
        owners["visitor"] = _hashed(role["visitor"])
    elif addresses := [
        per_distinct(role[name], _address) for name in role if name.startswith("address")
    ]:
        owners["address"] = pl.select(pl.coalesce(addresses)).to_series()
        agent = pl.lit(role.get("agent", ""))
        owners["visitor"] = pl.select(visitor_of(pl.lit(owners["address"]), agent)).to_series()
    if "session" in role:
        owners["session"] = _hashed(role["session"])
        # The visitor's id may change at a login, and a random session id needs no help from it.
        if "visitor" in owners:
            is_random = (role["session"].str.len_bytes() >= _RANDOM_ID_LENGTH).fill_null(False)
            owners["visitor"] = owners["session"].zip_with(is_random, owners["visitor"])
    elif "task" in role and owners:
        owners["session"] = _hashed(role["task"]) ^ owners["visitor"]
    if owners:
        return owners
    if "time" in role:
        raise _unknown_columns(file_name, "visitor or session", header)
    raise InputError(
        f"{file_name} looks like a report of totals: it lists pages, but no visitor or session. "
        "Export the raw events instead, one row for each page view."
    )


def _address(texts: pl.Series) -> pl.Series:
    """An address or a host name, and null for anything that stands for none."""
    return first_address(texts).fill_null(texts.replace([*_NO_ID, "unknown"], None))


def _request_details(role: Roles) -> Roles:
    details: Roles = {name: role[name] for name in ("agent", "referrer") if name in role}
    if "site" in role:
        details["host"] = role["site"].replace("-", None)
    if "status" in role:
        details["status"] = (
            role["status"].cast(pl.Float64, strict=False).cast(pl.Int16, strict=False)
        )
    if "method" in role and _mostly(
        role["method"], r"^(?i:GET|POST|HEAD|PUT|OPTIONS|DELETE|PATCH)$"
    ):
        details["method"] = role["method"].str.to_uppercase()
    signs = (
        (
            "is_asset",
            "content type",
            r"^(image|font|video|audio)/|^(text|application)/(css|.*script|json)",
        ),
        ("is_asset", "destination", r"^(image|font|script|style|video|audio|manifest|\w*worker)$"),
        ("is_prefetch", "purpose", r"(?i)prefetch|preview"),
        ("is_prefetch", "subrequest", r"(?i)^true$"),
        ("is_robot", "bot score", r"^([1-9]|[12]\d)$"),
    )
    for flag, name, pattern in signs:
        if name in role:
            details[flag] = role[name].str.contains(pattern).fill_null(False) | details.get(
                flag, False
            )
    return details


def _hashed(identity: pl.Series) -> pl.Series:
    return pl.select(pl.when(~identity.is_in(_NO_ID)).then(identity.hash())).to_series()


def _time_texts(role: Roles) -> pl.Series:
    time, date = role.get("time"), role.get("date")
    if time is None:
        return role["date"]
    if date is not None and _mostly(time, r"^\d{1,2}:\d\d"):
        return date.str.replace(r"[ T]00:00:00.*", "") + " " + time
    return time


def _unknown_columns(file_name: str, missing: str, header: Sequence[str]) -> InputError:
    return InputError(
        f"{file_name} has no {missing} column with values that Navcore recognises. Its columns are "
        f"{columns.column_list(header)}. Name the columns under Reading, or under [input] in the "
        "settings."
    )
