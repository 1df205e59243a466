"""A table of events, or of whole paths, to the common event columns."""

from collections.abc import Sequence

import polars as pl

from navcore.errors import InputError
from navcore.ingest.columns import (
    assign_roles,
    check_chosen,
    column_list,
    may_be_attribute,
    plain,
)
from navcore.ingest.records import ATTRIBUTE, Batch
from navcore.ingest.sequences import ARROW, split_paths
from navcore.ingest.times import parse_times
from navcore.settings import InputSettings

MAX_ATTRIBUTE_VALUES = 50
_PAGE_VIEW_EVENT = r"(?i)page[ _]?view|screen[ _]?view"
_PERSONAL_VALUE = r"\S@\S+\.\w|^\d+\.\d+\.\d+\.\d+$|^[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:]+$"
_NO_ID = ["-", "null", "NULL", "None", "NaN", "nan", "NA", "N/A", "(not set)", "undefined"]


def read_table(
    cells: pl.DataFrame, header: Sequence[str], settings: InputSettings, file_name: str
) -> Batch:
    """`cells` holds text, and its columns stand in the order of `header`."""
    check_chosen(header, settings, file_name)
    if cells.is_empty():
        raise InputError(f"{file_name} has a header but no rows.")
    positions = assign_roles(header, settings)
    role = {name: cells.to_series(position) for name, position in positions.items()}
    if "status" in role and not _holds_http_statuses(role["status"]):
        del role["status"], positions["status"]
    attributes = _attributes(cells, header, positions)

    paths = _path_column(role, header, positions)
    if paths is not None:
        rows = attributes.with_columns(path=paths).drop_nulls("path")
        return Batch(split_paths(rows), "table of paths", len(cells) - len(rows), ready_made=True)

    events = _pages(role, header, file_name) | _owners(role, header, file_name)
    if "time" in role or "date" in role:
        events["time"] = parse_times(_time_texts(role), settings.date_order)
    if "step" in role:
        steps = role["step"].str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
        if not steps.null_count():
            events["step"] = steps
    if "status" in role:
        events["status"] = (
            role["status"].cast(pl.Float64, strict=False).cast(pl.Int16, strict=False)
        )
    events |= {name: role[name] for name in ("agent", "referrer") if name in role}
    if "method" in role and role["method"].str.to_uppercase().eq("GET").any():
        events["method"] = role["method"].str.to_uppercase()

    table = attributes.with_columns(**events)
    readable = pl.col("url").is_not_null()
    if "is_view" in events:
        readable |= ~pl.col("is_view")
    if "time" in events:
        readable &= pl.col("time").is_not_null()
        table = table.with_columns(line=cells.hash_rows())
    mask = table.select(readable).to_series()
    unreadable = cells.filter(~mask)
    return Batch(table.filter(mask), "table of events", len(unreadable), first_row(unreadable))


def first_row(cells: pl.DataFrame) -> str:
    return ",".join(cell or "" for cell in cells.row(0)) if len(cells) else ""


def _holds_http_statuses(column: pl.Series) -> bool:
    codes = column.str.contains(r"^[1-5]\d\d(\.0)?$").sum()
    return codes * 2 > len(column)


def _path_column(
    role: dict[str, pl.Series], header: Sequence[str], positions: dict[str, int]
) -> pl.Series | None:
    """The column whose cells are whole sessions, if there is one."""
    page = role.get("page")
    if page is not None and plain(header[positions["page"]]) == "path":
        several = page.str.contains(rf"{ARROW}|;|,|\s/").sum()
        if several * 3 > len(page) or len(header) == 1:
            return page
    return None if "page" in role or "event" in role else role.get("sequence")


def _pages(
    role: dict[str, pl.Series], header: Sequence[str], file_name: str
) -> dict[str, pl.Series]:
    page = role.get("page", role.get("event"))
    if page is None:
        raise unknown_columns(file_name, "page or event", header)
    if page.null_count() == len(page):
        raise InputError(f"The page column of {file_name} is empty.")
    if "page" in role and "event" in role:
        is_view = role["event"].str.contains(_PAGE_VIEW_EVENT).fill_null(False)
        if is_view.any():
            return {"url": page, "is_view": is_view}
    return {"url": page}


def _owners(
    role: dict[str, pl.Series], header: Sequence[str], file_name: str
) -> dict[str, pl.Series]:
    """Whose each event is."""
    owners = {}
    if "visitor" in role:
        owners["visitor"] = _hashed(role["visitor"])
    elif "address" in role:
        owners["visitor"] = _hashed(role["address"], role.get("agent"))
    if "session" in role:
        owners["session"] = _hashed(role["session"])
    elif "task" in role and owners:
        owners["session"] = _hashed(role["task"])
    if owners:
        return owners
    if "time" in role:
        raise unknown_columns(file_name, "visitor or session", header)
    raise InputError(
        f"{file_name} looks like a report of totals: it lists pages, but no visitor or session. "
        "Export the raw events instead, one row for each page view."
    )


def _hashed(identity: pl.Series, detail: pl.Series | None = None) -> pl.Series:
    parts = [identity.alias("id")] + ([] if detail is None else [detail.fill_null("")])
    known = identity.is_not_null() & ~identity.is_in(_NO_ID)
    return pl.select(pl.when(known).then(pl.struct(parts).hash())).to_series()


def _time_texts(role: dict[str, pl.Series]) -> pl.Series:
    time, date = role.get("time"), role.get("date")
    if time is None:
        return role["date"]
    if date is not None and time.str.contains(r"^\d{1,2}:\d\d").any():
        return date + " " + time
    return time


def _attributes(
    cells: pl.DataFrame, header: Sequence[str], positions: dict[str, int]
) -> pl.DataFrame:
    used = {position for name, position in positions.items() if name != "task"}
    chosen = {}
    for position, name in enumerate(header):
        if position in used or not may_be_attribute(name):
            continue
        column = cells.to_series(position)
        values = column.drop_nulls().unique()
        few = 0 < len(values) <= MAX_ATTRIBUTE_VALUES or position == positions.get("task")
        if few and not values.str.contains(_PERSONAL_VALUE).any():
            chosen[ATTRIBUTE + name.casefold()] = column
    return pl.DataFrame(height=len(cells)).with_columns(**chosen)


def unknown_columns(file_name: str, missing: str, header: Sequence[str]) -> InputError:
    return InputError(
        f"{file_name} has no {missing} column that Navcore recognises. Its columns are "
        f"{column_list(header)}. Name the columns under Reading tables, or under [input] in the "
        "settings."
    )
