"""Choosing a segment by what sessions did, and keeping segments by name."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from navcore.core.arrays import Ints, largest_first
from navcore.core.errors import InputError
from navcore.core.settings.journeys import NamedSegment
from navcore.core.settings.segments import Ended, PathRule, Saw, SegmentSettings, Started
from navcore.core.wording import NOT_GIVEN, listed
from navcore.project.segments import members
from navcore.project.state import ProjectState


class Segments(ProjectState):
    def where(
        self,
        *rules: PathRule,
        started: str = "",
        ended: str = "",
        saw: str | Sequence[str] = (),
        at_once: bool = False,
        negated: bool = False,
    ) -> Self:
        """Narrow the segment by what sessions did. A step is a page, an area or an action.

        Args:
            rules: As a result gives them, such as `flows.rule_at(stop)`.
            started: The first step.
            ended: The last step.
            saw: A step, or several in this order.
            at_once: Whether the steps in `saw` must follow one another directly.
            negated: Whether to keep the sessions that did not, for each of the three.

        Returns:
            A new project. Raises InputError if no session would be left.

        >>> shop.where(saw=["/search", "/cart"]).where(saw="/checkout/*", negated=True).segment
        'sees /search and later /cart, does not see /checkout/*'
        """
        steps = (saw,) if isinstance(saw, str) else tuple(saw)
        typed: list[PathRule] = [
            *[Started(step=started, negated=negated)] * bool(started),
            *[Ended(step=ended, negated=negated)] * bool(ended),
            *[Saw(steps=steps, at_once=at_once, negated=negated)] * bool(steps),
        ]
        paths = dict.fromkeys([*self.settings.segment.paths, *rules, *typed])
        return self._with(settings=self.settings.with_keys(paths=list(paths)))

    @property
    def saved_segments(self) -> dict[str, SegmentSettings]:
        return {named.name: named.segment for named in self.settings.journeys.segments}

    def segment_sizes(self) -> dict[str, int]:
        """The sessions in each saved segment. One that cannot be had has none."""

        def size(name: str) -> int:
            try:
                return len(self.in_segment(name).selected)
            except InputError:
                return 0

        return {name: size(name) for name in self.saved_segments}

    def save_segment(self, name: str) -> Self:
        """Keep the present segment in the settings.

        Args:
            name: It replaces a saved segment of the same name.

        Returns:
            A new project.

        >>> list(shop.where(started="/sale").save_segment("From the sale").saved_segments)
        ['From the sale']
        """
        if not name.strip() or not self.settings.segment.text:
            raise InputError("To save a segment, narrow the sessions and give it a name.")
        return self._with_segments(self.saved_segments | {name.strip(): self.settings.segment})

    def forget_segment(self, name: str) -> Self:
        """A new project without this saved segment."""
        self._saved_segment(name)
        return self._with_segments({n: s for n, s in self.saved_segments.items() if n != name})

    def in_segment(self, name: str) -> Self:
        """Put a saved segment in place of the present one.

        Args:
            name: As in `saved_segments`, or "" for all sessions.

        Returns:
            A new project.

        >>> kept = shop.where(started="/sale").save_segment("From the sale").in_segment("")
        >>> kept.segment, kept.in_segment("From the sale").segment
        ('', 'starts at /sale')
        """
        segment = self._saved_segment(name) if name else SegmentSettings()
        return self._with(settings=self.settings.with_keys(segment=segment))

    def positions_of(self, *rules: PathRule) -> Ints:
        """Where the sessions that `where` would select are in `selected`."""
        return self._members(SegmentSettings(paths=rules))

    def values_of(self, attribute: str) -> list[str]:
        """An attribute's values in the segment, the commonest first. "" is unknown."""
        if attribute not in self.selected.attributes:
            names = listed(list(self.selected.attributes)) or "none"
            raise InputError(f"The sessions have no attribute {attribute}. They have: {names}.")
        found = self.selected.attributes[attribute]
        return [found.values[code] for code in largest_first(np.bincount(found.codes))]

    def _sides(self, by: str | Sequence[str]) -> list[tuple[str, SegmentSettings]]:
        """A named segment for each value of an attribute, or for each of some saved names."""
        if not isinstance(by, str):
            return [(name, self._saved_segment(name)) for name in by]
        return [
            (value or NOT_GIVEN, SegmentSettings(attributes=((by, (value,)),)))
            for value in (self.values_of(by) if by else ())
        ]

    def _members(self, segment: SegmentSettings) -> Ints:
        """The positions among the selected sessions of those in another segment."""
        return members(self.selected, self._segment(segment), self._areas, self._listed_links())

    def _saved_segment(self, name: str) -> SegmentSettings:
        if name not in self.saved_segments:
            names = listed(list(self.saved_segments)) or "none"
            raise InputError(f"No segment is saved as {name}. The settings have: {names}.")
        return self.saved_segments[name]

    def _with_segments(self, segments: dict[str, SegmentSettings]) -> Self:
        named = [NamedSegment(name=name, segment=segment) for name, segment in segments.items()]
        return self._with(settings=self.settings.with_keys(segments=named))
