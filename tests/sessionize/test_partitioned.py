"""By way of the disk, and on a cluster, the sessions are those of one process in memory."""

import gzip
import os
import signal

import pytest
from distributed import LocalCluster
from ingest.test_formats import FILES

import navcore
from benchmarks.simulated_browser_scores import simulated_log
from navcore import InputError, Settings
from navcore.ingest.io.source import Source
from navcore.ingest.read import read_sources
from navcore.samples import SHOP
from navcore.sessionize import partitioned, rules
from navcore.sessionize.partitioned import load_partitioned
from navcore.sessionize.pipeline import sessionize


@pytest.fixture(scope="module")
def rotated(tmp_path_factory):
    """The shop's log as twelve files that overlap."""
    folder = tmp_path_factory.mktemp("logs [2025]")
    lines = gzip.decompress(SHOP.path.read_bytes()).splitlines(keepends=True)
    size = len(lines) // 12 + 1
    for number in range(12):
        (folder / f"access.{number:02}.log").write_bytes(
            b"".join(lines[number * size : (number + 1) * size + 3])
        )
    return folder


def sources_in(folder):
    return [
        Source.from_path(file) for file in sorted(folder.iterdir()) if file.name != "expected.json"
    ]


def test_folders_patterns_and_partitions_give_the_same(rotated, shop, tmp_path, monkeypatch):
    in_memory = navcore.load(rotated)
    assert (in_memory.sessions, in_memory.ledger.dropped["duplicate"]) == (shop.sessions, 33)
    monkeypatch.chdir(rotated)
    monkeypatch.setattr(partitioned, "IN_MEMORY_BYTES", 0)
    on_disk = navcore.load("access.*.log", scratch=tmp_path)
    assert (on_disk.sessions, on_disk.ledger, on_disk.notes) == (
        in_memory.sessions,
        in_memory.ledger,
        in_memory.notes,
    )
    assert list(tmp_path.iterdir()) == []


def test_every_format_can_be_partitioned(tmp_path):
    uploads = []
    for number, content in enumerate(FILES.values()):
        (tmp_path / str(number)).write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        uploads.append([Source.from_path(tmp_path / str(number))])
    for sources in uploads:
        expected = sessionize(read_sources(sources, Settings().input), Settings().sessions)
        assert load_partitioned(sources, Settings(), partitions=3).sessions == expected.sessions


def test_a_cut_off_file_or_an_interrupt_leaves_no_temporary_file(rotated, tmp_path):
    def interrupt(share, activity):
        if share > 0.1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load_partitioned(sources_in(rotated), Settings(), scratch=tmp_path, progress=interrupt)
    with pytest.raises(InputError, match="cut off"):
        load_partitioned(
            [*sources_in(rotated), Source("cut.gz", SHOP.path.read_bytes()[:99_999])],
            Settings(),
            scratch=tmp_path,
        )
    assert list(tmp_path.iterdir()) == []


def test_a_cluster_that_loses_a_worker_gives_the_same_sessions(rotated, shop, tmp_path):
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        victims = [next(iter(cluster.workers.values())).process.process]
        lost = []

        def kill_one(share, activity):
            if share > 0.05 and victims:
                lost.append(victims.pop())
                os.kill(lost[0].pid, signal.SIGKILL)

        loaded = navcore.load(
            rotated, scheduler=cluster.scheduler_address, scratch=tmp_path, progress=kill_one
        )
        assert lost[0].exitcode == -signal.SIGKILL
    assert loaded.sessions == shop.sessions
    assert list(tmp_path.iterdir()) == []


def test_every_rule_gives_the_same_in_partitions_and_threads(tmp_path, monkeypatch):
    path = tmp_path / "simulated.log"
    path.write_text(simulated_log(seed=3, people=600, robots=200).text)
    records = read_sources([Source.from_path(path)], Settings().input)
    whole = sessionize(records, Settings().sessions)
    assert {"prefetch", "rotating agent", "scanner", "referrer spam"} <= {*whole.ledger.dropped}
    monkeypatch.setattr(rules, "SHARED_FROM", 0)
    for other in (
        sessionize(records, Settings().sessions),
        load_partitioned([Source.from_path(path)], Settings(), partitions=7),
    ):
        assert (other.sessions, other.ledger) == (whole.sessions, whole.ledger)
        assert other.sessions.seen_before.tolist() == whole.sessions.seen_before.tolist()
