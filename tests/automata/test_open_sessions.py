"""Sessions that the log cut short count alike in the graph, the table and every download."""

import io
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import first_order_sessions

import navcore


def with_open_ones(share):
    sessions = first_order_sessions(0, 800, "abc")
    return replace(sessions, still_open=np.random.default_rng(0).random(800) < share)


def assert_alike_everywhere(project, tmp_path):
    (tmp_path / "model.json").write_bytes(project.export_automaton(".json"))
    navcore.save_automaton(navcore.load_automaton(tmp_path / "model.json"), tmp_path / "model.dot")
    dot = (tmp_path / "model.dot").read_text()
    assert dot == project.export_automaton(".dot").decode()
    tables = (
        project.transitions().to_frame(),
        pd.read_csv(io.BytesIO(project.export_automaton(".csv"))),
    )
    for state in project.map(level="states").boxes[1:]:
        profile = project.state(state.number)
        shown = {page: s.value for page, s in profile.next_pages.items() if page != "(other pages)"}
        for table in tables:
            listed = table[table["from state"] == state.name].set_index("next page")["share"]
            assert shown == pytest.approx(dict(listed[list(shown)]))
        label = re.search(rf"(?m)^  {state.number} \[label=.*visits?, (.*)\"", dot)[1]
        assert state.exit_rate == profile.exit_rate
        assert (label == "exit rate unknown") == (state.exit_rate is None)
        if state.exit_rate:
            assert state.exit_rate.value == shown.get("(leaves)", 0)
            assert label == f"{state.exit_rate.value:.0%} leave"


@pytest.mark.parametrize(("share", "is_known"), [(0.05, True), (0.8, False)])
def test_an_open_ending_is_no_exit(share, is_known, tmp_path):
    sessions = with_open_ones(share)
    project = navcore.Project(sessions, model="hpa", merge=False)
    endings = Counter(zip((path[-1] for path in sessions), sessions.finished.tolist(), strict=True))
    for state in project.map(level="states").boxes[1:]:
        found = project.state(state.number).next_pages
        counted = endings[state.name, True], endings[state.name, False]
        assert (found["(leaves)"].hits, found["(log ends)"].hits) == counted
        assert (state.exit_rate is not None) == is_known
    assert_alike_everywhere(project, tmp_path)


def test_the_slices_of_nasas_log(public, tmp_path):
    project = navcore.load(public("nasa-july-slices.log"))
    (countdown,) = (
        state for state in project.map(level="states").boxes if state.name == "/shuttle/countdown"
    )
    assert countdown.exit_rate is None
    assert_alike_everywhere(project, tmp_path)
