"""The commands of the two papers, and of studies."""

import time
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import navcore
from navcore.cli import summaries
from navcore.cli.options import (
    Alpha,
    AsJson,
    Files,
    KeepIds,
    Links,
    Protocol,
    SettingsFile,
    TestData,
    Timeout,
    opened,
)
from navcore.core.errors import InputError
from navcore.core.output import table_csv, write_file
from navcore.core.settings import Settings
from navcore.core.settings.models import AUTOMATON_NAMES, MODEL_NAMES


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
