"""What a predictor is asked, and what it answers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from navcore.automata.automaton import Automaton
from navcore.core.arrays import Bools, Floats, Ints
from navcore.core.errors import InputError
from navcore.core.sessions import Sessions
from navcore.prediction.kernels.history import pages_back
from navcore.prediction.kernels.ranking import useful_places

UNKNOWN = -1
ModelSettings = dict[str, str | float]


@dataclass(frozen=True, eq=False)
class Cases:
    """Moments in sessions. Each is the position of the last view seen; the next one is hidden.

    `page_ids` gives every view as one of the training `pages`, or UNKNOWN.
    """

    sessions: Sessions
    pages: tuple[str, ...]
    page_ids: Ints
    positions: Ints
    _walks: dict[int, tuple[Automaton, Ints]] = field(default_factory=dict)

    @classmethod
    def of(cls, sessions: Sessions, pages: tuple[str, ...], protocol: str) -> "Cases":
        last = sessions.offsets[1:] - 1
        if protocol == "last-page":
            positions = last[sessions.lengths > 1] - 1
        else:
            positions = np.delete(np.arange(sessions.page_views), last)
        return cls(sessions, pages, sessions.ids_among(pages), positions)

    @classmethod
    def scored(cls, sessions: Sessions, pages: tuple[str, ...], protocol: str) -> "Cases":
        """An inserted view is inferred from the click after it, so predicting it earns nothing."""
        cases = cls.of(sessions, pages, protocol)
        cases = cases.subset(sessions.requested[cases.positions + 1])
        if not len(cases):
            raise InputError("No test session has a second page that a record shows.")
        return cases

    @classmethod
    def after(
        cls,
        path: Sequence[str],
        pages: tuple[str, ...],
        attributes: Mapping[str, str] | None = None,
        seconds_before: float | None = None,
    ) -> "Cases":
        """The one case of someone who has viewed `path` so far."""
        columns = {name: [value] for name, value in (attributes or {}).items()}
        session = Sessions.from_paths([[*path, ""]], columns)
        if seconds_before is not None:
            is_current = np.arange(len(path) + 1) >= len(path) - 1
            session = replace(session, times=is_current * round(seconds_before * 1e6))
        return cls.of(session, pages, "last-page")

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def session_index(self) -> Ints:
        return self.sessions.session_index[self.positions]

    @cached_property
    def seen(self) -> Ints:
        """How many views each case has behind it."""
        return self.positions - self.sessions.offsets[self.session_index] + 1

    @cached_property
    def hidden(self) -> Ints:
        return self.page_ids[self.positions + 1]

    @property
    def is_last(self) -> Bools:
        last: Bools = self.positions + 2 == self.sessions.offsets[self.session_index + 1]
        return last

    @property
    def current_names(self) -> tuple[Sequence[str], Ints]:
        """Each case's current page as a position in a list of names, which has unknown ones too."""
        return self.sessions.pages, self.sessions.page_ids[self.positions]

    @property
    def seconds_before(self) -> Floats:
        """The time on the page before, or NaN. The time on the current page is not known yet."""
        times, requested, here = self.sessions.times, self.sessions.requested, self.positions
        if times is None:
            return np.full(len(self), np.nan)
        is_known = (self.seen > 1) & requested[here] & requested[here - 1]
        return np.where(is_known, (times[here] - times[here - 1]) / 1e6, np.nan)

    def back(self, distance: int) -> Ints:
        """The page `distance` views before the current one. Before the first comes `len(pages)`."""
        return pages_back(self.page_ids, self.positions, self.seen, distance, len(self.pages))

    def states_in(self, automaton: Automaton) -> Ints:
        """The state that each case has reached. All batches share one walk."""
        if id(automaton) not in self._walks:
            self._walks[id(automaton)] = automaton, automaton.states_along(self.sessions)
        return self._walks[id(automaton)][1][self.positions]

    def useful_places(self, top: Ints) -> Ints:
        """The counts behind the utilities. `top` holds positions in the sessions' own pages."""
        own = self.sessions
        views = own.page_ids, own.requested, own.offsets
        return useful_places(top, *views, self.session_index, self.positions, len(own.pages))

    def subset(self, chosen: Ints | Bools | slice) -> "Cases":
        return replace(self, positions=self.positions[chosen])

    def batches(self, size: int) -> Iterator["Cases"]:
        return (self.subset(slice(first, first + size)) for first in range(0, len(self), size))


@dataclass(frozen=True)
class Ranking:
    """For each case. Probabilities are those of a page given that some page follows."""

    top: Ints  # the best pages, padded with -1
    top_probabilities: Callable[[], Floats]  # on demand, since scoring has no use for them
    ranks: Ints  # of the hidden page, from 1; 0 where the model gives it zero probability
    hidden_probabilities: Floats
    followed: Bools  # whether the model could follow the session this far


class Predictor(Protocol):
    @property
    def states(self) -> int:
        """The number of situations that it tells apart."""

    @property
    def is_smoothed(self) -> bool:
        """Whether it gives every known page some probability."""

    @property
    def settings(self) -> ModelSettings:
        """What shapes it, whether fixed or chosen."""

    def rank(self, cases: Cases, length: int) -> Ranking: ...
