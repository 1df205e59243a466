"""Whether 03/04/2025 is in March or in April: the data settles it, or the user is asked."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import polars as pl

from navcore.core.errors import InputError
from navcore.core.settings.input import InputSettings


class OpenDateOrderError(InputError):
    """No date in this piece of the input has a day above 12."""


Read = TypeVar("Read")


def is_month_first(dates: pl.DataFrame, date_order: str) -> bool:
    """`dates` has the `text` of each, and its first two numbers as `a` and `b`."""
    if date_order != "auto" or dates.is_empty():
        return date_order == "month-first"
    starts_with_day, starts_with_month = ((dates[name].cast(pl.Int64) > 12).any() for name in "ab")
    if starts_with_day != starts_with_month:
        return starts_with_month
    raise (InputError if starts_with_day else OpenDateOrderError)(
        f"The dates do not show whether the day or the month comes first, as in "
        f"{dates['text'][0]}. Choose the date order under Reading, or set date_order "
        'under [input] in the settings to "day-first" or "month-first".'
    )


def settled_by_all(
    read: Callable[[InputSettings], Read],
    settings: InputSettings,
    unreadable: Callable[[Read], int],
) -> Read:
    """Where one file leaves the order open, the right one is that under which more can be read."""
    try:
        return read(settings)
    except OpenDateOrderError:
        readings = {}
        for order in ("day-first", "month-first"):
            with suppress(InputError):
                result = read(settings.changed(date_order=order))
                readings[order] = (unreadable(result), result)
        if not readings or len({lost for lost, _ in readings.values()}) < len(readings):
            raise
        return min(readings.values(), key=lambda reading: reading[0])[1]
