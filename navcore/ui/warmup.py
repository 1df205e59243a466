"""Compiling the kernels in the background, while the first page is being read."""

import threading
from functools import cache


@cache
def start() -> None:
    threading.Thread(target=run_every_kernel, name="navcore-warmup", daemon=True).start()


def run_every_kernel() -> None:
    """In the order of the pages."""
    import navcore
    from navcore.automata.initial import initial_automaton
    from navcore.automata.learner import learn_from
    from navcore.automata.replay import reel
    from navcore.core.settings.analysis import AutomatonSettings

    sessions = navcore.Sessions.from_paths([["a", "b", "c"], ["a", "c"], ["b", "c", "a", "b"]] * 12)
    navcore.learn(sessions).next_pages(["a"])
    navcore.evaluate(sessions)
    navcore.canonical_behaviors(sessions)
    for settings in (AutomatonSettings(), AutomatonSettings(model="alergia")):
        reel(learn_from(initial_automaton(sessions, settings.model), settings), 0)
    navcore.canonical_behaviors(sessions, method="cut", cost="link")
