"""The options that several commands share, and the project that they describe."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import navcore
from navcore.cli.terminal import progress_bar
from navcore.core.errors import InputError
from navcore.core.output import check_destination
from navcore.core.settings import Settings

if TYPE_CHECKING:
    from navcore.project import Project

PROJECT = ".navcore"

Files = Annotated[
    list[Path],
    Argument(
        metavar="FILE...",
        help="Logs, event tables, sequences or projects: files, folders or patterns.",
    ),
]
SettingsFile = Annotated[Path | None, Option("--settings", help="A TOML file of settings.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
Timeout = Annotated[float | None, Option(help="Minutes of silence that end a session.")]
Alpha = Annotated[
    float | None, Option(help="The level of the Hoeffding or proportions test: above 0, up to 1.")
]
TestData = Annotated[
    list[Path] | None, Option(help="Test on this file, and train on all of FILE...")
]
Links = Annotated[Path | None, Option(help="The site's links, two pages a line.")]
Goal = Annotated[
    str | None, Option(help="The page or action that visitors should reach, or (none).")
]
GoalValue = Annotated[float | None, Option(help="What one goal is worth.")]
KeepIds = Annotated[
    bool | None, Option(help="Write the file's own participant and session ids too.")
]
Segment = Annotated[str | None, Option(metavar="NAME", help="Only this saved segment.")]
Baseline = Annotated[
    list[Path] | None, Option(help="An earlier period's project or data. Its settings apply.")
]
Protocol = Annotated[str | None, Option(help="last-page or every-step.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Work on this Dask cluster.")]
Scratch = Annotated[Path | None, Option(help="The folder for temporary files.")]


@contextmanager
def opened(
    files: Sequence[Path],
    settings: Path | None,
    timeout: float | None,
    *,
    out: Path | None = None,
    suffixes: Sequence[str] = (),
    test_data: Sequence[Path] | None = None,
    links: Path | None = None,
    in_segment: str | None = None,
    baseline: Sequence[Path] | None = None,
    **options: Any,
) -> Iterator["Project"]:
    """Options win over the settings file, and that over the settings in a project file."""
    from navcore.project import files_among

    others = [*(test_data or ()), *filter(None, (links, settings))]
    # A project that is saved over one of its inputs loses nothing: it holds all of that one.
    inputs = [
        file
        for file in files_among([*files, *(baseline or ())])
        if file.suffix != PROJECT or PROJECT not in suffixes
    ]
    check_destination(out, suffixes, [*inputs, *others])
    with progress_bar() as progress:
        project = navcore.Project(
            *(baseline or files),
            settings=partial(Settings.load, settings) if settings else None,
            timeout_minutes=timeout,
            progress=progress,
            **options,
        ).reporting_to(progress)
        if baseline and options.get("since"):
            raise InputError("Give either --baseline or --since.")
        project = project.followed_by(*files) if baseline else project
        project = project.in_segment(in_segment) if in_segment else project
        project = project.with_test_set(*test_data) if test_data else project
        project = project.with_links(links) if links else project
        progress(0, "Working")
        yield project
