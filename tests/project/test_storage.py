"""What users store: settings, automata and sessions."""

import csv
import io
import json
import re
from datetime import date
from pathlib import Path

import pandas as pd
import pytest
from helpers import HOSTILE_PAGES

import navcore
from navcore import InputError, Sessions, Settings
from navcore.automata.storage import export_automaton
from navcore.core.output import table_csv, write_file
from navcore.core.settings.models import AUTOMATON_NAMES

# Files that released versions wrote. They are never regenerated.
STORED = Path(__file__).parents[1] / "stored"
AWKWARD = Sessions.from_paths(
    [[*HOSTILE_PAGES, "'", "-1", " a,b\n", "<"], ["007", "/192.0.2.1?a=b"]],
    {"note": ["@x", ""], "page": ["1", "2"]},
)


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
def test_exported_sessions_read_back_equal(suffix, shop, study, tmp_path):
    unordered = Sessions(AWKWARD.page_ids, AWKWARD.offsets, AWKWARD.pages, in_click_order=False)
    for sessions in (shop.sessions, study, AWKWARD, unordered):
        navcore.save_sessions(sessions, tmp_path / f"out{suffix}", list(sessions.attributes))
        assert navcore.load(tmp_path / f"out{suffix}").sessions == sessions


@pytest.mark.parametrize("model", AUTOMATON_NAMES)
def test_a_saved_automaton_loads_back_equal(model, shop, tmp_path):
    automaton = navcore.learn(shop.sessions, model=model, alpha=0.2)
    navcore.save_automaton(automaton, tmp_path / "model.json")
    loaded = navcore.load_automaton(tmp_path / "model.json")
    assert loaded == automaton != navcore.learn(shop.sessions[1:], model=model, alpha=0.2)
    assert loaded.next_pages(["/", "/search"]) == automaton.next_pages(["/", "/search"])


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet"])
def test_version_1_sessions_open(suffix):
    sessions = navcore.load(STORED / f"sessions-1{suffix}").sessions
    assert list(sessions) == [("/", "=1+1"), ("/über",)]
    assert sessions.times.tolist() == [
        1_741_600_800_000_000,
        1_741_600_801_500_000,
        1_741_700_000_000_000,
    ]
    assert (sessions.attributes["device"].texts(), sessions.finished.tolist()) == (
        ["mobile", ""],
        [True, False],
    )


def test_a_version_1_automaton_and_settings_open(table_1):
    assert navcore.load_automaton(STORED / "automaton-1.json") == navcore.learn(
        table_1, model="hpa", merge=False
    )
    settings = Settings.load(STORED / "settings-1.toml")
    assert (settings.sessions.page_rules, settings.canonical.lambda_) == (
        (("^/blog/", "/blog"),),
        0.55,
    )
    assert (settings.segment.first_day, settings.segment.attributes) == (
        date(2025, 3, 17),
        (("device", ("mobile",)),),
    )
    assert Settings.from_toml(settings.to_toml(), "copy") == settings


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda saved: saved.update(version=3), "later Navcore"),
        (lambda saved: saved.pop("format"), "not an automaton"),
        (lambda saved: saved.pop("pages"), "damaged.*pages"),
        (lambda saved: saved["transitions"]["target"].__setitem__(0, 99), "damaged"),
        (lambda saved: saved["transitions"]["count"].__setitem__(0, 99), "damaged"),
    ],
)
def test_a_damaged_automaton_is_refused(change, cause, tmp_path):
    saved = json.loads((STORED / "automaton-1.json").read_text())
    change(saved)
    (tmp_path / "model.json").write_text(json.dumps(saved))
    with pytest.raises(InputError, match=cause):
        navcore.load_automaton(tmp_path / "model.json")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[sessions]\ntimeout = 5", "unknown field `timeout`"),
        ("[automaton]\nalpha = 2", "automaton.alpha"),
        ("version = 2", "version"),
        ("[", "not a settings file"),
    ],
)
def test_wrong_settings_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        Settings.from_toml(text.encode(), "my.toml")


def test_no_csv_cell_can_run_as_a_formula():
    table = pd.DataFrame({"=name": ["+1", "ok"], "number": [-1, 2]})
    assert table_csv(table).decode("utf-8-sig").split() == ["'=name,number", "'+1,-1", "ok,2"]
    for content in (
        navcore.load(AWKWARD).export_sessions(".csv"),
        export_automaton(navcore.learn(AWKWARD), ".csv"),
    ):
        cells = [
            cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row
        ]
        assert "'=SUM(1+1)" in cells
        assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


def test_page_names_stay_inside_their_dot_labels():
    automaton = navcore.learn(AWKWARD)
    statements = export_automaton(automaton, ".dot").decode().splitlines()[3:-1]
    assert len(statements) == len(automaton) + len(automaton.edge_pages)
    assert all(
        re.fullmatch(r'  \d+( -> \d+)? \[label="([^"\\]|\\["\\n])*"\];', line)
        for line in statements
    )


def test_a_full_disk_leaves_the_earlier_file_and_nothing_else(tmp_path, monkeypatch):
    def fail_halfway(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    write_file(tmp_path / "out", b"earlier")
    monkeypatch.setattr(Path, "write_bytes", fail_halfway)
    with pytest.raises(InputError, match="No space left"):
        write_file(tmp_path / "out", b"later")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out", "earlier")]


def test_the_documented_settings_are_the_defaults():
    page = (Path(__file__).parents[2] / "docs" / "settings.md").read_text("utf-8")
    documented = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)[0]
    assert Settings.from_toml(documented.encode(), "settings.md") == Settings()
