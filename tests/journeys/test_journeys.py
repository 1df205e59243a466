import random
from collections import Counter

import numpy as np
import pytest
from helpers import first_order_sessions
from scipy import stats

import navcore
from navcore import InputError, Sessions
from navcore.core.settings.segments import SegmentSettings
from navcore.core.stats import Share, contrast, exact_p_value
from navcore.journeys import patterns
from navcore.journeys.goals import Goal
from navcore.samples.shop_paths import GOAL


@pytest.mark.parametrize("page", ["/", "/cart", GOAL])
def test_flows_balance_and_open_their_sessions(shop, page):
    sessions = shop.sessions
    flows = shop.flows(page, 3, 4)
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


def test_other_opens(shop):
    def labels(**options):
        return [stop.label for stop in shop.flows("/cart", 1, 0, **options).stops]

    assert "(other pages)" in labels()
    assert "(other pages)" not in labels(widths={-1: 30})


@pytest.mark.parametrize(
    ("page", "options"),
    [
        ("/cart", {}),
        ("/cart", {"level": "areas", "opened": ["/product/*"]}),
        ("/product/*", {}),
        ("POST /cart/add", {}),
    ],
)
def test_every_stop_and_band_can_be_the_segment(shop, page, options):
    some = navcore.load(shop.sessions[-1500:])
    flows = some.flows(page, 2, 2, **options)
    for stops in [*((place,) for place in range(len(flows.stops))), *list(flows.moves)[::3]]:
        assert np.array_equal(some.positions_of(flows.rule_at(*stops)), flows.sessions_at(*stops))


def test_repeats_of_an_area_are_one_step_of_the_flows():
    paths = [["/", "/a/1", "/a/2", "/a/1", "/b/1"], ["/", "/a/2", "/b/2"]]
    defined = [{"name": name, "pages": [f"/{name.lower()}/*"]} for name in "AB"]
    flows = navcore.load(Sessions.from_paths(paths), defined=defined).flows(
        "/", 0, 2, level="areas"
    )
    assert [(stop.label, stop.repeats) for stop in flows.stops] == [("/", 1), ("A", 2), ("B", 1)]


def test_the_table_of_pages_matches_pandas(shop):
    views, table = shop.to_frame(), shop.pages().to_frame().set_index("name")
    sessions = shop.sessions
    views["finished"] = sessions.finished[views["session"]]
    by_session = views.groupby("session")
    views["is last"] = by_session["step"].transform("max") == views["step"]
    views["seconds"] = (by_session["time"].shift(-1) - views["time"]).dt.total_seconds()
    views.loc[views["inserted"] | (by_session["inserted"].shift(-1) == 1), "seconds"] = None
    last_goal = (
        views["step"].where(views["page"] == GOAL).groupby(views["session"]).transform("max")
    )
    errors = sessions.errors_frame()["page"]
    for name, pattern in {"/cart": "/cart$", "/sale": "/sale$", "/product/*": "/product/"}.items():
        own = views[views["page"].str.match(pattern)]
        done = own[own["finished"]]
        assert table.loc[name, "views":].to_dict() == pytest.approx(
            {
                "views": len(own),
                "entries": (own["step"] == 0).sum(),
                "bounces": (done["is last"] & (done["step"] == 0)).sum(),
                "exits": done["is last"].sum(),
                "exit rate": done["is last"].sum() / len(own),
                "median seconds": own["seconds"].median(),
                "goal rate": done[done["step"] <= last_goal[done.index]]["session"].nunique()
                / done["session"].nunique(),
                "errors": errors.str.match(pattern).sum(),
            }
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


def test_the_shops_goal(shop):
    goal = Goal(shop.sessions, GOAL)
    assert goal.usual_steps() == ["/cart", "/checkout/address", "/checkout/payment", GOAL]
    routes = goal.routes(1000)
    assert sum(route.sessions for route in routes) == goal.rate.hits
    assert all(len(goal.sessions_on(route.pages)) == route.sessions for route in routes)
    traits = {trait.name: trait for trait in goal.traits()}
    assert traits["device is mobile"].with_it.value < traits["device is mobile"].without_it.value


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
