"""Tree plus merging, beside AALpy. Each learner runs in a process of its own,
for its peak memory.
"""

import math
import pickle
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import navcore
from benchmarks.measuring import Usage, best_time, public, ratio, run, seconds, table
from navcore.core.settings.models import MODEL_NAMES, AutomatonName

_GIVE_UP_SECONDS = 120


def against_aalpy(folder: Path) -> None:
    def measured(learner: str) -> Usage:
        usage = run(
            [sys.executable, "-m", "benchmarks.learning", learner, folder / "sessions"],
            cpu_limit=_GIVE_UP_SECONDS + 10,
        )
        return usage._replace(seconds=float(usage.output or math.inf))

    peers = {}

    def rows() -> Iterator[list[str]]:
        for name in ("MSWeb", "MSNBC", "FIFA"):
            (folder / "sessions").write_bytes(pickle.dumps(public(name)))
            peer = measured("aalpy")
            peers[name] = spent = min(peer.seconds, _GIVE_UP_SECONDS)
            over = "over " * (spent < peer.seconds)
            row = [name, f"{over}{seconds(spent)}, {peer.megabytes:,.0f} MB"]
            for ours in map(measured, ("alergia", "anchored")):
                row.append(
                    f"{seconds(ours.seconds)} ({over}{ratio(spent, ours.seconds)}), "
                    f"{ours.megabytes:,.0f} MB"
                )
            yield row

    table(["Data", "AALpy", "`alergia`", "`anchored`"], rows())
    everything = best_time(lambda: navcore.evaluate(public("MSWeb"), models=MODEL_NAMES))
    print(
        f"All nine models on MSWeb: {seconds(everything)}, {ratio(everything, peers['MSWeb'])} "
        "AALpy's time for one.\n"
    )


def other_learners(folder: Path) -> None:
    models: tuple[AutomatonName, ...] = ("alergia-proportions", "hpa", "hpa-proportions")

    def cell(name: str, model: AutomatonName) -> str:
        sessions = public(name)
        navcore.learn(sessions.select([0]), model=model)
        started = time.perf_counter()
        states = len(navcore.learn(sessions, model=model))
        return f"{seconds(time.perf_counter() - started)}, {states:,} states"

    names = ("MSWeb", "NASA", "MSNBC", "FIFA")
    table(
        ["Data", *(f"`{model}`" for model in models)],
        ([name, *(cell(name, model) for model in models)] for name in names),
    )


def _time_one(learner: str, sessions: navcore.Sessions) -> float:
    if learner != "aalpy":
        settings = navcore.Settings().changed(automaton={"model": learner})
        return best_time(lambda: navcore.learn(sessions, settings=settings), repeats=4)
    from aalpy.learning_algs.general_passive.GsmAlgorithms import run_Alergia_GSM

    paths = [["<start>", *path, "<end>"] for path in sessions]
    started = time.perf_counter()
    run_Alergia_GSM(paths, "mc", eps=0.05)
    return time.perf_counter() - started


if __name__ == "__main__":
    print(_time_one(sys.argv[1], pickle.loads(Path(sys.argv[2]).read_bytes())))
