"""How an analysis lets its caller keep the parts that a change of settings leaves as they are."""

from collections.abc import Callable, Hashable
from typing import Protocol, TypeVar

Result = TypeVar("Result")


class Remember(Protocol):
    def __call__(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """The result of `compute`, which for the same sessions depends on `key` alone."""


def no_cache(key: Hashable, compute: Callable[[], Result]) -> Result:
    """Keep nothing."""
    return compute()
