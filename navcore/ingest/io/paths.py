"""From what was typed on a command line to files."""

import glob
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
    visible = (
        file
        for file in path.rglob("*")
        if not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    return sorted(file for file in visible if file.is_file())
