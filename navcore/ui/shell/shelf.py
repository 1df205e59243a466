"""The workspaces that the server holds, bounded in number, size and time."""

import os
import threading
import time
from collections import Counter

from streamlit import runtime

from navcore.ui.shell.workspace import Workspace

KEPT_HOURS = float(os.environ.get("NAVCORE_KEEP_HOURS", "4"))
MOST_KEPT, MOST_FOR_ONE_BROWSER, MOST_BYTES_KEPT = 40, 8, 2**31


class Shelf:
    """Nothing else keeps a workspace alive. One that a tab is showing goes only by time."""

    def __init__(self, seconds: float = KEPT_HOURS * 3600) -> None:
        self.seconds = seconds
        self._held: dict[str, Workspace] = {}
        self._lock = threading.RLock()
        self._timer: threading.Timer | None = None

    def find(self, browser: str, workspace_id: str) -> Workspace | None:
        held = self._held.get(workspace_id)
        return held if held and held.browser == browser else None

    def of_browser(self, browser: str) -> list[Workspace]:
        """The one used last comes first."""
        with self._lock:
            return [held for held in reversed(self._held.values()) if held.browser == browser]

    def put(self, workspace: Workspace) -> None:
        with self._lock:
            workspace.used = time.monotonic()
            self._held.pop(workspace.id, None)
            self._held[workspace.id] = workspace
            self._make_room()
            if self._timer is None:
                self._expire()

    def _make_room(self) -> None:
        seen: set[int] = set()
        size, counts = 0, Counter[str]()
        for place, held in enumerate(reversed(list(self._held.values()))):
            size += held.project.memory(seen)
            counts[held.browser] += 1
            is_over = size > MOST_BYTES_KEPT or place >= MOST_KEPT
            if (
                place
                and (is_over or counts[held.browser] > MOST_FOR_ONE_BROWSER)
                and not is_shown(held)
            ):
                del self._held[held.id]

    def _expire(self) -> None:
        """It calls itself when the oldest is due, so an idle server lets go too."""
        with self._lock:
            now = time.monotonic()
            for held in [held for held in self._held.values() if now - held.used >= self.seconds]:
                del self._held[held.id]
                if runtime.exists() and held.tab:  # a closed tab's widgets may hold results
                    runtime.get_instance().mark_session_nonresumable(held.tab)
            self._timer = None
            if self._held:
                due = next(iter(self._held.values())).used + self.seconds
                self._timer = threading.Timer(due - now, self._expire)
                self._timer.daemon = True
                self._timer.start()


def is_shown(workspace: Workspace) -> bool:
    return runtime.exists() and runtime.get_instance().is_active_session(workspace.tab)


SHELF = Shelf()
