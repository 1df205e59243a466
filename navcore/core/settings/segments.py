"""Which sessions are analysed: by their days, their attributes and their paths."""

from collections.abc import Callable
from datetime import date
from typing import Annotated, Self

from msgspec import Meta

from navcore.core.settings.analysis import AutomatonSettings, CanonicalSettings
from navcore.core.settings.areas import Level
from navcore.core.settings.section import Section
from navcore.core.settings.sessions import Text
from navcore.core.wording import NOT_GIVEN, clicks_away, listed


class Rule(Section, frozen=True, tag_field="rule"):
    """A condition on a session's path. A step is a page, an area or an action."""

    negated: bool = False

    @property
    def steps_named(self) -> tuple[str, ...]:
        raise NotImplementedError

    def renamed(self, name_of: Callable[[str], str]) -> Self:
        """With other names for the steps that the user chose."""
        return self

    @property
    def text(self) -> str:
        verb, rest = self._words()
        return f"does not {verb} {rest}" if self.negated else f"{verb}s {rest}"

    def _words(self) -> tuple[str, str]:
        raise NotImplementedError


class _OneStep(Rule, frozen=True, kw_only=True):
    step: Text

    @property
    def steps_named(self) -> tuple[str, ...]:
        return (self.step,)

    def renamed(self, name_of: Callable[[str], str]) -> Self:
        return self.changed(step=name_of(self.step))


class Started(_OneStep, frozen=True, tag="started"):
    def _words(self) -> tuple[str, str]:
        return "start", f"at {self.step}"


class Ended(_OneStep, frozen=True, tag="ended"):
    """A session that the log may have cut short ends nowhere."""

    def _words(self) -> tuple[str, str]:
        return "end", f"at {self.step}"


class Saw(Rule, frozen=True, kw_only=True, tag="saw"):
    """In this order. With `at_once`, nothing but repeats of a step comes between them."""

    steps: Annotated[tuple[Text, ...], Meta(min_length=1, max_length=20)]
    at_once: bool = False

    @property
    def steps_named(self) -> tuple[str, ...]:
        return self.steps

    def renamed(self, name_of: Callable[[str], str]) -> Self:
        return self.changed(steps=[*map(name_of, self.steps)])

    def _words(self) -> tuple[str, str]:
        return "see", (" and straight after it " if self.at_once else " and later ").join(
            self.steps
        )


class FlowStop(Section, frozen=True):
    """Where a session is, `step` clicks from the page: on one of `labels`, or on any other page."""

    step: Annotated[int, Meta(ge=-20, le=20)]
    labels: tuple[str, ...]
    is_other: bool = False

    @property
    def text(self) -> str:
        where = "other pages" if self.is_other else listed(self.labels, "or")
        return f"{where} {clicks_away(self.step)}"


class InFlow(Rule, frozen=True, kw_only=True, tag="flow"):
    """A stop or a band of the flows around a page or an area."""

    page: Text
    stops: tuple[FlowStop, ...]
    level: Level = Level(name="pages")

    @property
    def steps_named(self) -> tuple[str, ...]:
        return (self.page, *(label for stop in self.stops for label in stop.labels))

    def _words(self) -> tuple[str, str]:
        others = listed([stop.text for stop in self.stops if stop.step])
        return "see", self.page + f", with {others} it" * bool(others)


class OnMap(Rule, frozen=True, kw_only=True, tag="map"):
    """A box of a map, or an arrow between two. With `automaton`, the boxes are its states."""

    boxes: Annotated[tuple[Text, ...], Meta(min_length=1, max_length=2)]
    level: Level = Level(name="pages")
    automaton: tuple[AutomatonSettings, ...] = ()

    @property
    def steps_named(self) -> tuple[str, ...]:
        return self.boxes

    def _words(self) -> tuple[str, str]:
        return (
            ("visit", self.boxes[0])
            if len(self.boxes) == 1
            else ("move", "from {} to {}".format(*self.boxes))
        )


class Behaving(Rule, frozen=True, kw_only=True, tag="behavior"):
    """A card of the canonical behaviors. It keeps their paths, so later data is judged alike."""

    name: Text
    # The place in `paths` that the sessions lie nearest to, or why they lie near none.
    nearest: Annotated[int, Meta(ge=-3)]
    paths: tuple[Annotated[tuple[Text, ...], Meta(min_length=1)], ...]
    group: str = ""
    found_with: CanonicalSettings = CanonicalSettings()
    has_link_list: bool = False

    @property
    def steps_named(self) -> tuple[str, ...]:
        own = self.paths[self.nearest : self.nearest + 1] if self.nearest >= 0 else ()
        return tuple(step for path in own for step in path)

    def renamed(self, name_of: Callable[[str], str]) -> Self:
        return self.changed(paths=[[*map(name_of, path)] for path in self.paths])

    def _words(self) -> tuple[str, str]:
        return "belong", f'to "{self.name}"' + f" in {self.group}" * bool(self.group)


PathRule = Started | Ended | Saw | InFlow | OnMap | Behaving


class SegmentSettings(Section, frozen=True):
    """Days are in UTC, and both are included."""

    first_day: date = date.min
    last_day: date = date.max
    visits_page: str = ""
    has_action: str = ""
    # Pairs of an attribute and the values that it may have.
    attributes: tuple[tuple[str, tuple[str, ...]], ...] = ()
    # Each narrows the sessions that the keys above and the rules before it have left.
    paths: tuple[PathRule, ...] = ()

    def __and__(self, other: "SegmentSettings") -> "SegmentSettings":
        """The sessions that are in both."""
        seen = (Saw(steps=(step,)) for step in (other.visits_page, other.has_action) if step)
        return self.changed(
            first_day=max(self.first_day, other.first_day),
            last_day=min(self.last_day, other.last_day),
            attributes=[*dict.fromkeys(self.attributes + other.attributes)],
            paths=[*dict.fromkeys([*self.paths, *seen, *other.paths])],
        )

    @property
    def steps_named(self) -> tuple[str, ...]:
        own = filter(None, (self.visits_page, self.has_action))
        return (*own, *(step for rule in self.paths for step in rule.steps_named))

    @property
    def text(self) -> str:
        """Empty for all sessions."""
        parts = [
            f"{name} is {listed([value or NOT_GIVEN for value in values], 'or')}"
            for name, values in self.attributes
        ]
        parts += [f"from {self.first_day}"] * (self.first_day != date.min)
        parts += [f"until {self.last_day}"] * (self.last_day != date.max)
        parts += [f"visits {self.visits_page}"] * bool(self.visits_page)
        parts += [f"does {self.has_action}"] * bool(self.has_action)
        return ", ".join(parts + [rule.text for rule in self.paths])
