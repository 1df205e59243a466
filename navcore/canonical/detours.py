"""What makes a path circuitous."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from navcore.core.wording import counted

if TYPE_CHECKING:
    from navcore.canonical.links import Links


@dataclass(frozen=True)
class Detours:
    clicks: int
    # Returns to a page seen earlier, and those of them that undo the click just before.
    revisits: int
    backtracks: int
    fewest_clicks: int | None

    @classmethod
    def of(cls, path: Sequence[str], links: "Links") -> "Detours":
        moves = [page for step, page in enumerate(path) if step == 0 or page != path[step - 1]]
        backtracks = sum(page == earlier for page, earlier in zip(moves[2:], moves, strict=False))
        fewest = links.fewest_clicks(path[0], path[-1])
        return cls(len(moves) - 1, len(moves) - len(set(moves)), backtracks, fewest)

    @property
    def reasons(self) -> list[str]:
        """Why the path is circuitous. Empty if it is not."""
        reasons = []
        if self.backtracks:
            reasons.append(counted(self.backtracks, "backtrack"))
        if self.revisits > self.backtracks:
            reasons.append(counted(self.revisits, "revisit"))
        if self.fewest_clicks and self.clicks >= max(
            2 * self.fewest_clicks, self.fewest_clicks + 3
        ):
            reasons.append(f"{self.clicks} clicks where {self.fewest_clicks} would do")
        return reasons
