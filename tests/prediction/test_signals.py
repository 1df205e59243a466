"""What the models take from a log beyond its page ids."""

import random
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import pytest
from helpers import first_order_sessions

import navcore
from navcore import InputError, Sessions
from navcore.automata import backoff
from navcore.automata.url_tree import UrlTree
from navcore.prediction.cases import Cases
from navcore.prediction.kernels import scorer

SITE = ["/", "/a", "/a/x", "/a/y", "/a/y/1", "/a/y/2", "/b/x", "/b/y?z", "/b/y?w", "/c", "a/x"]
FOLDERS = {
    "/a": ["/a", "/a/x", "/a/y", "/a/y/1", "/a/y/2"],
    "/a/y": ["/a/y", "/a/y/1", "/a/y/2"],
    "/b": ["/b/x", "/b/y?z", "/b/y?w"],
    "/b/y": ["/b/y?z", "/b/y?w"],
}


def test_folders_hold_their_index_page_and_at_least_two_pages():
    found = [
        [page for page, own in zip(SITE, level, strict=True) if own == folder]
        for level in UrlTree.of(SITE).folders
        for folder in range(level.max() + 1)
    ]
    assert sorted(found) == sorted(FOLDERS.values())
    assert not len(UrlTree.of(["news", "sports", "17"]).folders)


def plain_prior(paths, page):
    """The distribution that a page backs off to, as docs/methods.md states it. None ends."""
    cells = Counter(step for p in paths for step in zip(["^", *p], [*p, None], strict=True))
    base = {x: n / len(cells) for x, n in Counter(x for _, x in cells).items()}
    pages = {x: share / (1 - base[None]) for x, share in base.items() if x}
    steps = {step: count for step, count in cells.items() if {*step} <= {*SITE}}
    onward, back = defaultdict(Counter), defaultdict(Counter)
    for (a, b), count in steps.items():
        onward[a][b] = count / sum(n for step, n in steps.items() if step[0] == a)
        back[b][a] = count / sum(n for step, n in steps.items() if step[1] == b)
    above = pages
    for members in (members for members in FOLDERS.values() if page in members):
        counts = Counter(b for a, b in steps if a in members)
        own = {x: max(counts[x] - 0.9, 0) / max(counts.total(), 1) for x in pages}
        inside = {x: pages[x] * (x in members) / sum(map(pages.get, members)) for x in pages}
        spare = 1 - sum(own.values())
        above = {x: own[x] + spare * (0.35 * inside[x] + 0.65 * above[x]) for x in pages}
    both_ways = np.mean([(b, a) in steps for (a, b), n in steps.items() if n == 1 and a != b])
    near = {
        x: 0.5 * both_ways * back[page][x]
        + sum((0.15 * onward[page][q] + 0.1 * back[page][q]) * onward[q][x] for q in pages)
        for x in pages
    }
    spare = 1 - sum(near.values())
    return {x: (near[x] + spare * above[x]) * (1 - base[None]) for x in pages}


@pytest.mark.parametrize("seed", range(4))
def test_smoothing_matches_a_plain_computation(seed, monkeypatch):
    monkeypatch.setattr(backoff, "_NEIGHBOUR_CELLS", len(SITE))
    monkeypatch.setattr(backoff, "_WAYS_THROUGH", len(SITE))
    rng = random.Random(seed)
    paths = [SITE] + [rng.choices(SITE, k=rng.randint(1, 5)) for _ in range(25)]
    automaton = navcore.learn(Sessions.from_paths(paths))
    assert len(automaton) == len(SITE) + 1
    for page in SITE:
        counts = Counter(
            b for p in paths for a, b in zip(p, [*p[1:], None], strict=True) if a == page
        )
        expected = {}
        for x, prior in plain_prior(paths, page).items():
            chain = (max(counts[x] - 0.8, 0) + 0.8 * len(counts) * prior) / counts.total()
            expected[x] = (counts[x] + 30 * chain) / (counts.total() + 30)
        assert automaton.next_pages([page]) == pytest.approx(expected)


def test_cut_rows_lose_no_probability_and_change_no_exit():
    pages = [f"/{n % 2}/{n % 7}/{n}" for n in range(300)]
    automaton = navcore.learn(first_order_sessions(0, 500, pages))
    plain = replace(automaton, uses_related_pages=False)
    for path in ([], ["unknown"], ["/1/1/new"], *([page] for page in automaton.pages[::20])):
        leaving = automaton.exit_probability(path)
        assert leaving == pytest.approx(plain.exit_probability(path))
        assert sum(automaton.next_pages(path).values()) + leaving == pytest.approx(1)


def test_a_new_page_or_a_dead_end_borrows_from_its_folder():
    paths = [[f"/tents/{n}", "/tents/sizes"] for n in range(5)] + [["/tents/new"]]
    paths += [[f"/blog/{n}", "/about"] for n in range(20)]
    for model in ("anchored", "recommender"):
        fitted = navcore.learn(Sessions.from_paths(paths), model=model)
        after = [
            next(iter(fitted.next_pages([page]))) for page in ("/tents/new", "/tents/a/b", "/b")
        ]
        assert after == ["/tents/sizes", "/tents/sizes", "/about"]


@pytest.fixture(scope="module")
def planted():
    """After b the device decides, after c the source, and after d the time on the page before."""
    rng, paths, times, columns = random.Random(0), [], [], defaultdict(list)
    for number in range(3000):
        is_mobile, is_search, is_quick = (rng.random() < 0.5 for _ in range(3))
        page, decider = rng.choice([("b", is_mobile), ("c", is_search), ("d", is_quick)])
        paths.append(["a", page, "yes" if decider else "no"])
        times += [number * 1000 + t for t in (0, 3 if is_quick else 100, 200)]
        columns["device"].append("mobile" if is_mobile else "desktop")
        columns["source"].append("search" if is_search else "direct")
        columns["outcome"].append(paths[-1][-1])
    return replace(Sessions.from_paths(paths, columns), times=np.array(times) * 10**6)


def test_the_recommender_finds_planted_signals_and_does_without_them(planted):
    model = navcore.learn(planted, model="recommender")
    for page, signal, yes, no in (
        ("b", "device", "mobile", "desktop"),
        ("c", "source", "search", "direct"),
        ("d", "seconds_before", 2, 90),
    ):
        assert model.next_pages(["a", page], **{signal: yes})["yes"] > 0.8
        assert model.next_pages(["a", page], **{signal: no})["yes"] < 0.2
        assert model.next_pages(["a", page])["yes"] == pytest.approx(0.5, abs=0.1)
    with pytest.raises(InputError, match=r"no device Mobile\. Give desktop or mobile"):
        model.next_pages(["a"], device="Mobile")
    with pytest.raises(InputError, match="0 seconds or more"):
        model.next_pages(["a"], seconds_before=float("nan"))


def test_no_prediction_uses_what_is_known_only_later(planted):
    model = navcore.learn(planted[:500], model="recommender")
    test = planted[500:600]
    later = test.times + (np.arange(test.page_views) % 3 == 2) * 500 * 10**6
    known_at_the_start = {name: test.attributes[name] for name in ("device", "source")}
    one, other = (
        model.rank(Cases.of(sessions, model.pages, "last-page"), 3).top_probabilities()
        for sessions in (test, replace(test, times=later, attributes=known_at_the_start))
    )
    assert np.array_equal(one, other)


def test_an_inserted_view_and_the_one_before_have_no_time_on_page():
    sessions = replace(
        Sessions.from_paths([list("abacde")]),
        times=np.array([0, 5, 30, 30, 37, 99]) * 10**6,
        inserted=np.arange(6) == 2,
    )
    seconds = Cases.of(sessions, sessions.pages, "every-step").seconds_before
    assert np.array_equal(seconds, [np.nan, 5, np.nan, np.nan, 7], equal_nan=True)


@pytest.mark.parametrize("seed", range(5))
def test_the_gradient_matches_finite_differences(seed):
    rng = np.random.default_rng(seed)
    dense, features = (rng.normal(0, 0.5, shape).astype("f4") for shape in ((5, 7), (6, 8)))
    candidates, cues = np.array([4, 0, 2, 5, 1, 3, -1, -1], "i4"), np.array([8, -1, 40], "i4")
    pairs, answer = np.zeros((64, 2), "f4"), rng.integers(6)
    pairs[:, 0] = rng.normal(0, 0.5, 64)

    def loss(dense, pair_weights):
        units = dense[:, :-1] @ features[:, :6]
        scores = units[0] + dense[1:, -1] @ np.maximum(units[1:], 0)
        scores += pair_weights[8 + candidates[:6]] + pair_weights[40 + candidates[:6]]
        return np.logaddexp.reduce(scores) - scores[answer]

    def slopes(function, at):
        nudges = 1e-6 * np.eye(at.size).reshape(-1, *at.shape)
        return np.reshape([(function(at + n) - function(at - n)) / 2e-6 for n in nudges], at.shape)

    units, errors, gradient = np.empty((5, 8), "f4"), np.empty(8, "f4"), np.zeros_like(dense)
    scorer._score_case(dense, pairs, features, candidates, cues, units, errors)
    errors[answer] -= 1
    scorer._add_gradient(dense, features, units, errors, np.empty(8, "f4"), gradient)
    assert gradient == pytest.approx(slopes(lambda at: loss(at, pairs[:, 0]), dense), abs=1e-5)

    # With this much damping, one AdaGrad step is the gradient itself.
    moved, case = pairs.copy(), (features[None], candidates[None], cues[None], np.array([answer]))
    scorer.fit(scorer.Weights(dense, moved), *case, np.array([0]), 0, 0.0, 1e4, 1e8)
    expected = slopes(lambda at: loss(dense.astype(float), at), pairs[:, 0])
    assert pairs[:, 0] - moved[:, 0] == pytest.approx(expected, abs=1e-3)


def test_accuracy_on_a_small_real_site(public):
    result = navcore.evaluate(public("nasa_19950801.tsv"), protocol="every-step")
    scores = result.scores
    assert "better than a Markov chain, but only by its smoothing" in result.verdict
    assert scores["anchored"].mrr >= 0.348
    assert scores["recommender"].mrr >= 0.375
