"""From whatever a user gives to the contents of a project."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from navcore.core.errors import InputError
from navcore.core.progress import Progress
from navcore.core.sessions import Sessions
from navcore.core.settings import Settings
from navcore.core.wording import listed
from navcore.ingest.formats.side_tables import read_coding_sheets, read_links
from navcore.ingest.io.source import Source
from navcore.project.contents import NAMING_KEYS, CodingSheets, Contents
from navcore.project.data import Cluster, Data, Input, Raw, with_paths_opened
from navcore.project.state import ProjectState
from navcore.project.storage import is_project_file, read_project
from navcore.sessionize.dataset import Dataset


class Inputs:
    """Sorted by kind, with project files opened. Nothing else is read yet."""

    def __init__(self, inputs: Iterable[Input]) -> None:
        self.projects: list[Contents] = []
        self._files: list[Source] = []
        self._in_memory = []
        for given in with_paths_opened(inputs):
            if isinstance(given, ProjectState):
                self.projects.append(given.contents)
            elif isinstance(given, Source) and is_project_file(given):
                self.projects.append(read_project(given))
            elif isinstance(given, Source):
                self._files.append(given)
            elif isinstance(given, Sessions) or hasattr(type(given), "columns"):
                self._in_memory.append(given)
            else:
                raise InputError(
                    "Give paths of files, a pandas or Polars table of events, Sessions or a "
                    f"Project, not a {type(given).__name__}."
                )

    def added_to(
        self,
        data: Data,
        settings: Settings,
        cluster: Cluster,
        progress: Progress,
        *,
        any_rules: bool = False,
    ) -> Data:
        for project in self.projects:
            if project.data.has_fixed_rules and not any_rules:
                check_rules(project.settings, settings)
            data += project.data
        for given in self._in_memory:
            if not isinstance(given, Sessions):
                data += Data((Raw.read(given, settings.input, cluster, progress),), ("a table",))
            elif len(given):
                data += Data.of(Dataset.of(given), "sessions")
            else:
                raise InputError("There is no session.")
        return data.with_files(self._files, settings.input, cluster, progress)


def check_rules(saved: Settings, wanted: Settings) -> None:
    keys = [key for key in saved.sessions.differences(wanted.sessions) if key not in NAMING_KEYS]
    if keys:
        values = listed([f"{key} = {getattr(saved.sessions, key)}" for key in keys])
        raise InputError(
            f"This project was saved with {values}. It holds no raw records, so its rules are "
            "fixed. To change them, start a new project from the logs."
        )


def links_from(given: "str | Path | Source | Iterable[Sequence[str]]") -> Data:
    """A file of links, several files, or the (from, to) pairs themselves."""
    items = [given] if isinstance(given, str | Path | Source) else list(_rows(given))
    files = _sources(item for item in items if isinstance(item, str | Path | Source))
    pairs = [pair for file in files for pair in read_links(file)] if files else items
    if not pairs or any(not isinstance(pair, Sequence) or len(pair) != 2 for pair in pairs):
        raise InputError("Each link must be a pair of pages: from and to.")
    links = Dataset.of(Sessions.from_paths(pair for pair in pairs if isinstance(pair, Sequence)))
    return replace(Data.of(links, ""), names=tuple(file.name for file in files) or ("a list",))


def codings_from(
    sheets: Iterable[str | Path | Source], sessions: Sessions, earlier: CodingSheets | None
) -> CodingSheets:
    from navcore.canonical.coding_sheets import with_sheets

    files, (name, rows) = _sources(sheets), earlier or ("", ())
    filled = [sheet for file in files for sheet in read_coding_sheets(file)]
    names = dict.fromkeys(filter(None, [*name.split(", "), *(file.name for file in files)]))
    return CodingSheets(", ".join(names), with_sheets(rows, filled, sessions))


def _rows(given: Iterable[Sequence[str]]) -> Iterable[Sequence[str]]:
    """Iterating over a table would give its columns."""
    return given.to_numpy().tolist() if hasattr(given, "to_numpy") else given


def _sources(files: Iterable[str | Path | Source]) -> list[Source]:
    return [file for file in with_paths_opened(files) if isinstance(file, Source)]
