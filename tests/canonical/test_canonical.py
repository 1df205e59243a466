import random
from functools import cache
from itertools import combinations

import numpy as np
import pytest

import navcore
from navcore import InputError, Sessions, Settings
from navcore.canonical.agreement import (
    agreement_errors,
)
from navcore.canonical.cut import canonical_cut
from navcore.canonical.details import align, path_map
from navcore.canonical.detours import Detours
from navcore.canonical.links import Links
from navcore.canonical.measures import LinkCost, UnitCost
from navcore.ingest.formats.side_tables import read_links
from navcore.ingest.io.source import Source
from navcore.samples import GENERATOR_LABELS


def edit_distance(one, other, replace=lambda a, b: a != b, gap=1):
    @cache
    def rest(i, j):
        if i == len(one) or j == len(other):
            return gap * (len(one) - i + len(other) - j)
        return min(
            rest(i + 1, j) + gap,
            rest(i, j + 1) + gap,
            rest(i + 1, j + 1) + replace(one[i], other[j]),
        )

    return rest(0, 0)


def random_paths(rng, count, pages="abcde"):
    paths = set()
    while len(paths) < count:
        paths.add(tuple(rng.choices(pages, k=rng.randint(2, 7))))
    return sorted(paths)


def similarities_of(paths):
    return np.array([[1 / (1 + edit_distance(one, other)) for other in paths] for one in paths])


def test_the_cut_equals_brute_force():
    for seed in range(300):
        rng = random.Random(seed)
        paths, lambda_ = (
            random_paths(rng, rng.randint(1, 14)),
            rng.choice([0, 1, 0.35, rng.random(), rng.random()]),
        )
        apart = similarities_of(paths) - np.eye(len(paths))
        sets = (np.arange(1, 2 ** len(paths))[:, None] >> np.arange(len(paths))) & 1
        values = (1 - lambda_) * (sets @ apart * (1 - sets)).sum(axis=1) - lambda_ * (
            sets @ apart * sets
        ).sum(axis=1) / 2
        group = navcore.canonical_behaviors(
            Sessions.from_paths(paths), method="cut", lambda_=lambda_
        )[0]
        chosen = sum(1 << paths.index(behavior.pages) for behavior in group.behaviors)
        assert values[chosen - 1] == pytest.approx(values.max(), abs=1e-9), seed
        assert group.cut.bound >= values.max() - 1e-9


@pytest.mark.parametrize(("size", "lambda_"), [(8, 0.35), (20, 0.1), (30, 0.35), (30, 0.7)])
def test_the_two_solvers_agree(size, lambda_):
    similarities = similarities_of(random_paths(random.Random(size), size))
    low_rank, reference = (
        canonical_cut(similarities, lambda_, solver) for solver in ("low-rank", "cvxpy")
    )
    assert (low_rank.relaxed, low_rank.value) == pytest.approx(
        (reference.relaxed, reference.value), rel=0.001
    )


def test_the_cover_comes_close_to_brute_force():
    for seed in range(30):
        rng = random.Random(seed)
        paths = random_paths(rng, 12)
        counts = np.array([rng.randint(1, 9) for _ in paths])
        distances = np.array(
            [[edit_distance(a, b) / max(len(a), len(b)) for b in paths] for a in paths]
        )
        best = (
            min(
                distances[list(chosen)].min(axis=0) @ counts
                for chosen in combinations(range(12), 3)
            )
            / counts.sum()
        )
        sessions = Sessions.from_paths(
            path for path, count in zip(paths, counts, strict=True) for _ in range(count)
        )
        assert (
            best - 1e-6
            <= navcore.canonical_behaviors(sessions, k=3)[0].mean_distance
            <= best * 1.08
        )


@pytest.mark.parametrize("seed", range(25))
def test_default_settings_return_three_planted_strategies(seed):
    rng = random.Random(seed)
    strategies = [
        ("home", *(f"{name}{step}" for step in range(rng.randint(4, 6))), "goal") for name in "xyz"
    ]
    paths = [
        ["home", *(f"stray{rng.randrange(40)}" for _ in range(rng.randint(3, 9)))] for _ in range(5)
    ]
    for strategy in strategies:
        for copy in range(10):
            path, at = list(strategy), rng.randrange(1, len(strategy) - 1)
            if copy > 1:
                path[at : at + rng.randint(0, 1)] = [f"noise{rng.randrange(40)}"][
                    : rng.randint(0, 1)
                ]
            paths.append(path)
    group = navcore.canonical_behaviors(Sessions.from_paths(paths))[0]
    assert {(b.pages, b.sessions) for b in group.behaviors} == {
        (strategy, 10) for strategy in strategies
    }
    assert group.unexplained == 5


@pytest.mark.parametrize("method", ["cover", "cut"])
def test_the_order_of_sessions_changes_nothing(study, method):
    shuffled = study.select(np.random.default_rng(0).permutation(len(study)))
    one, other = (
        navcore.canonical_behaviors(s, method=method, group_by="task") for s in (study, shuffled)
    )
    assert [group.behaviors for group in one] == [group.behaviors for group in other]


def test_the_studys_strategies_are_found_and_failed_attempts_left_out(study):
    strategies, outcomes = (
        np.array(study.attributes[name].texts()) for name in (GENERATOR_LABELS, "success")
    )
    for group in navcore.canonical_behaviors(study, group_by="task", drop_failed=True):
        kept = group.numbers[group.compared]
        assert group.failed == (outcomes[group.numbers] == "no").sum()
        assert (
            len(set(zip(group.labels[group.compared], strategies[kept], strict=True)))
            == len(group.behaviors)
            == len(set(strategies[kept]))
        )


@pytest.mark.parametrize("method", ["cover", "cut"])
def test_one_session_identical_sessions_and_one_page_visits(method):
    def found(*paths):
        return navcore.canonical_behaviors(Sessions.from_paths(paths), method=method)[0]

    assert [(b.pages, b.sessions) for b in found(["a", "b"]).behaviors] == [(("a", "b"), 1)]
    group = found(*[["a", "b"]] * 5, *[["a"]] * 20)
    assert ([(b.sessions, b.share) for b in group.behaviors], group.one_page) == ([(5, 1.0)], 20)
    assert found(["a"]).sentence.startswith("No path to compare")


def test_a_group_too_large_for_the_cut_gets_a_sentence():
    with pytest.raises(InputError, match="2,001 distinct paths, and the cut takes at most 2,000"):
        navcore.canonical_behaviors(
            Sessions.from_paths(["a", str(n)] for n in range(2001)), method="cut"
        )


def test_both_costs_match_a_plain_edit_distance():
    rng, pages = random.Random(0), "abcdefghij"
    pairs = [rng.sample(pages[:-1], 2) for _ in range(9)]
    hops = {(a, b): 0 if a == b else 1 if [a, b] in pairs else 99 for a in pages for b in pages}
    for via in pages:
        hops = {(a, b): min(count, hops[a, via] + hops[via, b]) for (a, b), count in hops.items()}
    left, right = random_paths(rng, 15, pages), random_paths(rng, 140, pages)
    sides = Sessions.from_paths(left), Sessions.from_paths(right)

    def by_links(a, b):
        return min(hops[a, b], hops[b, a], 3) / 3

    assert UnitCost().edits(*sides).tolist() == [[edit_distance(a, b) for b in right] for a in left]
    expected = [[edit_distance(a, b, by_links, gap=2 / 3) for b in right] for a in left]
    assert LinkCost(Links(Sessions.from_paths(pairs))).edits(*sides) == pytest.approx(
        np.array(expected)
    )


def test_a_similarity_of_the_users_own():
    paths = [["a", "b"], ["a", "c", "d"], ["a", "e"], ["x", "b"], ["x", "c", "d"], ["x", "e"]]
    sessions = Sessions.from_paths(paths)
    matrix = [[float(one[0] == other[0]) for other in paths] for one in paths]
    for similarity in (matrix, lambda one, other: float(one[0] == other[0])):
        group = navcore.canonical_behaviors(sessions, similarity=similarity)[0]
        assert sorted((b.pages[0], b.sessions) for b in group.behaviors) == [("a", 3), ("x", 3)]
    with pytest.raises(InputError, match="from 0 to 1"):
        navcore.canonical_behaviors(sessions, similarity=lambda one, other: 2.0)


def test_groups_and_typed_paths(table_1):
    sizes = {
        g.name: len(g.sessions) for g in navcore.canonical_behaviors(table_1, group_by="entry")
    }
    assert sizes == {"A5": 3, "A1": 2, "A4": 1}
    reaching = Settings().changed(canonical=Settings().canonical.changed(reaching="A6", k=2))
    group = navcore.canonical_behaviors(table_1, settings=reaching)[0]
    assert group.numbers.tolist() == [2, 4]
    place, distance = group.classify(["A5", "A2", "A4", "new", "A6"])
    assert (group.behaviors[place].pages, distance) == (
        ("A5", "A2", "A4", "A6"),
        pytest.approx(0.2),
    )
    assert group.classify(["x", "y"]) == (None, 1)


def test_alignments_and_detours():
    for path in random_paths(random.Random(1), 40):
        steps = align("abcde", path)
        assert [s.page for s in steps if s.edit != "skipped"] == list(path)
        assert sum(s.edit != "same" for s in steps) == edit_distance("abcde", path)
    clicks = Links(Sessions.from_paths([list("abacdef"), list("af")])).clicks_to(["f", "nowhere"])
    assert [clicks(page) for page in ("a", "b", "d", "nowhere")] == [1, 2, 2, None]
    assert Detours.of("abacdef", lambda *_: 1).reasons == [
        "1 backtrack",
        "6 clicks where 1 would do",
    ]
    assert Detours.of("cde", lambda *_: 2).reasons == []


def test_the_map_keeps_distances_that_fit_a_plane():
    group = navcore.canonical_behaviors(Sessions.from_paths(map(list, ["aaaa", "aaab", "abbb"])))[0]
    points = path_map(group).points
    assert sorted(
        np.linalg.norm(one - other) for one, other in combinations(points, 2)
    ) == pytest.approx([0.25, 0.5, 0.75])


def test_the_papers_agreement_example():
    groups = [[(name,), (name, "variant")] for name in "ABCDEF"]
    assert agreement_errors(groups, [(name,) for name in "ABCD"]) == pytest.approx(
        (2 / 6, 2 / 6, 2 / 6)
    )


def test_the_cut_agrees_best_with_planted_strategies_between_the_extremes(study):
    (agreement,) = navcore.load(study).agreement(GENERATOR_LABELS).coders
    assert agreement.best.overall < min(agreement.errors[[0, -1], 2]) / 2


@pytest.mark.parametrize(
    "text",
    ["a\tb\nb\tc\n", "# links\nFrom;To\na;b\n\nb;c", "a b\nb c\n", "source,target\r\na, b\r\nb, c"],
)
def test_link_lists(text):
    assert read_links(Source("links", text.encode())) == [("a", "b"), ("b", "c")]


@pytest.mark.parametrize(
    ("files", "reference"),
    [
        (("anonymous-msweb.data", "anonymous-msweb.test"), 0.509),
        (("msnbc990928.zip",), 0.490),
        (("nasa-july-sessions.txt",), 0.660),
    ],
)
def test_the_cover_on_public_data(public, files, reference):
    sessions = navcore.load(*map(public, files)).sessions
    first = sessions.select(np.arange(min(len(sessions), 150_000)))
    assert navcore.canonical_behaviors(first, k=10, level="pages")[0].mean_distance <= reference


def test_a_few_stray_sessions_are_no_route_but_a_common_shortcut_is():
    def reasons(shortcuts):
        paths = [list("abcdefg")] * 100 + [list("abg")] * shortcuts
        group = navcore.canonical_behaviors(Sessions.from_paths(paths), k=1)[0]
        return group.detours(group.behaviors[0])

    assert (reasons(15), reasons(40)) == ([], ["6 clicks where 2 would do"])


def test_small_groups_are_left_out_where_there_are_many():
    paths = [["a", "z"]] * 10 + [["b", "z"]] * 9 + [[str(n), "z"] for n in range(150)]
    project = navcore.load(Sessions.from_paths(paths), group_by="entry-last")
    found = project.canonical_behaviors()
    assert [group.name for group in found] == ["a → z"]
    assert found.note == "Left out: 151 groups of at most 9 sessions, with 159 in all."
    assert len(project.canonical_behaviors(smallest_group=1)) == 152
    with pytest.raises(InputError, match="None of the 152 groups has 11 sessions"):
        project.canonical_behaviors(smallest_group=11)
