"""When each event of a table happened, and in which order."""

import re
from collections.abc import Collection, Sequence

import polars as pl

from navcore.core.errors import InputError
from navcore.core.settings.input import InputSettings
from navcore.ingest.detect.columns import plain
from navcore.ingest.detect.times import HOUR, in_zone, parse_times
from navcore.ingest.formats.cells import Roles, mostly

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


def order_columns(role: Roles, owner: pl.Series, time_name: str, settings: InputSettings) -> Roles:
    """`time` and the `step` columns, as far as the table has them."""
    numbers = (_step_numbers(role[name]) for name in role if name.startswith("step"))
    columns = {
        f"step{place}": step for place, step in enumerate(numbers) if step.null_count() < len(step)
    }
    if not role.keys() & {"time", "date"}:
        return columns
    written = _time_texts(role)
    # 1:05 may be hours or minutes, but the order is the same, and a session needs no more.
    if mostly(written, r"^\d+:\d\d$"):
        if not role.keys() & {"session", "task"}:
            raise InputError(
                f"A time such as {written.drop_nulls()[0]} may be hours or minutes. Write it as "
                "h:mm:ss, or add a session column."
            )
        minutes = written.str.replace(":", ".").cast(pl.Float64, strict=False)
        return columns | {"step9": minutes}
    times = parse_times(written, settings.date_order)
    if not (times < _STOPWATCH).all():
        return columns | {"time": in_zone(times, written, settings.time_zone)}
    if mostly(written, r"\d:\d\d"):
        times = _across_midnight(times, owner)
    # Small numbers that fall from one view to the next are the time on each page, not a clock.
    is_next = columns["step0"].diff() == 1 if "step0" in columns else plain(time_name) == "seconds"
    if ((times.diff() < 0) & (owner == owner.shift()) & is_next).any():
        return columns
    return columns | {"time": times}


def _step_numbers(texts: pl.Series) -> pl.Series:
    if mostly(texts, r"^(?i:step|click|#) ?\d+$"):
        return texts.str.extract(r"([0-9]+)$").cast(pl.Float64)
    return texts.str.replace(",", ".").cast(pl.Float64, strict=False)


def _across_midnight(clock: pl.Series, owner: pl.Series) -> pl.Series:
    """For times without dates: whoever is seen just before and just after midnight went on."""
    time = pl.col("time")
    crosses = ((time.max() >= 23 * HOUR) & (time.min() < HOUR)).over("owner")
    later = pl.when(crosses & (time < 6 * HOUR)).then(time + 24 * HOUR).otherwise(time)
    return pl.DataFrame({"time": clock, "owner": owner}).select(later).to_series()


def _time_texts(role: Roles) -> pl.Series:
    time, date = role.get("time"), role.get("date")
    if time is None and {"hour", "minute"} <= role.keys():
        second = role["second"].str.zfill(2) if "second" in role else "00"
        time = role["hour"] + ":" + role["minute"].str.zfill(2) + ":" + second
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
