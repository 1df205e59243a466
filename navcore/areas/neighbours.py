"""Areas from what comes before and after pages, for sites whose names have no folders.

It is spectral clustering (Ng, Jordan and Weiss, 2002) of the graph of transitions.
"""

from collections.abc import Sequence

import numpy as np

from navcore.core.arrays import Floats, Ints, largest_first
from navcore.core.sessions import Sessions
from navcore.core.settings.areas import Area
from navcore.core.wording import AND_MORE, shortened

_POWER_STEPS, _RESTARTS, _ROUNDS, _MOST_FITTED = 25, 8, 30, 3000


def neighbour_areas(sessions: Sessions, among: Ints, most: int) -> list[Area]:
    """Groups of the pages `among`. One that no click joins to another of them is in none."""
    from scipy import sparse

    size, is_click = len(sessions.pages), np.diff(sessions.session_index) == 0
    sources, targets = sessions.page_ids[:-1], sessions.page_ids[1:]
    is_click &= sources != targets
    pairs = sources[is_click], targets[is_click]
    graph = sparse.csr_array((np.ones(len(pairs[0])), pairs), (size, size))
    graph = (graph + graph.T)[among][:, among]
    joined = np.flatnonzero(graph.sum(axis=1))
    if len(joined) < 2:
        return []
    graph, among = graph[joined][:, joined], among[joined]
    degrees, most = graph.sum(axis=1), min(most, len(joined))
    # The added degree keeps a few rare pages that only lead to each other from being an area.
    scale = sparse.diags_array((degrees + np.median(degrees)) ** -0.5)
    walk = scale @ graph @ scale
    rng = np.random.default_rng(0)
    basis = rng.standard_normal((len(among), min(most + 6, len(among))))
    for step in range(_POWER_STEPS):
        basis = basis + walk @ basis
        basis = basis if step % 4 else np.linalg.qr(basis)[0]
    points = basis @ np.linalg.eigh(basis.T @ (walk @ basis))[1][:, -most:]
    points /= np.linalg.norm(points, axis=1, keepdims=True) + 1e-12
    views = sessions.views_per_page[among]
    labels = _k_means(points, views, most, rng)
    order = largest_first(views)
    groups = (among[order[labels[order] == label]] for label in range(most))
    return [_named([sessions.pages[page] for page in group]) for group in groups if len(group)]


def _k_means(points: Floats, weights: Ints, k: int, rng: "np.random.Generator") -> Ints:
    """On the unit sphere. The busiest pages place the centres, and the best start wins."""
    fitted = largest_first(weights)[:_MOST_FITTED]
    own, shares = points[fitted], weights[fitted] / weights[fitted].sum()

    def fit() -> Floats:
        centres = own[[rng.choice(len(own), p=shares)]]
        while len(centres) < k:
            odds = shares * (1 - (own @ centres.T).max(axis=1)).clip(1e-12)
            centres = np.vstack([centres, own[rng.choice(len(own), p=odds / odds.sum())]])
        for _ in range(_ROUNDS):
            centres = (np.eye(k)[(own @ centres.T).argmax(axis=1)].T * shares) @ own
            centres /= np.linalg.norm(centres, axis=1, keepdims=True) + 1e-12
        return centres

    best = max((fit() for _ in range(_RESTARTS)), key=lambda c: shares @ (own @ c.T).max(axis=1))
    labels: Ints = (points @ best.T).argmax(axis=1)
    return labels


def _named(pages: Sequence[str]) -> Area:
    """After its busiest pages, which come first."""
    busiest = ", ".join(shortened(page, 30) for page in pages[:2]) + AND_MORE * (len(pages) > 2)
    return Area(name=busiest if len(pages) > 1 else pages[0], pages=tuple(pages))
