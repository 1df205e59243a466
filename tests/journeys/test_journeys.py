import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from helpers import first_order_sessions, uniform_sessions
from scipy import stats

import navcore
from navcore import InputError, Sessions
from navcore.core.settings.segments import SegmentSettings
from navcore.core.stats import Share, contrast, exact_p_value
from navcore.journeys import patterns
from navcore.journeys.comparison import NextSteps
from navcore.journeys.flows import flows_around
from navcore.journeys.funnel import passing
from navcore.journeys.goals import Goal
from navcore.samples.shop_paths import GOAL


@pytest.mark.parametrize("page", ["/", "/cart", GOAL])
def test_flows_balance_and_open_their_sessions(shop, page):
    sessions = shop.sessions
    flows = flows_around(sessions, page, 3, 4)
    for place, stop in enumerate(flows.stops):
        entering, leaving = (
            sum(n for ends, n in flows.moves.items() if ends[side] == place) for side in (1, 0)
        )
        assert entering == (0 if stop.step == -3 or stop.label == "(start)" else stop.sessions)
        assert leaving == (
            0 if stop.step == 4 or (stop.step > 0 and not stop.pages) else stop.sessions
        )
        paths = [sessions[number] for number in flows.sessions_at(place)]
        assert len(paths) == stop.sessions
        if stop.pages == 1:
            assert {path[path.index(page) + stop.step] for path in paths} == {stop.label}
    assert all(len(flows.sessions_at(*ends)) == count for ends, count in flows.moves.items())


def test_other_opens_and_flows_can_be_narrowed(shop):
    def labels(**options):
        return {
            stop.label: stop.sessions
            for stop in flows_around(shop.sessions, "/cart", 1, 0, **options).stops
        }

    assert "(other pages)" in labels()
    assert "(other pages)" not in labels(widths={-1: 30})
    assert (
        labels(among=np.flatnonzero(shop.sessions.containing("/search", "/cart")))["/search"]
        == labels()["/search"]
    )


def test_runs_match_a_plain_count():
    sessions = first_order_sessions(0, 600, "abcde")
    runs = Counter(
        run
        for path in sessions
        for run in set(zip(path, path[1:], path[2:], strict=False))
        if "a" in run
    )
    assert dict(patterns.sub_paths(sessions, "a", 3, 99)) == {
        run: n for run, n in runs.items() if len(set(run)) == 3
    }
    loops = patterns.loops(sessions, "a", 99)
    assert dict(loops) == {run: n for run, n in runs.items() if run[0] == run[2] != run[1]}
    assert all(sessions.containing(*run.pages).sum() == run.sessions for run in loops)


def test_the_funnel_is_ordered():
    sessions = first_order_sessions(1, 500, "abcd")

    def holds(path, steps):
        remaining = iter(path)
        return all(step in remaining for step in steps)

    for depth, numbers in enumerate(passing(sessions, "abac"), 1):
        assert numbers.tolist() == [
            n for n, path in enumerate(sessions) if holds(path, "abac"[:depth])
        ]


def test_the_shops_goal(shop):
    goal = Goal(shop.sessions, GOAL)
    assert goal.usual_steps() == ["/cart", "/checkout/address", "/checkout/payment", GOAL]
    routes = goal.routes(1000)
    assert sum(route.sessions for route in routes) == goal.rate.hits
    assert all(len(goal.sessions_on(route.pages)) == route.sessions for route in routes)
    traits = {trait.name: trait for trait in goal.traits()}
    assert traits["device is mobile"].with_it.value < traits["device is mobile"].without_it.value


def test_the_shops_planted_differences(shop):
    sessions, steps = shop.sessions, NextSteps(shop.sessions)
    mobile = np.array(sessions.attributes["device"].texts()) == "mobile"
    shifts = steps.compare(mobile, ~mobile)
    assert {shift.page for shift in shifts} == {"/checkout/address"}
    assert all(len(steps.sessions_that(s.page, s.outcome, mobile)) == s.one.hits for s in shifts)
    day, changes = steps.clearest_change()
    assert (str(day), changes[0].page) == ("2025-03-17", "/cart")


def test_random_halves_do_not_differ():
    sessions = first_order_sessions(0, 5000, [f"p{n}" for n in range(25)])
    steps, lots = NextSteps(sessions), np.random.default_rng(0).random((40, len(sessions))) < 0.3
    assert sum(bool(steps.compare(half, ~half)) for half in lots) <= 1


def test_open_sessions_do_not_bias_exit_rates():
    sessions = uniform_sessions(0, 6000, pages=3)
    half_open = replace(sessions, still_open=np.arange(6000) % 5 < 2)
    exits = [NextSteps(given).exits()["p0"] for given in (sessions, half_open)]
    assert exits[1].value == pytest.approx(exits[0].value, abs=0.02)
    assert exits[1].total < 0.65 * exits[0].total


def test_statistics_match_scipy():
    rng = random.Random(0)
    for _ in range(50):
        one, other = (
            Share(rng.randint(0, n), n) for n in (rng.randint(1, 300), rng.randint(1, 300))
        )
        table = [[share.hits, share.total - share.hits] for share in (one, other)]
        tails = [stats.fisher_exact(table, side).pvalue for side in ("less", "greater")]
        assert exact_p_value(one, other) == pytest.approx(min(1, 2 * min(tails)), rel=1e-6)
        assert one.interval == pytest.approx(
            tuple(stats.binomtest(*one).proportion_ci(method="wilson")), abs=1e-6
        )


def test_stratifying_undoes_simpsons_paradox():
    cells = [(0, True, True, 80), (0, True, False, 20), (0, False, True, 8), (0, False, False, 2)]
    cells += [(1, True, True, 2), (1, True, False, 8), (1, False, True, 20), (1, False, False, 80)]
    strata, group, hit = (
        np.repeat([cell[i] for cell in cells], [cell[3] for cell in cells]) for i in range(3)
    )
    assert contrast(group, hit, np.zeros_like(strata)).difference == pytest.approx(54 / 110)
    assert contrast(group, hit, strata) == pytest.approx((0, 1))


def test_segments(shop):
    segment = SegmentSettings().changed(
        first_day="2025-03-17", visits_page="/cart", attributes=[("device", ["mobile", "tablet"])]
    )
    views = shop.sessions.to_frame()
    by_session = views.groupby("session").agg(
        start=("time", "min"),
        cart=("page", lambda pages: "/cart" in set(pages)),
        device=("device", "first"),
    )
    expected = by_session.query("start >= '2025-03-17 00:00Z' and cart and device != 'desktop'")
    assert shop.changed(segment=segment).selected == shop.sessions.select(expected.index)
    with pytest.raises(InputError, match="no times"):
        navcore.load(Sessions.from_paths([["/cart"]]), segment=segment)
