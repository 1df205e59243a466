"""From what was typed on a command line to files."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path

from navcore.core.errors import InputError


def expand(paths: Iterable[str | Path]) -> list[Path]:
    """A folder stands for all files below it but hidden ones, and a pattern for its matches."""
    files = []
    for path in map(Path, paths):
        is_pattern = not path.exists() and glob.has_magic(str(path))
        matches = sorted(map(Path, glob.glob(str(path), recursive=True))) if is_pattern else [path]  # noqa: PTH207
        found = [file for match in matches for file in _below(match)]
        if not found:
            raise InputError(f"There is no file in or matching {path}.")
        files += found
    return list(dict.fromkeys(files))


def _below(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = []
    for folder, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [f"{folder}{os.sep}{name}" for name in names if not name.startswith(".")]
    return [file for file in map(Path, sorted(files)) if file.is_file()]
