"""One state in detail, and the clusters of pages that Alergia and the HPA form."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from navcore.automata.automaton import Automaton
from navcore.automata.naming import StateNames
from navcore.core.arrays import Ints, heaviest, largest_first, row_numbers, sum_by
from navcore.core.result import Listing, Result
from navcore.core.sessions import Sessions
from navcore.core.stats import Share
from navcore.core.wording import LEAVE, OTHER, START, STILL_OPEN, counted, percent

if TYPE_CHECKING:
    import pandas as pd

_ROWS = 7


@dataclass(frozen=True, eq=False, repr=False)
class StateProfile(Result):
    """Where a state's visits came from and went. Every share is of all of them."""

    name: str
    visits: int
    exit_rate: Share | None
    # The likeliest next pages, the rest as one row, leaving, and the end of the log.
    next_pages: dict[str, Share]
    # The page viewed just before.
    ways_in: dict[str, Share]

    @classmethod
    def of(
        cls, automaton: Automaton, names: StateNames, sessions: Sessions, states: Ints, state: int
    ) -> "StateProfile":
        """`states` are those that the views of the training `sessions` lead to."""
        visits, edges = int(automaton.visits[state]), automaton.edges_of(state)
        counts = sum_by(automaton.edge_pages[edges], automaton.edge_counts[edges], 0)
        still_open = int(automaton.open_ends[state])
        endings = {LEAVE: int(automaton.ends[state]) - still_open, STILL_OPEN: still_open}
        before = sessions.pages_near(np.flatnonzero(states == state), -1)
        return cls(
            names[state],
            visits,
            automaton.exit_rate(state),
            _top(automaton.pages, counts, visits)
            | {label: Share(count, visits) for label, count in endings.items() if count},
            _top((*sessions.pages, START), np.bincount(before), visits),
        )

    @property
    def sentence(self) -> str:
        if not self.ways_in:
            return f"{counted(self.visits, 'session')} in all."
        still_open = self.next_pages.get(STILL_OPEN)
        cut_short = (
            f" The log ends after {percent(still_open.value)} of them, which may have gone on."
            if still_open
            else ""
        )
        if self.exit_rate is None:
            return f"The exit rate of these {counted(self.visits, 'view')} is unknown.{cut_short}"
        low, high = self.exit_rate.interval
        return (
            f"Of {counted(self.visits, 'view')}, {percent(self.exit_rate.value)} leave the site "
            f"here (95% interval: {low:.1%} to {high:.1%}).{cut_short}"
        )

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        sides = {"next": self.next_pages, "before": self.ways_in}
        rows = [
            (side, page, share.hits, share.value)
            for side, shares in sides.items()
            for page, share in shares.items()
        ]
        return pd.DataFrame(rows, columns=["side", "page", "count", "share"])


def _top(names: tuple[str, ...], counts: Ints, total: int) -> dict[str, Share]:
    order = largest_first(counts)[: min(_ROWS, np.count_nonzero(counts))]
    shares = {names[row]: Share(int(counts[row]), total) for row in order}
    rest = int(counts.sum() - counts[order].sum())
    return shares | ({OTHER: Share(rest, total)} if rest else {})


@dataclass(frozen=True)
class Cluster:
    state: int
    pages: tuple[str, ...]
    views: int
    # The share of those pages' views that lead into the state.
    purity: float


def page_clusters(automaton: Automaton) -> list[Cluster]:
    """Pages grouped by the state that most of their views lead to: busiest group first."""
    entering, size = automaton.entering, len(automaton.pages)
    cells = heaviest(entering.columns, entering.values, size)
    home, at_home = row_numbers(entering.offsets)[cells], entering.values[cells]
    views = sum_by(automaton.edge_pages, automaton.edge_counts, size)
    members: dict[int, list[int]] = {}
    for page in largest_first(views).tolist():
        members.setdefault(int(home[page]), []).append(page)
    clusters = [
        Cluster(
            state,
            tuple(automaton.pages[page] for page in pages),
            int(views[pages].sum()),
            float(at_home[pages].sum() / views[pages].sum()),
        )
        for state, pages in members.items()
        if len(pages) > 1
    ]
    return sorted(clusters, key=lambda cluster: -cluster.views)


def clusters_listing(automaton: Automaton, names: StateNames) -> Listing:
    import pandas as pd

    clusters = page_clusters(automaton)
    rows = [(names[c.state], len(c.pages), c.views, c.purity, ", ".join(c.pages)) for c in clusters]
    return Listing(
        "Each page is listed with the state that most of its views lead to; purity is the share "
        "that do. Rare pages all fall into the first state for lack of data, so its cluster says "
        "little."
        if clusters
        else "No state takes in more than one page.",
        pd.DataFrame(rows, columns=["state", "size", "views", "purity", "pages"]),
    )
