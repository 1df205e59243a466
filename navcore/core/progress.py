"""How long work reports on itself."""

from collections.abc import Callable

# Called with the share done, from 0 to 1, and what is under way. It may raise to stop the work.
Progress = Callable[[float, str], None]


def silent(share: float, activity: str) -> None:
    """Report nothing."""


def part(progress: Progress, number: int, parts: int, title: str = "") -> Progress:
    """The progress of one of several equal parts of a job."""

    def report(share: float, activity: str) -> None:
        progress((number + share) / parts, f"{title}: {activity.lower()}" if title else activity)

    return report
