"""The account of every record."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from navcore.core.errors import InputError

# Each reason that a setting can switch off, in the order the rules are applied.
SWITCHES = {
    "duplicate": "drop_duplicates",
    "not a page view event": "drop_other_events",
    "not a GET request": "drop_other_methods",
    "asset": "drop_assets",
    "feed or API call": "drop_feeds",
    "prefetch": "drop_prefetches",
    "background request": "drop_background",
    "redirect": "drop_redirects",
    "error": "drop_errors",
    "named robot": "drop_named_robots",
    "read robots.txt": "drop_robots_txt_readers",
    "inhuman rate": "drop_inhuman_rates",
    "clockwork": "drop_clockwork",
    "rotating agent": "drop_rotating_agents",
    "scanner": "drop_scanners",
    "referrer spam": "drop_referrer_spam",
    "never loads an asset": "drop_assetless",
    "staff": "drop_staff",
}
ROBOTS = (
    *("named robot", "read robots.txt", "inhuman rate", "clockwork", "rotating agent", "scanner"),
    *("referrer spam", "never loads an asset"),
)
REASONS = ("no visitor", *SWITCHES, "excluded", "reload")
# The keys above are part of the JSON output. People read these instead.
_TITLES = {
    "inhuman rate": "robot that is too fast",
    "clockwork": "robot with fixed intervals",
    "read robots.txt": "robot that read robots.txt",
    "rotating agent": "robot that changes its agent",
    "never loads an asset": "robot that loads no assets",
    "excluded": "excluded by the settings",
}


def title_of(reason: str) -> str:
    return _TITLES.get(reason, reason)


@dataclass(frozen=True)
class Ledger:
    """The readers count `read`, and the rules must account for all of it.

    In ready-made sessions, a record is one page view.
    """

    read: int
    kept: int
    dropped: Mapping[str, int]
    unreadable: int
    # A few records for each reason. They hold raw URLs and agents, so they are never exported.
    examples: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False, compare=False)
    # Views that a referrer proves and no record shows. With `kept`, they are all the page views.
    inserted: int = 0

    def __add__(self, other: "Ledger") -> "Ledger":
        dropped = Counter(self.dropped) + Counter(other.dropped)
        return Ledger(
            self.read + other.read,
            self.kept + other.kept,
            {reason: dropped[reason] for reason in (*REASONS, *dropped) if dropped[reason]},
            self.unreadable + other.unreadable,
            {**self.examples, **other.examples},
            self.inserted + other.inserted,
        )

    def to_dict(self) -> dict[str, object]:
        names = ("read", "kept", "unreadable", "inserted")
        return {name: getattr(self, name) for name in names} | {"dropped": dict(self.dropped)}

    @property
    def losses(self) -> dict[str, int]:
        """Every way that records were lost, in the order it happened."""
        return {why: n for why, n in {"unreadable": self.unreadable, **self.dropped}.items() if n}


class NoPageViewError(InputError):
    """The files were read, and the rules dropped everything in them."""

    def __init__(self, ledger: Ledger) -> None:
        causes = ", ".join(
            f"{title_of(reason)} ({count:,})" for reason, count in ledger.losses.items()
        )
        super().__init__(f"No page view is left. Every record was dropped: {causes}.")
        self.ledger = ledger
