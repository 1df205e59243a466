"""How often a planted wrong turn is found, and how often one is found where there is none."""

import random
from pathlib import Path

import navcore
from benchmarks.measuring import table

PLANTED = ("menu 1", "page 1.2")


def simulated_task(seed: int, attempts: int, harm: str = "") -> navcore.Sessions:
    """People pass a menu and one of its pages. Anywhere, a fifth fail and a tenth turn back.

    Those who fail also wander on for longer. With `harm`, nine in ten who take the planted click
    "fail" or "turn back".
    """
    rng, paths, outcomes = random.Random(seed), [], []
    for _ in range(attempts):
        menu, fails = rng.choices("123", (3, 1, 1))[0], rng.random() < 0.2
        path = ["home", f"menu {menu}", f"page {menu}.{(page := rng.randrange(3))}"]
        is_harmed = bool(harm) and tuple(path[1:]) == PLANTED and rng.random() < 0.9
        if rng.random() < 0.1 or (is_harmed and harm == "turn back"):
            path += [f"menu {menu}", f"page {menu}.{(page + 1) % 3}"]
        path += rng.sample([f"list {n}" for n in range(6)], 4 if fails else 1)
        paths.append(path)
        outcomes.append("no" if fails or (is_harmed and harm == "fail") else "yes")
    return navcore.Sessions.from_paths(paths, {"task": ["task"] * attempts, "success": outcomes})


def turns_found(seed: int, attempts: int, harm: str = "") -> set[tuple[str, str]]:
    (task,) = navcore.load(simulated_task(seed, attempts, harm)).study().tasks
    return {(turn.page, turn.to) for turn in task.turns.clear}


def wrong_turns(folder: Path) -> None:
    def row(attempts: int) -> list[str]:
        runs = {
            harm: [turns_found(seed, attempts, harm) for seed in range(200)]
            for harm in ("fail", "turn back", "")
        }
        planted = runs["fail"] + runs["turn back"]
        return [
            str(attempts),
            *(
                f"{sum(PLANTED in found for found in runs[harm]) / 200:.0%}"
                for harm in ("fail", "turn back")
            ),
            f"{sum(bool(found - {PLANTED}) for found in planted) / 400:.1%}",
            f"{sum(map(bool, runs[''])) / 200:.1%}",
        ]

    titles = ["Attempts", "Found, people fail", "Found, people turn back", "Another is named too"]
    table([*titles, "One is named where there is none"], map(row, (12, 24, 50, 100, 400)))
