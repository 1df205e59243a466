"""How long work reports on itself."""

from collections.abc import Callable

# Called with the share done, from 0 to 1, and what is under way. It may raise to stop the work.
Progress = Callable[[float, str], None]


def silent(share: float, activity: str) -> None:
    """Report nothing."""
