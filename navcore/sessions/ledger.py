"""The account of every record."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Ledger:
    """read = kept + dropped + unreadable. In ready-made sessions, a record is one page view."""

    kept: int
    dropped: Mapping[str, int]
    unreadable: int

    @property
    def read(self) -> int:
        return self.kept + sum(self.dropped.values()) + self.unreadable

    def outcomes(self) -> dict[str, int]:
        """Every outcome that occurs, with its count: kept first, then the largest."""
        lost = {**self.dropped, "unreadable": self.unreadable}
        ranked = sorted(lost.items(), key=lambda outcome: -outcome[1])
        return {"kept": self.kept} | {reason: count for reason, count in ranked if count}
