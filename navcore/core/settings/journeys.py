"""The funnels and segments that are kept by name."""

from datetime import date
from typing import Annotated

from msgspec import Meta

from navcore.core.settings.areas import check_distinct
from navcore.core.settings.section import Section
from navcore.core.settings.segments import SegmentSettings
from navcore.core.settings.sessions import Text

MOST_FUNNEL_STEPS = 20


class FunnelSettings(Section, frozen=True):
    # The last one is the funnel's goal.
    steps: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MOST_FUNNEL_STEPS)]
    # The one without a name is the funnel to its goal.
    name: str = ""
    any_order: bool = False


class NamedSegment(Section, frozen=True):
    name: Text
    segment: SegmentSettings


class JourneySettings(Section, frozen=True):
    funnels: tuple[FunnelSettings, ...] = ()
    segments: tuple[NamedSegment, ...] = ()
    # Where two periods are compared, the first day of the later one. The default finds it.
    dividing_day: date = date.min

    def __post_init__(self) -> None:
        check_distinct([funnel.name for funnel in self.funnels if funnel.name], "funnels")
        check_distinct([named.name for named in self.segments], "segments")
