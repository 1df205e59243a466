"""Parsed files, and the results computed from them so far."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from navcore.core.cache import Result
from navcore.core.progress import Progress, silent
from navcore.core.segments import narrowed
from navcore.core.sessions import Sessions
from navcore.core.settings import Settings
from navcore.core.settings.input import InputSettings
from navcore.core.settings.sessions import SessionSettings
from navcore.core.wording import counted
from navcore.ingest.io.source import Source
from navcore.ingest.read import read_sources
from navcore.ingest.records import Layout
from navcore.samples import Sample
from navcore.sessionize.load import Loaded
from navcore.sessionize.partitioned import load_partitioned
from navcore.sessionize.pipeline import sessionize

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
    sessions_under: Callable[[SessionSettings], Loaded]
    sample: Sample | None = None
    # Kept only where other input settings would read them differently.
    sources: Sequence[Source] = ()
    # About how many bytes it takes, before any result.
    size: int = 0
    layout: Layout = field(default_factory=lambda: Layout("log"))
    memo: Memo = field(default_factory=Memo)

    @classmethod
    def read(
        cls,
        sources: Sequence[Source],
        settings: InputSettings,
        progress: Progress = silent,
        sample: Sample | None = None,
    ) -> "Dataset":
        """Parse once. Other rules then need no second parse."""
        records = read_sources(sources, settings, progress)
        kept = (
            sources if records.inventory.layouts[0].preview or settings != InputSettings() else ()
        )
        size = int(records.events.estimated_size()) + sum(source.stored_size for source in kept)
        return cls(
            sample.title if sample else _title(sources),
            lambda rules: Loaded(sessionize(records, rules), rules),
            sample,
            kept,
            size,
            records.inventory.layouts[0],
        )

    @classmethod
    def on_disk(
        cls, sources: Sequence[Source], settings: Settings, progress: Progress
    ) -> "Dataset":
        """For files too large to hold. Other rules read them again."""
        dataset = cls(
            _title(sources),
            lambda rules: Loaded(
                load_partitioned(sources, settings.changed(sessions=rules)), rules
            ),
        )
        dataset.memo.get(
            settings.sessions,
            lambda: Loaded(
                load_partitioned(sources, settings, progress=progress), settings.sessions
            ),
        )
        return dataset

    def loaded(self, settings: Settings) -> Loaded:
        return self.memo.get(settings.sessions, lambda: self.sessions_under(settings.sessions))

    def segment(self, settings: Settings) -> Sessions:
        key = (settings.sessions, settings.segment)
        return self.memo.get(
            key, lambda: narrowed(self.loaded(settings).sessions, settings.segment)
        )


def _title(sources: Sequence[Source]) -> str:
    return sources[0].name + (
        f" and {counted(len(sources) - 1, 'more file')}" if len(sources) > 1 else ""
    )
