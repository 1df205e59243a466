"""Files or a pandas table to sessions, in one call."""

from pathlib import Path
from typing import TYPE_CHECKING

from navcore.errors import InputError
from navcore.ingest.paths import expand
from navcore.ingest.read import read_frame, read_sources
from navcore.ingest.source import Source
from navcore.progress import Progress, silent
from navcore.sessions.partitioned import is_large, load_partitioned
from navcore.sessions.sessionize import Loaded, sessionize
from navcore.settings import DEFAULTS, Settings

if TYPE_CHECKING:
    import pandas as pd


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
        return sessionize(read_frame(frames[0], settings.input), settings.sessions)
    sources = [
        Source.from_path(path)
        for path in expand(path for path in inputs if isinstance(path, str | Path))
    ]
    if scheduler or is_large(sources):
        return load_partitioned(
            sources, settings, scheduler=scheduler, scratch=scratch, progress=progress
        )
    return sessionize(read_sources(sources, settings.input, progress), settings.sessions)
