"""The settings of a usability study."""

from navcore.core.settings.areas import check_distinct
from navcore.core.settings.section import Section
from navcore.core.settings.sessions import Text


class TaskSettings(Section, frozen=True):
    name: Text
    # The pages on which the task is done. Left empty, they are where successful attempts end.
    targets: tuple[Text, ...] = ()
    # The intended route, from the first page to a target.
    route: tuple[Text, ...] = ()


class StudySettings(Section, frozen=True):
    # An attribute, or entry, last or entry-last. Left empty, it is the task column.
    task_by: str = ""
    tasks: tuple[TaskSettings, ...] = ()

    def __post_init__(self) -> None:
        check_distinct([task.name for task in self.tasks], "tasks")
