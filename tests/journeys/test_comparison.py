import random
from dataclasses import replace

import numpy as np
import pytest
from helpers import first_order_sessions, navcore_json, uniform_sessions

import navcore
from navcore import InputError, Sessions
from navcore.core.sessions import Attribute
from navcore.samples import SHOP


def two_groups(one, other, names=("one", "other")):
    """Of so many sessions, so many go on from /a to /b."""
    paths = [
        ["/a", "/b" if n < hits else "/c"] for hits, total in (one, other) for n in range(total)
    ]
    groups = [names[0]] * one[1] + [names[1]] * other[1]
    return navcore.load(Sessions.from_paths(paths, {"plan": groups}))


@pytest.mark.parametrize("shares", [((274, 17_826), (746, 18_161)), ((12, 18), (0, 90))])
def test_neither_a_small_gap_nor_a_small_group_is_passed_over(shares):
    found = two_groups(*shares).compare("plan", "one")
    assert {shift.outcome: (shift.one, shift.other) for shift in found.shifts}["/b"] == shares
    assert "clearest difference" in found.sentence


def test_nothing_found_says_whether_there_was_enough_to_tell():
    assert "too few sessions" in two_groups((1, 2), (0, 2)).compare("plan").sentence
    same = two_groups((100, 200), (101, 200)).compare("plan")
    assert "Of 2 next steps, none differs" in same.sentence
    assert same.figures()["sessions"].tolist() == [200, 200]


def test_the_word_unknown_and_a_blank_are_two_groups():
    found = two_groups((40, 50), (5, 50), ("unknown", "")).compare("plan", "unknown", "")
    assert [side.name for side in found.sides] == ["unknown", "(not given)"]
    assert found.to_frame()["group"].nunique() == 2


def test_the_others_are_those_of_the_findings(shop):
    devices = [
        own if n % 5 else "" for n, own in enumerate(shop.sessions.attributes["device"].texts())
    ]
    project = navcore.load(replace(shop.sessions, attributes={"device": Attribute.of(devices)}))
    found = project.compare("device", "mobile")
    assert sum(side.sessions for side in found.sides) == len(devices)
    assert [side.goal for side in found.sides] == [
        own.rate for own in project.trend("", {"device": "mobile"}).series
    ]


def test_the_shops_planted_differences_open_their_sessions(shop):
    found = shop.compare("device", "mobile")
    assert {shift.page for shift in found.shifts} == {"/checkout/address"}
    table = found.to_frame()
    assert [len(found.sessions_of(row)) for row in table.index] == table["sessions"].tolist()
    assert (str(shop.dividing_day), shop.compare_periods().shifts[0].page) == (
        "2025-03-17",
        "/cart",
    )
    assert (
        navcore_json("compare", SHOP.path, "--by", "device", "--group", "mobile") == found.to_dict()
    )


def test_a_planted_sub_path_tells_two_segments_apart():
    rng, paths = random.Random(0), [list(path) for path in uniform_sessions(0, 3000)]
    for path in paths[:300]:
        place = rng.randrange(len(path))
        path[place:place] = ["p3", "p9", "p4"]
    groups = ["one"] * 1000 + ["other"] * 2000
    (top, *_) = navcore.load(Sessions.from_paths(paths, {"plan": groups})).compare("plan").sub_paths
    assert top.pages == ("p3", "p9", "p4")
    assert top.one == (sum("p3 p9 p4" in " ".join(path) for path in paths[:1000]), 1000)


def test_random_halves_do_not_differ():
    sessions = first_order_sessions(0, 5000, [f"p{n}" for n in range(25)])
    lots = (
        np.random.default_rng(0).random((60, len(sessions))) < np.linspace(0.004, 0.5, 60)[:, None]
    )
    halves = {f"lot {n}": Attribute.of(map(str, lot)) for n, lot in enumerate(lots)}
    project = navcore.load(replace(sessions, attributes=halves))
    assert sum(bool(own.shifts or own.sub_paths) for own in map(project.compare, halves)) <= 2


def test_sessions_in_both_segments_count_once(shop):
    saved = shop.where(saw="/cart").save_segment("Cart").in_segment("")
    saved = saved.where(saw="/search").save_segment("Search").in_segment("")
    cart, search = (shop.sessions.containing(page) for page in ("/cart", "/search"))
    found = saved.compare_segments("Search", "Cart")
    assert [side.sessions for side in found.sides] == [search.sum(), (cart & ~search).sum()]
    with pytest.raises(InputError, match="nothing to compare"):
        saved.compare_segments("Cart", "Cart")


def test_open_sessions_do_not_bias_next_steps():
    sessions = uniform_sessions(0, 6000, pages=3)
    is_open = np.arange(6000) % 5 < 2
    late = Attribute.of(map(str, is_open | (np.arange(6000) % 5 == 2)))
    project = navcore.load(replace(sessions, still_open=is_open, attributes={"late": late}))
    found = project.compare("late", "True")
    assert (found.shifts, found.tested) == ([], 12)
