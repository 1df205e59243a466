"""Inserted views, actions and errors stay with their views, checked against plain lists."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import navcore
from navcore import InputError, Sessions
from navcore.core.occurrences import Actions, Errors
from navcore.core.privacy import is_harmless, shareable
from navcore.core.settings.sessions import PrivacySettings
from navcore.core.texts import coded

action = st.tuples(
    st.sampled_from(["POST /a", '=x,"y"', "büy"]), st.integers(0, 2), st.sampled_from([None, 2.5])
)
error = st.tuples(
    st.sampled_from(["/gone", "/x.js"]), st.sampled_from([404, 500]), st.booleans(), st.booleans()
)
# A view is its page, whether it was inserted, its actions and its errors.
view = st.tuples(
    st.sampled_from("abcd"),
    st.booleans(),
    st.lists(action, max_size=2),
    st.lists(error, max_size=2),
)
visits = st.lists(st.lists(view, min_size=1, max_size=4), min_size=1, max_size=6)


def built(lists):
    views = [view for visit in lists for view in visit]
    actions, errors = (
        [(place, *item) for place, view in enumerate(views) for item in view[column]]
        for column in (2, 3)
    )
    a, e = (
        [[row[n] for row in rows] for n in range(5 - (rows is actions))]
        for rows in (actions, errors)
    )
    values = [math.nan if value is None else value for value in a[3]]
    return replace(
        Sessions.from_paths([[view[0] for view in visit] for visit in lists]),
        times=np.full(len(views), 7),
        inserted=np.array([view[1] for view in views]),
        actions=Actions(a[0], *coded(a[1]), a[2], values, [7] * len(actions)),
        errors=Errors(e[0], *coded(e[1]), *e[2:]),
    )


@given(visits, visits, st.randoms())
def test_selecting_and_stacking_match_plain_lists(first, second, rng):
    lists = first + second
    sessions = Sessions.stacked([built(first), built(second)])
    assert sessions == built(lists)
    rows = rng.choices(range(len(lists)), k=4)
    assert sessions.select(rows) == built([lists[row] for row in rows])
    page = lists[0][0][0]
    kept = ([view for view in visit if view[0] == page] for visit in lists)
    assert sessions.keep_views(sessions.page_ids == sessions.id_of(page)) == built(
        [*filter(None, kept)]
    )


def test_each_part_is_in_the_digest():
    views = [
        ("a", False, [], []),
        ("a", True, [], []),
        ("a", False, [("buy", 2, None)], []),
        ("a", False, [("buy", 2, 1.0)], []),
        ("a", False, [], [("/x", 404, False, False)]),
        ("a", False, [], [("/x", 404, True, False)]),
    ]
    assert len({built([[view]]).digest for view in views}) == len(views)


@given(visits)
def test_actions_join_the_paths_after_their_views(lists):
    def steps(page, inserted, actions, errors):
        return [(page, inserted, [], errors), *((a[0], False, [a], []) for a in actions)]

    expected = [[step for view in visit for step in steps(*view)] for visit in lists]
    assert built(lists).with_actions_as_steps() == built(expected)
    assert built(expected).with_actions_as_steps() == built(expected)


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
@given(lists=visits)
def test_exports_read_back_equal(suffix, tmp_path_factory, lists):
    path = tmp_path_factory.mktemp("export") / f"out{suffix}"
    navcore.save_sessions(built(lists), path)
    assert navcore.load(path).sessions == built(lists)


STORED = [
    [
        ("/", False, [("POST /cart", 0, None), ("purchase", 2, 19.5)], []),
        ("/a", False, [], [("/x.js", 404, True, False)]),
        ("/", True, [], []),
    ],
    [("/b", False, [], [("/gone", 410, False, True)])],
]


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
def test_version_2_sessions_open(suffix):
    sessions = navcore.load(Path(__file__).parents[1] / "stored" / f"sessions-2{suffix}").sessions
    assert sessions == built(STORED)
    assert sessions.with_action("purchase").tolist() == [True, False]
    assert sessions.actions_frame()["kind"].tolist() == ["form", "event"]
    assert sessions.errors_frame()["left"].tolist() == [False, False]
    with pytest.raises(InputError, match="Is it purchase"):
        sessions.with_action("purchases")


@given(visits)
def test_a_report_names_only_what_three_sessions_met(lists):
    sessions = built(lists)
    shown = shareable(sessions, PrivacySettings(), keep=["a"])
    pages = {p for p in sessions.pages if p == "a" or sum(p in path for path in sessions) >= 3}
    assert {page for page in shown.pages if "rare" not in page} == pages
    assert sorted(shown.views_per_page) == sorted(sessions.views_per_page)
    met = [{error[0] for view in visit for error in view[3]} for visit in lists]
    urls = {url for url in sessions.errors.names if sum(url in some for some in met) >= 3}
    assert {url for url in shown.errors.names if "rare" not in url} == urls


def test_only_harmless_or_ticked_columns_leave(tmp_path):
    sessions = Sessions.from_paths([["/"]], {"patient": ["Ann Other"], "Device Type": ["tv"]})
    assert [*shareable(sessions, PrivacySettings()).attributes] == ["Device Type"]
    assert len(shareable(sessions, PrivacySettings(shared_columns=("Patient",))).attributes) == 2
    navcore.save_sessions(sessions, tmp_path / "out.csv")
    assert "Ann Other" not in (tmp_path / "out.csv").read_text()
    assert not any(map(is_harmless, ["blood_group", "device_name", "care plan", "客户", "host"]))
