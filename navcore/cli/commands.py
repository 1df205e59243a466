"""The commands and their options. Each imports what it needs, so that all start quickly."""

import gc
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import navcore
from navcore.cli import summaries
from navcore.cli.terminal import progress_bar
from navcore.core.errors import InputError
from navcore.core.ledger import NoPageViewError
from navcore.core.output import check_destination, table_csv, write_file
from navcore.core.progress import Progress
from navcore.core.settings import DEFAULTS, Settings
from navcore.core.settings.models import AUTOMATON_NAMES, MODEL_NAMES
from navcore.ingest.io.paths import expand

if TYPE_CHECKING:
    from navcore.core.sessions import Sessions

# A server lives long, and must free the data that cycles hold on to. This is Python's default.
_SERVER_GC_THRESHOLD = 700

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

Files = Annotated[
    list[Path],
    Argument(
        metavar="FILE...", help="Logs, event tables or sequences: files, folders or patterns."
    ),
]
SettingsFile = Annotated[Path | None, Option("--settings", help="A TOML file of settings.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
Timeout = Annotated[float | None, Option(help="Minutes of silence that end a session.")]
Alpha = Annotated[float | None, Option(help="The level of the paper's tests, above 0 and up to 1.")]
TestData = Annotated[
    list[Path] | None, Option(help="Test on this file, and train on all of FILE...")
]
Protocol = Annotated[str | None, Option(help="last-page or every-step.")]


@app.callback(invoke_without_command=True)
def dashboard(context: typer.Context) -> None:
    """How people move through a site. With no command, starts the dashboard on the sample."""
    if context.invoked_subcommand is None:
        serve()


@app.command()
def serve(
    files: Annotated[list[Path] | None, Argument(metavar="[FILE...]")] = None,
    port: Annotated[int | None, Option(min=1, max=65535)] = None,
    settings: SettingsFile = None,
) -> None:
    """Start the dashboard, on the sample or on these files."""
    from navcore.ui import server, start

    with progress_bar() as progress:
        start.open_for_all(files or [], _settings(settings), progress)
    gc.set_threshold(_SERVER_GC_THRESHOLD)
    server.serve(port)


@app.command()
def sessions(
    files: Files,
    out: Annotated[Path | None, Option(help="Save as .jsonl, .csv or .parquet.")] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Work on this Dask cluster.")
    ] = None,
    scratch: Annotated[Path | None, Option(help="The folder for temporary files.")] = None,
    timeout: Timeout = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Make sessions, and account for every record."""
    check_destination(out, (".jsonl", ".csv", ".parquet"), expand(files))
    with progress_bar() as progress:
        try:
            loaded = navcore.load(
                *files,
                scheduler=scheduler,
                scratch=scratch,
                settings=_settings(settings, timeout),
                progress=progress,
            )
        except NoPageViewError as error:
            if as_json:  # the account of the records is worth having all the same
                summaries.of_ledger(error.ledger).print(as_json)
            raise
        if out:
            navcore.save_sessions(loaded.sessions, out)
    summaries.of_sessions(loaded).print(as_json)


@app.command()
def learn(
    files: Files,
    model: Annotated[str | None, Option(help=", ".join(AUTOMATON_NAMES))] = None,
    alpha: Alpha = None,
    merge: Annotated[
        bool | None, Option(help="Without merging: the prefix tree or the HPA.")
    ] = None,
    out: Annotated[Path | None, Option(help="Save as .json, .dot or .csv.")] = None,
    timeout: Timeout = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Learn an automaton by state merging."""
    check_destination(out, (".json", ".dot", ".csv"), expand(files))
    chosen = _settings(settings, timeout)
    chosen = chosen.changed(
        automaton=chosen.automaton.changed(model=model, alpha=alpha, merge=merge)
    )
    with progress_bar() as progress:
        data = _load(files, chosen, progress)
        # One session loads the compiled code, which is no part of the time that is reported.
        navcore.learn(data.select([0]), settings=chosen)
        started = time.perf_counter()
        automaton = navcore.learn(data, settings=chosen, progress=progress)
        seconds = time.perf_counter() - started
        if out:
            navcore.save_automaton(automaton, out)
    summaries.of_automaton(automaton, seconds).print(as_json)


@app.command()
def predict(
    model: Annotated[Path, Argument(metavar="MODEL.json")],
    pages: Annotated[
        list[str] | None, Argument(metavar="PAGE...", help="The session so far.")
    ] = None,
    top: Annotated[
        int,
        Option(
            min=0,
            help="How many pages to list. Default: 10, or all with --json.",
            show_default=False,
        ),
    ] = 0,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """The likely next pages, from a saved automaton."""
    _settings(settings)
    summaries.of_prediction(navcore.load_automaton(model), pages or [], top).print(as_json)


@app.command()
def evaluate(
    files: Files,
    test_data: TestData = None,
    models: Annotated[str | None, Option(help=f"Some of {','.join(MODEL_NAMES)}.")] = None,
    protocol: Protocol = None,
    alpha: Alpha = None,
    timeout: Timeout = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Compare models as next-page recommenders."""
    chosen = _settings(settings, timeout)
    names = None if models is None else models.replace(",", " ").lower().split()
    chosen = chosen.changed(
        evaluation=chosen.evaluation.changed(models=names, protocol=protocol),
        automaton=chosen.automaton.changed(alpha=alpha),
    )
    with progress_bar() as progress:
        test = _load(test_data, chosen, progress) if test_data else None
        result = navcore.evaluate(
            _load(files, chosen, progress), test=test, settings=chosen, progress=progress
        )
    summaries.of_evaluation(result).print(as_json)


@app.command()
def sweep(
    files: Files,
    test_data: TestData = None,
    protocol: Protocol = None,
    timeout: Timeout = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Run the 2004 paper's experiment: its four learners, each at its best alpha."""
    chosen = _settings(settings, timeout)
    chosen = chosen.changed(evaluation=chosen.evaluation.changed(protocol=protocol))
    with progress_bar() as progress:
        test = _load(test_data, chosen, progress) if test_data else None
        result = navcore.sweep(
            _load(files, chosen, progress), test=test, settings=chosen, progress=progress
        )
    summaries.of_sweep(result).print(as_json)


@app.command()
def canonical(
    files: Files,
    method: Annotated[str | None, Option(help="cover, or cut (the 2009 paper's).")] = None,
    lambda_: Annotated[
        float | None, Option("--lambda", help="For the cut: higher gives fewer paths.")
    ] = None,
    k: Annotated[int | None, Option(min=1, help="For the cover: how many paths.")] = None,
    group_by: Annotated[str | None, Option(help="A column, or entry, last or entry-last.")] = None,
    reaching: Annotated[str | None, Option(help="Only the sessions that view this page.")] = None,
    cost: Annotated[str | None, Option(help="unit or link.")] = None,
    links: Annotated[Path | None, Option(help="The site's links, for the link cost.")] = None,
    solver: Annotated[str | None, Option(help="For the cut: low-rank or cvxpy.")] = None,
    out: Annotated[Path | None, Option(help="Save every session's label as .csv.")] = None,
    timeout: Timeout = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Find the few sessions that best stand for all."""
    from navcore.ingest.formats.side_tables import read_links
    from navcore.ingest.io.source import Source

    check_destination(out, (".csv",), [*expand(files), *([links] if links else [])])
    chosen = _settings(settings, timeout)
    method = method or ("cut" if lambda_ is not None and k is None else None)
    options = chosen.canonical.changed(
        method=method,
        lambda_=lambda_,
        k=k,
        group_by=group_by,
        reaching=reaching,
        cost=cost,
        solver=solver,
    )
    if options.method == "cut" and k is not None:
        raise InputError("The cut has no --k. Its number of paths follows from --lambda.")
    with progress_bar() as progress:
        groups = navcore.canonical_behaviors(
            _load(files, chosen, progress),
            links=read_links(Source.from_path(links)) if links and cost != "unit" else None,
            settings=chosen.changed(canonical=options),
            progress=progress,
        )
        if out:
            import pandas as pd

            write_file(out, table_csv(pd.concat(group.to_frame() for group in groups)))
    summaries.of_behaviors(groups).print(as_json)


@app.command()
def report(
    files: Files,
    out: Annotated[Path | None, Option(help="Save as .html.")] = None,
    goal: Annotated[str | None, Option(help="The page that visitors should reach.")] = None,
    timeout: Timeout = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Write a report for the site's owner, and print its findings."""
    check_destination(out, (".html", ".htm"), expand(files))
    chosen = _settings(settings, timeout)
    source = files[0].name + " and other files" * (len(files) > 1)
    with progress_bar() as progress:
        loaded = navcore.load(*files, settings=chosen, progress=progress)
        result = navcore.make_report(
            loaded, goal=goal, source=source, settings=chosen, progress=progress
        )
        if out:
            result.save(out)
    summaries.of_findings(result.findings).print(as_json)


def _settings(path: Path | None, timeout: float | None = None) -> Settings:
    settings = Settings.load(path) if path else DEFAULTS
    return settings.changed(sessions=settings.sessions.changed(timeout_minutes=timeout))


def _load(files: list[Path], settings: Settings, progress: Progress) -> "Sessions":
    from navcore.core.segments import narrowed

    return narrowed(
        navcore.load(*files, settings=settings, progress=progress).sessions, settings.segment
    )
