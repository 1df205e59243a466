"""Starting the dashboard."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from navcore.resources import APP_FOLDER

SETTINGS_FLAG = "--settings="


def serve(files: Sequence[Path], settings: Path | None, port: int | None) -> NoReturn:
    """Streamlit reads the safe defaults from .streamlit/config.toml beside app.py."""
    command = [sys.executable, "-m", "streamlit", "run", str(APP_FOLDER / "app.py")]
    command += [f"--server.port={port}"] if port else []
    command += ["--", *(str(file.resolve()) for file in files)]
    command += [f"{SETTINGS_FLAG}{settings.resolve()}"] if settings else []
    if os.name == "nt":  # exec there starts a child and returns to the prompt
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)


def served_arguments() -> tuple[list[Path], Path | None]:
    """Inside the dashboard: the files and the settings that it was started with."""
    arguments = sys.argv[1:] if Path(sys.argv[0]).name == "app.py" else []
    files = [Path(argument) for argument in arguments if not argument.startswith(SETTINGS_FLAG)]
    settings = [
        Path(a.removeprefix(SETTINGS_FLAG)) for a in arguments if a.startswith(SETTINGS_FLAG)
    ]
    return files, next(iter(settings), None)
