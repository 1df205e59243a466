"""For every page, the pages that its visitors are heading for."""

from typing import TYPE_CHECKING

import numpy as np

from navcore.core.arrays import Bools, row_numbers
from navcore.core.counting import count_pairs
from navcore.core.sessions import Sessions

if TYPE_CHECKING:
    import pandas as pd

LINKS_PER_PAGE = 3
CLICKS_AHEAD = 3


def suggested_links(sessions: Sessions) -> "pd.DataFrame":
    """The pages most often reached within three clicks, before the visitor is back.

    Where far more views get there in the end than directly, a link would be a shortcut.
    """
    import pandas as pd

    ids, size = sessions.page_ids, len(sessions.pages)
    views_left = np.repeat(sessions.offsets[1:], sessions.lengths) - np.arange(len(ids)) - 1
    views = np.arange(len(ids))
    origins, goals = [], []
    for clicks in range(1, CLICKS_AHEAD + 1):
        views = views[views_left[views] >= clicks]
        views = views[ids[views + clicks] != ids[views]]
        is_new: Bools = np.ones(len(views), np.bool_)
        for earlier in range(1, clicks):
            is_new &= ids[views + clicks] != ids[views + earlier]
        origins.append(ids[views[is_new]])
        goals.append(ids[views[is_new] + clicks])
    table, places = count_pairs(np.concatenate(origins), np.concatenate(goals), (size, size))
    direct = np.bincount(places[: len(origins[0])], minlength=len(table.values))
    pages = row_numbers(table.offsets)
    order = np.lexsort((-direct, -table.values, pages))
    order = order[np.arange(len(order)) - table.offsets[pages] < LINKS_PER_PAGE]
    order = order[np.argsort(-sessions.views_per_page[pages[order]], kind="stable")]
    names, totals = np.array(sessions.pages, object), sessions.views_per_page[pages[order]]
    return pd.DataFrame(
        {
            "page": names[pages[order]],
            "views": totals,
            "link to": names[table.columns[order]],
            "within 3 clicks": table.values[order] / totals,
            "directly": direct[order] / totals,
        }
    )


def shortcuts(links: "pd.DataFrame", most: int) -> "pd.DataFrame":
    """The suggested links that many views would have used, and that few take directly."""
    indirect = links["within 3 clicks"] - links["directly"]
    saved = (indirect * links["views"])[(indirect >= 0.1) & (indirect > links["directly"])]
    return links.loc[saved[saved >= 20].nlargest(most).index]
