"""Files or a pandas table to sessions, in one call."""

from pathlib import Path
from typing import TYPE_CHECKING

from navcore.core.errors import InputError
from navcore.core.progress import Progress, silent
from navcore.core.settings import DEFAULTS, Settings
from navcore.core.settings.sessions import SessionSettings
from navcore.core.wording import counted, listed
from navcore.ingest.io.paths import expand
from navcore.ingest.io.source import Source
from navcore.ingest.read import read_frame, read_sources
from navcore.sessionize.dataset import Dataset
from navcore.sessionize.notes import notes_on_sessions
from navcore.sessionize.page_names import name_pages
from navcore.sessionize.partitioned import is_large, load_partitioned
from navcore.sessionize.pipeline import sessionize

if TYPE_CHECKING:
    import pandas as pd


class Loaded:
    """Sessions with named pages, and the account of the records they were made from."""

    def __init__(self, dataset: Dataset, settings: SessionSettings) -> None:
        self.dataset, self.ledger = dataset, dataset.ledger
        self.named = name_pages(dataset, dataset.page_names, settings)
        self.sessions = sessions = self.named.sessions
        self.notes = (*dataset.notes, *notes_on_sessions(sessions))
        formats = list(dict.fromkeys(plan.format for plan in dataset.plans))
        self.sentence = (
            f"{counted(len(sessions), 'session')} with {counted(sessions.page_views, 'view')} of "
            f"{counted(len(sessions.pages), 'page')}, from {counted(self.ledger.read, 'record')} "
            f"({listed(formats)})."
        )


def load(
    *inputs: "str | Path | pd.DataFrame",
    timeout_minutes: float | None = None,
    scheduler: str | None = None,
    scratch: str | Path | None = None,
    settings: Settings = DEFAULTS,
    progress: Progress = silent,
) -> Loaded:
    """Read files, folders and patterns, or one pandas table of events, into sessions.

    Formats are recognised by content. Large input goes through temporary files in `scratch`, and
    `scheduler` is the address of a Dask cluster. Raises InputError if the input cannot be used.
    """
    settings = settings.changed(sessions=settings.sessions.changed(timeout_minutes=timeout_minutes))
    frames = [given for given in inputs if not isinstance(given, str | Path)]
    if frames:
        if len(inputs) > 1 or not hasattr(frames[0], "columns"):
            raise InputError("Give file paths, each as its own argument, or one pandas DataFrame.")
        return Loaded(
            sessionize(read_frame(frames[0], settings.input), settings.sessions), settings.sessions
        )
    sources = [
        Source.from_path(path)
        for path in expand(path for path in inputs if isinstance(path, str | Path))
    ]
    if scheduler or is_large(sources):
        dataset = load_partitioned(
            sources, settings, scheduler=scheduler, scratch=scratch, progress=progress
        )
    else:
        dataset = sessionize(read_sources(sources, settings.input, progress), settings.sessions)
    return Loaded(dataset, settings.sessions)
