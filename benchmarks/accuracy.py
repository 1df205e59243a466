"""Recall and MRR on a fixed split of the public data."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import navcore
from benchmarks.measuring import public, table
from navcore.prediction.metrics import Score


def reference_split(
    sessions: navcore.Sessions, first: int = 0
) -> tuple[navcore.Sessions, navcore.Sessions]:
    """Every third of 150,000 sessions tests. The first 12,000 with a next page are scored."""
    numbers = np.arange(first, min(len(sessions), first + 150_000))
    tested = numbers[numbers % 3 == 2]
    return sessions.select(numbers[numbers % 3 != 2]), sessions.select(
        tested[sessions.lengths[tested] > 1][:12_000]
    )


def on_the_reference_split(folder: Path) -> None:
    splits = {name: reference_split(public(name)) for name in ("MSWeb", "MSNBC", "NASA")}
    splits["MSNBC, the next 150,000"] = reference_split(public("MSNBC"), 150_000)

    def cell(score: Score) -> str:
        return " / ".join(
            f"{value:.3f}"[1:] for value in (score.recall[0], score.recall[3], score.mrr)
        )

    def rows() -> Iterator[list[str]]:
        last = [navcore.evaluate(train, test=test) for train, test in splits.values()]
        for model in last[0].scores:
            yield [f"`{model}`", *(cell(result.scores[model]) for result in last)]
        every = [
            navcore.evaluate(
                train, test=test, models=("variable-order", "recommender"), protocol="every-step"
            )
            for train, test in splits.values()
        ]
        for model in every[0].scores:
            yield [f"`{model}`, every step", *(cell(result.scores[model]) for result in every)]

    table(["recall@1 / recall@4 / MRR", *splits], rows())
