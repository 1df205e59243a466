"""One row of the task table."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from navcore.core.arrays import Floats
from navcore.core.outcomes import success_of
from navcore.core.stats import Share
from navcore.core.wording import duration, listed, percent
from navcore.studies.attempts import Attempts


@dataclass(frozen=True)
class Measures:
    """Time, extra clicks and lostness are of the successful attempts. None is not known."""

    attempts: int
    # Among the attempts whose outcome is known.
    success: Share
    # Those that never come back to a page.
    directness: Share
    median_seconds: float | None
    extra_clicks: float | None
    backtracks: float
    # The commonest, and its share of all attempts.
    first_click: str
    first_click_share: Share
    # The first clicks that lead closer to a target. It takes an intended route or the links.
    correct_first_click: Share | None
    lostness: float | None

    @classmethod
    def of(cls, attempts: Attempts) -> "Measures":
        firsts = Counter(sorted(filter(None, attempts.first_clicks)))
        first, count = firsts.most_common(1)[0] if firsts else ("", 0)
        correct = None
        if attempts.yardstick in ("intended route", "shortest by links"):
            is_correct = attempts.of_each(lambda p: len(p) > 1 and attempts.leads_closer(*p[:2]))
            correct = Share.of(is_correct > 0)
        return cls(
            len(attempts),
            success_of(attempts.outcomes),
            Share.of(attempts.backtracks == 0),
            _of_the_known(np.median, attempts.seconds[attempts.done]),
            _of_the_known(np.mean, attempts.extra_clicks),
            float(attempts.backtracks.mean()),
            first,
            Share(count, len(attempts)),
            correct,
            _of_the_known(np.mean, attempts.lostness),
        )

    @property
    def unknown(self) -> int:
        return self.attempts - self.success.total

    @property
    def text(self) -> str:
        """Those beside success, in a sentence."""
        parts = [f"{percent(self.directness.value)} of the attempts never go back"]
        if self.median_seconds is not None:
            parts.append(f"the median time is {duration(self.median_seconds)}")
        if self.extra_clicks is not None:
            parts.append(f"the mean is {self.extra_clicks:.1f} extra clicks")
            parts.append(f"the mean lostness is {self.lostness:.2f}")
        return f"{listed(parts)}."

    def to_dict(self) -> dict[str, Any]:
        rates = (self.success.value, *self.success.interval) if self.success.total else [None] * 3
        return {
            "attempts": self.attempts,
            "succeeded": self.success.hits,
            "failed": self.success.total - self.success.hits,
            "unknown": self.unknown,
            **dict(zip(("success", "success_low", "success_high"), rates, strict=True)),
            "directness": self.directness.value,
            "median_seconds": self.median_seconds,
            "extra_clicks": self.extra_clicks,
            "backtracks": self.backtracks,
            "first_click": self.first_click,
            "first_click_share": self.first_click_share.value,
            "correct_first_click": self.correct_first_click and self.correct_first_click.value,
            "lostness": self.lostness,
        }


def _of_the_known(summary: Callable[[Floats], Any], values: Floats) -> float | None:
    known = values[~np.isnan(values)]
    return float(summary(known)) if len(known) else None
