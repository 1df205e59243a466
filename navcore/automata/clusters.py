"""The clusters of pages that Alergia and the HPA form."""

from dataclasses import dataclass

from navcore.automata.automaton import Automaton
from navcore.automata.naming import StateNames
from navcore.core.arrays import heaviest, largest_first, row_numbers, sum_by
from navcore.core.result import Listing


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
