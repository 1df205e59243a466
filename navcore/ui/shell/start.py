"""The project that every browser starts on. It is read once, and all share its results."""

from dataclasses import dataclass
from functools import cache

from navcore.core.settings import DEFAULTS, Settings
from navcore.project import Project
from navcore.samples import SHOP, Sample
from navcore.ui.shell.workspace import Workspace


@dataclass
class _Served:
    project: Project | None = None
    # What a new project starts with.
    settings: Settings = DEFAULTS


_served = _Served()


def serve_project(project: Project) -> None:
    _served.project = project


def serve_sample(settings: Settings) -> None:
    """Before the server starts, so that a fault shows in the terminal."""
    _served.settings = settings
    _sample_project(SHOP, settings)


def settings_for_new_data() -> Settings:
    return _served.settings


def first_workspace() -> Workspace:
    return workspace_on(_served.project) if _served.project else sample_workspace(SHOP)


def sample_workspace(sample: Sample) -> Workspace:
    return workspace_on(
        _sample_project(sample, _served.settings if sample is SHOP else DEFAULTS), sample
    )


def workspace_on(project: Project, sample: Sample | None = None) -> Workspace:
    """A study opens by task, unless it has been saved otherwise."""
    is_study = (
        "task" in project.sessions.attributes and project.settings.canonical == DEFAULTS.canonical
    )
    return Workspace(project.changed(group_by="task") if is_study else project, sample)


@cache
def _sample_project(sample: Sample, settings: Settings) -> Project:
    goal = settings.report.goal or sample.goal
    return Project(
        sample.path, settings=settings, name=sample.title, input=DEFAULTS.input, goal=goal
    )
