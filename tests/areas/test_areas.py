import random

import numpy as np
import pytest

import navcore
from navcore import InputError, Sessions
from navcore.core.wording import REST_OF_SITE


def planted(name, seed=0, groups=12, size=15, count=4000):
    """Visitors mostly stay among the pages of one group."""
    rng = random.Random(seed)

    def walk():
        group = rng.randrange(groups)
        for _ in range(rng.randint(3, 9)):
            group = group if rng.random() < 0.85 else rng.randrange(groups)
            yield name(group, rng.randrange(size))

    truth = {frozenset(name(group, page) for page in range(size)) for group in range(groups)}
    return navcore.load(Sessions.from_paths(list(walk()) for _ in range(count))), truth


def partition(project):
    return {frozenset(pages) for _, pages in project.areas().to_frame().groupby("area")["page"]}


@pytest.fixture(scope="module")
def site():
    return planted(
        lambda group, page: f"/{'ab'[group % 2]}/part-{group}/{'xyz'[page % 3]}/p{page}"
    )[0]


@pytest.mark.parametrize(
    ("name", "origin"),
    [
        (lambda group, page: f"/section-{group}/page-{page}", "URLs"),
        (lambda group, page: f"Article_{group * 15 + page}", "before and after"),
        (lambda group, page: f"/wiki/Article_{group * 15 + page}", "before and after"),
    ],
)
def test_planted_areas_are_found_with_or_without_a_tree(name, origin):
    project, truth = planted(name)
    assert partition(project) == truth
    assert origin in project.areas().sentence
    assert project.readable_level == "areas"


def test_small_sites_and_studies_stay_at_pages(shop, site):
    tasks = navcore.load(Sessions.from_paths(site.sessions, {"task": ["one"] * 4000}))
    assert (shop.readable_level, tasks.readable_level) == ("pages", "pages")


def test_dates_in_urls_make_no_areas(public):
    areas = navcore.load(public("blogs-2016.log.gz")).areas()
    assert (
        areas.area_of("/2014/05/07/mean-2")
        == areas.area_of("/2019/01/new-post")
        == "rest of /:year/*"
    )


def test_no_area_of_a_real_site_is_a_catch_all(public):
    areas = navcore.load(public("nasa_19950801.tsv")).areas()
    shares = areas.views / areas.views.sum()
    assert (shares.max() < 0.2, shares[-1] < 0.1) == (True, True)


def test_edits_move_only_the_pages_that_they_name(site):
    rng, project = random.Random(3), site
    for turn in range(12):
        before = partition(project)
        names = [name for name in project.areas().names if project.areas().pages_of(name)]
        one, other = rng.sample(names, 2)
        first, second = (frozenset(project.areas().pages_of(name)) for name in (one, other))
        if turn % 2 and len(first) > 1:
            project = project.split_area(one)
            parts = partition(project) - before
            assert (len(parts) > 1, frozenset().union(*parts)) == (True, first)
        else:
            project = project.merge_areas([one, other], f"Area {turn}")
            assert partition(project) == before - {first, second} | {first | second}


def test_areas_are_kept_with_the_project_and_no_segment_changes_them(site, tmp_path):
    old = site.areas().names[0]
    renamed = site.where(saw=old).save_segment("Some").rename_area(old, "Help")
    renamed.save(tmp_path / "site.navcore")
    again = navcore.load(tmp_path / "site.navcore")
    assert again.areas().pages_of("Help") == site.areas().pages_of(old)
    assert again.in_segment("Some").segment == "sees Help"
    assert again.areas().colour_number("Help") == site.areas().colour_number(old)
    assert site.where(saw=old).areas().names == site.areas().names


def test_a_new_name_follows_into_every_rule_funnel_and_pin(site):
    old, other = site.areas().names[:2]
    found, flows = site.map(opened=[old]), site.flows(other)
    remainder = [box.name for box in found.boxes].index(f"{old} (other pages)")
    stop = next(place for place, stop in enumerate(flows.stops) if stop.label == old)
    project = site.save_funnel("Two", [old, other]).pin("map", opened=[old]).pin("flows", page=old)
    rules = found.rule_at(remainder), flows.rule_at(stop), site.behaviors().rule(0)
    for number, rule in enumerate(rules):
        project = project.where(rule).save_segment(str(number)).in_segment("")
    renamed = project.rename_area(old, "Help")
    for name in project.saved_segments:
        assert renamed.in_segment(name).selected == project.in_segment(name).selected
    assert renamed.funnel(name="Two").steps == ("Help", other)
    assert all("Help" in renamed.view(pin)._repr_html_() for pin in renamed.settings.report.pins)


def test_a_folder_means_all_of_its_pages_whatever_the_areas(public):
    nasa = navcore.load(public("nasa_19950801.tsv"))
    assert "rest of /shuttle/*" in nasa.areas().names
    for project in (nasa, nasa.split_area("/history/*")):
        for folder in ("/shuttle", "/history", "/history/apollo"):
            count = sum(
                any(f"{page}/".startswith(f"{folder}/") for page in path) for path in nasa.sessions
            )
            assert len(project.where(saw=f"{folder}/*").selected) == count
            assert project.flows(f"{folder}/*").total == count


def test_an_area_that_something_saved_needs_is_not_lost(shop):
    named = shop.rename_area("/blog/*", "Stories")
    assert named.reset_areas().areas().names == shop.areas().names
    with pytest.raises(InputError, match="Stories would be gone"):
        named.save_funnel("Readers", ["Stories", "/cart"]).reset_areas()


def test_a_name_that_is_taken_is_refused(shop):
    for name in ("/cart", "/blog/*", REST_OF_SITE, "POST /checkout/pay"):
        with pytest.raises(InputError, match=r"is taken|Two areas"):
            shop.rename_area("/checkout/*", name)


def test_repeats_of_an_area_collapse_and_an_opened_area_shows_its_pages():
    paths = [["/a/1", "/a/2", "/b/1", "/a/1"], ["/a/2"]]
    defined = [{"name": name, "pages": [f"/{name.lower()}/*"]} for name in "AB"]
    project = navcore.load(Sessions.from_paths(paths), defined=defined)
    closed = project._paths(project._level("areas"))
    assert list(closed.collapsed) == [("A", "B", "A"), ("A",)]
    assert np.array_equal(closed.repeats, [2, 1, 1, 1])
    opened = project._paths(project._level("areas", ["A"]))
    assert opened.collapsed[0] == ("/a/1", "/a/2", "B", "/a/1")
