"""Path filters against a regular expression over each session's steps."""

import random
import re

import numpy as np
import pytest
from helpers import load_texts

import navcore
from navcore import InputError, Settings

PAGES = {"/x/a": "a", "/x/b": "b", "/y/c": "c", "/y/d": "d"}
ACTIONS = {"add_to_cart": "e", "share": "f"}
STEPS = PAGES | ACTIONS | {"X": "[ab]", "Y": "[cd]"}


@pytest.fixture(scope="module")
def site():
    rng, rows, texts = random.Random(5), ["session_id,event_name,page,number"], []
    for session in range(300):
        page, text = "", ""
        for _ in range(rng.randint(1, 9)):
            step = rng.choice([*PAGES, *ACTIONS] if page else [*PAGES])
            page = step if step in PAGES else page
            rows.append(
                f"s{session},{'page_view' if step in PAGES else step},{page},n{session % 7}"
            )
            text += STEPS[step]
        texts.append(text)
    defined = [{"name": name, "pages": [f"/{name.lower()}/*"]} for name in "XY"]
    project = load_texts("\n".join(rows), defined=defined, reload_seconds=0)
    stepped = project.sessions.with_actions_as_steps()
    assert len(stepped) == 300
    return project, ["".join(STEPS[step] for step in path) for path in stepped]


def test_path_filters_agree_with_brute_force(site):
    project, texts = site
    rng = random.Random(6)
    for _ in range(250):
        narrowed, kept = project, np.ones(len(texts), bool)
        rules = []
        for _ in range(rng.randint(1, 2)):
            steps, negated = rng.choices([*STEPS], k=rng.randint(1, 4)), rng.random() < 0.3
            signs = [STEPS[step] for step in steps]
            keys, pattern = rng.choice(
                [
                    ({"started": steps[0]}, f"^{signs[0]}"),
                    ({"ended": steps[0]}, f"{signs[0]}$"),
                    ({"saw": steps}, ".*".join(signs)),
                    ({"saw": steps, "at_once": True}, "+".join(signs)),
                ]
            )
            # An action is a step only of a rule that names it.
            others = "".join(sign for sign in ACTIONS.values() if sign not in pattern)
            plain = (text.translate(dict.fromkeys(map(ord, others))) for text in texts)
            kept &= [bool(re.search(pattern, text)) != negated for text in plain]
            rules.append(keys | {"negated": negated})
        try:
            for keys in rules:
                narrowed = narrowed.where(**keys)
        except InputError:
            assert not kept.any()
        else:
            assert narrowed.selected == project.sessions.select(kept)


def test_a_saved_segment_comes_back_from_the_settings(site):
    project = site[0].where(started="X", saw=["add_to_cart", "Y"]).where(ended="/y/c", negated=True)
    saved = project.save_segment("Shoppers").in_segment("").settings
    again = site[0].changed(Settings.from_toml(saved.to_toml(), "navcore.toml"))
    assert again.in_segment("Shoppers").selected == project.selected
    assert project.segment == "starts at X, sees add_to_cart and later Y, does not end at /y/c"
    assert again.forget_segment("Shoppers").saved_segments == {}
    with pytest.raises(InputError, match="The settings have: Shoppers"):
        again.in_segment("Buyers")


def test_a_session_that_may_go_on_ends_nowhere(shop):
    last = shop.sessions.pages[shop.sessions.exits[~shop.sessions.finished][0]]
    assert shop.where(ended=last).selected.finished.all()


def test_a_step_that_is_not_there_is_named():
    with pytest.raises(InputError, match="/carts"):
        navcore.load(navcore.Sessions.from_paths([["/", "/cart"]])).where(saw="/carts")
