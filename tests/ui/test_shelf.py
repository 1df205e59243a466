import gc
import threading
import weakref

from helpers import load_texts

from navcore.ui.shell import shelf
from navcore.ui.shell.shelf import Shelf
from navcore.ui.shell.workspace import Workspace


def test_work_is_bounded_and_belongs_to_its_browser(monkeypatch):
    held, project = Shelf(), load_texts("a b")
    mine = [Workspace(project, browser="mine") for _ in range(shelf.MOST_FOR_ONE_BROWSER + 1)]
    for workspace in mine:
        held.put(workspace)
    assert held.of_browser("mine") == mine[:0:-1]
    assert held.find("theirs", mine[-1].id) is None

    monkeypatch.setattr(shelf, "MOST_BYTES_KEPT", 1)
    held.put(latest := Workspace(load_texts("c d"), browser="theirs"))
    assert (held.of_browser("mine"), held.of_browser("theirs")) == ([], [latest])


def test_an_idle_server_lets_go_of_an_upload():
    held, is_freed = Shelf(seconds=0.05), threading.Event()
    workspace = Workspace(load_texts("a b"))
    workspace.project.automaton()
    weakref.finalize(workspace.project.sessions, is_freed.set)
    held.put(workspace)
    del workspace
    assert any(gc.collect() >= 0 and is_freed.wait(0.1) for _ in range(300))
