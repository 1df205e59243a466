"""Two designs, or two groups of participants, on the same tasks and the same strategies."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from navcore.core.arrays import Bools
from navcore.core.errors import InputError
from navcore.core.outcomes import success_of
from navcore.core.result import Result
from navcore.core.sessions import Attribute
from navcore.core.stats import Estimate, Share, difference_interval, exact_p_value
from navcore.core.wording import counted, letter, listed, percent
from navcore.studies.measures import Measures
from navcore.studies.study import Study, Task, measures_frame
from navcore.studies.turns import ALPHA

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class StrategyUse:
    """For each side: the share of its attempts that take the strategy, and their success."""

    label: int
    name: str
    shares: tuple[Share, ...]
    successes: tuple[Share, ...]


@dataclass(frozen=True)
class TaskSides:
    name: str
    # Each side is measured against its own shortest route, as two designs may differ in that.
    measures: tuple[Measures, Measures]
    # Found among the attempts of all sides together.
    strategies: list[StrategyUse]

    @property
    def difference(self) -> Estimate | None:
        """The first side's success minus the second's."""
        one, other = (side.success for side in self.measures)
        if not (one.total and other.total):
            return None
        return Estimate(one.value - other.value, *difference_interval(one, other))

    @property
    def p_value(self) -> float:
        return exact_p_value(*(side.success for side in self.measures))


@dataclass(frozen=True, eq=False, repr=False)
class Sides(Result):
    attribute: str
    names: tuple[str, str]
    # Those that both sides tried.
    tasks: list[TaskSides]

    @classmethod
    def of(cls, study: Study, attribute: str, column: Attribute, names: tuple[str, str]) -> "Sides":
        codes = [column.values.index(name) for name in names]
        tasks = []
        for task in study.tasks:
            masks = [column.codes[task.positions] == code for code in codes]
            if all(mask.any() for mask in masks):
                one, other = (replace(task, positions=task.positions[m]).measures for m in masks)
                tasks.append(TaskSides(task.name, (one, other), _uses(task, masks)))
        if not tasks:
            raise InputError(f"No task was tried by both {listed(names)}.")
        return cls(attribute, names, tasks)

    @property
    def differing(self) -> list[TaskSides]:
        """The tasks whose success differs, by an exact test with Holm's correction."""
        judged = sorted((t for t in self.tasks if t.difference), key=lambda task: task.p_value)
        passes = [task.p_value <= ALPHA / (len(judged) - n) for n, task in enumerate(judged)]
        return judged[: [*passes, False].index(False)]

    @property
    def sentence(self) -> str:
        sides = f"{self.attribute} {listed(self.names)}"
        if not any(task.difference for task in self.tasks):
            return f"No outcomes are recorded, so only the paths of {sides} can be compared."
        if not (differing := self.differing):
            fewest = min(side.attempts for task in self.tasks for side in task.measures)
            return (
                f"On no task does success differ between {sides} by more than chance."
                + f" With as few as {fewest} on a side, only a large gap could show."
                * (fewest < 50)
            )
        rates = (percent(side.success.value) for side in differing[0].measures)
        return (
            f"Success differs between {sides} on {counted(len(differing), 'task')}. On "
            f"“{differing[0].name}” it is {' against '.join(rates)}."
        )

    def to_frame(self) -> "pd.DataFrame":
        """The task table, with one row for each task and side."""
        return measures_frame(
            [
                ({"task": task.name, "side": name}, measures)
                for task in self.tasks
                for name, measures in zip(self.names, task.measures, strict=True)
            ]
        )

    def strategies_frame(self) -> "pd.DataFrame":
        """One row for each task, strategy and side."""
        import pandas as pd

        return pd.DataFrame(
            {"task": task.name, **row} for task in self.tasks for row in self._strategy_rows(task)
        )

    def _strategy_rows(self, task: TaskSides) -> list[dict[str, Any]]:
        return [
            {
                "strategy": letter(use.label) if use.label >= 0 else "",
                "name": use.name,
                "side": side,
                "attempts": share.hits,
                "share": share.value,
                "succeeded": success.hits,
                "failed": success.total - success.hits,
            }
            for use in task.strategies
            for side, share, success in zip(self.names, use.shares, use.successes, strict=True)
        ]

    def _data(self) -> dict[str, Any]:
        tasks = [
            {
                "name": task.name,
                "sides": [measures.to_dict() for measures in task.measures],
                "difference": task.difference and task.difference._asdict(),
                "p_value": task.difference and task.p_value,
                "strategies": self._strategy_rows(task),
            }
            for task in self.tasks
        ]
        return {"attribute": self.attribute, "sides": self.names, "tasks": tasks}


def _uses(task: Task, masks: list[Bools]) -> list[StrategyUse]:
    labels, outcomes = task.strategies.labels, task.attempts.outcomes
    return [
        StrategyUse(
            kind.label,
            kind.name,
            tuple(Share.of(labels[mask] == kind.label) for mask in masks),
            tuple(success_of(outcomes[mask & (labels == kind.label)]) for mask in masks),
        )
        for kind in task.strategies.kinds
    ]
