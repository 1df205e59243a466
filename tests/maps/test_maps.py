import itertools
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import first_order_sessions

import navcore
from navcore import Sessions
from navcore.automata.naming import StateNames
from navcore.charts.site_map import map_diagram, selections
from navcore.core.settings.models import AUTOMATON_NAMES
from navcore.core.wording import text_width
from navcore.maps import layout


@pytest.mark.parametrize("name", ["nasa_19950801.tsv", "ecom.csv.gz", "blogs-2016.log.gz"])
def test_a_real_sites_map_shows_most_transitions_its_goal_and_its_busiest_pages(public, name):
    project = navcore.load(public(name))
    found, areas = project.map(), project.areas()
    label = areas.area_of if found.level == "areas" else str
    moves = Counter(
        pair
        for path in project.sessions
        for pair in itertools.pairwise(["(start)", *map(label, path)])
    )
    drawn = {(found.boxes[m.source].label, found.boxes[m.target].label) for m in found.moves}
    labels = {box.label for box in found.boxes}
    shown = sum(n for (a, b), n in moves.items() if (a, b) in drawn or (a == b and a in labels))
    assert shown >= found.shown.hits >= 0.8 * moves.total() == 0.8 * found.shown.total
    named = labels | {page for box in found.boxes for page, _ in box.busiest}
    assert {*project.sessions.pages_by_traffic[:10], project.goal} - {""} <= named
    assert not any("various" in box.name for box in found.boxes)


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("anchored", {}),
        ("anchored", {"level": "areas", "opened": ["/product/*"]}),
        ("alergia", {"level": "states"}),
    ],
)
def test_every_box_and_arrow_opens_its_sessions_and_can_be_the_segment(shop, model, options):
    project = shop.changed(model=model, attributes={"device": ["desktop"]})
    found = project.map(**options)
    for places in selections(found)[1 : len(found.boxes) + 8]:
        chosen = project.selected.select(found.sessions_at(*places))
        assert project.where(found.rule_at(*places)).selected == chosen


def test_a_page_is_drawn_twice_only_where_the_difference_holds(shop):
    twice = [box for box in shop.map().boxes if box.way_in]
    assert {box.name for box in twice} == {"/cart, after /search", "/cart, not after /search"}
    after = sum(
        pair == ("/search", "/cart") for path in shop.sessions for pair in itertools.pairwise(path)
    )
    assert min(box.visits for box in twice) == after
    assert not any(box.way_in for box in navcore.load(first_order_sessions(0)).map().boxes)


def test_an_arrows_typical_time_is_the_median_of_its_clicks(shop):
    views, found = shop.to_frame(), shop.map()
    after = views.groupby("session").shift(-1)
    is_it = (views["page"] == "/checkout/address") & (after["page"] == "/checkout/payment")
    is_it &= ~views["inserted"] & (after["inserted"] == 0)
    table = found.to_frame().set_index(["from", "to"])["median seconds"]
    median = (after["time"] - views["time"])[is_it].median().total_seconds()
    assert table["/checkout/address", "/checkout/payment"] == median


def test_a_states_profile_matches_the_sessions(table_1):
    project = navcore.Project(table_1)
    profile = project.state(list(StateNames(project.automaton())).index("A3"))
    assert profile.next_pages == {"A4": (2, 5), "A6": (1, 5), "(leaves)": (2, 5)}
    assert profile.ways_in == {"A2": (3, 5), "A5": (2, 5)}
    assert project.changed(model="alergia").state(0).sentence.startswith("6 sessions in all.")


@pytest.mark.parametrize("model", AUTOMATON_NAMES)
def test_the_map_of_states_has_the_automatons_counts(model, table_1):
    large = first_order_sessions(0, pages=[f"<p{n}>" for n in range(90)])
    for sessions in (large, table_1, Sessions.from_paths([["only"]])):
        project = navcore.Project(sessions, model=model)
        automaton, whole = project.automaton(), project.map(level="states")
        assert (whole.shown.value == 1) == (sessions is not large or len(automaton) < 5)
        assert [box.visits for box in whole.boxes] == [
            automaton.visits[box.number] for box in whole.boxes
        ]
        for picture in (whole, project.map(sessions.pages[0], "states")):
            drawn = ElementTree.fromstring(map_diagram(picture))
            assert len(drawn.findall(".//g[@data-key]")) == len(selections(picture))
            assert len({(box.column, box.row) for box in picture.boxes}) == len(picture.boxes)


def test_long_and_japanese_names_fit_their_boxes_and_stay_apart():
    pages = [f"/shuttle/missions/sts-{n}/images/and/then/some/more/images.html" for n in range(8)]
    pages += [
        f"/製品情報/とても長い名前のページ番号{n}について詳しく説明するところ" for n in range(8)
    ]
    drawn = ElementTree.fromstring(
        map_diagram(navcore.load(first_order_sessions(0, 500, pages)).map())
    )
    titles = set()
    for box in drawn.findall(".//g[@data-place]"):
        lines = [text.text for text in box.findall("text[@class='title']")]
        titles.add("".join(lines))
        assert 6.5 * max(map(text_width, lines)) < float(box.find("rect").get("width"))
    assert len(titles) == 1 + len(pages)


def test_no_swap_improves_a_layout():
    rng = np.random.default_rng(0)
    between, lengths, fixed = rng.random((3, 7, 7))
    np.fill_diagonal(between, 0)
    np.fill_diagonal(lengths, 1)

    def cost(places):
        return (between * lengths[np.ix_(places, places)]).sum() + fixed[range(7), places].sum()

    best = layout._improved(np.arange(7), between, lengths, fixed)
    for one, other in itertools.combinations(range(7), 2):
        swapped = best.copy()
        swapped[[one, other]] = swapped[[other, one]]
        assert cost(swapped) >= cost(best) - 1e-9
