"""A project as a usability study."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Self

import numpy as np

from navcore.core.arrays import Ints, largest_first
from navcore.core.errors import InputError
from navcore.core.outcomes import outcome_rank
from navcore.core.privacy import with_ids_on_request, with_shared_columns
from navcore.core.settings.analysis import CanonicalSettings
from navcore.core.settings.study import TaskSettings
from navcore.core.wording import listed
from navcore.project.behaviors import BehaviorAnalyses

if TYPE_CHECKING:
    import pandas as pd

    from navcore.studies.sides import Sides
    from navcore.studies.study import Study


class StudyAnalyses(BehaviorAnalyses):
    @property
    def has_tasks(self) -> bool:
        """Whether `study` has an answer. Outcomes without a task column are those of one task."""
        return bool(self._task_by or self.sessions.outcomes is not None)

    @property
    def goal(self) -> str:
        """As for a site. Where the segment holds one task, that task's target."""
        if self.settings.report.goal or not self.selected.is_study:
            return super().goal
        tasks = (
            self._study("task").tasks if len(self.selected.attributes["task"].values) == 1 else []
        )
        targets = (page for task in tasks for page in task.attempts.targets)
        return next(filter(self.sessions.has_page, targets), "")

    @property
    def goal_note(self) -> str:
        if self.selected.is_study and self.goal and not self.settings.report.goal:
            return f"The goal is the task's target, {self.goal}."
        return super().goal_note

    def study(self) -> Study:
        """How each task went.

        Returns:
            Its table has success, directness, time, extra clicks, backtracking, the first click and
            lostness. Each `task(name)` has its `strategies` and its wrong `turns`, and draws them.

        >>> study.study().to_frame()["attempts"].tolist()
        [24, 24, 24, 24, 24, 24]
        """
        if not self.has_tasks:
            raise InputError(
                "These sessions have no tasks. Name the task column, or take each pair of first "
                "and last page for a task, with task_by = entry-last."
            )
        return self._study(self._task_by)

    def shared_study(self) -> Study | None:
        """By the task column, for findings and reports. It holds no id and no withheld column."""
        return self._study("task") if self.selected.is_study else None

    def with_task(self, name: str, targets: Sequence[str] = (), route: Sequence[str] = ()) -> Self:
        """Set where a task ends and how it is meant to be done.

        Args:
            name: The task.
            targets: Its right pages. Where the data has no outcomes, ending on one is success.
            route: The intended route, which extra clicks and lostness are then measured against.

        Returns:
            A new project. With neither, the data decides again.

        >>> hours = "Find the library's Sunday hours"
        >>> meant = study.with_task(hours, route=["/", "/library", "/library/hours"])
        >>> meant.study().task(hours).attempts.yardstick
        'intended route'
        """
        name = self.study().task(name).name
        # Nobody may have found the target, or taken the route, so a page need not be in the data.
        task = TaskSettings(name=name).changed(targets=list(targets), route=list(route))
        others = [own for own in self.settings.study.tasks if own.name != name]
        tasks = others + [task] * bool(targets or route)
        return self._with(settings=self.settings.with_keys(study={"tasks": tasks}))

    def attempts(self, task: str = "") -> pd.DataFrame:
        """Each attempt with its strategy and its measures, for statistics of your own.

        Args:
            task: Only the attempts at this one.

        Returns:
            One row for each. It has the file's own ids only with `keep_ids`.

        >>> study.changed(keep_ids=True).attempts().columns.tolist()[:2]
        ['session', 'participant']
        """
        import pandas as pd

        tasks = self._study_of(task).tasks
        table = pd.concat((one.to_frame() for one in tasks), ignore_index=True)
        rows = np.concatenate([one.positions for one in tasks])
        sessions = with_shared_columns(self.selected, self.settings.privacy)
        sessions = with_ids_on_request(sessions, self.settings)
        for place, (name, column) in enumerate(
            {**sessions.own_ids, **sessions.attributes}.items(), 1
        ):
            if name not in table:
                table.insert(min(place, table.shape[1]), name, column.select(rows).texts())
        return table

    def participants(self, positions: Ints) -> list[str]:
        """Who made these attempts, for the analyst's screen: own ids, or else session numbers."""
        ids = next(iter(self.selected.own_ids.values()), None)
        texts = ids.select(positions).texts() if ids else [""] * len(positions)
        numbers = self.session_numbers[positions].tolist()
        return [text or f"session {number}" for text, number in zip(texts, numbers, strict=True)]

    @property
    def side_choices(self) -> dict[str, list[str]]:
        """The attributes that `compare_sides` can take, with their values, the commonest first."""
        choices = {}
        for name, column in self.selected.attributes.items():
            ranked = largest_first(np.bincount(column.codes)).tolist()
            values = [column.values[code] for code in ranked if column.values[code]]
            if len(values) > 1 and name != self._task_by and outcome_rank(name) is None:
                choices[name] = values
        return choices

    def compare_sides(
        self, attribute: str, one: str = "", other: str = "", *, task: str = ""
    ) -> Sides:
        """Two designs or two groups of participants, task by task and on the same strategies.

        Args:
            attribute: One of `side_choices`, such as a column called design.
            one: One of its values.
            other: Another. By default they are the two commonest.
            task: Only this one.

        Returns:
            Each side's measures, the difference in success, and the use of each strategy.

        >>> study.compare_sides("generator_strategy", "by map", "by visiting").names
        ('by map', 'by visiting')
        """
        from navcore.studies.sides import Sides

        choices, attribute = self.side_choices, attribute.strip().casefold()
        if attribute not in choices:
            names = (
                listed(list(choices), "or") or "a column with a design or a group of participants"
            )
            raise InputError(f"The attempts cannot be compared by {attribute}. That takes {names}.")
        named = [value for value in (one, other) if value]
        if len({*named} & {*choices[attribute]}) < len(named):
            raise InputError(f"Choose two of {listed(choices[attribute][:20])}.")
        first, second = [
            *named,
            *sorted([v for v in choices[attribute] if v not in named][: 2 - len(named)]),
        ]
        column = self.selected.attributes[attribute]
        return self._result(
            ("sides", self._study_key(self._task_by), attribute, first, second, task),
            lambda: Sides.of(self._study_of(task), attribute, column, (first, second)),
        )

    @property
    def _task_by(self) -> str:
        return self.settings.study.task_by or "task" * self.sessions.is_study

    def _study_of(self, task: str) -> Study:
        return self.study().only(task) if task else self.study()

    def _study_key(self, task_by: str) -> Hashable:
        return task_by, self.settings.study.tasks, self.settings.privacy, self._links_key

    def _study(self, task_by: str) -> Study:
        from navcore.studies.study import Study

        def given(name: str) -> TaskSettings:
            task = next((t for t in self.settings.study.tasks if t.name == name), None)
            if not task:
                return TaskSettings(name=name)
            return task.changed(
                targets=[*map(named, task.targets)], route=[*map(named, task.route)]
            )

        def named(page: str) -> str:
            """Ids or page rules may have grouped it since. Nobody need have seen it."""
            with suppress(InputError):
                return self.page(page)
            return page

        def analyse() -> Study:
            sessions = replace(
                with_shared_columns(self.selected, self.settings.privacy), own_ids={}
            )
            groups = self._groups(CanonicalSettings(group_by=task_by))
            return Study.of(replace(self._site(), sessions=sessions), groups, given, self._progress)

        return self._result(("study", self._study_key(task_by)), analyse)
