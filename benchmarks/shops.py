"""Simulated shops with a weekly rhythm, noisy days, bursts of poor traffic and one planted fault.

Each session's random draws are fixed, so running it again without the fault gives the true loss.
"""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from navcore import Sessions
from navcore.core.arrays import Floats, Ints, offsets_of
from navcore.core.sessions import Attribute

FIRST_DAY, DAYS = date(2025, 1, 6), 112
GOAL = "/thanks"
STEPS = ("/product", "/cart", "/address", "/payment")
DEVICES, CHANNELS = ("desktop", "mobile", "tablet"), ("direct", "email", "search", "social")
# The weights of the next pages, for those who do not leave.
_SITE: dict[str, tuple[float, dict[str, float]]] = {
    "/": (0.25, {"/category": 5, "/search": 3, "/blog": 1}),
    "/address": (0.15, {"/payment": 9, "/cart": 1}),
    "/blog": (0.6, {"/": 1, "/category": 1, "/product": 1}),
    "/cart": (0.25, {"/address": 7, "/category": 2, "/help": 1}),
    "/category": (0.2, {"/product": 8, "/": 1, "/search": 1}),
    "/help": (0.4, {"/cart": 2, "/": 1}),
    "/payment": (0.1, {GOAL: 1}),
    "/product": (0.3, {"/cart": 5, "/category": 3, "/product": 2}),
    "/search": (0.25, {"/product": 8, "/search": 1}),
    GOAL: (0.9, {"/": 1}),
}
PAGES = tuple(_SITE)
_ENTRIES = {"/": 5, "/category": 2, "/product": 2, "/blog": 1}
_LONGEST = 40


@dataclass(frozen=True)
class Fault:
    page: str
    # None for everyone.
    device: str | None
    first: int
    end: int
    # The share of those who would have gone on that leave instead.
    severity: float

    @classmethod
    def drawn(cls, rng: np.random.Generator, days: int) -> "Fault":
        length = int(rng.integers(3, 22))
        first = int(rng.integers(7, days - length + 1))
        end = days if rng.random() < 0.15 and first > days // 2 else first + length
        device = (None, None, "mobile", "desktop")[rng.integers(4)]
        return cls(STEPS[rng.integers(len(STEPS))], device, first, end, rng.uniform(0.25, 0.8))

    @property
    def days(self) -> tuple[date, date]:
        return FIRST_DAY + timedelta(self.first), FIRST_DAY + timedelta(self.end - 1)


class Shop:
    def __init__(self, seed: int, days: int = DAYS, per_day: int = 240, bursts: int = 1) -> None:
        rng = np.random.default_rng(seed)
        is_weekend = np.arange(days) % 7 >= 5
        volumes = per_day * np.where(is_weekend, 1.3, 0.88) * rng.lognormal(0, 0.12, days)
        day = np.repeat(np.arange(days), rng.poisson(volumes))
        channel = rng.choice(len(CHANNELS), len(day), p=[0.35, 0.1, 0.4, 0.15])
        keenness = np.array([0.2, 0.3, 0, -0.4])[channel]
        for _ in range(bursts):
            first, length = rng.integers(days - 10), rng.integers(2, 10)
            extra = np.repeat(np.arange(first, first + length), int(per_day * rng.uniform(0.4, 2)))
            day, channel = np.append(day, extra), np.append(channel, np.full(len(extra), 3))
            keenness = np.append(keenness, np.full(len(extra), rng.uniform(-1.5, -0.4)))
        self._day, self._channel, self._seed = day, channel, rng.integers(2**32)
        self._device = rng.choice(len(DEVICES), len(day), p=[0.48, 0.44, 0.08])
        # On the log-odds of staying: one shift for each day, and one for each page on each day.
        self._keenness = keenness + (rng.normal(0, 0.06, days) - 0.1 * is_weekend)[day]
        self._noise = rng.normal(0, 0.1, (days, len(PAGES)))
        self._seconds = day * 86_400 + rng.integers(80_000, size=len(day))

    def sessions(
        self, fault: Fault | None = None, exit_rates: dict[str, float] | None = None
    ) -> Sessions:
        """`exit_rates` fix those of some pages, for all visitors."""
        rng, count = np.random.default_rng(self._seed), len(self._day)
        exits = np.array([_SITE[page][0] for page in PAGES])
        onward = np.array([_cumulative(_SITE[page][1]) for page in PAGES])
        walking, pages = np.arange(count), np.searchsorted(_cumulative(_ENTRIES), rng.random(count))
        views = []
        for _ in range(_LONGEST):
            views.append((walking, pages))
            day, draws = self._day[walking], rng.random((2, count), np.float32)[:, walking]
            odds = (1 / exits[pages] - 1) * np.exp(
                self._keenness[walking] + self._noise[day, pages]
            )
            staying = odds / (1 + odds)
            for page, rate in (exit_rates or {}).items():
                staying[pages == PAGES.index(page)] = 1 - rate
            if fault:
                is_hit = (
                    (pages == PAGES.index(fault.page)) & (day >= fault.first) & (day < fault.end)
                )
                if fault.device:
                    is_hit &= self._device[walking] == DEVICES.index(fault.device)
                staying *= 1 - fault.severity * is_hit
            goes_on = draws[0] < staying
            walking, pages = (
                walking[goes_on],
                (onward[pages] < draws[1, :, None]).sum(axis=1)[goes_on],
            )
        return self._assembled(*(np.concatenate(column) for column in zip(*views, strict=True)))

    def _assembled(self, owners: Ints, pages: Ints) -> Sessions:
        order, offsets = np.argsort(owners, kind="stable"), offsets_of(np.bincount(owners))
        owners, start = owners[order], (FIRST_DAY - date(1970, 1, 1)).days * 86_400
        seconds = start + self._seconds[owners] + 20 * (np.arange(len(owners)) - offsets[owners])
        attributes = {
            "device": Attribute(self._device.astype(np.int32), DEVICES),
            "source": Attribute(self._channel.astype(np.int32), CHANNELS),
        }
        return Sessions(pages[order].astype(np.int32), offsets, PAGES, seconds * 10**6, attributes)


def goals_in(sessions: Sessions) -> int:
    return int(sessions.containing(GOAL).sum())


def _cumulative(weights: dict[str, float] | dict[str, int]) -> Floats:
    totals = np.cumsum([weights.get(page, 0) for page in PAGES], dtype=np.float64)
    shares: Floats = totals / totals[-1]
    return shares
