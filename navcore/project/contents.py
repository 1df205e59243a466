"""Everything that a project holds, apart from what can be computed from it."""

from dataclasses import dataclass
from typing import NamedTuple

from navcore.core.settings import Settings
from navcore.ingest.formats.side_tables import Coding
from navcore.project.data import Data

# These keys of [sessions] name pages. That needs no raw record, so they can always change.
NAMING_KEYS = ("group_ids", "page_rules", "section_depth", "actions_in_paths")


class CodingSheets(NamedTuple):
    name: str
    rows: tuple[Coding, ...]


@dataclass(frozen=True, eq=False)
class Contents:
    data: Data
    settings: Settings
    test_set: Data | None = None
    # Each link is a session of two pages.
    links: Data | None = None
    codings: CodingSheets | None = None
