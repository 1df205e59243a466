from pathlib import Path

import pytest
from scipy import stats

import navcore
from benchmarks.studies import PLANTED, turns_found
from navcore import Sessions
from navcore.charts.task_graph import TaskGraph

PLAIN = Path(__file__).with_name("files") / "plain.csv"


def task_of(*kinds):
    """Each kind is a number of attempts, their path and their outcome."""
    rows = [(path.split(), outcome) for count, path, outcome in kinds for _ in range(count)]
    paths, outcomes = zip(*rows, strict=True)
    return navcore.load(Sessions.from_paths(paths, {"task": "T" * len(rows), "success": outcomes}))


@pytest.mark.parametrize("harm", ["fail", "turn back"])
def test_a_planted_wrong_turn_is_found_and_nothing_else(harm):
    found = [turns_found(seed, 150, harm) for seed in range(20)]
    assert all(PLANTED in turns for turns in found)
    assert sum(turns != {PLANTED} for turns in found) <= 2


def test_none_is_found_where_there_is_none():
    assert sum(bool(turns_found(seed, size)) for seed in range(40) for size in (24, 200)) <= 2


def test_the_wrong_turns_of_the_plain_study_and_who_took_them():
    project = navcore.load(PLAIN)
    task = project.study().task("Return an item")
    account, chat = task.turns.clear
    assert (account.text, account.harmed, account.others) == ("/ → /account", (6, 6), (4, 18))
    assert (chat.text, chat.harmed, chat.others) == ("/help → /help/chat", (4, 4), (0, 6))
    assert chat.p_value == pytest.approx(2 * stats.fisher_exact([[4, 0], [0, 6]], "greater").pvalue)
    assert project.participants(task.takers_of(chat)) == ["P21", "P22", "P23", "P24"]
    assert not project.study().task("Find a store").turns.clear
    for click, count in TaskGraph(task).clicks.items():
        assert len(task.clicking(*click)) == count


def test_a_click_that_only_leads_to_a_wrong_turn_is_not_blamed():
    project = task_of((40, "H A T", "yes"), (10, "H B C T", "yes"), (30, "H B X", "no"))
    assert [turn.text for turn in project.study().tasks[0].turns.listed] == ["B → X"]


def test_too_few_attempts_are_said_to_be_too_few():
    turns = task_of((3, "H A T", "yes"), (2, "H B", "no")).study().tasks[0].turns
    assert (turns.clear, turns.suspects[0].verdict) == ([], "too few to tell")
    assert turns.sentence.startswith("There are too few attempts to tell")


def test_findings_and_the_report_are_about_tasks_and_wrong_turns():
    report = navcore.load(PLAIN, keep_ids=True).report()
    found = [(one.kind, one.page, one.sessions_affected) for one in report.findings]
    assert found == [
        ("task", "/account/order-detail", 10),
        ("wrong-turn", "/", 6),
        ("wrong-turn", "/help", 4),
    ]
    assert "Where people go wrong" in report.html
    assert "% leave" not in report.html
    assert "P21" not in report.html


def test_a_failing_strategy_is_a_finding_where_no_one_click_is_to_blame():
    doomed = [(2, f"H {way} X Y Z", "no") for way in "abcde"]
    kinds = [one.kind for one in task_of((60, "H A B C T", "yes"), *doomed).findings()]
    assert kinds == ["strategy"]
