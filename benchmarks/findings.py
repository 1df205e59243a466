"""How well findings recover faults that were planted in simulated shops, and how fast."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np

import navcore
from benchmarks.measuring import best_time, public, seconds, table
from benchmarks.shops import DAYS, FIRST_DAY, GOAL, STEPS, Fault, Shop, goals_in
from navcore.findings.model import Finding

_SIZES = (0, 10, 20, 35, 50, 100, 200, 10**6)


class Trial(NamedTuple):
    true_loss: int
    # The step and the segment, and also both dates within two days.
    is_placed: bool
    is_right: bool
    # None where it was not placed.
    is_covered: bool | None
    findings: int


def faults_in(sessions: navcore.Sessions) -> list[Finding]:
    """A surge is told as what it is, and is no alarm."""
    return [one for one in navcore.Project(sessions, goal=GOAL).findings() if one.kind != "traffic"]


def raises_an_alarm(seed: int) -> bool:
    return bool(faults_in(Shop(seed, bursts=seed % 3).sessions()))


def trial(seed: int) -> Trial:
    shop, fault = Shop(seed, bursts=seed % 3), Fault.drawn(np.random.default_rng(seed), DAYS)
    sessions = shop.sessions(fault)
    loss, found = goals_in(shop.sessions()) - goals_in(sessions), faults_in(sessions)
    truth = fault.page, fault.device and {"device": fault.device}
    first = found[0] if found and (found[0].page, found[0].segment) == truth else None
    if not (first and first.first_day and first.goals_lost):
        return Trial(loss, False, False, None, len(found))
    days = first.first_day, first.last_day or FIRST_DAY + timedelta(DAYS - 1)
    is_dated = all(
        abs((one - other).days) <= 2 for one, other in zip(days, fault.days, strict=True)
    )
    return Trial(
        loss, True, is_dated, first.goals_lost.low <= loss <= first.goals_lost.high, len(found)
    )


def power_against_size(folder: Path) -> None:
    trials = [trial(seed) for seed in range(10_000, 11_000)]

    def row(name: str, own: list[Trial]) -> list[str]:
        covered = [one.is_covered for one in own if one.is_covered is not None]
        shares = (
            [t.is_placed for t in own],
            [t.is_right for t in own],
            covered,
            [t.findings > 1 for t in own],
        )
        return [
            name,
            str(len(own)),
            *(f"{np.mean(share):.1%}" if share else "" for share in shares),
        ]

    def rows() -> Iterator[list[str]]:
        for low, high in itertools.pairwise(_SIZES):
            name = f"{low} to {high - 1}" if high < _SIZES[-1] else f"{low} or more"
            yield row(name, [one for one in trials if low <= one.true_loss < high])
        yield row("All of 50 or more", [one for one in trials if one.true_loss >= 50])

    table(
        [
            "Goals lost",
            "Shops",
            "Step and segment",
            "Dates too",
            "Interval holds the loss",
            "A second finding",
        ],
        rows(),
    )
    print(
        f"{sum(map(raises_an_alarm, range(20_000, 20_500)))} of 500 quiet shops raise an alarm.\n"
    )


def what_if_against_simulation(folder: Path) -> None:
    def row(page: str, rate: float) -> list[str]:
        errors, covered = [], []
        for shop in map(Shop, range(100)):
            then = navcore.Project(shop.sessions(), goal=GOAL).what_if(page, exit_rate=rate).then
            truth = goals_in(shop.sessions(exit_rates={page: rate}))
            errors.append(then.estimate / truth - 1)
            covered.append(then.low <= truth <= then.high)
        return [
            page,
            f"{rate:.0%}",
            f"{np.mean(errors):+.1%}",
            f"{np.abs(errors).max():.1%}",
            f"{np.mean(covered):.0%}",
        ]

    columns = ["Page", "New exit rate", "Mean error", "Largest error", "Interval holds it"]
    table(columns, (row(page, rate) for page in STEPS[:3] for rate in (0.05, 0.5)))


def on_a_million_sessions(folder: Path) -> None:
    year = Shop(0, days=365, per_day=2740).sessions(Fault("/payment", "mobile", 200, 210, 0.5))

    def row(name: str, sessions: navcore.Sessions) -> list[str]:
        taken = best_time(lambda: navcore.Project(replace(sessions)).findings())
        return [name, f"{len(sessions):,}", seconds(taken)]

    table(
        ["Data", "Sessions", "Findings"],
        [row("A simulated year", year), row("MSNBC", public("MSNBC"))],
    )
