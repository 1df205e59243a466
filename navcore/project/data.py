"""Where a project's sessions come from: raw files, whose rules can change, and finished parts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from navcore.core.errors import InputError
from navcore.core.progress import Progress, silent
from navcore.core.sessions import Sessions
from navcore.core.settings import Settings
from navcore.core.settings.input import InputSettings
from navcore.core.settings.sessions import SessionSettings
from navcore.core.wording import counted
from navcore.ingest.io.paths import expand
from navcore.ingest.io.source import Source
from navcore.ingest.read import read_frame, read_sources
from navcore.ingest.records import Records
from navcore.sessionize.dataset import Dataset, Routes
from navcore.sessionize.joining import joined
from navcore.sessionize.partitioned import is_large, load_partitioned
from navcore.sessionize.pipeline import sessionize

if TYPE_CHECKING:
    from navcore.ingest.read import Frame
    from navcore.project.state import ProjectState

Input: TypeAlias = "str | Path | Source | Frame | Sessions | ProjectState"


@dataclass(frozen=True)
class Cluster:
    """Where large input is worked on: a Dask scheduler, and a folder for temporary files."""

    scheduler: str | None = None
    scratch: str | Path | None = None


@dataclass(frozen=True, eq=False)
class Raw:
    """Files or a table, parsed once. Files too large to hold are read again for other rules."""

    origin: "tuple[Source, ...] | Frame"
    reading: InputSettings
    records: Records | None
    cluster: Cluster

    @classmethod
    def read(
        cls,
        origin: "tuple[Source, ...] | Frame",
        reading: InputSettings,
        cluster: Cluster,
        progress: Progress,
    ) -> "Raw":
        if not isinstance(origin, tuple):
            return cls(origin, reading, read_frame(origin, reading), cluster)
        is_on_disk = all(isinstance(source.content, Path) for source in origin)
        if cluster.scheduler or (is_on_disk and is_large(origin)):
            return cls(origin, reading, None, cluster)
        return cls(origin, reading, read_sources(origin, reading, progress), cluster)

    def holds(self, file: str) -> bool:
        sources = self.origin if isinstance(self.origin, tuple) else ()
        return any(file.startswith(source.name) for source in sources)

    def dataset(self, rules: SessionSettings, routes: Routes, progress: Progress) -> Dataset:
        if self.records is not None:
            return sessionize(self.records, rules, routes)
        assert isinstance(self.origin, tuple)
        return load_partitioned(
            self.origin,
            Settings(input=self.reading, sessions=rules),
            routes=routes,
            scheduler=self.cluster.scheduler,
            scratch=self.cluster.scratch,
            progress=progress,
        )


@dataclass(frozen=True, eq=False)
class Data:
    parts: tuple[Raw | Dataset, ...] = ()
    # For each file or table, its name. The fingerprints tell a file that is here already.
    names: tuple[str, ...] = ()
    fingerprints: frozenset[str] = frozenset()
    # Stands for this data in the keys of a cache, which must not keep it alive.
    token: object = field(default_factory=object, init=False)

    @classmethod
    def of(cls, dataset: Dataset, name: str) -> "Data":
        return cls((dataset,), (name,))

    @property
    def name(self) -> str:
        more = len(self.names) - 1
        return self.names[0] + f" and {counted(more, 'more file')}" * bool(more)

    @property
    def raw(self) -> list[Raw]:
        return [part for part in self.parts if isinstance(part, Raw)]

    @property
    def has_fixed_rules(self) -> bool:
        """Whether the rules have run on records that are gone."""
        return any(isinstance(part, Dataset) and part.kind == "events" for part in self.parts)

    def with_files(
        self,
        sources: Sequence[Source],
        reading: InputSettings,
        cluster: Cluster,
        progress: Progress,
    ) -> "Data":
        """Files that are here already are passed over."""
        marks = [source.fingerprint() for source in sources]
        new = tuple(
            s for s, mark in zip(sources, marks, strict=True) if mark not in self.fingerprints
        )
        if not new:
            return self
        kept, earlier = list(self.parts), tuple[Source, ...]()
        # Raw files are read as one, so that no session is cut where they meet.
        if kept and isinstance(last := kept[-1], Raw) and isinstance(last.origin, tuple):
            kept, earlier = kept[:-1], last.origin
        return Data(
            (*kept, Raw.read(earlier + new, reading, cluster, progress)),
            (*self.names, *(source.name for source in new)),
            self.fingerprints.union(marks),
        )

    def __add__(self, other: "Data") -> "Data":
        if other.fingerprints and other.fingerprints <= self.fingerprints:
            return self
        if not self.parts:
            return other
        return Data(
            self.parts + other.parts,
            self.names + other.names,
            self.fingerprints | other.fingerprints,
        )

    def reread(self, old: InputSettings, new: InputSettings, progress: Progress) -> "Data":
        """What was read with the `old` settings is read again."""
        parts = tuple(
            Raw.read(part.origin, new, part.cluster, progress)
            if isinstance(part, Raw) and part.reading == old != new
            else part
            for part in self.parts
        )
        return self if parts == self.parts else replace(self, parts=parts)

    def dataset(
        self, rules: SessionSettings, routes: Routes = (), progress: Progress = silent
    ) -> Dataset:
        whole: Dataset | None = None
        for part in self.parts:
            known = whole.routes if whole else routes
            made = part.dataset(rules, known, progress) if isinstance(part, Raw) else part
            whole = joined(whole, made) if whole else made
        if whole is None:
            raise InputError("No file was given.")
        return whole


def with_paths_opened(inputs: Iterable[Input]) -> "list[Source | Frame | Sessions | ProjectState]":
    """Each folder, pattern or path as its files. A list of inputs is as good as its items."""
    flat = [
        one for given in inputs for one in (given if isinstance(given, list | tuple) else [given])
    ]
    paths = expand(given for given in flat if isinstance(given, str | Path))
    return [
        *map(Source.from_path, paths),
        *(given for given in flat if not isinstance(given, str | Path)),
    ]
