"""Past a limit, on a full disk or at an interrupt: one message, and nothing left behind."""

import os
import signal
import subprocess
import sys
import time

import pytest
from helpers import load_texts, log_line, run_navcore

from benchmarks.limits import MEMORY_CAP, SMALL_FILES
from navcore import InputError
from navcore.ingest import read
from navcore.ingest.formats import sequences
from navcore.ingest.io import limits
from navcore.samples import SHOP
from navcore.sessionize import page_names

resource = pytest.importorskip("resource", reason="needs the limits and signals of POSIX")


def capped(kind, limit):
    return lambda: resource.setrlimit(kind, (limit, limit))


@pytest.mark.parametrize("name", SMALL_FILES)
def test_a_small_file_that_stands_for_a_huge_one_is_refused_within_a_memory_cap(name, tmp_path):
    write, words = SMALL_FILES[name]
    write(tmp_path / "input")
    # Each thread reserves memory, so the cap must not depend on the number of cores.
    threads = {"POLARS_MAX_THREADS": "2", "OPENBLAS_NUM_THREADS": "1"}
    result = run_navcore(
        "sessions",
        tmp_path / "input",
        preexec_fn=capped(resource.RLIMIT_DATA, MEMORY_CAP),
        env=os.environ | threads,
    )
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert words in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        lambda count: "".join(log_line(f"/{'x' * n}", n) for n in range(count)),
        lambda count: "user,page" + "\n1,/a" * count,
        lambda count: "/a " * count,
    ],
    ids=["log", "table", "sequences"],
)
def test_the_limit_on_records(text, monkeypatch):
    for module in (read, sequences, limits):
        monkeypatch.setattr(module, "MAX_RECORDS", 12)
    assert load_texts(text(12)).ledger.read == 12
    with pytest.raises(InputError, match=r"limit.* 12\b"):
        load_texts(text(13))


def test_the_limit_on_pages_applies_after_the_page_rules(monkeypatch):
    monkeypatch.setattr(page_names, "MAX_PAGES", 2)
    with pytest.raises(InputError, match="3 distinct pages, and the limit is 2"):
        load_texts("/a/x /a/y /b")
    assert load_texts("/a/x /a/y /b", section_depth=1).sessions.pages == ("/a", "/b")


def by_way_of_the_disk(folder, copies):
    program = "import navcore.sessionize.partitioned as p; p.IN_MEMORY_BYTES = 0\n"
    program += "import navcore.__main__"
    files = [folder / f"{number}.gz" for number in range(copies)]
    for file in files:
        file.write_bytes(SHOP.path.read_bytes())
    (folder / "work").mkdir()
    options = ["--scratch", folder / "work", "--out", folder / "work" / "sessions.csv"]
    return [sys.executable, "-c", program, "sessions", *files, *options]


def test_a_full_scratch_disk_is_named_and_cleared(tmp_path):
    result = subprocess.run(
        by_way_of_the_disk(tmp_path, 1),
        preexec_fn=capped(resource.RLIMIT_FSIZE, 10_000),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("navcore: Cannot keep temporary files")
    assert list((tmp_path / "work").iterdir()) == []


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_output_and_no_temporary_file(stop, tmp_path):
    with subprocess.Popen(
        by_way_of_the_disk(tmp_path, 60),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not list(tmp_path.glob("work/*/*")):
            time.sleep(0.01)
        process.send_signal(stop)
        output, errors = process.communicate()
    assert (process.returncode != 0, output, b"Traceback" in errors) == (True, b"", False)
    assert list((tmp_path / "work").iterdir()) == []
