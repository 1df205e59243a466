import random
from collections import Counter

import pytest
from helpers import first_order_sessions, load_texts, navcore_json

import navcore
from navcore import InputError, Sessions
from navcore.charts.funnel import funnel_diagram, marks
from navcore.samples import SHOP
from navcore.samples.shop_paths import GOAL


def place_of_the_last(path, steps, any_order):
    if any_order:
        return max(map(path.index, steps)) if {*steps} <= {*path} else None
    place = -1
    for step in steps:
        if step not in path[place + 1 :]:
            return None
        place = path.index(step, place + 1)
    return place


@pytest.mark.parametrize("any_order", [False, True])
def test_funnels_agree_with_brute_force(any_order):
    rng, paths = random.Random(0), list(first_order_sessions(1, 400, "abcd"))
    project = navcore.load(Sessions.from_paths(paths, {"plan": rng.choices("xy", k=400)}))
    plans = project.sessions.attributes["plan"].texts()
    for _ in range(20):
        steps = (rng.sample if any_order else rng.choices)("abcd", k=rng.randint(1, 4))
        funnel = project.funnel(steps, any_order=any_order, by="plan")
        places = [
            {
                n: own
                for n, path in enumerate(paths)
                if (own := place_of_the_last(path, steps[:depth], any_order)) is not None
            }
            for depth in range(1, len(steps) + 1)
        ]
        assert [own.tolist() for own in funnel.passed] == [list(own) for own in places]
        assert [own.tolist() for own in funnel.parts["x"][1]] == [
            [n for n in own if plans[n] == "x"] for own in places
        ]
        for ways, here, further in zip(funnel.drop_outs, places, places[1:], strict=False):
            instead = Counter(
                next((page for page in paths[n][place:] if page != paths[n][place]), "(leaves)")
                for n, place in here.items()
                if n not in further
            )
            assert {way: len(own) for way, own in ways.items()} == instead
        assert funnel_diagram(funnel).count("data-key") == len(marks(funnel))


def test_the_time_between_steps_is_the_median():
    seconds = [(0, 10, 100), (0, 20, 50), (0, 90, 95)]
    rows = [
        f"{n},{1741600800 + second},{page}"
        for n, own in enumerate(seconds)
        for second, page in zip(own, ("/a", "/b", "/c"), strict=True)
    ]
    project = load_texts("\n".join(["session,time,page", *rows, "9,1751600800,/z"]))
    assert project.funnel(["/a", "/b", "/c"]).seconds == [20, 30]
    assert project.funnel(["/a", "/c"]).seconds == [95]


def test_the_funnel_of_a_shop_whose_events_are_out_of_order_keeps_its_buyers(public):
    shop = navcore.load(public("ecom.csv.gz"))
    funnel = shop.funnel()
    assert {"add_to_cart", "cart", "shipping_details", "payment_details"} < {*funnel.steps}
    assert (funnel.any_order, len(funnel.passed[-1])) == (True, 445)
    assert "In any order, 445" in shop.funnel(funnel.steps).sentence


def test_the_goal_is_never_its_own_step(shop):
    assert shop.save_funnel("", ["/cart", GOAL, "/search"]).funnel().steps == (
        "/cart",
        "/search",
        GOAL,
    )
    with pytest.raises(InputError, match="same step twice"):
        shop.funnel([GOAL, GOAL], any_order=True)


def test_a_saved_funnel_reaches_the_command_line(shop, tmp_path):
    saved = shop.save_funnel("Help", ["/shipping", "/checkout/*"], any_order=True)
    saved = saved.where(started="/").save_segment("From home").in_segment("")
    (tmp_path / "my.toml").write_bytes(saved.settings.to_toml())
    given = "funnel", SHOP.path, "--settings", tmp_path / "my.toml", "--segment", "From home"
    expected = saved.in_segment("From home").funnel(name="Help", by="device").to_dict()
    assert navcore_json(*given, "--name", "Help", "--by", "device") == expected
    typed = "--steps", "/shipping, /checkout/*", "--any-order", "--by", "device"
    assert navcore_json(*given, *typed) == expected
    assert saved.forget_funnel("Help").saved_funnels == []


def test_a_step_may_hold_a_comma():
    project = navcore.load(Sessions.from_paths([["Paris,_Texas", "b"]]))
    assert project.steps_in("Paris,_Texas, b,") == ["Paris,_Texas", "b"]
