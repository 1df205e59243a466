"""What is left of the records once the rules have run. It holds no address or agent."""

from dataclasses import dataclass, field
from typing import Literal

import msgspec
import numpy as np

from navcore.core.arrays import Floats
from navcore.core.ledger import Ledger
from navcore.core.sessions import Sessions
from navcore.ingest.plan import ReadPlan

# Events go through the rules, sequences are sessions already, and an export has final names too.
Kind = Literal["events", "sequences", "export"]
# Pairs of a script's path and a query parameter that chooses its page.
Routes = tuple[tuple[str, str], ...]


class PageNames(msgspec.Struct, frozen=True, kw_only=True):
    """What was learned about a site's URLs. Other data that is named by it gets the same pages."""

    keeps_sites: bool = False
    # On a server that ignores letter case, the commonest spelling of each path.
    spellings: tuple[str, ...] = ()
    # The folders whose id-like children are one page, and those where a year is one more id.
    id_parents: tuple[str, ...] = ()
    numbered_parents: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Dataset:
    # Their pages are still URLs. `page_names.name_pages` groups them.
    sessions: Sessions
    kind: Kind
    ledger: Ledger
    plans: tuple[ReadPlan, ...] = ()
    page_names: PageNames = field(default_factory=PageNames)
    routes: Routes = ()
    # What the analyst should know about the log before trusting the sessions.
    notes: tuple[str, ...] = ()
    # Seconds between a visitor's views. Empty where no timeout applies. They are not saved.
    gaps: Floats = field(default_factory=lambda: np.empty(0))

    @classmethod
    def of(cls, sessions: Sessions) -> "Dataset":
        """Sessions that were made elsewhere."""
        return cls(sessions, "export", Ledger(sessions.page_views, sessions.page_views, {}, 0))
