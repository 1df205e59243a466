"""Sessions as paths through areas, some of which may be opened into their pages."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from navcore.areas.areas import REMAINDER, Areas
from navcore.areas.url_tree import ANY, in_folder
from navcore.core.arrays import Ints, largest_first
from navcore.core.sessions import Sessions
from navcore.core.settings.areas import Level
from navcore.core.texts import coded, without_unused

PAGES_OF_AN_OPENED_AREA = 6


@dataclass(frozen=True, eq=False)
class Paths:
    """The same sessions in the same order, with a label for each view."""

    # With "pages" or "areas" as its name.
    level: Level
    # With their pages.
    sessions: Sessions
    # With their labels as pages. Views and actions are where they are in `sessions`.
    labelled: Sessions
    # For each label that is an area, or what is left of an opened one: that area.
    areas: dict[str, str]
    # The areas that have pages under another label.
    divided: frozenset[str] = frozenset()
    # For each opened area, the labels that it has opened into.
    opened: tuple[tuple[str, ...], ...] = ()

    @classmethod
    def of(cls, sessions: Sessions, areas: Areas, level: Level) -> "Paths":
        if level.name == "pages":
            return cls(level, sessions, sessions, {})
        numbers = areas.numbers_in(sessions)
        is_apart = np.zeros(len(numbers), np.bool_)
        is_apart[[sessions.id_of(page) for page in level.apart if sessions.has_page(page)]] = True
        labels, opened = list(areas.names), []
        for place in map(areas.place_of, level.opened):
            own = np.flatnonzero((numbers == place) & ~is_apart)
            shown = PAGES_OF_AN_OPENED_AREA + (len(own) == PAGES_OF_AN_OPENED_AREA + 1)
            busiest = own[largest_first(sessions.views_per_page[own])[:shown]]
            is_apart[busiest] = True
            labels[place] += REMAINDER
            opened.append((labels[place], *(sessions.pages[page] for page in busiest.tolist())))
        grouped, apart = dict(zip(labels, areas.names, strict=True)), np.flatnonzero(is_apart)
        places = numbers.copy()
        for folder in (name for name in level.apart if name.endswith(ANY)):
            is_in = in_folder(sessions.pages, folder)
            places[is_in], grouped[folder] = len(labels), ""
            labels.append(folder)
        places[apart] = len(labels) + np.arange(len(apart))
        codes, names = coded([*labels, *(sessions.pages[page] for page in apart.tolist())])
        codes, names = without_unused(codes[places], names)
        labelled = replace(sessions, page_ids=codes[sessions.page_ids], pages=names)
        groups = {label: grouped[label] for label in labelled.pages if not sessions.has_page(label)}
        divided = frozenset(areas.names[number] for number in numbers[places != numbers].tolist())
        return cls(level, sessions, labelled, groups, divided, tuple(opened))

    def is_whole(self, label: str) -> bool:
        """Whether the label stands for all of its area."""
        return self.areas[label] not in self.divided

    @cached_property
    def starts(self) -> Ints:
        """The views that begin a step. Among areas, a step is a whole run with one label."""
        own = self.labelled
        is_start = np.ones(own.page_views, np.bool_)
        if self.level.name == "areas":
            is_start[1:] = own.page_ids[1:] != own.page_ids[:-1]
            is_start[own.offsets[:-1]] = True
        return np.flatnonzero(is_start)

    @cached_property
    def collapsed(self) -> Sessions:
        """With one view for each step, and `repeats` saying how many it stands for."""
        own = self.labelled
        if len(self.starts) == own.page_views:
            return own
        return own.keep_views(np.bincount(self.starts, minlength=own.page_views) > 0)

    @cached_property
    def repeats(self) -> Ints:
        return np.diff(self.starts, append=self.labelled.page_views)

    def pages_of(self, label: str) -> Ints:
        """The ids in `sessions` of a label's pages, the busiest first."""
        own = np.flatnonzero(self._label_ids == self.labelled.id_of(label))
        ranked: Ints = own[largest_first(self.sessions.views_per_page[own])]
        return ranked

    @cached_property
    def _label_ids(self) -> Ints:
        ids = np.empty(len(self.sessions.pages), np.int64)
        ids[self.sessions.page_ids] = self.labelled.page_ids
        return ids
