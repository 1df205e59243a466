"""Timing calls and processes, and printing the figures as Markdown tables."""

import os
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import navcore

PUBLIC_DATA = Path(
    os.environ.get("NAVCORE_DATA", Path(__file__).resolve().parents[2] / "shared" / "data")
)
PUBLIC_FILES = {
    "MSWeb": ("anonymous-msweb.data", "anonymous-msweb.test"),
    "MSNBC": ("msnbc990928.zip",),
    "NASA": ("nasa-july-sessions.txt",),
    "FIFA": ("fifa-sessions.txt",),
}


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    output: str


@cache
def public(name: str) -> navcore.Sessions:
    return navcore.load(*(PUBLIC_DATA / file for file in PUBLIC_FILES[name])).sessions


def best_time(call: Callable[[], object], repeats: int = 3) -> float:
    """The best of a few calls, which also leaves out compilation. A slow call is not repeated."""
    times: list[float] = []
    while len(times) < repeats and (len(times) < 2 or sum(times) < 10):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return min(times)


def run(
    command: Sequence[str | Path],
    repeats: int = 1,
    cpu_limit: int | None = None,
    memory_limit: int | None = None,
    refusal: str = "",
) -> Usage:
    """The quickest run of a whole process. No output means that it met `cpu_limit` seconds.

    With `refusal`, the process must fail with these words.
    """

    import resource  # which Windows lacks, while the tests use the rest of this file

    def limit() -> None:
        if cpu_limit:
            resource.setrlimit(resource.RLIMIT_CPU, (cpu_limit, cpu_limit))
        if memory_limit:
            resource.setrlimit(resource.RLIMIT_DATA, (memory_limit, memory_limit))

    usages = []
    for _ in range(repeats):
        started = time.perf_counter()
        # GNU time is small, so the child's peak does not start from that of this large process.
        result = subprocess.run(
            ["/usr/bin/time", "-f", "%M", *command],
            capture_output=True,
            text=True,
            preexec_fn=limit,
            check=False,
        )
        excuse = refusal or ("signal" if cpu_limit else None)
        if (result.returncode or refusal) and not (excuse and excuse in result.stderr):
            raise RuntimeError(result.stderr)
        usages.append(
            Usage(
                time.perf_counter() - started, int(result.stderr.split()[-1]) / 1024, result.stdout
            )
        )
    return min(usages)


def seconds(value: float) -> str:
    return f"{value:.2g} s" if value < 10 else f"{value:.0f} s"


def ratio(slow: float, fast: float) -> str:
    return f"{slow / fast:.1f}x" if slow < 20 * fast else f"{slow / fast:,.0f}x"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
