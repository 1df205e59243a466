"""One project as a browser tab works on it. It outlives a page switch and a reload."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from navcore.core.errors import InputError
from navcore.core.settings import Settings
from navcore.project import Preview, Project, Source
from navcore.samples import Sample


@dataclass(frozen=True)
class Upload:
    """Files that are waiting to be read, or that could not be read as the settings say."""

    sources: Sequence[Source]
    # None until the user has said which.
    # "correct" reads the project's own files again, and has no sources.
    purpose: Literal["new", "add", "correct"] | None
    # Corrections for these files alone. None takes the project's, or those of a new one.
    settings: Settings | None = None
    fault: str = ""
    preview: Preview | None = None


@dataclass(eq=False)
class Workspace:
    project: Project
    sample: Sample | None = None
    # What is selected on the pages. Unlike the settings, it is in no file.
    choices: dict[str, Any] = field(default_factory=dict)
    # The pages on which the user has stopped the work. Any change lets them start again.
    stopped: set[str] = field(default_factory=set)
    upload: Upload | None = None
    # The first is shown once, and the second until it is dismissed.
    problem: str = ""
    notice: str = ""
    # The key of the browser that may see it, and the Streamlit session that shows it.
    browser: str = ""
    tab: str = ""
    used: float = field(default_factory=time.monotonic)
    id: str = field(default_factory=lambda: secrets.token_hex(6), init=False)
    lock: threading.RLock = field(default_factory=threading.RLock, init=False)

    def update(self, change: Callable[[Project], Project]) -> None:
        """A change that raises InputError is refused, and its cause is shown."""
        with self.lock:
            try:
                self.project = change(self.project)
            except InputError as error:
                self.problem = str(error)
        self.stopped.clear()

    def fork(self) -> Workspace:
        """For a second tab, so that the two do not steer each other."""
        return replace(self, choices=dict(self.choices), stopped=set(), upload=None, problem="")
