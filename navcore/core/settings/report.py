"""The settings of the report, with the views that are pinned to it."""

from datetime import date, time
from typing import Annotated, Literal, get_args

from msgspec import Meta

from navcore.core.settings.analysis import AutomatonSettings, CanonicalSettings, EvaluationSettings
from navcore.core.settings.areas import LevelName
from navcore.core.settings.section import Section
from navcore.core.settings.segments import SegmentSettings

ReportSection = Literal["findings", "map", "behaviors", "links", "trust", "ledger", "settings"]
REPORT_SECTIONS: tuple[ReportSection, ...] = get_args(ReportSection)
ViewName = Literal[
    "map",
    "flows",
    "patterns",
    "pages",
    "compare",
    "compare_periods",
    "funnel",
    "trend",
    "what_if",
    "broken",
    "study",
    "compare_sides",
    "behaviors",
    "arrivals",
    "transitions",
    "evaluate",
    "suggested_links",
]
Steps = Annotated[int, Meta(ge=0, le=20)]


class View(Section, frozen=True, omit_defaults=True):
    """One result: the method of `Project` that `view` names, with the keys that it needs."""

    view: ViewName
    page: str = ""
    level: LevelName | Literal["states"] = "auto"
    opened: tuple[str, ...] = ()
    boxes: int = 0
    times: bool = False
    before: Steps = 2
    after: Steps = 3
    steps: tuple[str, ...] = ()
    any_order: bool = False
    # An attribute and its values, or without one the names of saved segments.
    by: str = ""
    values: tuple[str, ...] = ()
    day: date = date.min
    # Below 0, the page is skipped or the segment raised.
    exit_rate: Annotated[float, Meta(ge=-1, le=1)] = -1.0
    group: int = 0


class Pin(View, frozen=True):
    """A view in the report, with the settings that it was pinned under."""

    note: str = ""
    segment: SegmentSettings = SegmentSettings()
    automaton: AutomatonSettings = AutomatonSettings()
    evaluation: EvaluationSettings = EvaluationSettings()
    canonical: CanonicalSettings = CanonicalSettings()


class ReportSettings(Section, frozen=True):
    title: str = "How people move through the site"
    notes: str = ""
    # A page or an action. Left empty, it is the one whose name shows it, if there is one.
    goal: str = ""
    # What one goal is worth. At 0, it is the mean of the values in the data.
    goal_value: Annotated[float, Meta(ge=0, le=1e12)] = 0.0
    sections: tuple[ReportSection, ...] = REPORT_SECTIONS
    # The report's own, so that exploring under [canonical] leaves it as it is.
    behaviors: CanonicalSettings = CanonicalSettings()
    # Sessions that start before this day and time, in UTC, are the baseline.
    since: date = date.min
    since_time: time = time.min
    pins: tuple[Pin, ...] = ()
    # Findings by their keys: those that come first, and those that are left out.
    first_findings: tuple[str, ...] = ()
    hidden_findings: tuple[str, ...] = ()
