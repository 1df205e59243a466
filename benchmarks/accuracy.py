"""Recall and MRR on a fixed split of the public data."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

import navcore
from benchmarks.measuring import PUBLIC_DATA, public, table
from navcore.prediction.counting_models import AutomatonModel
from navcore.prediction.evaluation import Evaluation
from navcore.prediction.metrics import Score, score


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

    def rows() -> Iterator[list[str]]:
        last = [navcore.evaluate(train, test=test) for train, test in splits.values()]
        for model in last[0].scores:
            yield [f"`{model}`", *(_cell(result.scores[model]) for result in last)]
        every = [
            navcore.evaluate(
                train, test=test, models=("variable-order", "recommender"), protocol="every-step"
            )
            for train, test in splits.values()
        ]
        for model in every[0].scores:
            yield [f"`{model}`, every step", *(_cell(result.scores[model]) for result in every)]

    table(["recall@1 / recall@4 / MRR", *splits], rows())


def on_small_sites(folder: Path) -> None:
    """The default split by time. The last row leaves the automaton only its states."""
    files = ("nasa_19950801.tsv", "nasa-july-slices.log")
    results = [navcore.evaluate(PUBLIC_DATA / file, protocol="every-step") for file in files]

    def without_related_pages(result: Evaluation) -> Score:
        train = result.split.train
        automaton = replace(navcore.learn(train), uses_related_pages=False)
        return score(AutomatonModel(train, automaton), result.cases, result.options)

    rows = [
        [f"`{model}`", *(_cell(result.scores[model]) for result in results)]
        for model in results[0].scores
    ]
    rows.append(
        ["`anchored`, without related pages", *(_cell(without_related_pages(r)) for r in results)]
    )
    titles = (f"`{file}`, {len(r.cases):,} cases" for file, r in zip(files, results, strict=True))
    table(["recall@1 / recall@4 / MRR", *titles], rows)


def _cell(result: Score) -> str:
    figures = result.recall[0], result.recall[3], result.mrr
    return " / ".join(f"{value:.3f}"[1:] for value in figures)
