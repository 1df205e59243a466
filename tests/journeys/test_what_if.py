import random

import pytest

from benchmarks.shops import GOAL, Shop, goals_in
from navcore import InputError, Project, Sessions
from navcore.samples import shop_paths


def simulated_shop(seed, *, is_mobile=None, has_sign_in=False):
    rng = random.Random(seed)
    devices = rng.choices(["mobile", "desktop"], k=30_000)
    paths = [
        shop_paths.simulate_path(
            rng, "direct", device == "mobile" if is_mobile is None else is_mobile, has_sign_in
        )
        for device in devices
    ]
    return Project(Sessions.from_paths(paths, {"device": devices}))


@pytest.mark.parametrize(
    ("page", "rate"), [("/cart", 0.05), ("/product", 0.6), ("/payment", 0), ("/", 1)]
)
def test_a_new_exit_rate_agrees_with_simulating_the_changed_site(page, rate):
    shop = Shop(1, bursts=0)
    found = Project(shop.sessions(), goal=GOAL).what_if(page, exit_rate=rate)
    assert found.now == goals_in(shop.sessions())
    assert found.then.low <= goals_in(shop.sessions(exit_rates={page: rate})) <= found.then.high
    assert found.then.high - found.then.low < 0.08 * found.then.estimate


def test_skipping_a_step_and_raising_a_segment_agree_with_simulating_them():
    skipped = simulated_shop(1, has_sign_in=True).what_if("/checkout/sign-in", skip=True)
    plain = simulated_shop(2)
    assert skipped.then.estimate == pytest.approx(plain.goal_rate.hits, rel=0.05)
    assert skipped.now < 0.72 * skipped.then.estimate
    truth = simulated_shop(3, is_mobile=False).goal_rate.hits
    for page in ("/checkout/address", ""):
        raised = plain.what_if(page, segment={"device": "mobile"})
        assert raised.then.estimate == pytest.approx(truth, rel=0.05)
    elsewhere = plain.what_if("/search", segment={"device": "mobile"})
    assert abs(elsewhere.gain.estimate) < 0.03 * plain.goal_rate.hits


def test_a_small_chain_by_hand():
    paths = [["a"]] * 40 + [["a", "b"]] * 30 + [["a", "b", "goal", "a"]] * 30
    project = Project(Sessions.from_paths(paths), goal="goal")
    assert project.what_if("a", exit_rate=0.1).then.estimate == pytest.approx(45)
    assert project.what_if("b", skip=True).then.estimate == pytest.approx(60)
    # Leaving after the goal is no exit, so this is today's rate. 1.96 * sqrt(100 * 0.6 * 0.5**2).
    same = project.what_if("a", exit_rate=0.4)
    assert same.then.estimate == pytest.approx(30)
    assert same.then.high == pytest.approx(30 + 7.59, abs=0.01)
    assert project.opportunities().gains == pytest.approx({"b": 3, "a": 2})


def test_a_loop_with_no_way_out_reaches_no_goal():
    paths = [["a", "goal"]] * 10 + [["a", "x", "x"]] * 10
    assert Project(Sessions.from_paths(paths), goal="goal").what_if(
        "x", exit_rate=0
    ).then.estimate == pytest.approx(10)


@pytest.mark.parametrize(
    ("page", "change", "message"),
    [
        ("a", {}, "Name one change"),
        ("a", {"skip": True, "exit_rate": 0}, "Name one change"),
        ("", {"skip": True}, "Name the page"),
        ("a", {"exit_rate": 25}, "from 0 to 1"),
        ("a", {"exit_rate": float("nan")}, "from 0 to 1"),
        ("goal", {"skip": True}, "is the goal"),
        ("end", {"exit_rate": 0.5}, "No session goes on from end"),
        ("a", {"segment": {"device": "tv"}}, "No finished session has device = tv"),
    ],
)
def test_a_change_that_cannot_be_estimated_is_refused(page, change, message):
    project = Project(Sessions.from_paths([["a", "goal"], ["a", "end"]]), goal="goal")
    with pytest.raises(InputError, match=message):
        project.what_if(page, **change)
