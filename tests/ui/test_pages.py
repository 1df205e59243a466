"""Every view of every page, on ordinary and on degenerate data, without a browser."""

import shutil
import sys

import pytest
from helpers import log_line
from streamlit.testing.v1 import AppTest

from benchmarks.dashboard import PAGES
from navcore import Project, Settings
from navcore.core.resources import APP_FOLDER
from navcore.project import Source
from navcore.samples import SHOP, STUDY, TABLE_1
from navcore.ui.shell.shelf import SHELF
from navcore.ui.shell.workspace import Workspace

PAPERS = Settings().with_keys(model="alergia", method="cut", cost="link", group_by="entry-last")
TOO_FEW = dict.fromkeys(("Comparison", "Breakdowns", "Alpha sweep"), "needs at least 30 sessions")
ALIKE = {"Compare": "no two groups to compare"}
NO_GAPS = {"Timeout": "No timeout applies"}
READY_MADE = {"Rules": "ready-made sessions", "Over time": "have no times"} | NO_GAPS | ALIKE
NONE_FINISHED = {"What if": "No finished session"}
NO_WAY_IN = {"Where the way in matters": "On no page"}
# Each input, and the only views that may show a reason in place of a result.
DATA = {
    "shop": (SHOP.path.read_bytes(), {}),
    "study": (STUDY.path.read_bytes(), NO_GAPS | NO_WAY_IN),
    "table 1": (TABLE_1.path.read_bytes(), TOO_FEW | READY_MADE | NO_WAY_IN),
    "one view": (
        log_line("/").encode(),
        TOO_FEW
        | ALIKE
        | NO_GAPS
        | NO_WAY_IN
        | NONE_FINISHED
        | {"Clusters of pages": "No state takes in"},
    ),
    "one open session": (
        (log_line("/a") + log_line("/b", 5)).encode(),
        TOO_FEW | ALIKE | NO_WAY_IN | NONE_FINISHED,
    ),
    "one-page visits": (
        b"a\nb\n" * 40,
        TOO_FEW | READY_MADE | NO_WAY_IN | {"What if": "Nobody leaves a page"},
    ),
    "identical sessions": (
        b"a b\n" * 40,
        READY_MADE | NO_WAY_IN | {"Clusters of pages": "No state takes in"},
    ),
}


@pytest.fixture
def app_on(monkeypatch, tmp_path):
    # Streamlit leaves the page behind as __main__, which later child processes would run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])

    def start(own):
        SHELF.put(own)
        # Beside a folder called pages, AppTest would run each page without app.py.
        app = AppTest.from_file(shutil.copy(APP_FOLDER / "app.py", tmp_path), default_timeout=240)
        app.session_state["workspace"] = own.browser, own.id
        return app.run()

    return start


def test_the_playground_goes_on_where_no_chosen_model_can(app_on):
    own = Workspace(
        Project(TABLE_1.path, evaluation={"models": ["hpa"], "merge": False}), browser="test"
    )
    own.choices |= {"evaluation view": "Playground", "path": ["A6"]}
    assert own.project.suggest(["A6"]).by_model == {"hpa": {}}
    app = app_on(own).switch_page(str(APP_FOLDER / "pages" / "evaluation.py")).run()
    offered = app.button(key="go on 0")
    offered.click().run()
    assert own.choices["path"] == ["A6", offered.label]


@pytest.mark.parametrize("settings", [Settings(), PAPERS], ids=["defaults", "the papers' methods"])
@pytest.mark.parametrize("name", DATA)
def test_every_view_shows_a_result_unless_the_data_cannot_give_one(name, settings, app_on):
    content, reasons = DATA[name]
    reasons = reasons | {"Coders": "Has anyone sorted"}
    project = Project(Source("file", content), settings=settings)
    own = Workspace(project.changed(goal=project.suggested_goals[0]), browser="test")
    app = app_on(own)
    for page, title in PAGES.items():
        app.switch_page(str(APP_FOLDER / "pages" / f"{page}.py")).run()
        switches = [group for group in app.get("button_group") if group.label == "View"]
        for view in switches[0].options if switches else [None]:
            own.choices[f"{page} view"] = view
            app.run()
            faults = [error.value for error in (*app.exception, *app.error)]
            assert (app.title[0].value, faults) == (title, []), view
            notices = [notice.value for notice in app.info]
            expected = [reasons[view]] if view in reasons else []
            assert len(notices) == len(expected), (view, notices)
            assert all(map(str.__contains__, notices, expected)), (view, notices)
