"""Cues: facts about a case, each of which has a fitted weight for every candidate page."""

from dataclasses import dataclass

import numpy as np

from navcore.core.arrays import Bools, Ints
from navcore.core.sessions import Sessions
from navcore.prediction.cases import Cases
from navcore.prediction.evidence import Description

# Both are known when a session starts. Other columns may tell how it ended.
ATTRIBUTES = ("device", "source")
# The bounds between a glance, a look and a read.
_SECONDS = (10, 60)
_KINDS, _SIGNALS = 8, len(ATTRIBUTES) + 1


@dataclass(frozen=True)
class Signals:
    """What the training sessions know beyond their pages."""

    attributes: dict[str, tuple[str, ...]]
    has_times: bool

    @classmethod
    def of(cls, train: Sessions) -> "Signals":
        attributes = {
            name: tuple(filter(None, column.values))
            for name in ATTRIBUTES
            if (column := train.attributes.get(name)) and len(column.values) > 1
        }
        return cls(attributes, train.times is not None)

    @property
    def names(self) -> list[str]:
        return [*self.attributes, *["time on the page before"] * self.has_times]

    def cues(self, cases: Cases, described: Description, ends_next: Bools) -> Ints:
        """[case, cue]: where that cue's row of pair weights starts, or -1 if it is unknown."""
        current, before = described.earlier.T[:2].astype(np.int64)
        first = cases.page_ids[cases.positions - cases.seen + 1]
        stage = np.minimum(cases.seen, 8) * 2 + ends_next
        # A signal counts together with the current page.
        levels, size = self._levels(cases), len(cases.pages)
        signals = [
            np.where(
                np.minimum(level, current) < 0, -1, (level * _SIGNALS + number) * size + current
            )
            for number, level in levels.items()
        ]
        alone: list[Ints | Bools] = [current, before, first, stage, ends_next]
        by_kind = [*([column] for column in alone), list(described.recent.T), signals]
        kinds = [kind for kind, columns in enumerate(by_kind) for _ in columns]
        values = np.column_stack([column for columns in by_kind for column in columns])
        hashed = ((values * _KINDS + kinds) * 2_654_435_761 >> 7) & (2**30 - 1)
        return np.where(values >= 0, hashed, -1).astype(np.int32)

    def _levels(self, cases: Cases) -> dict[int, Ints]:
        """By the number of each signal, every case's level of it, or -1."""
        levels = {}
        for number, name in enumerate(ATTRIBUTES):
            if name in self.attributes and (column := cases.sessions.attributes.get(name)):
                known = {value: level for level, value in enumerate(self.attributes[name])}
                by_code = np.array([known.get(value, -1) for value in column.values])
                levels[number] = by_code[column.codes[cases.session_index]]
        if self.has_times:
            seconds = cases.seconds_before
            levels[len(ATTRIBUTES)] = np.where(
                np.isnan(seconds), -1, np.digitize(seconds, _SECONDS)
            )
        return levels
