"""A study's tasks, each with its measures, its strategies and its wrong turns."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from navcore.canonical.behaviors import BehaviorGroup
from navcore.canonical.groups import Groups
from navcore.canonical.measures import UnitCost
from navcore.canonical.search import Search
from navcore.canonical.site import Site
from navcore.core.arrays import Ints
from navcore.core.errors import InputError
from navcore.core.outcomes import MEANINGS, success_of
from navcore.core.progress import Progress
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.settings.analysis import CanonicalSettings
from navcore.core.settings.study import TaskSettings
from navcore.core.stats import Share
from navcore.core.wording import counted, letter, listed, path_text, percent
from navcore.studies.attempts import Attempts, named_targets
from navcore.studies.measures import Measures
from navcore.studies.turns import Turn, Turns, find_turns

if TYPE_CHECKING:
    import pandas as pd

MOST_TASKS = 200


@dataclass(frozen=True, eq=False, repr=False)
class Task(Result):
    """It holds no id, so it may be shared."""

    name: str
    site: Site
    # Its attempts' places in the segment.
    positions: Ints
    given: TaskSettings

    @cached_property
    def attempts(self) -> Attempts:
        links = None if self.site.listed_links is None else self.site.links
        return Attempts.of(self.site.sessions.select(self.positions), self.given, links)

    @cached_property
    def measures(self) -> Measures:
        return Measures.of(self.attempts)

    @cached_property
    def turns(self) -> Turns:
        return find_turns(self.attempts)

    @cached_property
    def strategies(self) -> BehaviorGroup:
        own = CanonicalSettings(level="pages")
        return Search(self.name, self.site, self.positions, UnitCost(), own).run(own)

    @property
    def sentence(self) -> str:
        return f"{self.name}: {success_text(self.measures)}. {self.turns.sentence}"

    @property
    def target_note(self) -> str:
        """What the task was measured against, and where that comes from."""
        own = self.attempts
        if not own.targets:
            return (
                "No target is set, and none is evident, so there are no extra clicks or lostness."
            )
        origin = "as set" if named_targets(self.given) else "taken from where attempts end"
        target = f"Target: {listed(own.targets, 'or')} ({origin})."
        named = dict.fromkeys([*self.given.targets, *self.given.route])
        if unseen := [page for page in named if not any(page in path for path in own.paths)]:
            target += f" No attempt sees {listed(unseen, 'or')}."
        start = self.site.sessions.pages[
            np.bincount(self.site.sessions.entries[self.positions]).argmax()
        ]
        if start not in own.clicks_from:
            return target
        way = "" if own.yardstick == "shortest by links" else f": {path_text(own.route)}"
        name = own.yardstick.replace("shortest", "shortest route")
        return f"{target} The {name} has {counted(own.clicks_from[start], 'click')}{way}."

    def takers_of(self, turn: Turn) -> Ints:
        """Their places in the segment."""
        return np.sort(self.positions[turn.takers])

    def clicking(self, page: str, to: str) -> Ints:
        """The places in the segment of the attempts that first reach `to` from `page`."""
        took = self.attempts.of_each(
            lambda p: to in p[1:] and p[p.index(to) - 1] == page and p[0] != to
        )
        found: Ints = self.positions[took > 0]
        return found

    def to_frame(self) -> "pd.DataFrame":
        """One row for each attempt."""
        import pandas as pd

        own = self.attempts
        return pd.DataFrame(
            {
                "session": self.site.numbers[self.positions],
                "task": self.name,
                "outcome": [MEANINGS[code] for code in own.outcomes.tolist()],
                "strategy": [letter(n) if n >= 0 else "" for n in self.strategies.labels.tolist()],
                "seconds": own.seconds,
                "clicks": own.clicks.astype(int),
                "extra clicks": own.extra_clicks,
                "backtracks": own.backtracks.astype(int),
                "first click": own.first_clicks,
                "lostness": own.lostness,
                "path": [path_text(own.paths[place]) for place in own.places.tolist()],
            }
        )

    def first_clicks(self) -> "pd.DataFrame":
        """One row for each first click, the commonest first."""
        import pandas as pd

        own, firsts, rows = self.attempts, np.array(self.attempts.first_clicks), []
        clicks = own.clicks
        for page in np.unique(firsts).tolist():
            chose = firsts == page
            success = success_of(own.outcomes[chose])
            rate = success.value if success.total else np.nan
            rows.append((page or "(none)", chose.sum(), chose.mean(), rate, clicks[chose].mean()))
        table = pd.DataFrame(
            rows, columns=["first click", "attempts", "share", "success", "clicks"]
        )
        return table.sort_values("attempts", ascending=False, kind="stable", ignore_index=True)

    def _data(self) -> dict[str, Any]:
        return {
            "name": self.name,
            **self.measures.to_dict(),
            "targets": self.attempts.targets,
            "measured_against": self.attempts.yardstick or None,
            "strategies": [behavior.to_dict() for behavior in self.strategies.behaviors],
            "wrong_turns": [
                {
                    "from": turn.page,
                    "to": turn.to,
                    "harm": turn.harm,
                    "harmed": turn.harmed._asdict(),
                    "others": turn.others._asdict(),
                    "p_value": turn.p_value,
                    "sessions": self.site.numbers[self.takers_of(turn)].tolist(),
                }
                for turn in self.turns.clear
            ],
            "verdict": self.turns.sentence,
        }


@dataclass(frozen=True, eq=False, repr=False)
class Study(Result):
    # The largest first.
    tasks: list[Task]
    # On the tasks that are left out.
    note: str

    @classmethod
    def of(
        cls, site: Site, groups: Groups, given: Callable[[str], TaskSettings], progress: Progress
    ) -> "Study":
        names = [groups.name(place) for place in range(min(len(groups), MOST_TASKS))]
        members = [groups.members(place) for place in range(len(names))]
        settings = [given(name) for name in names]
        site = replace(site, sessions=_judged(site.sessions, members, settings))
        tasks = [Task(n, site, m, s) for n, m, s in zip(names, members, settings, strict=True)]
        for place, task in enumerate(tasks):
            progress(place / len(tasks), f"Task {place + 1} of {len(tasks)}")
            _ = task.measures, task.turns
        largest = f"These are the {len(tasks)} largest of {len(groups):,}. " * (
            len(groups) > len(tasks)
        )
        return cls(tasks, (largest + groups.note).strip())

    def task(self, name: str) -> Task:
        """One task by its name, in which any arrow will do.

        >>> study.study().task("Find visitor parking").measures.attempts
        24
        """
        wanted = _comparable(name)
        for task in self.tasks:
            if _comparable(task.name) == wanted:
                return task.made_with(self.settings)
        names = listed([task.name for task in self.tasks[:10]])
        raise InputError(f"There is no task {name}. The largest are {names}.")

    def only(self, name: str) -> "Study":
        return Study([self.task(name)], "").made_with(self.settings)

    @property
    def success(self) -> Share:
        hits, totals = zip(*(task.measures.success for task in self.tasks), strict=True)
        return Share(sum(hits), sum(totals))

    @property
    def attempts(self) -> int:
        return sum(len(task.positions) for task in self.tasks)

    @property
    def sentence(self) -> str:
        size = f"{counted(self.attempts, 'attempt')} at {counted(len(self.tasks), 'task')}"
        if not self.success.total:
            return f"{size}, with no outcomes recorded."
        judged = [task for task in self.tasks if task.measures.success.total]
        hardest = min(judged, key=lambda task: task.measures.success.value)
        return f"{size}: {percent(self.success.value)} succeed." + (
            f" The hardest is “{hardest.name}”, where {success_text(hardest.measures)}."
            * (len(judged) > 1 and hardest.measures.success.value < 1)
        )

    def to_frame(self) -> "pd.DataFrame":
        """The task table."""
        return measures_frame([({"task": task.name}, task.measures) for task in self.tasks])

    def _data(self) -> dict[str, Any]:
        return {"tasks": [task._data() for task in self.tasks], "note": self.note}


def measures_frame(rows: list[tuple[dict[str, str], Measures]]) -> "pd.DataFrame":
    import pandas as pd

    table = pd.DataFrame(keys | measures.to_dict() for keys, measures in rows)
    return table.rename(columns=lambda name: name.replace("_", " "))


def success_text(measures: Measures) -> str:
    success = measures.success
    if not success.total:
        return f"{counted(measures.attempts, 'attempt')}, with no outcomes recorded"
    unknown = f", and {measures.unknown:,} more have no known outcome" * bool(measures.unknown)
    return f"{success.hits:,} of {success.total:,} succeed{unknown}"


def _judged(sessions: Sessions, members: list[Ints], given: list[TaskSettings]) -> Sessions:
    """Where the data has no outcomes, an attempt succeeds if it ends on a target that was set."""
    if sessions.outcomes is not None or not any(map(named_targets, given)):
        return sessions
    outcomes, exits = sessions.outcome_codes.copy(), sessions.exits
    for rows, task in zip(members, given, strict=True):
        if targets := named_targets(task):
            ids = [sessions.id_of(page) for page in targets if sessions.has_page(page)]
            outcomes[rows] = np.isin(exits[rows], ids)
    return replace(sessions, outcomes=outcomes)


def _comparable(name: str) -> str:
    return "".join(name.casefold().replace("->", "→").replace(">", "→").split())
