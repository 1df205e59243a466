"""A study as researchers save it. The truth is in files/README.md."""

import io
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from helpers import load_texts, navcore_json

import navcore
from navcore import Sessions
from navcore.project import Source

FILES = Path(__file__).with_name("files")
# By first and last page: the sessions, those that succeed, and those with a known outcome.
RETURNS = {
    ("/search", "/returns"): (8, 8, 8),
    ("/help", "/returns"): (6, 6, 6),
    ("/account", "/account/order-detail"): (6, 0, 6),
    ("/help", "/help/contact"): (4, 0, 4),
}
STORES = {("/stores", "/stores/berlin"): (14, 12, 14), ("/about", "/stores/berlin"): (10, 5, 10)}
ALIKE = ("inverted-column", "other-headers", "success-on-the-last-step", "two-outcome-columns")


def strategies_in(name):
    groups = navcore.canonical_behaviors(FILES / f"{name}.csv", group_by="task")
    return {
        "store" in group.name: {
            (b.pages[1], b.pages[-1]): (b.sessions, *b.success) for b in group.behaviors
        }
        for group in groups
    }


@pytest.mark.parametrize("name", ["plain", "url-in-a-task", *ALIKE])
def test_each_way_of_saving_the_study_gives_its_strategies(name):
    assert strategies_in(name) == {False: RETURNS, True: STORES}


def test_an_outcome_that_is_neither_is_unknown():
    found = strategies_in("one-partial")
    assert found[False] == RETURNS | {("/help", "/help/contact"): (4, 0, 3)}
    stores = strategies_in("blank-outcomes")[True].values()
    assert [sum(column) for column in zip(*stores, strict=True)] == [24, 17, 18]


def test_a_failure_on_the_first_page_is_a_failure():
    file = FILES / "quit-at-once.csv"
    groups = navcore_json("canonical", file, "--group-by", "task")["groups"]
    (group,) = (one for one in groups if one["name"] == "Quit at once")
    found = {(*b["pages"], b["sessions"], b["succeeded"]) for b in group["behaviors"]}
    assert (found, group["one_page"]) == ({("Home", "Cart", "Pay", 4, 4), ("Home", 4, 0)}, 0)
    left = navcore.load(file, attributes={"task": ["Quit at once"]}, drop_failed=True).behaviors()
    assert (left.failed, left.one_page, left.behaviors[0].success) == (4, 0, (4, 4))


def outcomes_in(header, *values, **reading):
    rows = "".join(f"P{n},T,/a,{value}\n" for n, value in enumerate(values))
    outcomes = load_texts(f"{header}\n{rows}", reading=reading).sessions.outcomes
    return None if outcomes is None else outcomes.tolist()


@pytest.mark.parametrize(
    ("header", "values", "expected"),
    [
        ("participant,task,page,Gave up", ("yes", "no", ""), [0, 1, -1]),
        (
            "participant,task,page,Result",
            ("Direct Success", "Indirect Fail", "Direct Skip"),
            [1, 0, 0],
        ),
        ("participant,task,page,status", ("completed", "not completed", "half"), [1, 0, -1]),
        ("participant,task,page,success", ("1.0", "0.5", "0"), [1, -1, 0]),
        ("participant,wave,page,correct", ("TRUE", "FALSE"), [1, 0]),
        ("participant,task,page,result", ("12 hits", "3 hits"), None),
        ("session,plan,page,profile_complete", ("yes", "no"), None),
        ("session,plan,page,completed", ("yes", "no"), None),
        ("user_id,plan,page,success", ("yes", "no"), None),
    ],
)
def test_which_column_is_the_outcome_and_what_it_says(header, values, expected):
    assert outcomes_in(header, *values) == expected


def test_values_can_be_mapped_and_the_plan_shows_what_they_mean():
    header, values = "participant,task,page,success", ("Ja", "partial", "", "yes")
    mapping = {
        "success_values": ["ja", "partial"],
        "failure_values": [""],
        "unknown_values": ["yes"],
    }
    assert outcomes_in(header, *values) == [-1, -1, -1, 1]
    assert outcomes_in(header, *values, **mapping) == [1, 1, 0, -1]
    assert outcomes_in(header, *values, outcome_column="none") is None
    (line,) = navcore.load(FILES / "inverted-column.csv").how_read
    assert "outcome = incomplete; 0 means success, 1 means failure" in line


def test_without_a_task_column_the_last_step_still_decides():
    text = "participant,step,page,success\nP1,1,/a,0\nP1,2,/b,1\nP2,1,/a,0\n"
    assert load_texts(text).sessions.outcomes.tolist() == [1, 0]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet", ".navcore"])
@pytest.mark.parametrize("keep_ids", [False, True])
def test_a_download_keeps_the_outcomes_and_has_ids_only_on_request(suffix, keep_ids):
    project = navcore.load(FILES / "inverted-column.csv", keep_ids=keep_ids)
    content = project.to_bytes() if suffix == ".navcore" else project.export_sessions(suffix)
    again = navcore.load(Source("again", content)).sessions
    assert again.outcomes.tolist() == project.sessions.outcomes.tolist()
    expected = {"participant": [f"P{n // 2 + 1:02}" for n in range(48)]} if keep_ids else {}
    assert {title: ids.texts() for title, ids in again.own_ids.items()} == expected
    if suffix == ".navcore":
        assert (
            b"P01" in zipfile.ZipFile(io.BytesIO(content)).read("navcore-project.json")
        ) == keep_ids
    assert ("participant" in project.behaviors().to_frame()) == keep_ids
    assert ("participant" in project.coding_sheet()) == keep_ids
    assert "P01" not in project.report().html


def test_an_export_of_version_1_has_its_outcomes_in_an_attribute():
    text = "navcore_sessions,session,page,still_open,attribute:success,in_click_order\n"
    text += "1,0,/a,false,no,true\n1,1,/a,false,yes,true\n"
    assert load_texts(text).sessions.outcomes.tolist() == [0, 1]
    assert Sessions.from_paths([["a"]], {"profile_complete": ["no"]}).outcomes is None


@pytest.mark.parametrize("who", ["ann@example.org", "192.0.2.7", "2001:db8::1"])
def test_an_address_is_never_kept_as_an_id(who):
    project = load_texts(f"user,task,page\n{who},T,/a\nP2,T,/b\n", keep_ids=True)
    assert project.sessions.own_ids["participant"].texts() == ["", "P2"]


def test_outside_a_study_ids_are_read_on_request():
    project = load_texts("user,session,page\nu1,s1,/a\nu1,s2,/b\n")
    assert not project.sessions.own_ids
    assert project.changed(keep_ids=True).sessions.own_ids["session id"].texts() == ["s1", "s2"]


def test_a_session_keeps_its_number_in_any_segment(tmp_path):
    file, out = FILES / "plain.csv", tmp_path / "labels.csv"
    navcore_json("canonical", file, "--group-by", "task", "--keep-ids", "--out", out)
    labels = pd.read_csv(out)
    assert len(labels) == 48
    failed = labels[labels["outcome"] == "failure"]
    expected = set(zip(failed["session"], failed["participant"], strict=True))
    assert len(expected) == 17
    part = navcore.load(file, keep_ids=True, attributes={"success": ["no"]})
    exported = pd.read_csv(io.BytesIO(part.export_sessions(".csv")))
    tables = part.behaviors().to_frame(), part.coding_sheet(), part.to_frame()
    for table in (*tables, exported.rename(columns={"id:participant": "participant"})):
        assert set(zip(table["session"], table["participant"], strict=True)) == expected


@pytest.mark.parametrize(
    ("column", "tasks"), [("task_id", 3), ("Task Name", 3), ("task_title", 300)]
)
def test_a_task_column_makes_a_study_unless_each_user_has_their_own(column, tasks):
    rows = "".join(f"u{n},write to n{n % tasks}@example.org,/a\n" for n in range(300))
    assert load_texts(f"user,{column},page\n{rows}").sessions.is_study == (tasks == 3)
