"""Parsed files, and the results computed from them so far."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from navcore.ingest.read import read_sources
from navcore.ingest.records import Records
from navcore.ingest.source import Source
from navcore.progress import Progress, silent
from navcore.samples import Sample
from navcore.settings import InputSettings
from navcore.wording import counted

Result = TypeVar("Result")
_RESULTS_KEPT = 40


class Memo:
    """The results used most lately. They belong to one data set, so they go when it goes."""

    def __init__(self) -> None:
        self._results: OrderedDict[Hashable, Any] = OrderedDict()
        self._lock = threading.Lock()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._results

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        with self._lock:
            known = self._results.get(key, self)
        result: Result = compute() if known is self else known
        with self._lock:
            self._results[key] = result
            self._results.move_to_end(key)
            if len(self._results) > _RESULTS_KEPT:
                self._results.popitem(last=False)
        return result


@dataclass(frozen=True, eq=False)
class Dataset:
    title: str
    records: Records
    sample: Sample | None
    # Kept only for tables, which another choice of columns reads again.
    sources: Sequence[Source]
    memo: Memo = field(default_factory=Memo)

    @classmethod
    def read(
        cls,
        sources: Sequence[Source],
        settings: InputSettings,
        progress: Progress = silent,
        sample: Sample | None = None,
    ) -> "Dataset":
        records = read_sources(sources, settings, progress)
        more = f" and {counted(len(sources) - 1, 'more file')}" if len(sources) > 1 else ""
        title = sample.title if sample else sources[0].name + more
        return cls(
            title,
            records,
            sample,
            sources if records.inventory.layouts[0].preview or settings.log_format else (),
        )

    @property
    def size(self) -> int:
        """About how many bytes it takes, before any result."""
        held = sum(
            len(source.content) for source in self.sources if isinstance(source.content, bytes)
        )
        return held + int(self.records.events.estimated_size())
