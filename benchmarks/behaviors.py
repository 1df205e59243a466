"""Canonical behaviors, beside cvxpy with SCS and beside FasterPAM, and as kinds of visit."""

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
from navcore.canonical.agreement import adjusted_rand_index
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


def halves_agree(project: navcore.Project, seed: int | None, *, same_areas: bool) -> float:
    """Behaviors are found in each half, and label every session. Without a seed, by time.

    Returns the adjusted Rand index of the two labellings.
    """
    sessions = project.sessions.select(project.sessions.lengths > 1)
    order = np.arange(len(sessions))
    order = order if seed is None else np.random.default_rng(seed).permutation(order)
    labellings = []
    for half in np.array_split(order, 2):
        defined = project.areas().defined if same_areas else ()
        group = navcore.load(sessions.select(np.sort(half)), defined=defined).behaviors()
        labels = {path: str(group.classify(path)[0]) for path in set(sessions)}
        labellings.append([labels[path] for path in sessions])
    return adjusted_rand_index(*labellings)


def least_focus(project: navcore.Project) -> float:
    """For the worst behavior: how much of its sessions, on average, lies in its own areas."""
    group, areas = project.changed(level="areas").behaviors(), project.areas()
    shares = [
        np.mean(
            [
                np.mean([areas.area_of(page) in behavior.pages for page in path])
                for path in project.selected.select(group.members(behavior.label))
            ]
        )
        for behavior in group.behaviors
    ]
    return float(min(shares))


def kinds_of_visit(folder: Path) -> None:
    def row(file: str) -> list[str]:
        project = navcore.load(PUBLIC_DATA / file)
        group, pages = project.behaviors(), project.changed(level="pages").behaviors()
        halves = (
            [halves_agree(project, seed, same_areas=same) for seed in (None, *range(10))]
            for same in (True, False)
        )
        return [
            file,
            f"{len(pages.behaviors)} explain {pages.coverage:.0%}",
            f"{len(group.behaviors)} explain {group.coverage:.0%}",
            f"{group.behaviors[0].share:.0%}",
            f"{least_focus(project):.0%}",
            *(f"{by_time:.2f}, {np.mean(at_random):.2f}" for by_time, *at_random in halves),
        ]

    titles = ["Data", "Pages", "Areas", "Largest", "Least focus", "Halves, same areas"]
    table([*titles, "Halves, own areas"], map(row, ("nasa_19950801.tsv", "nasa-july-slices.log")))
