"""Shops of another make than the benchmark's: many products, drifts, and bursts without a mark."""

import random
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
import pytest

from navcore import Project, Sessions
from navcore.core.sessions import Attribute

FIRST_DAY, DAYS = date(2025, 1, 6), 56
PRODUCTS = [
    f"/product/{colour}-{thing}"
    for colour in ("red", "blue", "green", "grey")
    for thing in ("mug", "lamp", "desk", "sofa", "rug")
]
FUNNEL = {"/": 0.7, "/product/*": 0.4, "/cart": 0.6, "/pay": 0.8}


class Fault(NamedTuple):
    page: str
    device: str | None
    first: int
    last: int
    severity: float = 0.6


def shop(*faults, seed=0, per_day=lambda day: 300, keenness=lambda day: 0):
    """The project, and the goals that the faults cost. `keenness` shifts every step's log-odds."""
    draw, paths, days, devices, lost = random.Random(seed), [], [], [], 0
    for day in range(DAYS):
        rates = [1 / (1 + (1 / rate - 1) * np.exp(-keenness(day))) for rate in FUNNEL.values()]
        for _ in range(per_day(day)):
            device = draw.choice(["desktop", "mobile"])
            path = ["/", draw.choices(PRODUCTS, [6] + [1] * 19)[0], "/cart", "/pay", "/thanks"]
            length = unharmed = [*(draw.random() < rate for rate in rates), False].index(False) + 1
            for fault in faults:
                names = path if fault.page in path else [*FUNNEL]
                applies = fault.first <= day <= fault.last and fault.device in (None, device)
                if applies and fault.page in names and draw.random() < fault.severity:
                    length = min(length, names.index(fault.page) + 1)
            lost += length < unharmed == len(path)
            paths.append(path[:length])
            days.append(day)
            devices.append(device)
    plain = Sessions.from_paths(paths)
    midnights = (np.array(days) + (FIRST_DAY - date(1970, 1, 1)).days) * 86_400
    times = (midnights[plain.session_index] + np.arange(plain.page_views) % 80_000) * 10**6
    attributes = {"device": Attribute.of(devices)}
    return Project(Sessions(plain.page_ids, plain.offsets, plain.pages, times, attributes)), lost


def faults_told(project):
    def number(day):
        return (day - FIRST_DAY).days if day else DAYS - 1

    return sorted(
        Fault(f.page, f.segment and f.segment["device"], number(f.first_day), number(f.last_day))
        for f in project.findings()
        if f.kind != "traffic"
    )


@pytest.mark.parametrize(
    "fault",
    [
        Fault("/product/*", None, 20, 26),
        Fault("/product/*", "mobile", 30, 41),
        Fault(PRODUCTS[0], None, 10, 29),
        Fault("/cart", None, 0, 6),
        Fault("/pay", "mobile", 48, DAYS - 1),
    ],
    ids=str,
)
def test_one_fault_is_one_finding_with_its_price(fault):
    project, lost = shop(fault)
    assert faults_told(project) == [fault]
    (finding,) = project.findings()
    assert finding.goals_lost.low <= lost <= finding.goals_lost.high
    own = project.trend(finding.page, finding.segment).series[0]
    days = slice(fault.first, fault.last + 1)
    assert (own.hits[days].sum(), own.totals[days].sum()) == next(iter(finding.bars.values()))


def test_two_segments_that_fail_at_one_step_on_other_days_are_told_apart():
    faults = [Fault("/pay", "desktop", 20, 30), Fault("/pay", "mobile", 26, 36)]
    assert faults_told(shop(*faults)[0]) == faults


def test_a_bad_day_is_told_however_many_goals_the_other_days_have():
    fault = Fault("/pay", None, 30, 30)
    project, lost = shop(fault, per_day=lambda day: 1500 if day != 30 else 800)
    assert 50 < lost < 0.01 * project.goal_rate.hits
    assert faults_told(project) == [fault]


@pytest.mark.parametrize("seed", range(3))
def test_a_burst_that_no_column_marks_is_a_surge_and_blames_no_page(seed):
    burst = range(20, 27)
    project, _ = shop(
        seed=seed,
        per_day=lambda day: 1000 if day in burst else 600,
        keenness=lambda day: -0.7 * (day in burst),
    )
    assert [(f.kind, f.first_day, f.last_day) for f in project.findings()] == [
        ("traffic", FIRST_DAY + timedelta(20), FIRST_DAY + timedelta(26))
    ]


@pytest.mark.parametrize("faults", [[], [Fault("/cart", None, 44, 47)]], ids=["alone", "a fault"])
def test_a_slow_drift_is_no_change_and_hides_no_fault(faults):
    project, _ = shop(*faults, per_day=lambda day: 800, keenness=lambda day: -day / DAYS)
    assert faults_told(project) == faults


def test_the_days_after_a_surge_are_no_second_one():
    counts = [(day, "social", 500 if 8 <= day < 15 else 40) for day in range(DAYS)]
    counts += [(day, "search", 200) for day in range(DAYS)]
    rows = [(day, source, n) for day, source, count in counts for n in range(count)]
    plain = Sessions.from_paths(
        [["/", "/a"][: 1 + (source == "search" and n % 2)] for _, source, n in rows],
        {"source": [source for _, source, _ in rows]},
    )
    times = (np.array([day for day, *_ in rows]) + 20_000)[plain.session_index] * 86_400 * 10**6
    sessions = Sessions(plain.page_ids, plain.offsets, plain.pages, times, plain.attributes)
    (surge,) = Project(sessions).findings()
    assert (surge.last_day - surge.first_day).days == 6
