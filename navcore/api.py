"""One-call analyses. Each makes a `Project` of what it is given, and asks that."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from navcore.core.errors import InputError
from navcore.core.output import write_file
from navcore.core.progress import Progress, silent
from navcore.core.sessions import Sessions
from navcore.core.settings import Settings
from navcore.core.settings.models import AutomatonName, ModelName
from navcore.project import Project
from navcore.sessionize.page_names import with_the_same_ids

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from navcore.automata.automaton import Automaton
    from navcore.canonical.behaviors import BehaviorGroups
    from navcore.canonical.measures import SimilarityFunction
    from navcore.prediction.evaluation import Evaluation
    from navcore.prediction.recommender import Recommender
    from navcore.prediction.sweep import Sweep
    from navcore.project.data import Input
    from navcore.report.document import Report


def load(*inputs: Input, **options: Any) -> Project:
    """Read data into a project. Formats are recognised by content.

    Args:
        inputs: Files, folders and patterns; project files; pandas or Polars tables of events.
        options: Single settings, such as `timeout_minutes=60` or `page_column="url"`; or
            `settings`, `progress`, `scheduler` and `scratch`, as `Project` takes them.

    Returns:
        The project, with its `sessions`, `ledger` and `notes`, and a method for each analysis.

    >>> import pandas as pd
    >>> events = pd.DataFrame({"who": [1, 1, 2], "where": ["/", "/cart", "/"]})
    >>> list(navcore.load(events, visitor_column="who", page_column="where").sessions)
    [('/', '/cart'), ('/',)]
    """
    return Project(*inputs, **options)


@overload
def learn(
    sessions: Input,
    *,
    model: Literal["recommender"],
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Recommender: ...


@overload
def learn(
    sessions: Input,
    *,
    model: AutomatonName | None = None,
    alpha: float | None = None,
    merge: bool | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Automaton: ...


def learn(
    sessions: Input,
    *,
    model: AutomatonName | Literal["recommender"] | None = None,
    alpha: float | None = None,
    merge: bool | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Automaton | Recommender:
    """Learn an automaton by state merging, or the recommender.

    Args:
        sessions: `Sessions`, a project, or anything that `load` takes.
        model: anchored, alergia, alergia-proportions, hpa, hpa-proportions or recommender.
        alpha: The level of the Hoeffding or proportions test.
        merge: If false, the result is the prefix tree or the HPA itself.
        settings: For what is not given here.
        progress: Called with the share done and a text. It may raise to stop the work.

    Returns:
        The model, which `save_model` writes to a file.

    >>> navcore.learn(navcore.load("sample_data/paper-table-1.txt"), model="hpa", merge=False)
    <Automaton: hpa, 7 states, 6 pages>
    """
    project = _project(sessions, settings, progress)
    return (
        project.recommender() if model == "recommender" else project.automaton(model, alpha, merge)
    )


def evaluate(
    sessions: Input,
    *,
    test: Input | None = None,
    models: Sequence[ModelName] | None = None,
    protocol: Literal["last-page", "every-step"] | None = None,
    alpha: float | None = None,
    periods: int | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Compare models as next-page recommenders.

    Args:
        sessions: `Sessions`, a project, or anything that `load` takes.
        test: The data to score on. By default, a third of `sessions`.
        models: Their names.
        protocol: Whether only the last page of a session is hidden, or each in turn.
        alpha: For the automata that have one.
        periods: Test in so many consecutive periods, each trained on all that came before.
        settings: For what is not given here.
        progress: Called with the share done and a text.

    Returns:
        Each model's scores, and a verdict.

    >>> list(navcore.evaluate(study, models=["markov", "anchored"]).scores)
    ['markov', 'anchored']
    """
    project = _project(sessions, settings, progress, test)
    return project.evaluate(models=models, protocol=protocol, alpha=alpha, periods=periods)


def sweep(
    sessions: Input,
    *,
    test: Input | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Sweep:
    """Try Alergia and the HPA, each with both tests, across alpha.

    Args:
        sessions: `Sessions`, a project, or anything that `load` takes.
        test: The data to score on. By default, a third of `sessions`.
        settings: Those of `[evaluation]` apply.
        progress: Called with the share done and a text.

    Returns:
        The validation scores at each alpha, and each learner's test score at its best one.

    >>> len(navcore.sweep(study).best)
    4
    """
    return _project(sessions, settings, progress, test).sweep()


def canonical_behaviors(
    sessions: Input,
    *,
    links: str | Path | Iterable[Sequence[str]] | None = None,
    similarity: SimilarityFunction | ArrayLike | None = None,
    most_groups: int | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
    **keys: Any,
) -> BehaviorGroups:
    """Find the few real sessions that best stand for the others, in each group.

    Args:
        sessions: `Sessions`, a project, or anything that `load` takes.
        links: The site's (from, to) pairs, or a file of them. They switch on the link cost.
        similarity: In place of edit distance: a function of two paths, or a matrix of sessions by
            sessions, with values from 0 to 1.
        most_groups: Only so many of the largest groups.
        settings: For what is not given here.
        progress: Called with the share done and a text.
        keys: Settings of `[canonical]`, such as `method`, `k`, `lambda_`, `group_by` or `cost`.

    Returns:
        A list of groups, the largest first.

    >>> len(navcore.canonical_behaviors(study, k=2)[0].behaviors)
    2
    """
    project = _project(sessions, settings, progress)
    if links is not None:
        project, keys["cost"] = project.with_links(links), keys.get("cost") or "link"
    return project.canonical_behaviors(similarity=similarity, most_groups=most_groups, **keys)


def make_report(
    data: Input,
    *,
    goal: str | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Report:
    """Make the report for a site's owner, on the segment in the settings.

    Args:
        data: A project, `Sessions`, or anything that `load` takes.
        goal: What visitors should reach.
        settings: By default, the project's.
        progress: Called with the share done and a text.

    Returns:
        The report, with its `findings`, its `html`, and `save` to write it.

    >>> navcore.make_report(shop.sessions, goal="/checkout/thank-you").save("report.html")
    """
    from navcore.report.document import report_on

    segment = settings and settings.segment
    return report_on(_project(data, settings, progress).changed(goal=goal, segment=segment))


def save_sessions(
    sessions: Sessions | Project, path: str | Path, shared_columns: Sequence[str] | None = None
) -> None:
    """Write sessions for other tools, or to be loaded again.

    Args:
        sessions: `Sessions`, or a project for those in its segment.
        path: Ends in .jsonl, .csv or .parquet.
        shared_columns: Attributes to write beside those that are known to be harmless. By default,
            those in the project's settings.

    >>> navcore.save_sessions(shop.sessions[:100], "first.csv")
    >>> len(navcore.load("first.csv").sessions)
    100
    """
    project = _project(sessions, None, silent).changed(shared_columns=shared_columns)
    write_file(path, project.export_sessions(Path(path).suffix.lower()))


def concat(parts: Iterable[Sessions | Project]) -> Sessions:
    """Join sets of sessions, one after the other. `Project.add` joins logs.

    Args:
        parts: `Sessions`, or projects for those in their segments. All or none must have times.

    Returns:
        All the sessions. Where one part has grouped ids, as in /product/:id, all have. An
        attribute that a part lacks is unknown there.

    >>> navcore.concat([shop.sessions[:10], shop.sessions[10:]]) == shop.sessions
    True
    """
    sessions = [part.selected if isinstance(part, Project) else part for part in parts]
    if not sessions:
        raise InputError("There is nothing to join.")
    return Sessions.stacked(with_the_same_ids(sessions))


def _project(
    data: Input, settings: Settings | None, progress: Progress, test: Input | None = None
) -> Project:
    """Sessions that exist stay as they were made, and bare ones are used whole."""
    if isinstance(data, Project | Sessions):
        project = data if isinstance(data, Project) else Project(data)
        if settings:
            own = project.settings
            segment = own.segment if isinstance(data, Sessions) else settings.segment
            project = project.changed(
                settings, input=own.input, sessions=own.sessions, segment=segment
            )
    else:
        project = Project(data, settings=settings, progress=progress)
    project = project if progress is silent else project.reporting_to(progress)
    return project if test is None else project.with_test_set(test)
