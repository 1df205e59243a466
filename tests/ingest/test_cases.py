"""Each folder of tests/cases is one upload with its right result."""

import json
from pathlib import Path

import msgspec
import pytest

import navcore
from navcore import InputError, Settings
from navcore.ingest.io.source import Source
from navcore.sessionize.partitioned import load_partitioned

EXPECTED = {
    path.parent: json.loads(path.read_text("utf-8"))
    for path in sorted(Path(__file__).parents[1].glob("cases/*/expected.json"))
}
CAUSES = {
    "aggregate-report": "Export the raw events",
    "contact-list": "no page or event column",
    "one-line-of-text": "only a few words",
}


def cases_with(key):
    folders = [folder for folder, expected in EXPECTED.items() if key in expected]
    return pytest.mark.parametrize("folder", folders, ids=lambda folder: folder.name)


def files_in(folder):
    return sorted(file for file in folder.iterdir() if file.name != "expected.json")


@cases_with("sessions")
def test_a_case_gives_its_sessions_in_any_order_of_files_and_by_way_of_the_disk(folder):
    expected, files = EXPECTED[folder], files_in(folder)
    settings = msgspec.convert(expected.get("settings", {}), Settings)
    for upload in (files[::-1], files) if len(files) > 1 else (files,):
        loaded = navcore.load(*upload, settings=settings)
        assert sorted(map(list, loaded.sessions)) == sorted(expected["sessions"])
        assert loaded.ledger.unreadable == expected.get("unreadable", 0)
    still_open = int((~loaded.sessions.finished).sum())
    assert still_open <= expected.get("still_open_at_most", still_open)
    on_disk = load_partitioned([*map(Source.from_path, files)], settings, partitions=3)
    assert on_disk.sessions == loaded.contents.data.dataset(settings.sessions).sessions


@cases_with("refused")
def test_a_case_is_refused_with_its_cause(folder):
    with pytest.raises(InputError, match=CAUSES[folder.name]):
        navcore.load(*files_in(folder))
