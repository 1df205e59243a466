"""The replay, the state profiles and the ways in that matter."""

import random
from collections import Counter

import numpy as np
import pytest
from helpers import random_chain, walk_chain

import navcore
from navcore import Sessions
from navcore.automata.arrivals import find_arrivals
from navcore.automata.clusters import page_clusters
from navcore.automata.initial import initial_automaton
from navcore.automata.learner import learn_from
from navcore.automata.naming import StateNames
from navcore.automata.replay import overview, reel
from navcore.core.settings.analysis import AutomatonSettings
from navcore.core.settings.models import AUTOMATON_NAMES


def learning_of(sessions, model, alpha=0.05):
    return learn_from(
        initial_automaton(sessions, model), AutomatonSettings(model=model, alpha=alpha)
    )


@pytest.mark.parametrize("model", AUTOMATON_NAMES)
def test_each_frame_explains_the_decision_that_was_taken(shop, model):
    learning = learning_of(shop.sessions, model)
    frames = reel(learning, 0, 150)
    for frame, decision in zip(frames, learning.trace, strict=False):
        accepted = [c.state for c in frame.judgement.comparisons if c.outcome == "accepted"]
        assert accepted == [decision["target"]][: int(decision["target"] >= 0)]
        assert frame.candidate == decision["candidate"]
        assert len(frame.states) <= overview(learning).columns * overview(learning).rows
        for comparison in frame.judgement.comparisons:
            assert np.sum([row[1:] for row in comparison.rows], axis=0) == pytest.approx([1, 1])
    assert reel(learning, 7, 3) == frames[7:10]
    assert reel(learning, len(learning.trace))[0].states_left == len(learning.automaton)


def test_a_small_tree_is_shown_whole_and_its_states_keep_their_places(table_1):
    frames = reel(learning_of(table_1, "anchored"), 0)
    assert [len(frame.states) for frame in frames] == [frame.states_left for frame in frames]
    assert (
        len({(state.id, state.column, state.row) for frame in frames for state in frame.states})
        == 19
    )


def test_a_rejection_names_the_page_and_the_depth():
    sessions = Sessions.from_paths([["a", "x", "y"]] * 200 + [["b", "x", "z"]] * 200)
    frame = reel(learning_of(sessions, "alergia"), 1, 1)[0]
    against_a = frame.judgement.comparisons[1]
    assert (frame.judgement.verdict, against_a.below, against_a.deciding_row) == (
        "different",
        ("x",),
        "z",
    )
    assert against_a.reason == "At depth 1, after x: 100% go to z, against 0%."


@pytest.mark.parametrize(("visits", "verdict"), [(300, "similar"), (1, "too little data")])
@pytest.mark.parametrize("model", ["alergia", "alergia-proportions", "anchored"])
def test_similar_is_not_too_little_data(model, visits, verdict):
    paths = [
        [first, "x", last] for first, n in (("a", 400), ("b", visits)) for last in ("yz" * n)[:n]
    ]
    learning = learning_of(Sessions.from_paths(paths), model)
    merges = [
        frame.judgement for frame in reel(learning, 0)[:-1] if frame.judgement.sentence.count("“b")
    ]
    assert verdict in [judgement.verdict for judgement in merges]


def test_the_shops_planted_ways_in_are_found_and_recounted(shop):
    sessions = shop.sessions
    arrivals = {
        a.page: a for a in find_arrivals(navcore.learn(sessions), sessions) if not a.explained_by
    }
    assert (arrivals["/cart"].way, arrivals["/shipping"].way) == (("/search",), ("/cart",))
    assert not {"/", "/checkout/address", "/search"} & arrivals.keys()
    for arrival in arrivals.values():
        recount = Counter()
        for path, finished in zip(sessions, sessions.finished, strict=True):
            if finished and arrival.page in path:
                at = path.index(arrival.page)
                came = path[:at][-len(arrival.way) :] == arrival.way if arrival.way else at == 0
                recount[came, [*path, None][at + 1] == arrival.outcome] += 1
        assert arrival.by_this_way == (
            recount[True, True],
            recount[True, True] + recount[True, False],
        )
        assert arrival.by_other_ways == (
            recount[False, True],
            recount[False, True] + recount[False, False],
        )


@pytest.mark.parametrize("seed", range(4))
def test_a_mix_of_two_first_order_segments_is_explained_away(seed):
    rng, pages = random.Random(seed), "abcdef"
    chains = {device: random_chain(rng, pages) for device in ("desktop", "mobile")}
    devices = rng.choices(list(chains), k=8000)
    sessions = Sessions.from_paths(
        [walk_chain(rng, chains[d], pages) for d in devices], {"device": devices}
    )
    arrivals = find_arrivals(navcore.learn(sessions), sessions)
    assert arrivals
    assert all(arrival.explained_by == ("device",) for arrival in arrivals)


def test_pages_that_behave_alike_form_a_cluster():
    paths = [[page, last] for pages, last in (("ab", "x"), ("cd", "y")) for page in pages] * 100
    clusters = page_clusters(navcore.learn(Sessions.from_paths(paths), model="alergia"))
    assert {cluster.pages for cluster in clusters} == {("a", "b"), ("c", "d"), ("x", "y")}


@pytest.mark.parametrize("model", AUTOMATON_NAMES)
def test_the_last_frame_names_states_as_the_graph_does_and_links_them_all(shop, table_1, model):
    for sessions in (shop.sessions, table_1, Sessions.from_paths([list("abcdefghijklmnopqrstuv")])):
        learning = learning_of(sessions, model)
        (frame,) = reel(learning, len(learning.trace))
        visits = dict(zip(StateNames(learning.automaton), learning.automaton.visits, strict=True))
        assert [visits[state.name] for state in frame.states] == [s.visits for s in frame.states]
        assert {end for edge in frame.edges for end in edge[:2]} == {s.id for s in frame.states}
        assert overview(learning).columns <= 6
        assert overview(learning).rows <= 8
