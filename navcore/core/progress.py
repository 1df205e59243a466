"""How long work reports on itself."""

import threading
from collections.abc import Callable

# Called with the share done, from 0 to 1, and what is under way. It may raise to stop the work.
Progress = Callable[[float, str], None]

# Set while a kernel is being compiled, which any work may have to wait for.
compiling = threading.Event()
COMPILING = "Compiling Navcore for this machine. Later runs will be quicker."


def silent(share: float, activity: str) -> None:
    """Report nothing."""


def part(progress: Progress, number: int, parts: int, title: str = "") -> Progress:
    """The progress of one of several equal parts of a job."""

    def report(share: float, activity: str) -> None:
        progress((number + share) / parts, f"{title}: {activity.lower()}" if title else activity)

    return report
