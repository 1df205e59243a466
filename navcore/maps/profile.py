"""One box of a map in detail."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from navcore.core.arrays import Ints, largest_first
from navcore.core.result import Result
from navcore.core.stats import Share
from navcore.core.wording import LEAVE, OTHER, START, STILL_OPEN, counted, percent
from navcore.maps.boxes import Boxes

if TYPE_CHECKING:
    import pandas as pd

_ROWS = 7


@dataclass(frozen=True, eq=False, repr=False)
class BoxProfile(Result):
    """Where the visits to a page, an area or a state came from and went. Shares are of them all."""

    name: str
    visits: int
    # The sessions that start here. It is 0 for every box but the start.
    starts: int
    exit_rate: Share | None
    # The likeliest next pages, the rest as one row, leaving, and the end of the log.
    next_pages: dict[str, Share]
    # The page viewed just before.
    ways_in: dict[str, Share]

    @classmethod
    def of(cls, boxes: Boxes, box: int) -> "BoxProfile":
        own, visits = boxes.paths.labelled, int(boxes.visits[box])
        counts = np.bincount(own.page_ids[boxes.before == box], minlength=1)
        endings = zip((LEAVE, STILL_OPEN), (int(n[box]) for n in boxes.endings), strict=True)
        before = own.pages_near(boxes.views_at(box), -1)
        return cls(
            boxes.name(box).name,
            visits,
            len(own) * (box == 0),
            boxes.exit_rate(box),
            _top(own.pages, counts, visits)
            | {label: Share(count, visits) for label, count in endings if count},
            _top((*own.pages, START), np.bincount(before), visits),
        )

    @property
    def sentence(self) -> str:
        if self.starts:
            back = self.visits - self.starts
            text = f"{counted(self.starts, 'session')} in all."
            return text + f" This state is also where {counted(back, 'view')} led." * bool(back)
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
