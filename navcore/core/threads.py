"""Using several cores for work that releases the GIL, as Polars and the kernels do."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
First = TypeVar("First")
Second = TypeVar("Second")

# Each item in work holds memory, and Polars spreads a large one over further cores by itself.
_AT_ONCE = 2


def in_order(work: Callable[[Item], First], items: Iterable[Item]) -> Iterator[First]:
    """Like `map`, while the next few items are already being worked on."""
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        jobs: deque[Future[First]] = deque()
        try:
            for item in items:
                jobs.append(pool.submit(work, item))
                if len(jobs) > _AT_ONCE:
                    yield jobs.popleft().result()
            while jobs:
                yield jobs.popleft().result()
        finally:  # after a fault or a stop, what has not begun is not wanted
            pool.shutdown(cancel_futures=True)


def both(first: Callable[[], First], second: Callable[[], Second]) -> tuple[First, Second]:
    """The results of two calls made side by side. The first stays on the calling thread."""
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(second)
        return first(), job.result()
