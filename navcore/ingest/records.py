"""What every reader produces: events in common columns, and a count of what it could not read."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from navcore.ingest.formats.field_names import PAGE_VIEW_EVENT, VIEW_EVENT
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
#   still_open, inserted   Boolean, in exported sessions
#   actions, errors        JSON text, in exported sessions
#   user        text     the account that a server logged; null where there is none
#   event       text     a named event; `url` is then the page on which it happened, if known
#   method, agent, referrer, host, address: text
# Session attributes follow as text columns whose names start with ATTRIBUTE.
ATTRIBUTE = "attribute:"
MOST_EXAMPLES = 5
# An event's `row` is its file's number times this, plus its place in the file.
ROWS_PER_FILE = 2**40


@dataclass(frozen=True)
class Layout:
    """How a file was understood."""

    format: str
    # True where the file already holds sessions, to which no rule applies.
    ready_made: bool = False
    in_click_order: bool = True
    ignores_case: bool = False
    # For a table: its first rows by column, and the column that plays each role.
    preview: dict[str, list[str | None]] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Batch:
    """The events of one file, or of one piece of it."""

    events: pl.DataFrame
    layout: Layout
    unreadable: int = 0
    examples: tuple[str, ...] = ()

    @classmethod
    def joined(cls, pieces: Sequence["Batch"]) -> "Batch":
        return cls(
            pl.concat((piece.events for piece in pieces), how="diagonal", rechunk=True),
            pieces[0].layout,
            sum(piece.unreadable for piece in pieces),
            tuple(line for piece in pieces for line in piece.examples)[:MOST_EXAMPLES],
        )

    def with_unreadable(self, lines: pl.Series) -> "Batch":
        examples = (*self.examples, *(line[:500] for line in lines.head(MOST_EXAMPLES)))
        return Batch(
            self.events, self.layout, self.unreadable + len(lines), examples[:MOST_EXAMPLES]
        )


@dataclass(frozen=True)
class Inventory:
    """What is known about the files, apart from their events."""

    layouts: tuple[Layout, ...]
    plans: tuple[ReadPlan, ...]
    # Every record that the readers met, the unreadable ones included.
    read: int
    unreadable: int
    unreadable_examples: tuple[str, ...]
    # For each file, how many of its first records also end another file.
    repeated_starts: tuple[int, ...]
    # For each file, the time of its first record, or 0.
    first_times: tuple[int, ...]
    # Whether the records have both pages and events that mark a page view.
    marks_page_views: bool

    @property
    def ready_made(self) -> bool:
        return self.layouts[0].ready_made

    @property
    def in_click_order(self) -> bool:
        return all(layout.in_click_order for layout in self.layouts)

    @property
    def ignores_case(self) -> bool:
        return all(layout.ignores_case for layout in self.layouts)

    def is_repeat(self) -> pl.Expr:
        """True for the events that another file holds too."""
        row = pl.col("row")
        starts = pl.lit(pl.Series(self.repeated_starts, dtype=pl.Int64))
        return row % ROWS_PER_FILE < starts.gather(row // ROWS_PER_FILE)


@dataclass(frozen=True)
class Records:
    """The events of all files, in file order, with text stored as categories."""

    events: pl.DataFrame
    inventory: Inventory


def is_view_event(names: pl.Series) -> pl.Series:
    return names.str.contains(f"{PAGE_VIEW_EVENT}|{VIEW_EVENT}|^$")
