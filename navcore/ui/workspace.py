"""One user's data, settings and choices. They outlive a page switch and a reload."""

import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from navcore.core.sessions import Sessions
from navcore.core.settings import Settings
from navcore.ingest.io.source import Source
from navcore.samples import Sample
from navcore.sessionize.load import Loaded
from navcore.ui import components
from navcore.ui.dataset import Dataset
from navcore.ui.start import sample_dataset, starting_point, suited_to

KEPT_FOR_SECONDS = 4 * 3600
MOST_KEPT, MOST_BYTES_KEPT = 20, 2**30


@dataclass
class Workspace:
    dataset: Dataset
    settings: Settings
    # What is selected on the pages. Unlike the settings, it is forgotten with the data.
    choices: dict[str, Any] = field(default_factory=dict)
    stopped: set[Hashable] = field(default_factory=set)
    # Files that are waiting to be read.
    pending: Sequence[Source] = ()
    is_new_upload: bool = False
    # The last upload, if it could not be used: other settings may yet read it.
    refused: Sequence[Source] = ()
    problem: str = ""

    @property
    def loaded(self) -> Loaded:
        return self.dataset.loaded(self.settings)

    @property
    def sessions(self) -> Sessions:
        """Those in the segment."""
        return self.dataset.segment(self.settings)

    def use(self, settings: Settings) -> None:
        """Raises InputError, and keeps the present settings, if the new ones leave no session."""
        self.dataset.segment(settings)
        self.settings = settings

    def open_sample(self, sample: Sample) -> None:
        self.open(sample_dataset(sample))
        self.settings = suited_to(sample, self.settings)

    def open(self, dataset: Dataset) -> None:
        """Raises InputError, and keeps the present data, if the new data gives no session."""
        settings = self.settings.for_other_data()
        if "task" in dataset.loaded(settings).sessions.attributes:
            settings = settings.changed(canonical=settings.canonical.changed(group_by="task"))
        self.dataset, self.settings = dataset, settings
        self.choices = {name: view for name, view in self.choices.items() if name.endswith(" view")}
        self.stopped, self.pending, self.refused, self.problem = set(), (), (), ""


class Shelf:
    """Workspaces held for a reload, under unguessable keys, bounded in number, size and time."""

    def __init__(self) -> None:
        self._held: OrderedDict[str, tuple[float, Workspace]] = OrderedDict()
        self._lock = threading.Lock()

    def take(self, key: str) -> Workspace | None:
        """A copy, so that two tabs of one browser do not steer each other."""
        with self._lock:
            self._trim()
            held = self._held.get(key)
        return held and replace(
            held[1], choices=dict(held[1].choices), stopped=set(held[1].stopped)
        )

    def put(self, key: str, workspace: Workspace) -> None:
        with self._lock:
            self._held[key] = time.monotonic(), workspace
            self._held.move_to_end(key)
            self._trim()

    def _trim(self) -> None:
        while self._held:
            datasets = {workspace.dataset for _, workspace in self._held.values()}
            is_heavy = (
                len(datasets) > 1 and sum(dataset.size for dataset in datasets) > MOST_BYTES_KEPT
            )
            is_stale = time.monotonic() - next(iter(self._held.values()))[0] > KEPT_FOR_SECONDS
            if not (is_heavy or is_stale or len(self._held) > MOST_KEPT):
                return
            self._held.popitem(last=False)


_SHELF = Shelf()


def current() -> Workspace:
    workspace: Workspace = st.session_state["workspace"]
    return workspace


def restore_and_keep() -> None:
    """Find this browser's workspace or begin one, and hold it for the next reload."""
    # Browsers do not keep cookies apart by port, so each server names its own.
    cookie = f"navcore-{st.get_option('server.port')}"
    if "workspace" not in st.session_state:
        key = str(st.context.cookies.get(cookie, ""))
        held = _SHELF.take(key)
        st.session_state["workspace"] = held or Workspace(*starting_point())
        st.session_state["workspace key"] = key if held else secrets.token_urlsafe(32)
    _SHELF.put(st.session_state["workspace key"], current())
    components.remember(cookie, st.session_state["workspace key"])
