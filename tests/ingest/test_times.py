"""Times in any common spelling, against those that they were written from."""

import random
from datetime import UTC, datetime, timedelta, timezone

import polars as pl
import pytest

from navcore.ingest.detect.times import date_order, time_layout
from navcore.ingest.formats.times import parse_times
from navcore.ingest.plan import ReadPlan

DATES = ["%F", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%y", "%m/%d/%Y", "%-m/%-d/%y", "%d-%b-%Y"]
DATES += ["%a, %d %b %Y", "%B %-d, %Y", "%d %B %Y"]
CLOCKS = [" %T", ", %T", " %-I:%M:%S %p", " %T.%f", " %H.%M.%S", " at %T"]
CLOCKS += [" %T %z", " %T%z", " %T GMT%z (Somewhere)"]


def parsed(texts, order="auto"):
    texts = pl.Series(texts)
    plan = ReadPlan(
        file="", format="", time_layout=time_layout(texts), date_order=date_order(texts, order)
    )
    return parse_times(texts, plan).to_list()


@pytest.mark.parametrize("date", DATES)
def test_any_date_with_any_clock(date):
    rng = random.Random(date)
    for clock in CLOCKS:
        zone = timezone(timedelta(minutes=rng.choice([-480, 0, 60, 330]))) if "%z" in clock else UTC
        seconds = [rng.randrange(10**9, 2 * 10**9) for _ in range(30)]
        texts = [datetime.fromtimestamp(second, zone).strftime(date + clock) for second in seconds]
        assert parsed(texts) == [second * 10**6 for second in seconds], clock


@pytest.mark.parametrize(
    "text",
    [
        "03/14/2025 10:00",
        "31/02/2025 10:00",
        "14/03/2025 25:61",
        "March 2025",
        "10:00 on day 3",
        "14/03/2025 10:00 XYZT",
    ],
)
def test_what_is_no_time_in_this_order_is_not_guessed_at(text):
    assert parsed(["14/03/2025 10:00", "14/03/2025 10:00", text], "day-first")[1:] == [
        1_741_946_400 * 10**6,
        None,
    ]
