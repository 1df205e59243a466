"""Files or a pandas table to sessions, in one call."""

from pathlib import Path
from typing import TYPE_CHECKING

from navcore.errors import InputError
from navcore.ingest.read import read_frame, read_sources
from navcore.ingest.source import Source
from navcore.progress import Progress, silent
from navcore.sessions.sessionize import Loaded, sessionize
from navcore.settings import DEFAULTS, Settings

if TYPE_CHECKING:
    import pandas as pd


def load(
    *inputs: "str | Path | pd.DataFrame",
    timeout_minutes: float | None = None,
    settings: Settings = DEFAULTS,
    progress: Progress = silent,
) -> Loaded:
    """Read any number of files, or one pandas table of events, into sessions.

    Formats are recognised by content. Raises InputError if the input cannot be used.
    """
    rules = settings.sessions.changed(timeout_minutes=timeout_minutes)
    frames = [given for given in inputs if not isinstance(given, str | Path)]
    if not frames:
        sources = [Source.from_path(path) for path in inputs if isinstance(path, str | Path)]
        return sessionize(read_sources(sources, settings.input, progress), rules)
    if len(inputs) > 1 or not hasattr(frames[0], "columns"):
        raise InputError("Give file paths, each as its own argument, or one pandas DataFrame.")
    return sessionize(read_frame(frames[0], settings.input), rules)
