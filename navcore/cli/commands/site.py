"""The commands that answer a site's owner."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from navcore.cli import summaries
from navcore.cli.options import (
    AsJson,
    Baseline,
    Files,
    Goal,
    GoalValue,
    Links,
    Segment,
    SettingsFile,
    TestData,
    Timeout,
    opened,
)
from navcore.cli.terminal import printable
from navcore.core.errors import InputError
from navcore.core.output import table_csv, write_file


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
