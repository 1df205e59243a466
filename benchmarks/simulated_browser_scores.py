"""How near the sessions come to what the simulated people did."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import polars as pl

from benchmarks.measuring import table
from benchmarks.simulated_browser import Client, Log, add_people
from benchmarks.simulated_browser_robots import add_robots
from navcore import Settings
from navcore.ingest.io.source import Source
from navcore.ingest.read import read_sources
from navcore.ingest.records import ATTRIBUTE, Records
from navcore.sessionize.pipeline import sessionize


def simulated_log(seed: int, people: int = 4000, robots: int = 1000, days: int = 14) -> Log:
    log = Log(random.Random(seed))
    add_people(log, people, days)
    add_robots(log, robots, days)
    return log


def found_paths(log: Log, **rules: Any) -> dict[Client, list[tuple[str, ...]]]:
    """Sessions know no visitors, so each record gets its client as an attribute."""
    settings = Settings()
    records = read_sources([Source("simulated.log", log.text.encode())], settings.input)
    client = pl.format("{} {}", "address", "agent").cast(records.events.schema["agent"])
    events = records.events.with_columns(client.alias(f"{ATTRIBUTE}client"))
    sessions = sessionize(
        Records(events, records.inventory), settings.sessions.changed(**rules)
    ).sessions
    paths = defaultdict(list)
    for text, path in zip(sessions.attributes["client"].texts(), sessions, strict=True):
        address, _, agent = text.partition(" ")
        paths[address, agent].append(path)
    return dict(paths)


def _transitions(paths: Iterable[tuple[Client, Iterable[str]]]) -> Counter[tuple[Client, str, str]]:
    """A reload is no transition."""
    return Counter(
        (client, *pair)
        for client, path in paths
        for pair in pairwise(page for page, _ in groupby(path))
    )


def scores(log: Log, **rules: Any) -> dict[str, float]:
    """A transition counts only if it is found for the visitor who made it."""
    found = found_paths(log, **rules)
    reported = _transitions((client, path) for client in found for path in found[client])
    made = _transitions((visit.client, visit.pages) for visit in log.visits)
    traceable = _transitions((visit.client, visit.pages[: visit.traceable]) for visit in log.visits)
    people = {visit.client for visit in log.visits}
    return {
        "True transitions recovered": (reported & made).total() / made.total(),
        "The same, up to each visit's last click": (reported & traceable).total()
        / traceable.total(),
        "Reported transitions that are true": (reported & made).total() / reported.total(),
        "People kept": len(people & found.keys()) / len(people),
        "Robots dropped": len(log.robots.keys() - found.keys()) / len(log.robots),
    }


def against_the_true_paths(folder: Path) -> None:
    results = [scores(simulated_log(seed)) for seed in range(1, 6)]
    rows = (
        (name, *(f"{pick(result[name] for result in results):.1%}" for pick in (min, max)))
        for name in results[0]
    )
    table(["Five simulated logs", "Lowest", "Highest"], rows)
