"""From a table, or a sample of a log, to its plan. Where a guess would be weak, it asks."""

import re

import polars as pl

from navcore.core.errors import InputError
from navcore.core.settings.input import InputSettings
from navcore.ingest.detect import times
from navcore.ingest.detect.attempts import outcome_meanings, own_id_columns
from navcore.ingest.detect.attributes import choose_attributes
from navcore.ingest.detect.column_names import DURATION_NAME, TIME_NAME, plain
from navcore.ingest.detect.roles import DATE_ALONE, assign_roles, column_list
from navcore.ingest.detect.sequences import are_ids, path_separator
from navcore.ingest.formats.cells import SAMPLE_ROWS, Table, mostly, sample_of, share_of
from navcore.ingest.formats.events import convert_rows, times_as_written, without_totals
from navcore.ingest.formats.presets import Preset, preset_for
from navcore.ingest.plan import ReadPlan
from navcore.ingest.records import NoVisitsError

_HOW = "under Reading, or under [input] in the settings"
_VIEW_COUNTS = ("views", "pageviews", "uniquepageviews", "screenpageviews")
# Times below this, about 12 days, are those of a stopwatch.
_STOPWATCH = 10**12


def draft_plan(table: Table, settings: InputSettings, file_name: str) -> ReadPlan:
    """The roles that can be told, which may be too few to read the file."""
    preset = preset_for(table.cells.columns, table.format)
    cells = without_totals(table.cells)
    roles = assign_roles(cells, settings, preset, file_name)
    attributes, left_out = choose_attributes(cells, roles, settings, preset, file_name)
    vendor = preset or Preset("table of paths" if "path" in roles else table.format)
    time_name = "".join(roles.get("time", ())).casefold()
    is_utc = "utc" in time_name or (vendor.is_utc and "local" not in time_name)
    return ReadPlan(
        file=file_name,
        format=vendor.title,
        columns={role: names[0] for role, names in roles.items()},
        further_columns={role: tuple(names[1:]) for role, names in roles.items() if names[1:]},
        attributes=attributes,
        left_out=left_out,
        outcomes=outcome_meanings(cells[roles["outcome"][0]], settings)
        if "outcome" in roles
        else {},
        own_ids=own_id_columns(roles, settings),
        decoders=vendor.decoders,
        time_zone="UTC" if is_utc else settings.time_zone,
        ready_made="path" in roles,
        ignores_case=vendor.ignores_case,
    )


def plan_table(table: Table, settings: InputSettings, file_name: str) -> ReadPlan:
    """Raises InputError with a question, or NoVisitsError if the table is about something else."""
    plan, cells = draft_plan(table, settings, file_name), without_totals(table.cells)
    if plan.ready_made:
        plan = _with_counts(cells, plan, settings)
        is_one_column = len(plan.columns_of("path")) == 1
        separator = settings.path_separator or path_separator(cells[plan.columns["path"]])
        return plan.changed(path_separator=separator if is_one_column else "", time_zone="UTC")
    _check_roles(table, plan)
    plan = _with_ids(cells, plan)
    if (written := times_as_written(cells, plan)) is not None:
        plan = _with_times(cells, written, plan, settings)
    else:
        _check_order(cells, plan, settings)
    return plan if settings.row_order == "auto" else plan.changed(row_order=settings.row_order)


def _check_roles(table: Table, plan: ReadPlan) -> None:
    has = plan.columns.keys()
    has_page, has_owner = (
        has & {"page", "event", "request"},
        has & {"visitor", "session", "address"},
    )
    if has_page and not has & {"time", "hour", "step", "session"} and _is_report(table, plan):
        raise NoVisitsError(
            f"{plan.file} looks like a report of totals: it lists pages, but not who saw them in "
            "which order. Export the raw events instead, one row for each page view.",
            "a report of totals",
        )
    if has_page and has_owner:
        return
    missing = "visitor or session" if has_page else "page or event"
    message = (
        f"{plan.file} has no {missing} column with values that Navcore recognises. Its columns are "
        f"{column_list(table.cells.columns)}. Name the columns {_HOW}."
        if table.has_header
        else f"{plan.file} looks like a table without a header. Say which of column 1 to column "
        f"{table.cells.width} is the {missing} {_HOW}, or add a header such as session,page."
    )
    if has_page or (has_owner and "time" in has):
        raise InputError(message)
    raise NoVisitsError(message, "a table with no page column")


def _is_report(table: Table, plan: ReadPlan) -> bool:
    """It counts views, or has nothing but numbers beside pages that each stand once."""
    cells = table.cells
    if any(plain(name) in _VIEW_COUNTS for name in cells.columns):
        return True
    if plan.columns.keys() & {"visitor", "address"} or not table.has_header:
        return False
    page = cells[plan.columns.get("page") or plan.columns.get("event") or plan.columns["request"]]
    others = (column for column in cells if column.name != page.name)
    return page.is_unique().all() and all(mostly(one, r"^[\d.,:% ]+$") for one in others)


def _with_counts(cells: pl.DataFrame, plan: ReadPlan, settings: InputSettings) -> ReadPlan:
    """Numbers beside distinct paths may be how many sessions took each."""
    paths = list(plan.columns_of("path"))
    others = [name for name in cells.columns if name not in paths]
    has_ids = any(re.search(r"(?i)(\b|_)id$|^column [3-9]", name) for name in cells.columns)
    is_settled = plan.columns.keys() & {"count", "visitor", "session", "task"}
    if settings.count_column or is_settled or has_ids or not cells[paths].is_unique().all():
        return plan
    for name in others:
        numbers = cells[name].cast(pl.String).cast(pl.Int64, strict=False)
        is_other = DURATION_NAME.search(name) or re.search("(?i)length|steps|sec|time|date", name)
        if is_other or numbers.has_nulls() or (numbers <= 1).all() or are_ids(numbers):
            continue
        # Lists of paths have the commonest first.
        if len(others) > 1 or (numbers.diff() > 0).any():
            raise InputError(
                f"The column {name} of {plan.file} may say how many sessions took each path. "
                f'Set the count column to it, or to "none", {_HOW}.'
            )
        return plan.changed(columns=plan.columns | {"count": name}, attributes={}, left_out={})
    return plan


def _check_order(cells: pl.DataFrame, plan: ReadPlan, settings: InputSettings) -> None:
    """The rows give the order only if no column seems meant to."""
    if "step" in plan.columns or settings.time_column or settings.row_order != "auto":
        return
    for name in (*plan.left_out, *plan.attributes.values()):
        is_time = TIME_NAME.search(name) and not DURATION_NAME.search(name)
        varies = sample_of(cells[name]).n_unique() > 1 and mostly(cells[name], r"\d")
        if is_time and varies and share_of(cells[name], DATE_ALONE) < 1:
            raise InputError(
                f"The column {name} of {plan.file} seems to hold times, but not in a form that "
                f"Navcore knows, as in {sample_of(cells[name])[0][:60]}. To go by the order of "
                f'the rows, set the time column to "none" {_HOW}.'
            )


def _with_ids(cells: pl.DataFrame, plan: ReadPlan) -> ReadPlan:
    roles = [role for role in ("visitor", "session", "task") if role in plan.columns]
    ids = pl.DataFrame({role: cells[plan.columns[role]] for role in roles})
    if any(mostly(column, times.ROUNDED) for column in ids):
        raise InputError(
            f"A spreadsheet has rounded the ids in {plan.file}, so visitors are mixed up. "
            "Export it again without opening it."
        )
    # `uuid` may name a user, and a short `event_id` a type of event.
    identity = plan.columns.get("identity", "")
    is_vague = plain(identity) == "uuid" or (
        plain(identity) == "eventid" and not mostly(cells[identity], r"^.{20}")
    )
    has_stand_in = "address" in plan.columns or "visitor" in plan.further_columns
    return plan.changed(
        filled_down=() if has_stand_in or "JSON" in plan.format else _merged_cells(ids),
        na_is_an_id=any(map(_has_na_as_id, ids)),
        has_unique_event_ids=not is_vague,
    )


def _merged_cells(ids: pl.DataFrame) -> tuple[str, ...]:
    """Blank ids of anonymous visitors differ: the named visitors among them come up again."""
    sparse = [column.name for column in ids if column.has_nulls()]
    if not any(column.null_count() * 2 >= len(column) for column in ids) or None in ids.row(0):
        return ()
    named = ids.fill_null(strategy="forward").filter(
        ids.select(pl.any_horizontal(pl.col(sparse).is_not_null())).to_series()
    )
    return tuple(sparse) if len(named) > 1 and named.is_unique().all() else ()


def _has_na_as_id(ids: pl.Series) -> bool:
    """R writes NA for no id. Among short names, and no commoner than they, it is one of them."""
    if ids.dtype != pl.String or not (count := (ids == "NA").sum()):
        return False
    others = ids.filter(ids != "NA")
    is_alike = others.str.contains(r"^[A-Za-z]\w?\w?$").any()
    return is_alike and bool((others.unique_counts() * 2 >= count).any())


def _with_times(
    cells: pl.DataFrame, written: pl.Series, plan: ReadPlan, settings: InputSettings
) -> ReadPlan:
    name = plan.columns.get("time", "")
    if mostly(written, r"^\d+:\d\d$"):
        if not plan.columns.keys() & {"session", "task"}:
            raise InputError(
                f"A time such as {written.drop_nulls()[0]} may be hours or minutes. Write it as "
                "h:mm:ss, or add a session column."
            )
        first, *others = *plan.columns_of("step"), name
        plan = _without_time(plan)
        return plan.changed(
            columns=plan.columns | {"step": first},
            further_columns=plan.further_columns | {"step": tuple(others)},
        )
    plan = plan.changed(
        time_layout=times.time_layout(written, name),
        date_order=times.date_order(written, settings.date_order),
    )
    events, _ = convert_rows(cells.head(5 * SAMPLE_ROWS), plan)
    owners = events.select("^(visitor|session)$").hash_rows()
    if (events["time"] < _STOPWATCH).all() and events["time"].count() and not settings.time_column:
        # Small numbers that fall from one view to the next are the time on each page, not a clock.
        is_next = (
            events["step0"].diff() == 1 if "step" in plan.columns else plain(name) == "seconds"
        )
        if ((events["time"].diff() < 0) & (owners == owners.shift()) & is_next).any():
            return _without_time(plan).changed(left_out=plan.left_out | {name: "time on each page"})
    if _ids_change_at_logins(cells, events["time"], plan):
        plan = plan.changed(has_unique_session_ids=True)
    if "step" in plan.columns or not times.is_newest_first(events["time"], owners):
        return plan
    if not plan.columns.keys() & {"time", "hour"} and settings.row_order == "auto":
        raise InputError(
            f"{plan.file} has dates without times, and the newest day comes first. Say {_HOW} "
            'whether the rows of one day run "oldest-first" or "newest-first", as the row order.'
        )
    return plan.changed(row_order="newest-first")


def _ids_change_at_logins(cells: pl.DataFrame, moments: pl.Series, plan: ReadPlan) -> bool:
    """Whether every session id that two visitors share passes from one kind of id to another.

    Ids such as 1, 2, 3 are counted anew for each visitor, and prove nothing.
    """
    if not {"visitor", "session"} <= plan.columns.keys() or "task" in plan.columns:
        return False
    visitor, session = (
        cells[plan.columns[role]].head(len(moments)) for role in ("visitor", "session")
    )
    rows = pl.DataFrame({"visitor": visitor, "session": session, "time": moments}).drop_nulls()
    ids = pl.col("visitor").sort_by("time")
    kinds = ids.str.replace_all(r"\d+", "0").str.head(4)
    shared = (
        rows.group_by("session")
        .agg(runs=ids.rle_id().max() + 1, changes_kind=kinds.n_unique() == 2)
        .filter(pl.col("runs") > 1)
    )
    is_login = (shared["runs"] == 2) & shared["changes_kind"]
    return len(shared) > 0 and is_login.all() and not mostly(session, r"^\d{1,4}$")


def _without_time(plan: ReadPlan) -> ReadPlan:
    clock = ("time", "hour", "minute", "second")
    return plan.changed(
        columns={role: name for role, name in plan.columns.items() if role not in clock},
        time_layout="",
    )
