"""Every view of every page, on ordinary and on degenerate data, without a browser."""

import sys

import pytest
from helpers import log_line
from streamlit.testing.v1 import AppTest

from benchmarks.dashboard import PAGES
from navcore import Settings
from navcore.core.resources import APP_FOLDER
from navcore.ingest.io.source import Source
from navcore.samples import SAMPLES
from navcore.ui import workspace
from navcore.ui.dataset import Dataset
from navcore.ui.workspace import Shelf, Workspace

DATA = {
    **{sample.title: sample.path.read_bytes() for sample in SAMPLES},
    "one view": log_line("/").encode(),
    "one open session": (log_line("/a") + log_line("/b", 5)).encode(),
    "one-page visits": b"a\nb\n" * 40,
    "identical sessions": b"a b\n" * 40,
}
PAPER = Settings().changed(
    automaton=Settings().automaton.changed(model="alergia"),
    canonical=Settings().canonical.changed(method="cut", cost="link", group_by="entry-last"),
)


def workspace_on(content, settings=None):
    return Workspace(
        Dataset.read([Source("file", content)], Settings().input), settings or Settings()
    )


@pytest.mark.parametrize("settings", [Settings(), PAPER], ids=["defaults", "the papers' methods"])
@pytest.mark.parametrize("name", DATA)
def test_every_view_shows_a_result_or_a_sentence(name, settings, monkeypatch):
    # Streamlit leaves the page behind as __main__, which later child processes would run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    app = AppTest.from_file(str(APP_FOLDER / "app.py"), default_timeout=240)
    app.session_state["workspace"] = own = workspace_on(DATA[name], settings)
    app.session_state["workspace key"] = "test"
    app.run()
    for page, title in PAGES.items():
        app.switch_page(f"pages/{page}.py").run()
        switches = [group for group in app.get("button_group") if group.label == "View"]
        for view in switches[0].options if switches else [None]:
            own.choices[f"{page} view"] = view
            app.run()
            assert (
                app.title[0].value,
                [error.value for error in (*app.exception, *app.error)],
            ) == (title, []), view


def test_work_held_for_a_reload_is_bounded(monkeypatch):
    shelf, first = Shelf(), workspace_on(b"a b")
    for number in range(workspace.MOST_KEPT + 1):
        shelf.put(str(number), first)
    assert (shelf.take("0"), shelf.take("unknown"), shelf.take("1").dataset) == (
        None,
        None,
        first.dataset,
    )

    monkeypatch.setattr(workspace, "MOST_BYTES_KEPT", 1)
    shelf.put("latest", workspace_on(b"c d"))
    assert (shelf.take("1"), shelf.take("latest") is None) == (None, False)
    monkeypatch.setattr(workspace, "KEPT_FOR_SECONDS", -1)
    assert shelf.take("latest") is None
