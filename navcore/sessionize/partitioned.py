"""Sessionizing more than fits in memory, on one machine or on a Dask cluster.

Files are parsed in pieces, which go to disk by visitor. Each partition then goes through the same
rules and the same cut as a small log does whole.
"""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from navcore.core.errors import InputError
from navcore.core.progress import Progress, part, silent
from navcore.core.settings import Settings
from navcore.core.threads import in_order
from navcore.ingest.inventory import FileSummary, Reading, take_inventory, until_settled
from navcore.ingest.io.categories import in_categories, in_categories_of, new_categories
from navcore.ingest.io.source import Source
from navcore.ingest.read import read_files
from navcore.ingest.records import Inventory, Records
from navcore.sessionize.census import Census
from navcore.sessionize.dataset import Dataset, Routes
from navcore.sessionize.pipeline import assemble, ready_made
from navcore.sessionize.rules import Cut, Partition
from navcore.sessionize.scratch import as_text, fetch, store

# Input that expands to more than this goes by way of the disk.
IN_MEMORY_BYTES = 2**30
_PARTITION_BYTES = 2**29
_ROWS_PER_PIECE = 500_000
_GROUP_BYTES = 2**25

Mapper = Callable[..., Iterator[Any]]


def is_large(sources: Sequence[Source]) -> bool:
    return sum(source.likely_size for source in sources) > IN_MEMORY_BYTES


def load_partitioned(
    sources: Sequence[Source],
    settings: Settings,
    *,
    routes: Routes = (),
    scheduler: str | None = None,
    scratch: str | Path | None = None,
    partitions: int | None = None,
    progress: Progress = silent,
) -> Dataset:
    """On a cluster, the workers must see the files and `scratch` under the same paths."""
    count = partitions or 4 + sum(source.likely_size for source in sources) // _PARTITION_BYTES

    def attempt(reading: Reading) -> Dataset:
        with (
            tempfile.TemporaryDirectory(
                prefix="navcore-", dir=scratch, ignore_cleanup_errors=True
            ) as folder,
            _mapper(scheduler) as run,
        ):
            job = _Job(Path(folder).resolve(), count, settings, reading)
            return _run(job, sources, routes, run, progress)

    try:
        return until_settled(attempt, settings.input)
    except OSError as error:
        place = scratch or tempfile.gettempdir()
        raise InputError(
            f"Cannot keep temporary files in {place}: {error.strerror or error}. Name another "
            "folder with --scratch."
        ) from error


def _run(
    job: "_Job", sources: Sequence[Source], routes: Routes, run: Mapper, progress: Progress
) -> Dataset:
    def each(
        stage: int, activity: str, task: Callable[..., Any], *arguments: Sequence[Any]
    ) -> Iterator[Any]:
        report, total = part(progress, stage, 3), len(arguments[0])
        report(0, activity)
        for done, result in enumerate(run(task, *arguments), 1):
            report(done / total, f"{activity}: {done} of {total}")
            yield result

    groups, numbers = _in_groups(sources), [0]
    for count in run(job.count_files, groups):
        numbers.append(numbers[-1] + count)
    spilled = list(each(0, "Reading files", job.spill, groups, numbers[:-1]))
    inventory = take_inventory([one for summaries, _ in spilled for one in summaries], job.reading)
    schema = pl.concat([columns for _, columns in spilled], how="diagonal_relaxed")
    del spilled
    job = replace(job, schema=schema, inventory=inventory)
    places = sorted({int(file.name.split("-")[0]) for file in job.folder.glob("*-*")})
    if inventory.ready_made:
        return ready_made(Records(job.events(0), inventory), job.settings.sessions, routes)
    census = Census.total(list(each(1, "Counting visitors and pages", job.census, places)))
    recoded = partial(in_categories, categories=new_categories())
    cuts = [
        replace(cut, pieces=tuple(piece.with_tables(recoded) for piece in cut.pieces))
        for cut in each(2, "Making sessions", job.cut, places, [census] * len(places))
    ]
    return assemble(cuts, census, inventory, job.settings.sessions, routes)


def _in_groups(sources: Sequence[Source]) -> list[list[Source]]:
    """Small files share a task, which then reads them as one."""
    sizes = [source.likely_size for source in sources]
    # Enough groups to keep a cluster busy.
    limit = size = min(_GROUP_BYTES, sum(sizes) // 16)
    groups: list[list[Source]] = []
    for source, own in zip(sources, sizes, strict=True):
        if size >= limit:
            groups, size = [*groups, []], 0
        groups[-1].append(source)
        size += own
    return groups


@dataclass(frozen=True)
class _Job:
    """The tasks. Each can be run again after a lost worker, and then writes the same files."""

    folder: Path
    partitions: int
    settings: Settings
    reading: Reading
    # Known once all files are read: an empty table with every column, and their inventory.
    schema: pl.DataFrame = field(default_factory=pl.DataFrame)
    inventory: Inventory = field(default_factory=Inventory)

    def count_files(self, group: list[Source]) -> int:
        return sum(1 for source in group for _ in source.members())

    def spill(
        self, group: list[Source], first_number: int
    ) -> tuple[list[FileSummary], pl.DataFrame]:
        if not self.folder.is_dir():
            raise InputError(
                f"A worker cannot see {self.folder}. Name a folder that all share with --scratch."
            )
        held: list[pl.DataFrame] = []
        schemas = [pl.DataFrame()]

        def flush() -> None:
            events = pl.concat(held, how="diagonal_relaxed")
            held.clear()
            # Ready-made sessions are told apart by their order, so they stay together.
            is_raw = "visitor" in events.columns or events.schema["session"] == pl.UInt64
            owner = pl.coalesce(
                pl.col(name) for name in ("session", "visitor") if name in events.columns
            )
            places = (owner.fill_null(0) // 2**32 % self.partitions) if is_raw else pl.lit(0)
            pieces = events.with_columns(place=places).partition_by(
                "place", as_dict=True, include_key=False
            )
            paths = {
                self.folder / f"{place}-{events['row'][0]:020}": piece
                for (place,), piece in pieces.items()
            }
            list(in_order(lambda path: store(paths[path], path), paths))
            schemas.append(as_text(events.clear()))

        def keep(events: pl.DataFrame) -> None:
            held.append(in_categories_of(held, events))
            if sum(map(len, held)) >= _ROWS_PER_PIECE:
                flush()

        files = (file for source in group for file in source.members())
        summaries = read_files(files, self.reading, keep, first_number)
        if held:
            flush()
        return summaries, pl.concat(schemas, how="diagonal_relaxed")

    def census(self, place: int) -> Census:
        return self.partition(place).census()

    def cut(self, place: int, census: Census) -> Cut:
        cut = self.partition(place).cut(census)
        return replace(cut, examples={why: as_text(rows) for why, rows in cut.examples.items()})

    def partition(self, place: int) -> Partition:
        return Partition(self.events(place), self.inventory, self.settings.sessions)

    def events(self, place: int) -> pl.DataFrame:
        return fetch(sorted(self.folder.glob(f"{place}-*")), self.schema)


def _locally(task: Callable[..., Any], *columns: Sequence[Any]) -> Iterator[Any]:
    # A file uses every core by itself, and on this thread an interrupt ends it at once.
    if isinstance(next(iter(columns[0]), None), list):
        return map(task, *columns)
    return in_order(lambda row: task(*row), zip(*columns, strict=True))


@contextmanager
def _mapper(scheduler: str | None) -> Iterator[Mapper]:
    if scheduler is None:
        yield _locally
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            'A cluster needs the extra "dask": pip install ".[dask]" in a clone of Navcore.'
        ) from error
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}.") from error
    with client, client.get_executor(pure=False) as executor:
        yield executor.map
