"""Times as people and programs write them, to microseconds since 1970 in UTC."""

import polars as pl

from navcore.core.errors import InputError
from navcore.ingest.detect.date_order import is_month_first

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE_AND_TIME = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?<a>[0-9]{1,4}|[a-z]{3,9})[-/. ]+(?<b>[0-9]{1,2}|[a-z]{3,9})[-/., ]+(?<c>[0-9]{1,4})"
    r"(?:[t:, ]+(?<hour>[0-9]{1,2})[:.](?<minute>[0-9]{2})"
    r"(?:[:.](?<second>[0-9]{2})(?:[.,](?<fraction>[0-9]+))?)?\s*(?<half>[ap]m)?)?"
    r"\s*(?:z|utc|gmt)?\s*(?:(?<sign>[+-])(?<zone_hours>[0-9]{1,2}):?(?<zone_minutes>[0-9]{2})?)?$"
)
_COMPACT = r"^((?:19|20)\d\d)(\d\d)(\d\d)(?:t?(\d\d)(\d\d)(\d\d)?z?)?$"
_YEAR_LAST = r"([a-z]{3} +\d\d?) (\d\d:\d\d:\d\d.*) (\d{4})$"
_ZONES = {
    " est": " -05",
    " edt": " -04",
    " pst": " -08",
    " pdt": " -07",
    " cet": " +01",
    " cest": " +02",
}
_CLOCK_ONLY = r"^(\d{1,2}:\d\d:\d\d)"
# A count since 1970, or a clock and then a zone.
_HAS_ZONE = (
    r"(?i)^\d{9,}([.,]\d+)?$|"
    r"\d:\d\d.*(z|utc|gmt|[ep][sd]t|ces?t|[+-]\d\d?:?(\d\d)?)( \S+| \(.*\)|\[.*\])?$"
)
_USUAL_LAYOUTS = (
    "%d/%b/%Y:%H:%M:%S %z",
    "%Y-%m-%d %H:%M:%S%.f",
    "%Y-%m-%dT%H:%M:%S%.fZ",
    "%Y-%m-%dT%H:%M:%S%.f%#z",
    "%Y-%m-%dT%H:%M:%S%.f",
)
_SECOND = 1_000_000
HOUR = 3600 * _SECOND
_DAY = 24 * HOUR
# Spreadsheets count days from 30 December 1899. These are 1990 and 2050.
_SERIAL_DAYS = (32_874, 54_789)
_SERIAL_EPOCH = 25_569
_LATEST = 253_402_300_800 * _SECOND


def parse_times(texts: pl.Series, date_order: str) -> pl.Series:
    """Null where a text is no time. A time without a zone is taken as UTC.

    Raises InputError when `date_order` is "auto" and the dates leave day and month open.
    """
    if isinstance(texts.dtype, pl.Datetime):
        return texts.dt.epoch("us")
    sample = texts.gather_every(len(texts) // 50 + 1).drop_nulls()
    if _numbers(sample).null_count() * 2 < len(sample) and not sample.str.contains(_COMPACT).all():
        return _completed(_from_numbers(texts), texts, date_order)
    for layout in _USUAL_LAYOUTS if sample.str.contains(r"^\d{4}-|/\d{4}:").any() else ():
        if sample.str.to_datetime(layout, strict=False).null_count() * 2 < len(sample):
            times = texts.str.to_datetime(
                layout, strict=False, time_unit="us", cache=False
            ).dt.epoch("us")
            return _completed(times, texts, date_order)
    return _completed(_from_calendar(texts, date_order), texts, date_order)


def _completed(times: pl.Series, texts: pl.Series, date_order: str) -> pl.Series:
    """With the times that are spelled in another way than most."""
    places = (times.is_null() & texts.is_not_null()).arg_true()
    if places.is_empty():
        return times
    others = texts.gather(places)
    epochs = _from_numbers(
        others.str.extract(r"^(1[0-9]{9}(?:[0-9]{3})*(?:\.[0-9]+)?)$").fill_null("-")
    )
    return times.scatter(places, _from_calendar(others, date_order).fill_null(epochs))


def _numbers(texts: pl.Series) -> pl.Series:
    return texts.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)


def _from_numbers(texts: pl.Series) -> pl.Series:
    numbers = _numbers(texts)
    if (texts.head(20).str.contains(r"^\d([.,]\d{1,5})?E\+\d\d$")).all():
        raise InputError(
            f"A spreadsheet has rounded the times, as in {texts[0]}, so their order is lost. "
            "Export the file again without opening it."
        )
    if numbers.is_between(*_SERIAL_DAYS).all():
        # Rounded to the millisecond, which is all that a spreadsheet keeps.
        return ((numbers - _SERIAL_EPOCH) * (_DAY / 1000)).round().cast(pl.Int64) * 1000
    # Each number shows its own unit, for tables joined from several tools mix them.
    size = pl.lit(numbers).abs()
    unit = pl.when(size < 1e11).then(_SECOND).when(size < 1e14).then(1000).otherwise(1)
    times = pl.select((pl.lit(numbers) * unit).round().cast(pl.Int64, strict=False)).to_series()
    if (is_nanoseconds := numbers >= 1e17).any():
        times = (texts.cast(pl.Int64, strict=False) // 1000).zip_with(is_nanoseconds, times)
    return pl.select(pl.when(times.is_between(-_LATEST // 8, _LATEST)).then(times)).to_series()


def _from_calendar(texts: pl.Series, date_order: str) -> pl.Series:
    parts = (
        texts.str.to_lowercase()
        .str.replace(_COMPACT, "$1-$2-$3 $4:$5:$6")
        .str.replace(r" ::$|:$", "")
        .str.replace(r" \(.*\)$|\[.*\]$", "")
        .str.replace(r"([+-]\d{4}) [a-z]+$", "$1")
        .str.replace_many(_ZONES)
        .str.replace(r",? (@|at) ", " ")
        .str.replace(_YEAR_LAST, "$1 $3 $2")
        .str.replace(_CLOCK_ONLY, "1970-01-01 $1")
        .str.extract_groups(_DATE_AND_TIME)
        .struct.unnest()
    )
    a, b, c = (pl.col(name).cast(pl.Int64, strict=False) for name in "abc")
    year_first = pl.col("a").str.len_chars().eq(4) & a.is_not_null()
    open_order = parts.with_columns(text=texts).filter(~year_first, a != b)
    month_first = a.is_null() | (
        ~year_first & b.is_not_null() & is_month_first(open_order, date_order)
    )
    month_name = pl.when(month_first).then("a").otherwise("b")
    month = month_name.str.head(3).replace_strict(_MONTHS, range(1, 13), default=None)
    year = pl.when(year_first).then(a).otherwise(c)
    date = pl.format(
        "{}-{}-{}",
        pl.when(year < 70).then(year + 2000).when(year < 100).then(year + 1900).otherwise(year),
        month.fill_null(month_name.cast(pl.Int64, strict=False)),
        pl.when(year_first).then(c).when(month_first).then(b).otherwise(a),
    ).str.to_date("%Y-%m-%d", strict=False)

    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Int64).fill_null(0)

    half, hour = pl.col("half"), number("hour")
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm"))
    zone = number("zone_hours") * 60 + number("zone_minutes")
    minutes = (
        hour * 60 + number("minute") - pl.when(pl.col("sign") == "-").then(-zone).otherwise(zone)
    )
    micros = pl.col("fraction").str.head(6).str.pad_end(6, "0").cast(pl.Int64).fill_null(0)
    time = date.cast(pl.Int64) * _DAY + (minutes * 60 + number("second")) * _SECOND + micros
    on_the_clock = (hour <= 24) & (number("minute") < 60) & (number("second") <= 60)
    return parts.select(pl.when(on_the_clock).then(time)).to_series()


def in_zone(times: pl.Series, written: pl.Series, zone: str) -> pl.Series:
    """`times` were read as UTC. Those that were `written` without a zone belong to this one."""
    if zone == "UTC" or getattr(written.dtype, "time_zone", None):
        return times

    def placed(micros: pl.Series) -> pl.Series:
        clock = micros.cast(pl.Datetime("us")).dt
        return clock.replace_time_zone(zone, ambiguous="earliest", non_existent="null").dt.epoch(
            "us"
        )

    try:
        # An hour that the clocks skipped is read as if they had not yet been put forward.
        local = placed(times).fill_null(placed(times - HOUR) + HOUR)
    except pl.exceptions.ComputeError as error:
        raise InputError(f"{zone} is not a time zone. Use a name such as Europe/Berlin.") from error
    texts = written.cast(pl.String)
    is_absolute = texts.str.contains(_HAS_ZONE) & ~texts.str.contains(_COMPACT)
    return times.zip_with(is_absolute | (times < 365 * _DAY), local)
