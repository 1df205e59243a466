"""One project: its page names, its settings and its side inputs."""

import random

import pytest
from helpers import log_line

import navcore
from navcore import InputError, Project, Sessions, Settings
from navcore.project import Source
from navcore.samples import SHOP
from navcore.samples.shop_paths import GOAL

DAY = 86_400


def month(first_day, ids, script=""):
    """Sixty visits, each from the home page to one product."""
    lines = [
        log_line(url, first_day * DAY + 3000 * n + 40 * step, f"192.0.2.{n}")
        for n in range(60)
        for step, url in enumerate(["/", f"{script}/product/{ids[n % len(ids)]}"])
    ]
    return Source(f"day-{first_day}.log", "".join(lines).encode())


MANY, FEW = range(100, 120), range(100, 109)


@pytest.mark.parametrize(("train", "test"), [(MANY, FEW), (FEW, MANY)])
@pytest.mark.parametrize("bare", [False, True], ids=["projects", "bare sessions"])
def test_a_test_set_gets_the_page_names_of_the_training_data(train, test, bare):
    march, april = Project(month(0, train)), Project(month(31, test))
    given = [project.sessions if bare else project for project in (march, april)]
    result = navcore.evaluate(given[0], test=given[1], models=["markov"])
    if train is MANY or bare:
        assert (result.split.test.pages, result.scores["markov"].mrr) == (("/", "/product/:id"), 1)
    else:  # nine of April's twenty products are known, and keep their own names
        assert (result.cases.hidden >= 0).mean() == 9 / 20


def test_a_test_set_keeps_a_routing_parameter_that_it_is_too_small_to_show():
    def log(name, pages):
        urls = [f"/index.php?page={page}" for page in pages]
        return Source(
            name, "".join(log_line(u, 50 * n + n * n % 7) for n, u in enumerate(urls)).encode()
        )

    project = Project(log("train", ["news", "shop"] * 4))
    test = project.with_test_set(log("test", ["news"] * 2)).evaluate(models=["popular"]).split.test
    assert test.pages == ("/index.php?page=news",)


def test_a_test_set_follows_the_rules_and_the_segment_as_they_change(shop):
    changes = {"section_depth": 1, "timeout_minutes": 5, "attributes": {"device": ["mobile"]}}
    later = shop.with_test_set(SHOP.path).changed(**changes)
    split = later.evaluate(models=["markov"]).split
    assert split.test == navcore.load(SHOP.path, **changes).selected
    assert len(split.test) == len(split.train) < len(shop.sessions)


def test_a_segment_keeps_the_goal_the_funnel_and_the_dividing_day(shop):
    project = shop.changed(
        goal=GOAL, funnels=[{"steps": ["/search", GOAL]}], dividing_day="2025-03-10"
    )
    lost = shop.sessions.containing("/shipping") & ~shop.sessions.containing(GOAL)
    project = Project(
        shop.sessions[lost]
        + shop.sessions[shop.sessions.containing(GOAL) & ~shop.sessions.containing("/shipping")],
        settings=project.settings,
    )
    narrow = project.changed(visits_page="/shipping")
    assert narrow.goal_summary().rate == (0, narrow.selected.finished.sum())
    assert (narrow.funnel().steps, str(narrow.dividing_day)) == (("/search", GOAL), "2025-03-10")
    assert "visits /shipping" in narrow.report().html


def test_the_usual_funnel_is_the_same_in_every_segment(shop):
    project = shop.changed(goal=GOAL)
    assert project.changed(visits_page="/search").funnel().steps == project.funnel().steps


def test_pages_in_the_settings_follow_a_rule_that_renames_them(shop):
    project = shop.changed(goal=GOAL, visits_page="/cart")
    renamed = project.changed(page_rules=[("^/cart$", "basket"), ("thank", "done")])
    assert (renamed.segment, renamed.goal) == ("visits basket", "done")
    assert renamed.goal_summary().rate == project.goal_summary().rate
    assert renamed.changed(page_rules=[]).settings == project.settings
    with pytest.raises(InputError, match="The segment needs a page that is not there"):
        renamed.changed(visits_page="basket").changed(page_rules=[])


def test_any_order_of_changes_gives_the_results_of_a_fresh_project(shop):
    changes = [
        *(
            {"timeout_minutes": 5},
            {"timeout_minutes": 30},
            {"section_depth": 1},
            {"section_depth": 0},
        ),
        *({"first_day": "2025-03-17"}, {"visits_page": "/cart"}, {"visits_page": ""}),
        *({"model": "alergia"}, {"alpha": 0.5}, {"k": 2}, {"cost": "link"}, {"goal": "/cart"}),
    ]

    def results(project):
        found = project.transitions(), project.behaviors(), project.funnel(), project.flows("/cart")
        return [result.to_dict() for result in found]

    project = shop.changed(goal=GOAL)
    for change in random.Random(0).sample(changes, len(changes)):
        project = project.changed(**change)
        assert results(project) == results(Project(SHOP.path, settings=project.settings)), change


def test_a_setting_that_changes_no_session_keeps_the_model(shop):
    assert shop.automaton() is shop.changed(drop_duplicates=False, title="x", k=3).automaton()


def test_bare_sessions_are_used_whole_and_as_they_are():
    sessions = Sessions.from_paths([["/a/x", "/b"], ["/a/y"]])
    settings = Settings().with_keys(section_depth=1, visits_page="/b")
    assert navcore.learn(sessions, settings=settings) == navcore.learn(sessions)
    assert "1 session with 2 views" in navcore.make_report(sessions, settings=settings).html


def test_one_alpha_in_a_settings_file_is_for_the_evaluation_too():
    one, two = b"[automaton]\nalpha = 0.2\n", b"[evaluation]\nalpha = 0.3\n"
    assert [Settings.from_toml(text, "").evaluation.alpha for text in (one, one + two)] == [
        0.2,
        0.3,
    ]


def test_a_misspelled_setting_is_named(shop):
    with pytest.raises(InputError, match=r"no setting timeout_minute\. Is it timeout_minutes"):
        shop.changed(timeout_minute=5)
