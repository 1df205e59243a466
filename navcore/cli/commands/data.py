"""The commands that open, read and save data."""

import gc
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import navcore
from navcore.cli import summaries
from navcore.cli.options import (
    PROJECT,
    AsJson,
    Baseline,
    Files,
    Goal,
    KeepIds,
    Links,
    Scheduler,
    Scratch,
    SettingsFile,
    TestData,
    Timeout,
    opened,
)
from navcore.core.ledger import NoPageViewError
from navcore.core.progress import silent
from navcore.core.settings import DEFAULTS, Settings
from navcore.core.settings.analysis import NO_GOAL

# A server lives long, and must free the data that cycles hold on to. This is Python's default.
_SERVER_GC_THRESHOLD = 700


def serve(
    files: Annotated[list[Path] | None, Argument(metavar="[FILE...]")] = None,
    port: Annotated[int | None, Option(min=1, max=65535)] = None,
    settings: SettingsFile = None,
) -> None:
    """Start the dashboard, on the sample or on these files."""
    from navcore.ui.shell import server, start

    if files:
        with opened(files, settings, None) as project:
            start.serve_project(project.reporting_to(silent))
    else:
        start.serve_sample(Settings.load(settings) if settings else DEFAULTS)
    gc.set_threshold(_SERVER_GC_THRESHOLD)
    server.serve(port)


def sessions(
    files: Files,
    out: Annotated[Path | None, Option(help="Save as .jsonl, .csv or .parquet.")] = None,
    keep_ids: KeepIds = None,
    scheduler: Scheduler = None,
    scratch: Scratch = None,
    timeout: Timeout = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Make sessions, and account for every record."""
    suffixes = (".jsonl", ".csv", ".parquet")
    try:
        with opened(
            files,
            settings,
            timeout,
            out=out,
            suffixes=suffixes,
            keep_ids=keep_ids,
            scheduler=scheduler,
            scratch=scratch,
            segment=DEFAULTS.segment,
        ) as project:
            if out:
                navcore.save_sessions(project, out)
    except NoPageViewError as error:
        if as_json:  # the account of the records is worth having all the same
            summaries.of_ledger(error.ledger).print(as_json)
        raise
    summaries.of_sessions(project).print(as_json)


def save(
    files: Files,
    out: Annotated[Path, Option(help="The project file, ending in .navcore.")],
    goal: Goal = None,
    baseline: Baseline = None,
    test_data: TestData = None,
    links: Links = None,
    codings: Annotated[list[Path] | None, Option(help="A filled-in coding sheet.")] = None,
    keep_ids: KeepIds = None,
    scheduler: Scheduler = None,
    scratch: Scratch = None,
    timeout: Timeout = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Save a project. Name an earlier one among the files to add to it."""
    with opened(
        files,
        settings,
        timeout,
        out=out,
        suffixes=[PROJECT],
        keep_ids=keep_ids,
        test_data=test_data,
        links=links,
        goal=goal,
        baseline=baseline,
        scheduler=scheduler,
        scratch=scratch,
    ) as project:
        if goal and goal != NO_GOAL:
            project.step(goal)
        (project.with_codings(*codings) if codings else project).save(out)
    summaries.of_sessions(project).print(as_json)
