"""What every reader produces: events in common columns, and what it could not read."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from navcore.core.arrays import Ints
from navcore.core.errors import InputError
from navcore.ingest.plan import ReadPlan

# A reader gives `url` and those of the other columns that its format has.
#   url         text     the request target, page URL or event name
#   time        Int64    microseconds since 1970, UTC
#   visitor     UInt64   a hash; null where the record names no visitor
#   session     UInt64   a hash of the file's own session id
#   step0...    Float64  what orders the events of a session where time does not
#   status      Int16    as logged; 0 where a request got no answer
#   bytes       UInt32   the size of the response
#   value       Float64  what an event is worth
#   identity    UInt64   a hash of the event's own id
#   line        UInt64   a hash of the whole record, to find where rotated files overlap
#   is_asset, is_feed, is_download, is_frame, is_scripted, is_prefetch, is_robot
#               Boolean, true where the record itself says so
#   is_navigation, is_html   Boolean, null where the record does not say
#   outcome     Int8     a code of core.outcomes, the same in every row of an attempt
#   still_open, inserted   Boolean, in exported sessions
#   actions, errors        JSON text, in exported sessions
#   user        text     the account that a server logged; null where there is none
#   event       text     a named event; `url` is then the page on which it happened, if known
#   method, agent, referrer, host, address: text
# Session attributes follow as text columns whose names start with ATTRIBUTE, and the file's own
# ids as text columns whose names start with OWN_ID.
ATTRIBUTE, OWN_ID = "attribute:", "id:"
MOST_EXAMPLES = 5
# An event's `row` is its file's number times this, plus its place in the file.
ROWS_PER_FILE = 2**40
PAGE_VIEW_EVENT = (
    r"(?i)^(\[amplitude\] |\$mp_web_|\$)?((page|screen)[ _-]?view(ed)?|page|screen|viewed page|"
    r"loaded a page)$"
)
# Beside a page column these mean a view too. On their own, they are events like any other.
_VIEW_EVENT = r"(?i)^(view|page[ _-]?(load|visit))$"


class NoVisitsError(InputError):
    """The file is no record of visits. Among others, it is passed over as being `kind`."""

    def __init__(self, message: str, kind: str = "") -> None:
        super().__init__(message)
        self.kind = kind


class MisfitError(InputError):
    """The settings name a column or a log format that the file does not have."""


@dataclass(frozen=True)
class Batch:
    """The events of a file, of a piece of one, or of several small ones that were read as one.

    In the last case, both tables have a column `file` that counts from 0.
    """

    events: pl.DataFrame
    # The `text` of each record that could not be read.
    unreadable: pl.DataFrame = field(default_factory=pl.DataFrame)

    @classmethod
    def joined(cls, pieces: Sequence["Batch"]) -> "Batch":
        return cls(
            pl.concat((piece.events for piece in pieces), how="diagonal", rechunk=True),
            pl.concat((piece.unreadable for piece in pieces), how="diagonal"),
        )


@dataclass(frozen=True, eq=False)
class Inventory:
    """What is known about the files, apart from their events."""

    # Those of the files that were passed over come last.
    plans: tuple[ReadPlan, ...] = ()
    # Every record that the readers met, the unreadable ones included.
    read: int = 0
    unreadable: int = 0
    unreadable_examples: tuple[str, ...] = ()
    # The `row` of each event that another file holds too.
    repeated_rows: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    # For each file, the time of its first record, or 0.
    first_times: tuple[int, ...] = ()
    # Whether the records have both pages and events that mark a page view.
    marks_page_views: bool = False

    @property
    def ready_made(self) -> bool:
        return self.plans[0].ready_made

    @property
    def in_click_order(self) -> bool:
        return all(plan.in_click_order for plan in self.plans)

    @property
    def ignores_case(self) -> bool:
        return all(plan.ignores_case or plan.passed_over for plan in self.plans)

    def is_repeat(self) -> pl.Expr:
        """True for the events that another file holds too."""
        if not len(self.repeated_rows):
            return pl.col("row") < 0
        return pl.col("row").is_in(pl.Series(self.repeated_rows).implode())


@dataclass(frozen=True)
class Records:
    """The events of all files, in file order, with text stored as categories."""

    events: pl.DataFrame
    inventory: Inventory


def is_view_event(names: pl.Series) -> pl.Series:
    return names.str.contains(f"{PAGE_VIEW_EVENT}|{_VIEW_EVENT}|^$")
