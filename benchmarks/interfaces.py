"""Every feature through the Python API and the command line, on inputs of several shapes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import navcore
from benchmarks import traffic
from benchmarks.dashboard import NAVCORE
from benchmarks.measuring import PUBLIC_DATA, PUBLIC_FILES, best_time, ratio, run, seconds, table
from navcore.samples import SHOP

# Sessions, pages and mean length.
_SHAPES = {
    "10 pages": (300_000, 10, 4),
    "50,000 pages": (300_000, 50_000, 4),
    "Sessions of 1,000 views": (1200, 500, 1000),
}


def large_inputs(folder: Path) -> dict[str, Path]:
    """A file for each kind of large data: real, with many pages, and with long sessions."""
    files = {"MSNBC": PUBLIC_DATA / PUBLIC_FILES["MSNBC"][0]}
    for name in ("50,000 pages", "Sessions of 1,000 views"):
        files[name] = folder / f"sessions-{len(files)}.txt"
        _simulate(files[name], *_SHAPES[name])
    return files


def _simulate(file: Path, count: int, pages: int, length: int) -> navcore.Sessions:
    sessions = traffic.sessions(count, pages, length, seed=7)
    file.write_text("\n".join(map(" ".join, sessions)))
    return sessions


def python_api(folder: Path) -> None:
    file = folder / "sessions.txt"
    features: dict[str, Callable[[navcore.Sessions], object]] = {
        "load": lambda _: navcore.load(file),
        "learn": navcore.learn,
        "evaluate": navcore.evaluate,
        "canonical_behaviors": navcore.canonical_behaviors,
        "make_report": lambda sessions: navcore.make_report(sessions, goal=sessions.pages[0]),
    }

    def on_a_copy(
        feature: Callable[[navcore.Sessions], object], sessions: navcore.Sessions
    ) -> object:
        """So that nothing computed earlier is reused."""
        return feature(replace(sessions))

    def times(count: int, pages: int, length: int) -> list[float]:
        sessions = _simulate(file, count, pages, length)
        return [
            best_time(partial(on_a_copy, feature, sessions), repeats=2)
            for feature in features.values()
        ]

    def row(name: str) -> list[str]:
        count, *shape = _SHAPES[name]
        pairs = zip(times(count, *shape), times(count // 10, *shape), strict=True)
        return [name, *(f"{seconds(large)} ({ratio(large, small)})" for large, small in pairs)]

    table(["1.2M views (against a tenth)", *(f"`{name}`" for name in features)], map(row, _SHAPES))


def path_questions(folder: Path) -> None:
    """Each on a new project, so that nothing computed earlier is reused."""
    questions: dict[str, Callable[[navcore.Project, tuple[str, ...]], object]] = {
        "`areas`": lambda project, _: project.areas(),
        "`map`": lambda project, _: project.map(),
        "`pages`": lambda project, _: project.pages(),
        "`where`, three steps": lambda project, top: project.where(saw=top[:3]),
        "`funnel`, four steps": lambda project, top: project.funnel(top[:4]),
        "`compare_segments`": lambda project, top: project.compare_segments(
            project.where(started=top[0]).settings.segment
        ),
    }

    def row(name: str, file: Path) -> list[str]:
        sessions = navcore.load(file).sessions
        top = sessions.pages_by_traffic

        def ask(question: Callable[[navcore.Project, tuple[str, ...]], object]) -> None:
            question(navcore.load(replace(sessions)), top)

        return [name, *(seconds(best_time(partial(ask, own))) for own in questions.values())]

    table(["Data", *questions], (row(*named) for named in large_inputs(folder).items()))


def command_line(folder: Path) -> None:
    inputs = {"The shop": SHOP.path} | large_inputs(folder)
    commands = ("sessions", "learn", "evaluate", "sweep", "canonical", "report")
    rows = (
        [
            name,
            *(seconds(run([*NAVCORE, command, path], repeats=2).seconds) for command in commands),
        ]
        for name, path in inputs.items()
    )
    table(["Whole process", *(f"`{command}`" for command in commands)], rows)
