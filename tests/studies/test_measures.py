"""The task table, against calculations by hand."""

import json
import math
import random
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from helpers import HOSTILE_PAGES, load_texts, navcore_json
from scipy import stats

import navcore
from navcore import InputError, Sessions
from navcore.charts.task_graph import TaskGraph

FILES = Path(__file__).with_name("files")
# Each step takes ten seconds, but for P2, who takes twenty.
BY_HAND = {
    "P1": ("H A T", "yes"),
    "P2": ("H B H A T", "yes"),
    "P3": ("H A C D C A T", "yes"),
    "P4": ("H B E", "no"),
    "P5": ("H", "no"),
    "P6": ("H A C", ""),
}


def by_hand(**keys):
    start, pause = pd.Timestamp("2025-03-03"), pd.Timedelta(seconds=10)
    rows = [
        f"{who},Find T,{start + step * pause * (2 if who == 'P2' else 1)},{page},{outcome}"
        for who, (path, outcome) in BY_HAND.items()
        for step, page in enumerate(path.split())
    ]
    return load_texts("\n".join(["participant,task,time,page,success", *rows]), reading=keys)


def lostness(visited, different, required):
    return math.sqrt((different / visited - 1) ** 2 + (required / different - 1) ** 2)


def test_each_measure_equals_its_calculation_by_hand():
    (task,) = by_hand().study().tasks
    wilson = stats.binomtest(3, 5).proportion_ci(method="wilson")
    assert task.measures.to_dict() == pytest.approx(
        {
            "attempts": 6,
            "succeeded": 3,
            "failed": 2,
            "unknown": 1,
            "success": 3 / 5,
            "success_low": wilson.low,
            "success_high": wilson.high,
            "directness": 4 / 6,
            "median_seconds": 60,
            "extra_clicks": (0 + 2 + 4) / 3,
            "backtracks": (1 + 2) / 6,
            "first_click": "A",
            "first_click_share": 3 / 6,
            "correct_first_click": None,
            "lostness": (0 + lostness(5, 4, 3) + lostness(7, 5, 3)) / 3,
        }
    )
    assert (task.attempts.targets, task.attempts.route) == (("T",), ("H", "A", "T"))
    firsts = task.first_clicks().set_index("first click")
    assert firsts["attempts"].to_dict() == {"A": 3, "B": 2, "(none)": 1}
    assert firsts["success"].to_dict() == {"A": 1, "B": 0.5, "(none)": 0}


def test_links_and_an_intended_route_change_the_yardstick():
    linked = by_hand().with_links([tuple(link) for link in ("HA", "HB", "AT", "HT", "BE")])
    own = linked.study().tasks[0].measures
    assert (own.extra_clicks, own.correct_first_click) == ((1 + 3 + 5) / 3, (0, 6))
    assert own.lostness == pytest.approx(
        (lostness(3, 3, 2) + lostness(5, 4, 2) + lostness(7, 5, 2)) / 3
    )
    own = linked.with_task("find t", route=["H", "B", "E", "T"]).study().tasks[0].measures
    assert (own.extra_clicks, own.correct_first_click) == ((-1 + 1 + 3) / 3, (2, 6))


def test_without_outcomes_a_target_that_is_set_decides_success():
    project = by_hand(outcome_column="none")
    assert project.study().to_frame()["success"].isna().all()
    (task,) = project.with_task("Find T", targets=["T", "never seen"]).study().tasks
    assert task.measures.success == (3, 6)
    assert "No attempt sees never seen." in task.target_note
    assert sum(kind.success.hits for kind in task.strategies.kinds) == 3


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *(
            (name, [(14, 10, 0), (17, 7, 0)])
            for name in ("plain", "inverted-column", "other-headers", "success-on-the-last-step")
        ),
        ("two-outcome-columns", [(14, 10, 0), (17, 7, 0)]),
        ("url-in-a-task", [(14, 10, 0), (17, 7, 0)]),
        ("one-partial", [(14, 9, 1), (17, 6, 1)]),
        ("blank-outcomes", [(14, 1, 9), (17, 1, 6)]),
        ("quit-at-once", [(0, 6, 0), (4, 4, 0), (10, 0, 0)]),
    ],
)
def test_every_file_gives_its_table(name, expected):
    table = navcore.load(FILES / f"{name}.csv").study().to_frame()
    assert sorted(table[["succeeded", "failed", "unknown"]].itertuples(index=False)) == expected


def test_the_command_gives_the_same_numbers_and_ids_on_request(tmp_path):
    file, out = FILES / "plain.csv", tmp_path / "attempts.csv"
    printed = navcore_json("study", file, "--out", out, "--keep-ids")
    assert printed == json.loads(json.dumps(navcore.load(file).study().to_dict()))
    attempts = pd.read_csv(out).query("task == 'Return an item'")
    assert attempts.groupby("strategy")["participant"].nunique().sort_values().tolist() == [
        4,
        6,
        6,
        8,
    ]
    assert "participant" not in navcore.load(file).attempts()


def test_two_designs_are_compared_on_the_same_strategies():
    """Everyone tries both, so only the design tells their two attempts apart."""
    rows = ["participant,design,task,step,page,success"]
    for who in range(20):
        old = ("H X Y Z", "no") if who < 14 else ("H A B T", "yes")
        new = ("H X Y Z", "no") if who < 2 else ("H A T", "yes")
        for design, (path, outcome) in (("old", old), ("new", new)):
            rows += [
                f"P{who},{design},T,{n},{page},{outcome}" for n, page in enumerate(path.split())
            ]
    project = load_texts("\n".join(rows))
    sides = project.compare_sides("Design", "old")
    (task,) = sides.differing
    assert [(side.success, side.extra_clicks) for side in task.measures] == [
        ((6, 20), 0),
        ((18, 20), 0),
    ]
    assert task.p_value == pytest.approx(stats.fisher_exact([[6, 14], [18, 2]]).pvalue)
    assert [[share.hits for share in use.shares] for use in task.strategies] == [[6, 18], [14, 2]]
    assert "30% against 90%" in sides.sentence
    with pytest.raises(InputError, match="That takes design"):
        project.compare_sides("success")


def test_names_stay_text_in_every_picture_and_the_figure_is_well_formed():
    first, *others = HOSTILE_PAGES
    paths = [[first, page + "\x08", "end"] for page in others for _ in range(6)]
    columns = {
        "task": [first] * 24,
        "success": ["no"] * 6 + ["yes"] * 18,
        "group": HOSTILE_PAGES[:2] * 12,
    }
    project = navcore.load(Sessions.from_paths(paths, columns))
    (task,) = project.study().tasks
    assert len(task.turns.clear) == 1
    pictures = [result.plot() for result in (project.study(), task, project.compare_sides("group"))]
    for html in (
        *(picture.body for picture in pictures),
        task.plot("cards").body,
        project.report().html,
    ):
        assert "<img" not in html
        assert "&lt;img" in html
    figure = ElementTree.fromstring(task.plot("figure").body)
    assert first in "".join(figure.itertext())


def test_asteroid_to_viking(public):
    games = navcore.load(public("wikispeedia-paths.csv"), task_by="entry-last")
    study = games.with_links(public("wikispeedia-links.tsv")).study()
    task = study.task("Asteroid -> Viking")
    lines = public("wikispeedia-paths.csv").read_text().split()
    own = [
        line.split(";")
        for line in lines
        if line.startswith("Asteroid;") and line.endswith(";Viking")
    ]
    assert (len(study.tasks), task.measures.attempts, task.attempts.clicks_from["Asteroid"]) == (
        160,
        1043,
        3,
    )
    assert task.measures.extra_clicks == pytest.approx(
        sum(len(game) - 4 for game in own) / 1043, abs=0.002
    )
    assert task.measures.directness.hits == sum("<" not in g and len(g) == len({*g}) for g in own)
    assert [turn.text for turn in task.turns.clear] == ["Norse_mythology → Thor"]


def test_a_tasks_target_is_its_goal():
    project = navcore.load(FILES / "plain.csv")
    returns = project.changed(attributes={"task": ["Return an item"]})
    assert (project.goal, returns.goal, returns.goal_rate) == ("", "/returns", (14, 24))
    assert returns.with_task("Return an item", targets=["/help"]).goal == "/help"


@pytest.mark.parametrize("seed", range(40))
def test_any_small_study_adds_up_and_can_be_drawn(seed):
    rng = random.Random(seed)
    size, longest = rng.randint(1, 30), rng.randint(1, 8)
    paths = [rng.choices("abcde"[: longest + 1], k=rng.randint(1, longest)) for _ in range(size)]
    outcomes = rng.choices(rng.choice([["yes", "no", ""], ["no"], [""]]), k=size)
    project = navcore.load(
        Sessions.from_paths(paths, {"task": rng.choices("TU", k=size), "success": outcomes})
    )
    project = project.with_links([("a", "b"), ("b", "c"), ("d", "e")]) if seed % 2 else project
    study = project.study()
    json.dumps([study.to_dict(), project.findings().to_dict()], allow_nan=False)
    assert study.success == (outcomes.count("yes"), size - outcomes.count(""))
    for task in study.tasks:
        assert (
            sum(kind.sessions for kind in task.strategies.kinds)
            == task.first_clicks()["attempts"].sum()
            == len(task.to_frame())
        )
        assert not (task.attempts.extra_clicks < 0).any()
        for click, count in TaskGraph(task).clicks.items():
            assert len(task.clicking(*click)) == count
        ElementTree.fromstring(task.plot("figure").body)
        assert "<svg" in task.strategies.plot("page graph").body
