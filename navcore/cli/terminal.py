"""Output and progress on a terminal."""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from navcore.core.errors import InputError
from navcore.core.progress import COMPILING, Progress, compiling, silent


@dataclass(frozen=True)
class Summary:
    """One result in both forms."""

    data: dict[str, object]
    lines: list[str]

    def print(self, as_json: bool) -> None:
        text = (
            json.dumps(self.data, allow_nan=False) if as_json else printable("\n".join(self.lines))
        )
        try:
            print(text, flush=True)
        except BrokenPipeError:  # the reader has had enough, as `head` does, and Typer ends quietly
            raise
        except OSError as error:
            raise InputError(f"Cannot write to the standard output: {error.strerror}.") from error


def printable(text: str) -> str:
    """A page name must not be able to send escape codes to the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The first column to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On standard error, and only if someone is watching it."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import console, progress, text

    class Activity(progress.ProgressColumn):
        def render(self, task: progress.Task) -> text.Text:
            return text.Text(COMPILING if compiling.is_set() else task.description)

    columns = (
        progress.BarColumn(),
        progress.TimeElapsedColumn(),
        Activity(),
    )
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda share, activity: bar.update(
            task, completed=share, description=printable(activity)
        )
