"""The commands and their options. Each imports what it needs, so that all start quickly."""

import gc
import sys
import time
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import navcore
from navcore.cli import summaries
from navcore.cli.options import (
    PROJECT,
    Alpha,
    AsJson,
    Baseline,
    Files,
    Goal,
    GoalValue,
    KeepIds,
    Links,
    Protocol,
    Scheduler,
    Scratch,
    Segment,
    SettingsFile,
    TestData,
    Timeout,
    opened,
)
from navcore.cli.terminal import printable
from navcore.core.errors import InputError
from navcore.core.ledger import NoPageViewError
from navcore.core.output import table_csv, write_file
from navcore.core.progress import silent
from navcore.core.settings import DEFAULTS, Settings
from navcore.core.settings.analysis import NO_GOAL
from navcore.core.settings.models import AUTOMATON_NAMES, MODEL_NAMES

# A server lives long, and must free the data that cycles hold on to. This is Python's default.
_SERVER_GC_THRESHOLD = 700

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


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
    from navcore.ui.shell import server, start

    if files:
        with opened(files, settings, None) as project:
            start.serve_project(project.reporting_to(silent))
    else:
        start.serve_sample(Settings.load(settings) if settings else DEFAULTS)
    gc.set_threshold(_SERVER_GC_THRESHOLD)
    server.serve(port)


@app.command()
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


@app.command()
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


@app.command()
def learn(
    files: Files,
    model: Annotated[str | None, Option(help=", ".join([*AUTOMATON_NAMES, "recommender"]))] = None,
    alpha: Alpha = None,
    merge: Annotated[
        bool | None, Option(help="Without merging: the prefix tree or the HPA.")
    ] = None,
    out: Annotated[Path | None, Option(help="Save as .json, .dot or .csv.")] = None,
    timeout: Timeout = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Learn an automaton by state merging, or the recommender."""
    if model == "recommender":
        with opened(files, settings, timeout, out=out, suffixes=[".json"]) as project:
            started = time.perf_counter()
            recommender = project.recommender()
            seconds = time.perf_counter() - started
            if out:
                navcore.save_model(recommender, out)
        summaries.of_recommender(recommender, seconds).print(as_json)
        return
    chosen = {"model": model, "alpha": alpha, "merge": merge}
    with opened(
        files, settings, timeout, out=out, suffixes=(".json", ".dot", ".csv"), automaton=chosen
    ) as project:
        # A few sessions load the compiled code, which is no part of the time that is reported.
        selected = project.selected
        navcore.learn(selected[[0, int(selected.finished.argmin())]], settings=project.settings)
        started = time.perf_counter()
        automaton = project.automaton()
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
    device: Annotated[str | None, Option(help="For a recommender, such as mobile.")] = None,
    source: Annotated[str | None, Option(help="For a recommender, such as search.")] = None,
    seconds_before: Annotated[
        float | None, Option(help="For a recommender: the time on the page before the last.")
    ] = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """The likely next pages, from a saved automaton or recommender."""
    if settings:
        Settings.load(settings)
    loaded, path = navcore.load_model(model), pages or []
    if isinstance(loaded, navcore.Recommender):
        found = loaded.next_pages(path, device=device, source=source, seconds_before=seconds_before)
        loaded = loaded.automaton
    elif (device, source, seconds_before) == (None, None, None):
        found = loaded.next_pages(path)
    else:
        raise InputError("An automaton knows only pages. These options need a recommender.")
    summaries.of_prediction(found, loaded, path, top).print(as_json)


@app.command()
def evaluate(
    files: Files,
    test_data: TestData = None,
    models: Annotated[str | None, Option(help=f"Some of {','.join(MODEL_NAMES)}.")] = None,
    protocol: Protocol = None,
    alpha: Alpha = None,
    periods: Annotated[
        int | None, Option(help="Test in so many consecutive periods, refitting for each.")
    ] = None,
    timeout: Timeout = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Compare models as next-page recommenders."""
    names = None if models is None else models.replace(",", " ").lower().split()
    chosen = {"models": names, "protocol": protocol, "alpha": alpha, "periods": periods}
    with opened(files, settings, timeout, test_data=test_data, evaluation=chosen) as project:
        result = project.evaluate()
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
    """Score Alergia and the HPA with both tests, each at its best alpha."""
    with opened(files, settings, timeout, test_data=test_data, protocol=protocol) as project:
        result = project.sweep()
    summaries.of_sweep(result).print(as_json)


@app.command()
def canonical(
    files: Files,
    method: Annotated[
        str | None, Option(help="cover, or cut (Mankowski and others, 2009).")
    ] = None,
    lambda_: Annotated[
        float | None, Option("--lambda", help="For the cut: higher gives fewer paths.")
    ] = None,
    k: Annotated[int | None, Option(min=1, help="For the cover: how many paths.")] = None,
    level: Annotated[str | None, Option(help="auto, pages or areas.")] = None,
    group_by: Annotated[str | None, Option(help="A column, or entry, last or entry-last.")] = None,
    smallest_group: Annotated[int | None, Option(min=1, help="Leave out smaller groups.")] = None,
    drop_failed: Annotated[bool | None, Option(help="Leave out failed attempts.")] = None,
    reaching: Annotated[str | None, Option(help="Only the sessions that view this page.")] = None,
    cost: Annotated[str | None, Option(help="unit or link.")] = None,
    links: Links = None,
    solver: Annotated[str | None, Option(help="For the cut: low-rank or cvxpy.")] = None,
    out: Annotated[Path | None, Option(help="Save every session's label as .csv.")] = None,
    keep_ids: KeepIds = None,
    timeout: Timeout = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Find the few sessions that best stand for all."""
    chosen = {
        "method": method or ("cut" if lambda_ is not None and k is None else None),
        "lambda_": lambda_,
        "k": k,
        "level": level,
        "group_by": group_by,
        "smallest_group": smallest_group,
        "drop_failed": drop_failed,
        "reaching": reaching,
        "cost": cost or (links and "link"),
        "solver": solver,
    }
    with opened(
        files,
        settings,
        timeout,
        out=out,
        suffixes=[".csv"],
        links=links,
        canonical=chosen,
        keep_ids=keep_ids,
    ) as project:
        if project.settings.canonical.method == "cut" and k is not None:
            raise InputError("The cut has no --k. Its number of paths follows from --lambda.")
        groups = project.canonical_behaviors()
        if out:
            write_file(out, table_csv(groups.to_frame()))
    summaries.of_behaviors(groups).print(as_json)


@app.command()
def study(
    files: Files,
    task: Annotated[str, Option(help="Only this task, with its strategies.")] = "",
    task_by: Annotated[
        str | None, Option(help="A column, or entry-last. Default: the task column.")
    ] = None,
    compare: Annotated[str, Option(help="Two designs or groups, by this column.")] = "",
    links: Links = None,
    out: Annotated[
        Path | None, Option(help="Save the attempts as .csv, or a task's figure as .svg.")
    ] = None,
    keep_ids: KeepIds = None,
    timeout: Timeout = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Measure the tasks of a usability study, and find its wrong turns."""
    suffixes = (".csv", ".svg")
    with opened(
        files,
        settings,
        timeout,
        out=out,
        suffixes=suffixes,
        links=links,
        task_by=task_by,
        keep_ids=keep_ids,
    ) as project:
        found = project.study()
        found = found.only(task) if task else found
        if out and out.suffix.lower() == ".csv":
            write_file(out, table_csv(project.attempts(task)))
        elif out and len(found.tasks) > 1:
            raise InputError("A figure shows one task. Name it with --task.")
        elif out:
            navcore.plot(found.tasks[0], "figure").save(out)
        sides = project.compare_sides(compare, task=task) if compare else None
    summaries.of_study(found, sides).print(as_json)


@app.command()
def report(
    files: Files,
    out: Annotated[Path | None, Option(help="Save as .html.")] = None,
    goal: Goal = None,
    goal_value: GoalValue = None,
    baseline: Baseline = None,
    since: Annotated[
        str | None, Option(metavar="DATE", help="The days before are the baseline.")
    ] = None,
    segment: Segment = None,
    test_data: TestData = None,
    links: Links = None,
    timeout: Timeout = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Write a report for the site's owner, and print its findings."""
    with opened(
        files,
        settings,
        timeout,
        baseline=baseline,
        since=since,
        in_segment=segment,
        out=out,
        suffixes=(".html", ".htm"),
        test_data=test_data,
        links=links,
        goal=goal,
        goal_value=goal_value,
    ) as project:
        findings = project.report_findings()
        changes = project.changes() if project.has_baseline else None
        if out:
            made = project.report()
            made.save(out)
            for omission in made.omissions:
                print(printable(omission), file=sys.stderr)
    summaries.of_findings(findings, changes).print(as_json)


@app.command()
def funnel(
    files: Files,
    steps: Annotated[
        str,
        Option(
            help="Pages, areas or actions with commas between. Default: the funnel to the goal."
        ),
    ] = "",
    any_order: Annotated[bool, Option("--any-order", help="The steps count in any order.")] = False,
    name: Annotated[str, Option(help="A funnel that is saved in the settings.")] = "",
    by: Annotated[str, Option(help="Split it by this column.")] = "",
    segment: Segment = None,
    goal: Goal = None,
    timeout: Timeout = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Count the sessions that take some steps, and see where the others go."""
    with opened(files, settings, timeout, goal=goal, in_segment=segment) as project:
        result = project.funnel(
            project.steps_in(steps), name=name, any_order=any_order or None, by=by
        )
    summaries.of_funnel(result).print(as_json)


@app.command()
def pages(
    files: Files,
    out: Annotated[Path | None, Option(help="Save the table as .csv.")] = None,
    segment: Segment = None,
    goal: Goal = None,
    timeout: Timeout = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """List the site's areas and pages, with their views, exits, times and goal rates."""
    with opened(
        files, settings, timeout, out=out, suffixes=[".csv"], goal=goal, in_segment=segment
    ) as project:
        table = project.pages()
        if out:
            write_file(out, table_csv(table.to_frame()))
    summaries.of_pages(table, project.areas()).print(as_json)


@app.command()
def compare(
    files: Files,
    by: Annotated[str, Option(help="A column. Without it, the groups are saved segments.")] = "",
    group: Annotated[str | None, Option(help="A value of the column, or a saved segment.")] = None,
    against: Annotated[str | None, Option(help="Another. Default: all other sessions.")] = None,
    day: Annotated[str | None, Option(help="For two periods: the later one's first day.")] = None,
    goal: Goal = None,
    timeout: Timeout = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Set two segments side by side or, with no group, two periods."""
    if day and (by or group):
        raise InputError("Compare either two groups or two periods.")
    with opened(files, settings, timeout, goal=goal) as project:
        if by:
            found = project.compare(by, group, against)
        else:
            found = (
                project.compare_segments(group, against) if group else project.compare_periods(day)
            )
    summaries.of_comparison(found).print(as_json)


@app.command("what-if")
def what_if(
    files: Files,
    goal: Goal = None,
    page: Annotated[str, Option(help="The page that changes.")] = "",
    exit_rate: Annotated[
        float | None, Option(min=0, max=1, help="Its new exit rate, 0 to 1.")
    ] = None,
    skip: Annotated[bool, Option("--skip", help="Visitors are taken past the page.")] = False,
    segment: Annotated[
        str, Option("--raise", metavar="COLUMN=VALUE", help="These sessions do as the others do.")
    ] = "",
    goal_value: GoalValue = None,
    timeout: Timeout = None,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Estimate the goals after one change to the site."""
    column, _, value = (part.strip() for part in segment.partition("="))
    with opened(files, settings, timeout, goal=goal, goal_value=goal_value) as project:
        raised = {column: value} if segment else None
        result = project.what_if(page, exit_rate=exit_rate, skip=skip, segment=raised)
    summaries.of_what_if(result).print(as_json)
