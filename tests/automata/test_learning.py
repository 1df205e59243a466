import math
import random
from collections import Counter

import numpy as np
import pytest
from automata import oracle
from helpers import first_order_sessions, random_chain, walk_chain
from scipy.stats import fisher_exact

import navcore
from benchmarks import traffic
from navcore import Sessions
from navcore.automata.initial import initial_automaton
from navcore.automata.kernels import search, statistics
from navcore.automata.learner import Learner, _merge_test, learn_from
from navcore.automata.naming import StateNames
from navcore.core.settings.analysis import AutomatonSettings
from navcore.core.settings.models import AUTOMATON_NAMES


def described(automaton):
    return [
        (
            automaton.ends[state],
            {
                automaton.pages[automaton.edge_pages[edge]]: (
                    automaton.edge_counts[edge],
                    automaton.edge_targets[edge],
                )
                for edge in range(*automaton.edge_offsets[state : state + 2])
            },
        )
        for state in range(len(automaton))
    ]


def random_sample(rng):
    """From a small random automaton, so that some merges pass and some fail."""
    pages, states = "abcdefghijkl"[: rng.choice([2, 3, 4, 12])], rng.randint(1, 4)
    weights = [[rng.random() ** 4 for _ in pages] for _ in range(states)]
    endings = [rng.uniform(0.15, 0.7) for _ in range(states)]
    onward = [[rng.randrange(states) for _ in pages] for _ in range(states)]
    paths = []
    for _ in range(rng.choice([5, 40, 150])):
        state, path = 0, []
        while not path or rng.random() > endings[state]:
            page = rng.choices(range(len(pages)), weights[state])[0]
            path.append(pages[page])
            state = onward[state][page]
        paths.append(path)
    return paths


@pytest.mark.parametrize("model", ["alergia", "alergia-proportions", "hpa", "hpa-proportions"])
@pytest.mark.parametrize("unindexed", [2, search.UNINDEXED_STATES])
def test_agrees_with_the_oracle(model, unindexed, monkeypatch):
    monkeypatch.setattr(search, "UNINDEXED_STATES", unindexed)
    sizes = set()
    for seed in range(200):
        rng = random.Random(seed)
        paths, alpha = random_sample(rng), rng.choice([0.001, 0.05, 0.2, 0.5, 0.9, 1.0])
        automaton = navcore.learn(Sessions.from_paths(paths), model=model, alpha=alpha)
        assert described(automaton) == oracle.alergia(paths, model, alpha), seed
        sizes.add(len(automaton))
    assert len(sizes) > 4


def test_anchored_agrees_with_the_oracle():
    with_split_pages = 0
    for seed in range(150):
        rng = random.Random(seed)
        paths = random_sample(rng) * rng.choice([1, 3, 10])
        automaton = navcore.learn(Sessions.from_paths(paths))
        assert described(automaton) == oracle.anchored(paths), seed
        with_split_pages += len(automaton) > len(automaton.pages) + 1
    assert 30 < with_split_pages < 120


@pytest.mark.parametrize("model", ["alergia", "alergia-proportions"])
def test_the_index_rules_out_only_what_the_test_rejects(model):
    rng, ruled_out = random.Random(0), 0
    different = oracle.hoeffding if model == "alergia" else oracle.proportions
    for _ in range(6000):
        alpha = rng.choice([1e-4, 0.01, 0.05, 0.25, 0.5, 0.9, 1.0])
        n1, n2 = (round(300 ** rng.random()) for _ in range(2))
        f2 = rng.choice([1, n2, rng.randint(1, n2)])
        test = _merge_test(AutomatonSettings(model=model, alpha=alpha))
        a, b, c = statistics.least_count(test, n2, f2)
        if (f1 := math.ceil(a * n1 + b * math.sqrt(n1) + c) - 1) >= 0:
            ruled_out += 1
            for count in (f1, rng.randint(0, f1)):
                assert different(n1, n2, count, f2, alpha), (alpha, n1, count, n2, f2)
    assert ruled_out > 1000


@pytest.mark.parametrize("model", ["alergia", "alergia-proportions", "hpa-proportions"])
def test_the_index_changes_no_decision_where_pages_share_its_rows(model, monkeypatch):
    sessions = traffic.sessions(1500, 700, 5)
    start, settings = initial_automaton(sessions, model), AutomatonSettings(model=model, alpha=0.9)
    monkeypatch.setattr(search, "UNINDEXED_STATES", 16)
    indexed = learn_from(start, settings)
    assert len(indexed.automaton) > 256
    monkeypatch.setattr(search, "UNINDEXED_STATES", len(start) + 1)
    assert np.array_equal(indexed.trace, learn_from(start, settings).trace)


def test_the_oracles_exact_test_is_fishers():
    rng = random.Random(0)
    for _ in range(200):
        n1, n2 = rng.randint(1, 60), rng.randint(1, 9)
        f1, f2 = rng.randint(0, n1), rng.randint(0, n2)
        p_value = fisher_exact([[f1, n1 - f1], [f2, n2 - f2]]).pvalue
        assert oracle.proportions(n1, n2, f1, f2, 0.0731) == (p_value < 0.0731)


@pytest.mark.parametrize("model", AUTOMATON_NAMES)
def test_counts_are_those_of_the_sessions_run_through_it(model):
    for seed in range(30):
        paths = random_sample(random.Random(seed))
        states = described(navcore.learn(Sessions.from_paths(paths), model=model, alpha=0.3))
        seen = Counter()
        for path in paths:
            state = 0
            for page in path:
                seen[state, page] += 1
                state = states[state][1][page][1]
            seen[state, None] += 1
        held = Counter({(state, None): ends for state, (ends, _) in enumerate(states)})
        held.update(
            {
                (state, page): edge[0]
                for state, (_, edges) in enumerate(states)
                for page, edge in edges.items()
            }
        )
        assert seen == held


@pytest.mark.parametrize("model", AUTOMATON_NAMES)
def test_order_of_sessions_changes_nothing_and_a_trace_replays(model, shop):
    sessions = shop.sessions
    learning = learn_from(initial_automaton(sessions, model), AutomatonSettings(model=model))
    shuffled = sessions.select(np.random.default_rng(0).permutation(len(sessions)))
    assert navcore.learn(shuffled, model=model) == learning.automaton

    replayed = Learner(learning.initial, learning.automaton.settings, learning.trace)
    replayed.advance(len(learning.trace) // 2)
    assert len(replayed.automaton()) == learning.states_left[len(learning.trace) // 2]
    replayed.advance(len(learning.trace))
    assert replayed.automaton() == learning.automaton


def test_table_1_gives_the_papers_hpa(table_1):
    hpa = navcore.learn(table_1, model="hpa", merge=False)
    counts = {
        name: (hpa.visits[state], hpa.ends[state]) for state, name in enumerate(StateNames(hpa))
    }
    assert counts == {
        "(start)": (6, 0),
        "A1": (4, 1),
        "A2": (4, 0),
        "A3": (5, 2),
        "A4": (4, 1),
        "A5": (5, 0),
        "A6": (2, 2),
    }


def test_without_merging_there_is_one_state_for_each_prefix(table_1):
    prefixes = {path[:length] for path in table_1 for length in range(len(path) + 1)}
    assert len(navcore.learn(table_1, model="alergia", merge=False)) == len(prefixes)
    assert len(navcore.learn(table_1, model="alergia", alpha=1)) < len(prefixes)


@pytest.mark.parametrize("model", ["alergia", "alergia-proportions"])
def test_a_known_automaton_is_recovered(model):
    truth = {
        0: {"a": (0.8, 1), "b": (0.2, 2)},
        1: {"a": (0.1, 1), "b": (0.7, 2)},
        2: {"a": (0.3, 1), "b": (0.1, 0)},
    }
    rng, paths = random.Random(1), []
    for _ in range(30_000):
        state, path = 0, []
        while page := rng.choices(
            ["a", "b", None],
            [(a := truth[state]["a"][0]), (b := truth[state]["b"][0]), max(1 - a - b, 0)],
        )[0]:
            path.append(page)
            state = truth[state][page][1]
        paths.append(path)
    automaton = navcore.learn(Sessions.from_paths(paths), model=model, alpha=1e-6)
    assert len(automaton) == 3
    for state, (_, edges) in enumerate(described(automaton)):
        for page, (count, target) in edges.items():
            assert (count / automaton.visits[state], target) == pytest.approx(
                truth[state][page], abs=0.02
            )


@pytest.mark.parametrize("seed", range(8))
def test_anchored_adds_no_state_to_first_order_traffic(seed):
    sessions = first_order_sessions(seed, pages=[f"p{n}" for n in range(5 + 4 * seed)])
    assert len(navcore.learn(sessions)) == len(sessions.pages) + 1


def test_anchored_splits_exactly_the_page_with_a_planted_dependency():
    rng, pages = random.Random(3), "abcdef"
    chain = {page: [1.0] * 6 + [0 if page is None else 1.5] for page in (None, *pages)}
    paths = []
    for _ in range(5000):
        path = walk_chain(rng, chain, pages)
        paths.append(
            ["e" if path[max(i - 2, 0) : i] == ["a", "b"] else page for i, page in enumerate(path)]
        )
    names = list(StateNames(navcore.learn(Sessions.from_paths(paths))))
    assert [name for name in names if "," in name] == ["b, various ways in", "b, after a"]


@pytest.mark.parametrize("model", AUTOMATON_NAMES)
def test_probabilities_add_up_and_match_simulation(model):
    automaton = navcore.learn(first_order_sessions(0, pages="abc"), model=model)
    for path in ([], ["a"], ["b", "c", "a"]):
        assert sum(automaton.next_pages(path).values()) + automaton.exit_probability(
            path
        ) == pytest.approx(1)
    simulated = Counter(automaton.simulate(60_000, seed=1))
    for path, count in simulated.most_common(5):
        assert math.exp(automaton.log_likelihood(path)) == pytest.approx(
            count / simulated.total(), rel=0.12
        )


def test_anchored_follows_any_session_and_alergia_does_not(table_1):
    unseen = ["A6", "never seen", "A6", "A1"]
    assert set(navcore.learn(table_1).next_pages(unseen)) == set(table_1.pages)
    assert navcore.learn(table_1).log_likelihood(["A6", "A6"]) > -math.inf
    tree = navcore.learn(table_1, model="alergia", merge=False)
    assert tree.next_pages(unseen) == {}
    assert tree.log_likelihood(["A5", "A2", "A3"]) == pytest.approx(math.log(1 / 6))


@pytest.mark.parametrize(
    ("model", "merge"), [("anchored", True), ("alergia-proportions", True), ("alergia", False)]
)
def test_every_state_has_a_name_of_its_own(shop, model, merge):
    names = list(StateNames(navcore.learn(shop.sessions, model=model, merge=merge)))
    assert len(set(names)) == len(names)


@pytest.mark.parametrize("model", ["anchored", "alergia", "hpa"])
def test_a_very_long_session_on_a_very_large_site(model):
    rng = random.Random(0)
    paths = [[f"p{n}", f"p{rng.randrange(50_000)}"] for n in range(50_000)]
    paths.append([f"p{rng.randrange(30)}" for _ in range(15_000)])
    automaton = navcore.learn(Sessions.from_paths(paths), model=model)
    assert (automaton.edge_counts.sum(), automaton.ends.sum()) == (115_000, 50_001)


def test_progress_is_reported_and_can_stop_the_work():
    rng, pages = random.Random(0), [f"p{n}" for n in range(60)]
    chain = random_chain(rng, pages, ending=0.1)
    sessions = Sessions.from_paths(walk_chain(rng, chain, pages) for _ in range(4000))
    shares = []

    def stop_early(share, activity):
        shares.append(share)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        navcore.learn(sessions, model="alergia-proportions", alpha=0.9, progress=stop_early)
    assert 0 < shares[0] < 1


def test_the_cross_check_on_msweb(msweb):
    automaton = navcore.learn(msweb.select(np.arange(len(msweb)) % 3 != 2), model="alergia")
    assert automaton.initial_states == 28_600
    assert abs(len(automaton) - 49) <= 3
