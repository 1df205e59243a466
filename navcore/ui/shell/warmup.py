"""Compiling the kernels in the background, while the first page is being read."""

import threading
from functools import cache


@cache
def start() -> None:
    threading.Thread(target=run_every_kernel, name="navcore-warmup", daemon=True).start()


def run_every_kernel() -> None:
    """In the order of the pages."""
    import navcore

    project = navcore.Project(
        navcore.Sessions.from_paths([["a", "b", "c"], ["a", "c"], ["b", "c", "a", "b"]] * 12)
    )
    project.automaton().next_pages(["a"])
    project.evaluate()
    project.behaviors()
    project.replay()
    project.changed(model="alergia").replay()
    project.canonical_behaviors(method="cut", cost="link")
