import gzip
import json

import pytest
from helpers import log_line, navcore_json, run_navcore

import navcore
from navcore.samples import SHOP, STUDY, TABLE_1
from navcore.samples.shop_paths import GOAL


def test_sessions(shop, tmp_path):
    result = navcore_json("sessions", SHOP.path, "--out", tmp_path / "out.jsonl")
    records = result["records"]
    assert (result["sessions"], result["pages"], result["page_views"]) == (
        10_000,
        23,
        records["kept"] + records["inserted"],
    )
    assert (
        len(gzip.decompress(SHOP.path.read_bytes()).splitlines())
        == records["read"]
        == records["kept"] + sum(records["dropped"].values()) + records["unreadable"]
    )
    saved = [
        json.loads(line)["pages"] for line in (tmp_path / "out.jsonl").read_text().splitlines()
    ]
    assert saved == list(map(list, shop.sessions))


def test_learn_and_predict(tmp_path):
    result = navcore_json(
        "learn", TABLE_1.path, "--model", "hpa", "--no-merge", "--out", tmp_path / "m.json"
    )
    assert (result["states"], result["initial_states"], result["seconds"] > 0) == (7, 7, True)
    expected = [{"page": "A3", "probability": 0.75}, {"page": "A4", "probability": 0.25}]
    assert navcore_json("predict", tmp_path / "m.json", "A1", "A2")["next"] == expected


def test_learn_and_ask_a_recommender(shop, tmp_path):
    out, path = tmp_path / "m.json", ["/search", "/cart"]
    learned = navcore_json("learn", SHOP.path, "--model", "recommender", "--out", out)
    assert (learned["model"], learned["sessions"]) == ("recommender", 10_000)
    signals = "--device", "mobile", "--source", "search", "--seconds-before", "4"
    result = navcore_json("predict", out, *path, *signals)
    expected = shop.recommender().next_pages(
        path, device="mobile", source="search", seconds_before=4
    )
    assert {one["page"]: one["probability"] for one in result["next"]} == pytest.approx(expected)
    assert sum(expected.values()) + result["exit_probability"] == pytest.approx(1)


def test_evaluate(table_1):
    result = navcore_json(
        "evaluate", TABLE_1.path, "--test-data", TABLE_1.path, "--models", "popular,hpa"
    )
    expected = navcore.evaluate(table_1, test=table_1, models=["hpa"]).scores["hpa"]
    assert (result["cases"], list(result["models"])) == (6, ["popular", "hpa"])
    assert [result["models"]["hpa"][key] for key in ("recall", "mrr", "utility")] == [
        list(expected.recall),
        expected.mrr,
        expected.utility,
    ]


def test_canonical(study, tmp_path):
    result = navcore_json(
        "canonical",
        STUDY.path,
        "--method",
        "cut",
        "--lambda",
        "0.7",
        "--group-by",
        "Task",
        "--out",
        tmp_path / "labels.csv",
    )
    expected = navcore.canonical_behaviors(study, method="cut", lambda_=0.7, group_by="task")
    assert [
        (g["name"], [(tuple(b["pages"]), b["sessions"]) for b in g["behaviors"]])
        for g in result["groups"]
    ] == [(g.name, [(b.pages, b.sessions) for b in g.behaviors]) for g in expected]
    assert len((tmp_path / "labels.csv").read_text().splitlines()) == len(study) + 1


def test_report_follows_a_settings_file(shop, tmp_path):
    (tmp_path / "my.toml").write_text(
        '[segment]\nattributes = [["device", ["mobile"]]]\n[report]\ntitle = "Phones"'
    )
    result = navcore_json(
        "report",
        SHOP.path,
        "--goal",
        GOAL,
        "--settings",
        tmp_path / "my.toml",
        "--out",
        tmp_path / "r.html",
    )
    expected = navcore.make_report(
        shop, goal=GOAL, settings=navcore.Settings.load(tmp_path / "my.toml")
    )
    assert [(f["kind"], f["text"]) for f in result["findings"]] == [
        (f.kind, f.text) for f in expected.findings
    ]
    assert (tmp_path / "r.html").read_text("utf-8") == expected.html


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("sessions", "144 sessions"),
        ("learn", "anchored:"),
        ("evaluate", "recommender"),
        ("sweep", "hpa-proportions"),
        ("canonical", "All sessions:"),
        ("report", "1. /jobs is a wrong turn"),
        ("study", "144 attempts at 6 tasks"),
    ],
)
def test_readable_summaries(command, expected):
    result = run_navcore(command, STUDY.path)
    assert (result.returncode, result.stderr, expected in result.stdout, bool(result.stdout)) == (
        0,
        "",
        True,
        True,
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sessions", "missing.log"], "Cannot read missing.log: No such file"),
        (["serve", "missing.log"], "Cannot read missing.log"),
        (["sessions", "assets.csv"], "Every record was dropped"),
        (["sessions", "assets.csv", "--out", "assets.csv"], "is one of the inputs"),
        (["learn", TABLE_1.path, "--model", "best"], "Choose from anchored"),
        (["learn", TABLE_1.path, "--alpha", "0"], "alpha"),
        (["learn", TABLE_1.path, "--out", "model.txt"], "must end in .json, .dot or .csv"),
        (["evaluate", TABLE_1.path], "at least 30 sessions"),
        (["canonical", TABLE_1.path, "--group-by", "task"], "cannot be grouped by task"),
        (["predict", "assets.csv", "/a"], "not an automaton"),
    ],
)
def test_bad_input_gives_one_message(arguments, cause, tmp_path):
    (tmp_path / "assets.csv").write_text(log_line("/a.css"))
    result = run_navcore(*arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert cause in result.stderr


def test_a_page_name_cannot_steer_the_terminal(tmp_path):
    (tmp_path / "a.log").write_text(log_line("/a") + log_line("/%1B%5B2J", 5))
    assert "/a → /\\x1b[2J" in run_navcore("canonical", tmp_path / "a.log").stdout
