import math
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from helpers import first_order_sessions, uniform_sessions

import navcore
from benchmarks.accuracy import reference_split
from navcore import InputError, Sessions, Settings
from navcore.core.settings.analysis import EvaluationSettings
from navcore.core.settings.models import MODEL_NAMES
from navcore.prediction.cases import Cases
from navcore.prediction.kernels.ranking import useful_places
from navcore.prediction.metrics import paired_difference, place_worth
from navcore.prediction.models import fit
from navcore.prediction.suggested_links import suggested_links


def sessions_of(*words):
    return Sessions.from_paths(map(list, words))


def test_the_papers_utility_example():
    """Table 3: the useful pages stand at places 0, 2, 5 and 6, and one more is not on the list."""
    top, session = np.arange(7, dtype=np.int32)[None, :], np.array([0, 2, 5, 6, 7], np.int32)
    counts = useful_places(
        top, session, session >= 0, np.array([0, 5]), np.array([0]), np.array([3]), 8
    )
    assert (counts[:2] @ place_worth(7, 4)).round(2).tolist() == [2.48, 3.64]


def test_metrics_worked_out_by_hand():
    train, test = sessions_of("aab", "abc"), sessions_of("ca", "ab", "bac", "az", "a")
    result = navcore.evaluate(train, test=test, models=["popular"])
    score, second, third = result.scores["popular"], 2**-0.25, 2**-0.5
    # The list is always a, b, c. The hidden pages rank 1, 2 and 3, and z is unknown.
    assert len(result.cases) == 4
    assert score.recall[:4] == (0.25, 0.5, 0.75, 0.75)
    assert score.mrr == pytest.approx((1 + 1 / 2 + 1 / 3) / 4)
    assert score.utility == pytest.approx(
        100 * (4 + 2 * second + 2 * third) / (4 + 4 * second + third)
    )
    assert score.forward_utility == pytest.approx(100 * (1 + second + third) / 4)
    assert score.perplexity == pytest.approx((3 / 6 * 2 / 6 * 1 / 6) ** (-1 / 3))


def test_utilities_on_every_step_match_a_plain_loop():
    train, test = (
        first_order_sessions(0, 300, "abcdefghijklmn"),
        first_order_sessions(1, 200, "abcdefghijklmnop"),
    )
    result = navcore.evaluate(train, test=test, models=["markov"], protocol="every-step")
    lists = fit("markov", train, EvaluationSettings()).rank(result.cases, 10).top
    totals = np.zeros(4)
    for listed, (path, step) in zip(
        lists, [(p, s) for p in test for s in range(1, len(p))], strict=True
    ):
        for offset, useful in ((0, set(path)), (2, set(path[step:]))):
            totals[offset] += sum(
                2 ** (-j / 4) for j, page in enumerate(listed) if train.pages[page] in useful
            )
            totals[offset + 1] += sum(2 ** (-j / 4) for j in range(min(len(useful), 10)))
    score = result.scores["markov"]
    assert (score.utility, score.forward_utility) == pytest.approx(100 * totals[::2] / totals[1::2])


def test_a_lost_session_is_a_miss_and_is_counted():
    settings = Settings().with_keys(evaluation={"merge": False})
    result = navcore.evaluate(
        sessions_of("abc"), test=sessions_of("abc", "bbc"), models=["alergia"], settings=settings
    )
    assert (result.scores["alergia"].recall[-1], result.scores["alergia"].followed) == (0.5, 0.5)


@pytest.mark.parametrize("model", MODEL_NAMES)
def test_ranks_are_a_ranking_that_does_not_look_at_the_hidden_page(model):
    """Hide each page in turn after the same paths: the lists stay,
    and no two pages share a rank.
    """
    train = first_order_sessions(2, 400, [f"p{n}" for n in range(50)])
    predictor = fit(model, train, EvaluationSettings())
    for path in list(train)[:12]:
        cases = Cases.of(
            Sessions.from_paths([*path, page] for page in train.pages), train.pages, "last-page"
        )
        ranking = predictor.rank(cases, 10)
        ranked = np.flatnonzero(ranking.ranks)
        assert (ranking.top == ranking.top[0]).all()
        assert sorted(ranking.ranks[ranked]) == list(range(1, len(ranked) + 1))
        assert ranked[np.argsort(ranking.ranks[ranked])][:10].tolist() == [
            page for page in ranking.top[0] if page >= 0
        ]
        if predictor.is_smoothed:
            assert ranking.hidden_probabilities.sum() == pytest.approx(1, abs=1e-5)
        if model != "recommender":
            assert (
                np.diff(ranking.hidden_probabilities[ranked[np.argsort(ranking.ranks[ranked])]])
                <= 1e-12
            ).all()


@pytest.mark.parametrize("protocol", ["last-page", "every-step"])
def test_no_model_beats_chance_on_random_pages(protocol):
    by_chance, verdicts = np.array([1 / rank for rank in range(1, 21)]), []
    for seed in range(3):
        result = navcore.evaluate(
            uniform_sessions(seed, 6000), models=MODEL_NAMES, protocol=protocol
        )
        bound = by_chance.mean() + 3.5 * by_chance.std() / math.sqrt(len(result.cases))
        assert max(score.mrr for score in result.scores.values()) < bound
        verdicts.append(result.verdict)
    # A 95% interval is wrong now and then.
    assert sum("predicts better" in verdict for verdict in verdicts) <= 1


def test_the_verdict_says_when_the_automaton_is_no_better(shop):
    assert (
        "is no better than a Markov chain"
        in navcore.evaluate(first_order_sessions(0), models=["anchored"]).verdict
    )
    assert (
        "predicts better"
        in navcore.evaluate(shop.sessions, models=["anchored"], protocol="every-step").verdict
    )


def test_sessions_with_times_are_split_by_time(shop):
    split = navcore.evaluate(shop.sessions, models=["popular"]).split
    assert split.train.starts.max() <= split.test.starts.min()
    assert (len(split.train), len(split.test)) == (6666, 3334)


def test_too_few_sessions_get_a_sentence(table_1):
    with pytest.raises(
        InputError, match="at least 30 sessions of two or more pages, and this data has 6"
    ):
        navcore.evaluate(table_1)


@pytest.mark.parametrize("train", [["a"], ["ab"], ["a", "b", "c", "d", "e", "f"], ["aa"] * 7])
def test_every_model_copes_with_next_to_no_training_data(train):
    result = navcore.evaluate(
        sessions_of(*train), test=sessions_of("ab", "zaa"), models=MODEL_NAMES
    )
    assert all(
        0 <= score.mrr <= 1 and math.isfinite(score.perplexity or 0)
        for score in result.scores.values()
    )


def test_the_bootstrap_resamples_sessions_not_cases():
    by_session = np.random.default_rng(0).normal(size=400)
    low, high = paired_difference(
        np.repeat(by_session, 25), np.repeat(np.arange(400), 25), 0
    ).interval
    assert high - low == pytest.approx(2 * 1.96 * by_session.std() / 20, rel=0.15)


def test_the_sweep_picks_alpha_without_the_test_set():
    train = first_order_sessions(0, 1500, "abcde")
    one, other = (
        navcore.sweep(train, test=first_order_sessions(seed, 300, "abcde")) for seed in (1, 2)
    )
    assert list(one.best) == list(other.best)
    for point in one.best:
        rivals = [
            score.mrr for rival, score in one.validation.items() if rival.model == point.model
        ]
        assert one.validation[point].mrr == max(rivals)


def test_suggested_links_match_a_plain_count():
    rng = random.Random(0)
    sessions = Sessions.from_paths(rng.choices("abcde", k=rng.randint(1, 8)) for _ in range(200))
    soon = Counter()
    for path in sessions:
        for step, page in enumerate(path):
            ahead = [*path[step + 1 : step + 4], page]
            soon.update((page, target) for target in set(ahead[: ahead.index(page)]))
    links = suggested_links(sessions)
    assert len(links) == 15
    for page, views, target, share, _ in links.itertuples(index=False):
        assert share * views == pytest.approx(soon[page, target])


@pytest.mark.parametrize(
    ("files", "anchored", "recommender"),
    [
        (("anonymous-msweb.data", "anonymous-msweb.test"), 0.545, 0.606),
        (("msnbc990928.zip",), 0.770, 0.785),
        (("nasa-july-sessions.txt",), 0.415, 0.437),
    ],
)
def test_accuracy_on_the_reference_split(public, files, anchored, recommender):
    train, test = reference_split(navcore.load(*map(public, files)).sessions)
    last = navcore.evaluate(train, test=test, models=["anchored", "recommender"]).scores
    assert last["anchored"].mrr >= anchored
    assert last["recommender"].mrr >= recommender
    every = Settings(
        evaluation=EvaluationSettings(
            protocol="every-step", models=("variable-order", "recommender")
        )
    )
    steps = navcore.evaluate(train, test=test, settings=every).scores
    assert steps["recommender"].mrr >= steps["variable-order"].mrr


@pytest.mark.parametrize("timed", [False, True])
def test_remembered_parts_give_what_a_fresh_evaluation_gives(timed):
    rng = np.random.default_rng(4)
    sessions = Sessions.from_paths(rng.choice(list("abcdef"), n) for n in rng.integers(1, 7, 400))
    if timed:
        sessions = replace(sessions, times=np.arange(sessions.page_views) * 10**6)
    project = navcore.Project(sessions)
    changes = [
        *({"list_length": 3}, {"half_life": 1.5}, {"seed": 2}, {"split": "random"}, {"seed": 3}),
        *({"models": ["hpa", "anchored"]}, {"protocol": "every-step"}, {"alpha": 0.9}),
        {"merge": False},
    ]
    for change in changes:
        project = project.changed(evaluation=change)
        remembered, fresh = (
            result.to_frame().drop(columns="fit seconds")
            for result in (
                project.evaluate(),
                navcore.evaluate(sessions, settings=project.settings),
            )
        )
        assert remembered.equals(fresh), change


def test_another_list_or_fewer_models_fit_nothing_again():
    project = navcore.Project(sessions_of(*["abc", "acb", "bca"] * 12))
    first = project.evaluate()
    second = project.evaluate(list_length=2, half_life=1, models=["recommender"])
    assert second.scores["recommender"].ranks is first.scores["recommender"].ranks
    assert len(second.scores["recommender"].recall) == 2


@pytest.mark.parametrize("seed", range(3))
def test_an_untimed_split_does_not_depend_on_the_order_of_the_sessions(seed):
    sessions = first_order_sessions(seed, 300)
    tables = [
        navcore.evaluate(ordered).to_frame().drop(columns="fit seconds")
        for ordered in (sessions, sessions[::-1], Sessions.from_paths(sorted(sessions)))
    ]
    assert tables[0].equals(tables[1])
    assert tables[0].equals(tables[2])


def test_each_period_is_scored_by_models_fitted_on_all_before_it(shop):
    models = ["popular", "anchored"]
    result = navcore.evaluate(shop.sessions, models=models, protocol="every-step", periods=3)
    before, parts = result.split.train, []
    for period in result.periods:
        assert before.starts.max() <= period.test.starts.min()
        alone = navcore.evaluate(before, test=period.test, models=models, protocol="every-step")
        assert np.array_equal(period.scores["anchored"].ranks, alone.scores["anchored"].ranks)
        parts.append(alone.scores["anchored"])
        before += period.test
    assert (len(parts), len(before)) == (3, len(shop.sessions))
    pooled, sizes = result.scores["anchored"], result.by_period()["cases"]
    assert sizes.sum() == len(result.cases)
    assert pooled.mrr == pytest.approx(np.average([one.mrr for one in parts], weights=sizes))
    assert min(p.perplexity for p in parts) < pooled.perplexity < max(p.perplexity for p in parts)
    wins = sum(p.scores["anchored"].mrr > p.scores["markov"].mrr for p in result.periods)
    assert f"in {wins} of 3 periods" in result.verdict


def test_periods_need_times_and_enough_sessions(shop):
    with pytest.raises(InputError, match="need sessions with times"):
        navcore.evaluate(first_order_sessions(0, 300), periods=2)
    with pytest.raises(InputError, match="12 periods need 120 test sessions"):
        navcore.evaluate(shop.sessions[:200], periods=12)


def test_quick_models_are_handed_over_while_slow_ones_wait():
    project, stages = navcore.Project(first_order_sessions(0, 300)), []
    models = ["recommender", "anchored", "popular"]
    result = project.evaluate(models=models, meanwhile=stages.append)
    assert [list(stage.scores) for stage in stages] == [["popular"], ["anchored", "popular"]]
    assert stages[1].scores["anchored"].mrr == result.scores["anchored"].mrr
    project.evaluate(models=models, list_length=3, meanwhile=stages.append)
    assert len(stages) == 2


def test_the_verdict_and_the_settings_are_those_of_the_scores():
    paths = sessions_of(*["abc", "dbe"] * 30)
    result = navcore.evaluate(paths, test=paths, models=["variable-order", "hpa"], alpha=0.2)
    # The chain has both endings among its first four, so only the first suggestion tells.
    assert result.verdict.startswith(
        "The best model is “Variable order”: the last page is its first suggestion in 100% of "
        "60 cases, against 50% for a Markov chain."
    )
    assert result.to_dict()["models"]["hpa"]["settings"] == {"alpha": 0.2, "smoothing": "none"}


def test_the_sweep_samples_down_to_a_number_of_pages(monkeypatch):
    monkeypatch.setattr("navcore.prediction.sweep.MOST_TRAINING_PAGES", 100)
    result = navcore.sweep(Sessions.from_paths([f"{n}a", f"{n}b"] for n in range(300)))
    assert (result.is_sampled, result.training_sessions) == (True, 51)
