"""When each event of a table happened, and in which order."""

import re
from collections.abc import Collection, Sequence

import polars as pl

from navcore.ingest.cells import Roles, mostly
from navcore.ingest.times import parse_times

TIME_LIKE_NAME = re.compile(r"time|date|stamp|created|(\b|_)(ts|at|when)\b", re.IGNORECASE)
_DATE_WITH_CLOCK = r"^\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}[T :]+\d\d?:\d\d"
_EPOCH = r"^1\d{9}(\d{3})*(\.\d+)?$"
_STOPWATCH = 10**12


def time_by_values(
    cells: pl.DataFrame, header: Sequence[str], taken: Collection[int]
) -> int | None:
    """For a table with no time column of a known name:
    the one that holds the most distinct times.
    """
    timed = [
        place
        for place, name in enumerate(header)
        if place not in taken
        and mostly(
            cells.to_series(place),
            f"{_DATE_WITH_CLOCK}|{_EPOCH}" if TIME_LIKE_NAME.search(name) else _DATE_WITH_CLOCK,
        )
    ]
    return max(timed, key=lambda place: cells.to_series(place).n_unique(), default=None)


def order_columns(role: Roles, date_order: str) -> Roles:
    """`time` and the `step` columns, as far as the table has them."""
    numbers = (
        role[name].str.replace(",", ".").cast(pl.Float64, strict=False)
        for name in role
        if name.startswith("step")
    )
    columns = {
        f"step{place}": step for place, step in enumerate(numbers) if step.null_count() < len(step)
    }
    if not role.keys() & {"time", "date"}:
        return columns
    times = parse_times(_time_texts(role), date_order)
    # Small numbers that fall while the steps rise are the time on each page, not a clock.
    if (
        "step0" in columns
        and (times < _STOPWATCH).all()
        and ((columns["step0"].diff() == 1) & (times.diff() < 0)).any()
    ):
        return columns
    return columns | {"time": times}


def _time_texts(role: Roles) -> pl.Series:
    time, date = role.get("time"), role.get("date")
    if time is None:
        return role["date"]
    # A workbook puts a day of its own in front of a bare time.
    if date is None or not mostly(
        time, r"^(1899-12-3\d |190[04]-01-01 )?\d{1,2}:\d\d|^[0-2]\d[0-5]\d[0-5]\d$"
    ):
        return time
    clock = (
        time.cast(pl.String)
        .str.replace(r"^\d{4}-\S+ ", "")
        .str.replace(r"^(\d\d)(\d\d)(\d\d)$", "$1:$2:$3")
    )
    day = (
        date.cast(pl.String)
        .str.replace(r"[ T]00:00:00.*", "")
        .str.replace(r"^(\d{4})(\d\d)(\d\d)$", "$1-$2-$3")
    )
    return day + " " + clock
