"""Keeping results, within a bound in bytes."""

import sys
import threading
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from itertools import islice
from typing import Any, Protocol, TypeVar

import numpy as np
from cachetools import LRUCache

Value = TypeVar("Value")

CACHE_BYTES = 2**30
# A long collection is taken to be like its first few items.
_SAMPLE = 20


class Cached(Protocol):
    """How an analysis lets its caller keep the parts that a change of settings leaves alone."""

    def __call__(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """The result of `compute`, which for the same sessions depends on `key` alone."""


def no_cache(key: Hashable, compute: Callable[[], Value]) -> Value:
    return compute()


class Cache:
    """Drops what was used least recently. Any thread may use it."""

    def __init__(self, most_bytes: int = CACHE_BYTES) -> None:
        self._entries = LRUCache[Hashable, tuple[Any, int]](most_bytes, lambda entry: entry[1])
        self._lock = threading.Lock()

    @property
    def size(self) -> int:
        return int(self._entries.currsize)

    def get(
        self, key: Hashable, compute: Callable[[], Value], shared: Iterable[object] = ()
    ) -> Value:
        """`shared` objects live on without the cache, so they do not count toward its size."""
        with self._lock:
            entry = self._entries.get(key)
        if entry is None:
            value = compute()
            # A result larger than the whole cache is kept alone, or it would be made over and over.
            entry = value, min(bytes_in(value, {*map(id, shared)}), int(self._entries.maxsize))
            with self._lock:
                self._entries[key] = entry
        found: Value = entry[0]
        return found

    def fork(self) -> "Cache":
        """A cache with the same results, whose later ones this one never holds."""
        twin = Cache(int(self._entries.maxsize))
        with self._lock:
            twin._entries.update(self._entries)
        return twin


def bytes_in(value: object, seen: set[int] | None = None) -> int:
    """About the memory that an object holds. Those with ids in `seen` count as none."""
    seen = set() if seen is None else seen
    if id(value) in seen or callable(value):
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return value.nbytes
    if hasattr(value, "estimated_size"):  # Polars
        return int(value.estimated_size())
    if hasattr(value, "memory_usage"):  # pandas
        return int(np.sum(value.memory_usage()))
    members: Collection[object] = getattr(value, "__dict__", {}).values()
    if isinstance(value, Mapping | list | tuple | set):
        members = value.values() if isinstance(value, Mapping) else value
        if len(members) > _SAMPLE:
            sample = sum(bytes_in(member, seen) for member in islice(members, _SAMPLE))
            return sys.getsizeof(value) + sample * len(members) // _SAMPLE
    return sys.getsizeof(value) + sum(bytes_in(member, seen) for member in list(members))
