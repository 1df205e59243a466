"""Behaviors among areas, their figures, and the segments that their cards make."""

import random
import re
from collections import Counter

import numpy as np
import pytest
from helpers import navcore_json

import navcore
from benchmarks.behaviors import halves_agree, least_focus
from navcore import InputError, Sessions, Settings
from navcore.canonical.courses import CourseCost, courses_of
from navcore.samples import STUDY

KINDS = {
    "Browse docs": ["docs"],
    "Browse blog": ["blog"],
    "From shop to help": ["shop", "help"],
    "From help to shop": ["help", "shop"],
}


@pytest.fixture(scope="module")
def large():
    """Four kinds of visit, none of which takes any path twice."""
    rng, paths, kinds = random.Random(0), [], []
    for _ in range(1200):
        kinds.append(kind := rng.choice(list(KINDS)))
        stay = rng.randint(3, 5)
        pages = [f"/{folder}/p{rng.randrange(80)}" for folder in KINDS[kind] for _ in range(stay)]
        paths.append(["/"] * (rng.random() < 0.5) + pages)
    return navcore.load(Sessions.from_paths(paths, {"kind": kinds}))


def test_planted_kinds_of_visit_are_found_and_named(large):
    group, kinds = large.behaviors(), np.array(large.sessions.attributes["kind"].texts())
    assert (group.level, len(group.behaviors)) == ("areas", 4)
    for behavior in group.behaviors:
        assert (
            group.members(behavior.label).tolist()
            == np.flatnonzero(kinds == behavior.name).tolist()
        )
        assert large.sessions[behavior.example.session] == behavior.example.pages
    assert large.changed(level="pages").behaviors().coverage < 0.1


def test_the_level_is_pages_where_pages_are_the_point(large, shop):
    papers = (
        large.changed(method="cut"),
        large.changed(cost="link"),
        large.changed(group_by="entry-last"),
    )
    assert {one.behavior_level for one in (*papers, shop, navcore.load(STUDY.path))} == {"pages"}
    with pytest.raises(InputError, match="Links are between pages"):
        large.changed(cost="link", level="areas").behaviors()


def test_repeats_collapse_and_an_area_opens_in_place(large):
    behavior = next(one for one in large.behaviors().behaviors if one.name == "From shop to help")
    pages = [page for page in behavior.example.pages if page != "/"]
    stay = len(pages) // 2
    assert behavior.path_text.endswith(f"/shop/* \u00d7{stay} → /help/* \u00d7{stay}")
    assert [step for step, _ in behavior.example.steps(["/shop/*"])][-stay - 1 :] == [
        *pages[:stay],
        "/help/*",
    ]


def test_the_distance_between_courses_by_hand():
    courses = courses_of(Sessions.from_paths([["a", "a", "a", "b"], ["g", "b"], ["b", "a"]]), {"g"})
    assert ["".join(course) for course in courses] == [
        "aaaaaaaaabbb",
        "ggggbbbbbbbb",
        "bbbbbbaaaaaa",
    ]
    assert CourseCost().distances(courses, courses)[0].tolist() == [0, 9 / 12, 6 / 12]


def test_the_cards_add_up_to_everyone_and_their_figures_to_a_recount(shop):
    group, sessions = shop.behaviors(), shop.sessions
    assert sum(kind.sessions for kind in group.kinds) == len(sessions)
    assert sum(kind.share_of_all for kind in group.kinds) == pytest.approx(1)
    for kind in group.kinds:
        own = sessions.select(group.members(kind.label))
        finished = [path for path, is_over in zip(own, own.finished, strict=True) if is_over]
        assert kind.goal_rate == (sum(shop.goal in path for path in finished), len(finished))
        assert kind.sources == Counter(own.attributes["source"].texts())
        assert kind.devices == Counter(own.attributes["device"].texts())


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"level": "areas", "unexplained_above": 0.3},
        {"group_by": "device", "reaching": "/cart", "k": 3, "first_day": "2025-03-10"},
        {"cost": "link", "k": 3},
        {"cost": "link", "k": 3, "links": [("/", "/cart"), ("/search", "/tents"), ("/", "/sale")]},
    ],
    ids=str,
)
def test_a_card_as_a_segment_selects_exactly_its_sessions(shop, keys):
    keys = dict(keys)
    project = shop.with_links(keys.pop("links", None)).changed(**keys)
    group = project.behaviors(len(project.groups()) - 1)
    for kind in group.kinds:
        # By way of the settings file, and whatever the page's controls are by then.
        saved = Settings.from_toml(
            project.where(group.rule(kind.label)).settings.to_toml(), "saved"
        )
        narrowed = project.changed(segment=saved.segment, canonical=Settings().canonical)
        assert (
            narrowed.session_numbers.tolist() == group.numbers[group.labels == kind.label].tolist()
        )
        assert kind.name in narrowed.segment


def test_a_segment_of_a_card_outlives_renaming_its_area(large):
    narrowed = large.where(large.behaviors().rule(0))
    renamed = narrowed
    for name in large.areas().names[:-1]:
        renamed = renamed.rename_area(name, f"The {name}")
    assert renamed.selected == narrowed.selected


def test_labels_on_cards_keep_what_differs():
    pages = [f"/shuttle/missions/sts-{n}/images-of-the-launch/images.html" for n in (70, 71)]
    pages += [f"/{'製品情報' * 6}{word}{'の一覧' * 6}" for word in "新旧"]
    project = navcore.load(Sessions.from_paths([pages]))
    labels = re.findall(r'class="chip [^>]*>([^<]*)', project.behaviors().plot().body)
    assert len(set(labels)) == 4
    assert all(part in label for part, label in zip(("70", "71", "新", "旧"), labels, strict=True))
    assert max(map(len, labels[2:])) <= 20


def test_the_kinds_of_visit_at_nasa(public):
    file = public("nasa_19950801.tsv")
    (group,) = navcore_json("canonical", file)["groups"]
    shares = [behavior["share"] for behavior in group["behaviors"]]
    assert (group["level"], len(shares) <= 10, sum(shares) >= 0.7, max(shares) < 0.2) == (
        "areas",
        True,
        True,
        True,
    )
    assert not any("(rest of the site)" in behavior["pages"] for behavior in group["behaviors"])
    project = navcore.load(file)
    assert least_focus(project) > 0.6
    assert min(halves_agree(project, seed, same_areas=True) for seed in (None, 0, 1)) > 0.65


def test_the_direct_way_to_a_purchase_is_not_circuitous(public):
    group = navcore.load(public("ecom.csv.gz")).behaviors()
    (buying,) = (one for one in group.behaviors if one.pages[-1] == "purchase")
    assert (len(buying.pages), group.detours(buying)) == (7, [])


def test_behaviors_with_the_same_landmarks_get_names_of_their_own():
    group = navcore.load(Sessions.from_paths([["/news"] * 2] * 9 + [["/news"] * 8] * 8)).behaviors()
    assert [one.name for one in group.behaviors] == [f"Stay on news, in {n} views" for n in (2, 8)]
