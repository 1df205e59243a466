"""Canonical behaviors, beside cvxpy with SCS and beside FasterPAM."""

import time
from pathlib import Path

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

import navcore
from benchmarks.dashboard import NAVCORE
from benchmarks.measuring import (
    PUBLIC_DATA,
    PUBLIC_FILES,
    best_time,
    public,
    ratio,
    run,
    seconds,
    table,
)
from navcore.canonical.cut import canonical_cut
from navcore.canonical.measures import UnitCost
from navcore.core.distinct_paths import distinct_paths


def against_cvxpy(folder: Path) -> None:
    def row(size: int) -> list[str]:
        paths = distinct_paths(public("MSWeb")).paths.select(np.arange(size))
        similarities = UnitCost().similarities(paths, paths)
        ours = best_time(lambda: canonical_cut(similarities, 0.35))
        peer = ["", ""]
        if size <= 200:
            started = time.perf_counter()
            canonical_cut(similarities, 0.35, "cvxpy")
            spent = time.perf_counter() - started
            peer = [seconds(spent), ratio(spent, ours)]
        return [f"{size:,}", seconds(ours), *peer, f"{canonical_cut(similarities, 0.35).gap:.2%}"]

    table(
        ["Paths", "Low-rank", "cvxpy with SCS", "Ratio", "Below the certified bound"],
        map(row, (50, 200, 1000, 2000)),
    )


def against_fasterpam(folder: Path) -> None:
    import kmedoids

    def row(name: str) -> list[str]:
        everything = public(name)
        sessions = everything.select(np.flatnonzero(everything.lengths > 1)[:5000])

        def theirs() -> float:
            texts = ["".join(map(chr, sessions.ids(number))) for number in range(len(sessions))]
            distances = process.cdist(
                texts, texts, scorer=Levenshtein.normalized_distance, workers=-1
            )
            return float(kmedoids.fasterpam(distances, 10, random_state=0).loss) / len(sessions)

        def ours(chosen: navcore.Sessions = sessions) -> float:
            return navcore.canonical_behaviors(chosen, k=10, level="pages")[0].mean_distance

        times = best_time(theirs), best_time(ours)
        whole = ours(everything.select(np.arange(min(len(everything), 150_000))))
        return [
            name,
            f"{theirs():.4f}, {seconds(times[0])}",
            f"{ours():.4f}, {seconds(times[1])}",
            ratio(*times),
            f"{whole:.4f}",
        ]

    table(
        ["Data", "FasterPAM", "Cover", "Ratio", "Cover, up to 150,000 sessions"],
        map(row, ("MSWeb", "MSNBC", "NASA")),
    )
    usage = run(
        [
            *NAVCORE,
            "canonical",
            PUBLIC_DATA / PUBLIC_FILES["MSNBC"][0],
            "--out",
            folder / "labels.csv",
        ]
    )
    print(
        f"Labelling all of MSNBC into a file: {seconds(usage.seconds)}, {usage.megabytes:,.0f} "
        "MB.\n"
    )
