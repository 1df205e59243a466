"""From files to sessions, beside DuckDB, GoAccess and Retentioneering."""

import gzip
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import navcore
from benchmarks import traffic
from benchmarks.dashboard import NAVCORE
from benchmarks.measuring import best_time, ratio, run, seconds, table
from navcore.core.counting import transition_counts

LINES = 2_000_000
SMALL_FILES = 3000
_QUERY = Path(__file__).with_name("sessions.sql")


def against_goaccess(folder: Path) -> None:
    requests, log = traffic.requests(LINES), folder / "log"

    def rows() -> Iterator[tuple[str, ...]]:
        for name, write in traffic.WRITERS.items():
            write(requests, log)
            os.sync()
            ours = run([*NAVCORE, "sessions", log], repeats=5 if name == "combined" else 2)
            if name == "combined":
                baseline = ours.seconds
                peer = run(
                    [
                        "goaccess",
                        log,
                        "--log-format=COMBINED",
                        "--no-progress",
                        "-o",
                        folder / "out.json",
                    ],
                    repeats=2,
                )
                yield (
                    "GoAccess, combined",
                    seconds(peer.seconds),
                    ratio(peer.seconds, baseline),
                    f"{peer.megabytes:,.0f} MB",
                )
            yield (
                f"Navcore, {name}",
                seconds(ours.seconds),
                ratio(ours.seconds, baseline),
                f"{ours.megabytes:,.0f} MB",
            )

    table(["2M records", "Time", "Against Navcore, combined", "Peak memory"], rows())


def against_retentioneering(folder: Path) -> None:
    os.environ["RETENTIONEERING_NO_TRACK"] = "1"
    import polars as pl
    from retentioneering import Eventstream

    traffic.WRITERS["Parquet"](traffic.requests(LINES), folder / "events")

    def row(kinds: int) -> tuple[str, ...]:
        name = pl.format("event_{}", pl.col("page").hash() % kinds)
        events = (
            pl.read_parquet(folder / "events")
            .select("user_id", "timestamp", event=name)
            .to_pandas()
        )

        def theirs() -> object:
            stream = Eventstream(events).split_sessions(timeout="30m")
            return stream.transition_graph_data("count", path_col="session_id")

        ours = best_time(lambda: transition_counts(navcore.load(events).sessions))
        peer = best_time(theirs)
        return f"{kinds:,}", seconds(peer), seconds(ours), ratio(peer, ours)

    table(["Kinds of event", "Retentioneering", "Navcore", "Ratio"], map(row, (50, 2000)))


def past_memory(folder: Path) -> None:
    def rows() -> Iterator[tuple[str, ...]]:
        logs, days = folder / "logs", 0
        logs.mkdir()
        for wanted in (3, 6, 30):
            for day in range(days, wanted):
                traffic.WRITERS["combined"](
                    traffic.requests(1_000_000, day), logs / f"access.{day:02}.log"
                )
            days = wanted
            os.sync()
            usage = run(
                [*NAVCORE, "sessions", logs, "--json", "--out", folder / "sessions.parquet"]
            )
            result = json.loads(usage.output)
            yield (
                f"{result['records']['read']:,}",
                f"{result['sessions']:,}",
                seconds(usage.seconds),
                f"{usage.megabytes:,.0f} MB",
            )

    table(["Lines", "Sessions", "Time", "Peak memory"], rows())


def against_duckdb(folder: Path) -> None:
    log = folder / "access.log"
    traffic.WRITERS["combined"](traffic.requests(LINES), log)
    os.sync()
    program = (
        "import sys, duckdb\n"
        "print(duckdb.execute(open(sys.argv[1]).read(), {'log': sys.argv[2]}).fetchall())"
    )
    peer = run([sys.executable, "-c", program, _QUERY, log], repeats=5)
    ours = run([*NAVCORE, "sessions", log], repeats=5)
    table(
        ["2M combined lines", "Time", "Against DuckDB", "Peak memory"],
        (
            (
                name,
                seconds(use.seconds),
                ratio(use.seconds, peer.seconds),
                f"{use.megabytes:,.0f} MB",
            )
            for name, use in (("DuckDB, a few rules", peer), ("Navcore, every rule", ours))
        ),
    )


def many_small_files(folder: Path) -> None:
    """Gzipped, as a load balancer or a CDN writes them."""
    requests = traffic.requests(SMALL_FILES * 100)

    def row(name: str) -> tuple[str, ...]:
        whole, parts = folder / f"{name}.gz", folder / name
        traffic.WRITERS[name](requests, whole)
        lines = whole.read_bytes().splitlines(keepends=True)
        whole.write_bytes(gzip.compress(b"".join(lines), 1))
        header = lines.pop(0) if lines[0].startswith(b"#") else b""
        parts.mkdir()
        for number in range(SMALL_FILES):
            start, end = (len(lines) * place // SMALL_FILES for place in (number, number + 1))
            content = header + b"".join(lines[start:end])
            (parts / f"{number:04}.log.gz").write_bytes(gzip.compress(content, 1))
        one, many = (run([*NAVCORE, "sessions", path], repeats=3) for path in (whole, parts))
        return name, seconds(one.seconds), seconds(many.seconds), ratio(many.seconds, one.seconds)

    table(
        ["300,000 lines", "One file", f"{SMALL_FILES:,} files", "Ratio"],
        map(row, ("AWS ALB", "combined", "IIS", "Caddy JSON")),
    )
