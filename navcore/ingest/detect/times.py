"""How a file writes its times, and whether its rows run forwards or backwards."""

import re

import polars as pl

from navcore.core.errors import InputError
from navcore.ingest.formats import times
from navcore.ingest.formats.cells import mostly, share_of

ROUNDED = r"^\d([.,]\d{1,5})?E\+\d\d$"
_USUAL_LAYOUTS = (
    "%d/%b/%Y:%H:%M:%S %z",
    "%d/%b/%Y:%H:%M:%S%.f",
    "%Y-%m-%d %H:%M:%S%.f",
    "%Y-%m-%d %H:%M:%S%.f %Z",
    "%Y-%m-%d %H:%M:%S%.f%#z",
    "%Y-%m-%dT%H:%M:%S%.fZ",
    "%Y-%m-%dT%H:%M:%S%.f%#z",
    "%Y-%m-%dT%H:%M:%S%.f",
)
# 1990 and 2050, as spreadsheets count days.
_SERIAL_DAYS = (32_874, 54_789)


class OpenDateOrderError(InputError):
    """No date in the file has a day above 12. Another file may settle the order."""


def time_layout(written: pl.Series, column_name: str = "") -> str:
    if isinstance(written.dtype, pl.Datetime):
        return times.CALENDAR
    sample = written.gather_every(len(written) // 200 + 1).drop_nulls()
    if mostly(sample, ROUNDED):
        raise InputError(
            f"A spreadsheet has rounded the times, as in {sample[0]}, so their order is lost. "
            "Export the file again without opening it."
        )
    numbers = times.numbers_in(sample)
    if numbers.count() * 2 > len(sample) and share_of(sample, times.COMPACT) < 1:
        is_small = (numbers < 1e9).all()
        if is_small and re.search(r"(?i)milli|(\b|_)ms\b|[a-z](?-i:Ms)$", column_name):
            return times.MILLISECONDS
        return times.SPREADSHEET_DAYS if numbers.is_between(*_SERIAL_DAYS).all() else times.NUMBER
    if mostly(sample, r"^(1899-12-3\d |190[04]-01-01 )?\d\d?:\d\d"):
        return times.CLOCK
    for layout in _USUAL_LAYOUTS if mostly(sample, r"^\d{4}-|/\d{4}:") else ():
        # Polars takes any name for a zone to mean UTC.
        is_safe = not layout.endswith("%Z") or sample.str.ends_with(" UTC").all()
        if is_safe and sample.str.to_datetime(layout, strict=False).count() * 2 > len(sample):
            return layout.replace("%Z", "UTC")
    return times.CALENDAR


def date_order(written: pl.Series, setting: str) -> str:
    """Whether 03/04/2025 is in March or in April. Empty if no date is written so."""
    if written.dtype != pl.String:
        return ""
    dates = written.filter(written.str.contains(times.NUMERIC_DATE))
    if dates.is_empty() or setting != "auto":
        return "" if dates.is_empty() else setting
    first, second = (
        dates.str.head(16)
        .unique()
        .str.extract_groups(times.NUMERIC_DATE)
        .struct.unnest()
        .cast(pl.Int8, strict=False)
    )
    starts_with_day, starts_with_month = (first > 12).any(), (second > 12).any()
    if starts_with_day != starts_with_month:
        return "day-first" if starts_with_day else "month-first"
    if (first == second).all():
        return ""
    raise (InputError if starts_with_day else OpenDateOrderError)(
        f"The dates do not show whether the day or the month comes first, as in {dates[0]}. "
        "Choose the date order under Reading, or set date_order under [input] in the settings to "
        '"day-first" or "month-first".'
    )


def is_newest_first(moments: pl.Series, owners: pl.Series) -> bool:
    """This matters only among equal times. A visitor's own rows tell best, and else all do."""
    rows = pl.DataFrame({"time": moments, "owner": owners}).drop_nulls("time")
    steps = rows.select(pl.col("time").diff().over("owner")).to_series()
    return _mostly_fall(steps) if (steps != 0).any() else runs_backwards(moments)


def runs_backwards(moments: pl.Series) -> bool:
    return _mostly_fall(moments.drop_nulls().diff())


def _mostly_fall(steps: pl.Series) -> bool:
    return (steps < 0).sum() > 9 * (steps > 0).sum()
