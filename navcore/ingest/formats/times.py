"""Times as people and programs write them, to microseconds since 1970 in UTC."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime

import polars as pl

from navcore.core.errors import InputError
from navcore.ingest.formats.cells import only_where
from navcore.ingest.io.categories import per_distinct
from navcore.ingest.plan import ReadPlan

# The layouts that are not strftime's.
NUMBER, MILLISECONDS, SPREADSHEET_DAYS = "number", "milliseconds", "spreadsheet days"
CLOCK, CALENDAR = "clock", "calendar"

SECOND = 1_000_000
HOUR = 3600 * SECOND
DAY = 24 * HOUR
NUMERIC_DATE = r"^(?:[A-Za-z]+,? )?([0-9][0-9]?)[-/. ]+([0-9][0-9]?)[-/. ]+[0-9]{2}"
COMPACT = r"^((?:19|20)\d\d)([01]\d)([0-3]\d)(?:[T _]?([0-2]\d)(\d\d)(\d\d)?(Z?))?$"
EPOCH = r"^(1[0-9]{9}(?:[0-9]{3})*(?:\.[0-9]+)?)$"
_CLOCK = (
    r"(?i)^(?<before>|.*?[ T,_]|.*?[0-9]{4}:)(?<hour>[0-9][0-9]?):(?<minute>[0-9]{2})"
    r"(?::(?<second>[0-9]{2})(?:[.,:](?<fraction>[0-9]+))?)?\s*(?:(?<half>[ap])\.?m\b\.?)?"
    r"(?<after>.*)$"
)
_DOTTED_CLOCK = r"(\d[ T:,]+\d\d?)[.h](\d\d)(?:\.(\d\d))?( ?[AaPp][Mm])?$"
_ZONE_HOURS = {
    **{"UTC": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2},
    **{"EEST": 3, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
# Spreadsheets count days from 30 December 1899.
_SERIAL_EPOCH = 25_569
_ISO_WIDTH = len("2025-03-10T10:00:00")
_LATEST = 253_402_300_800 * SECOND


def written_times(role: Mapping[str, pl.Series]) -> pl.Series | None:
    """One text for each row, from however many columns the time is spread over."""
    time, date = role.get("time"), role.get("date")
    if "hour" in role:
        second = role["second"].str.zfill(2) if "second" in role else "00"
        time = role["hour"] + ":" + role["minute"].str.zfill(2) + ":" + second
    if date is not None and "year" in role:
        date = role["year"] + "-" + role["month"].str.zfill(2) + "-" + date.str.zfill(2)
    if time is None or date is None:
        return date if time is None else time
    date, time = date.cast(pl.String), time.cast(pl.String)
    if date.str.len_bytes().max() != 10 or time.str.len_bytes().max() != 8:
        serial = date.str.extract(r"^([0-9]{5})$").cast(pl.Int32) - _SERIAL_EPOCH
        date = serial.cast(pl.Date).cast(pl.String).fill_null(date)
        date = date.str.replace(r"[ T]00:00(:00.*)?$", "").str.replace(COMPACT, "$1-$2-$3")
        # A workbook puts a day of its own in front of a bare time.
        time = time.str.replace(r"^\d{4}-\S+ ", "").str.replace(r"^(\d\d)(\d\d)(\d\d)$", "$1:$2:$3")
    return date + " " + time


def parse_times(texts: pl.Series, plan: ReadPlan) -> pl.Series:
    """Null where a text is no time."""
    layout, zone = plan.time_layout, plan.time_zone
    if isinstance(texts.dtype, pl.Datetime):
        return _in_zone(texts.dt.epoch("us"), "UTC" if texts.dtype.time_zone else zone)
    if layout == CLOCK:
        return _split_clock(texts)["clock"]
    if layout == CALENDAR:
        times = _from_calendar(texts, plan)
    elif layout == SPREADSHEET_DAYS:
        # Rounded to the millisecond, which is all that a spreadsheet keeps.
        milliseconds = ((numbers_in(texts) - _SERIAL_EPOCH) * (DAY / 1000)).round()
        times = _in_zone(milliseconds.cast(pl.Int64, strict=False) * 1000, zone)
    elif layout == MILLISECONDS:
        times = (numbers_in(texts) * 1000).cast(pl.Int64, strict=False)
    elif layout == NUMBER:
        times = _from_numbers(texts)
    else:
        parsed = _by_layout(texts, layout)
        times = _in_zone(parsed, "UTC" if layout.endswith(("z", "Z", "UTC")) else zone)
    # Tables that were joined from several tools spell some times in another way than most.
    places = (times.is_null() & texts.is_not_null()).arg_true()
    if places.is_empty():
        return times
    others = texts.gather(places)
    epochs = _from_numbers(others.str.extract(EPOCH))
    return times.scatter(places, _from_calendar(others, plan).fill_null(epochs))


def _by_layout(texts: pl.Series, layout: str) -> pl.Series:
    whole, mark, ending = layout.partition("%.f")
    if not (mark and whole.startswith("%Y-") and "%" not in ending):
        return texts.str.to_datetime(layout, strict=False, time_unit="us", cache=False).dt.epoch(
            "us"
        )
    # Polars reads a layout of fixed width eight times faster, so the fraction is read apart.
    seconds = _by_layout(texts.str.head(_ISO_WIDTH), whole)
    rest = only_where(texts.str.ends_with(ending), texts.str.slice(_ISO_WIDTH))
    fraction = ("0" + rest.str.strip_suffix(ending)).cast(pl.Float64, strict=False)
    micros = only_where(fraction < 1, fraction * SECOND + 1e-4).cast(pl.Int64, strict=False)
    return seconds + micros


def numbers_in(texts: pl.Series) -> pl.Series:
    return texts.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)


def _from_numbers(texts: pl.Series) -> pl.Series:
    """Each number shows its own unit."""
    numbers = numbers_in(texts)
    size = pl.lit(numbers).abs()
    unit = pl.when(size < 1e11).then(SECOND).when(size < 1e14).then(1000).otherwise(1)
    times = pl.select((pl.lit(numbers) * unit).round().cast(pl.Int64, strict=False)).to_series()
    if (is_nanoseconds := numbers >= 1e17).any():
        exact = texts.cast(pl.Int64, strict=False) // 1000
        rounded = (numbers / 1000).cast(pl.Int64, strict=False)
        times = exact.fill_null(rounded).zip_with(is_nanoseconds, times)
    return only_where(times.is_between(-_LATEST // 8, _LATEST), times)


def _split_clock(texts: pl.Series) -> pl.DataFrame:
    """The `clock` in microseconds, and the `day`: the same text with its clock at midnight."""
    parts = texts.str.extract_groups(_CLOCK).struct.unnest().with_columns(text=texts)
    hour, minute, second = (
        pl.col(name).cast(pl.Int64).fill_null(0) for name in ("hour", "minute", "second")
    )
    is_pm = pl.col("half").str.to_lowercase() == "p"
    hour = pl.when(is_pm.is_null()).then(hour).otherwise(hour % 12 + 12 * is_pm)
    micros = pl.col("fraction").str.head(6).str.pad_end(6, "0").cast(pl.Int64).fill_null(0)
    is_valid = pl.col("hour").is_not_null() & (hour <= 24) & (minute < 60) & (second <= 60)
    midnight = pl.format("{} 00:00:00 {}", pl.col("before").str.strip_chars_end(" T,_:@"), "after")
    return parts.select(
        clock=pl.when(is_valid).then(((hour * 60 + minute) * 60 + second) * SECOND + micros),
        day=pl.when(is_valid).then(midnight).when(pl.col("hour").is_null()).then("text"),
    )


def _from_calendar(texts: pl.Series, plan: ReadPlan) -> pl.Series:
    """dateutil knows every way to write a date, but is slow. So it sees each day only once."""
    texts = (
        texts.str.replace(r"^\[([^\]]*)\]?$", "$1")
        .str.replace(COMPACT, "$1-$2-$3 $4:$5:$6$7")
        .str.replace(_DOTTED_CLOCK, "$1:$2:$3$4")
        .str.replace(r" ?:+( ?[AaPp][Mm]|Z)?$", "$1")
    )
    clock, day = _split_clock(texts)

    def midnights(days: pl.Series) -> pl.Series:
        found = [_midnight(text, plan.date_order) for text in days]
        schema = {"time": pl.Int64, "has_zone": pl.Boolean}
        return pl.DataFrame(found, schema, orient="row").to_struct()

    midnight, has_zone = per_distinct(day, midnights).struct.unnest()
    times = midnight + clock.fill_null(0)
    return times.zip_with(has_zone, _in_zone(times, plan.time_zone))


def _midnight(text: str, date_order: str) -> tuple[int | None, bool]:
    from dateutil.parser import parse

    # A zone's name after its offset says nothing more, and dateutil reads GMT+1 as UTC-1.
    text = re.sub(r"(?<=[+-]\d{4}) [A-Z]+$| ?\(.*\)$|\[.*\]$|(GMT|UTC) ?(?=[+-])| Uhr$", "", text)
    numeric = re.match(NUMERIC_DATE, text)
    if len(text) > 60 or not re.search(r"\d\D+\d", text):
        return None, False
    try:
        # With two defaults, a part that is missing shows as a difference.
        time, again = (
            parse(
                text,
                default=datetime(2000 + 4 * shift, 1 + 2 * shift, 1 + shift),
                dayfirst=bool(numeric) and date_order == "day-first",
                tzinfos=lambda name, offset: (
                    offset or (_ZONE_HOURS[name] * 3600 if name else offset)
                ),
            )
            for shift in (0, 1)
        )
        seconds = time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError, KeyError):
        return None, False
    # dateutil would swap day and month where the given order is impossible.
    places = {"day-first": [1], "month-first": [2]}.get(date_order, [1, 2])
    is_in_order = not numeric or all(int(numeric[place]) == time.day for place in places)
    return round(seconds) * SECOND if time == again and is_in_order else None, bool(time.tzinfo)


def _in_zone(times: pl.Series, zone: str) -> pl.Series:
    """`times` were read as UTC, but are clock times of this zone."""
    if zone == "UTC":
        return times

    def placed(micros: pl.Series) -> pl.Series:
        clock = micros.cast(pl.Datetime("us"))
        local = clock.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")
        return local.dt.epoch("us")

    try:
        # An hour that the clocks skipped is read as if they had not yet been put forward.
        return placed(times).fill_null(placed(times - HOUR) + HOUR)
    except pl.exceptions.ComputeError as error:
        raise InputError(f"{zone} is not a time zone. Use a name such as Europe/Berlin.") from error


def across_midnight(clock: pl.Series, owner: pl.Series) -> pl.Series:
    """For times without dates: whoever is seen just before and just after midnight went on."""
    time = pl.col("time")
    crosses = ((time.max() >= 23 * HOUR) & (time.min() < HOUR)).over("owner")
    later = pl.when(crosses & (time < 6 * HOUR)).then(time + DAY).otherwise(time)
    return pl.DataFrame({"time": clock, "owner": owner}).select(later).to_series()
