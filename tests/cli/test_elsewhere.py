"""Running where little can be written, and on a terminal."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import navcore
from benchmarks.dashboard import NAVCORE
from navcore.core.progress import COMPILING
from navcore.samples import TABLE_1

resource = pytest.importorskip("resource", reason="needs the limits and terminals of POSIX")
ONE_KERNEL = (
    "import numpy, navcore.core.kernels.counting as k; "
    "print(k.__file__, k.occurrences(numpy.array([1, 1], 'i4'), 2))"
)


def python(program, **options):
    command = [sys.executable, "-B", "-c", program]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def test_kernels_run_where_no_cache_folder_can_be_made(tmp_path):
    """Files stand in the way of the folders, since permissions do not stop root."""
    core = Path(navcore.__file__).parent / "core"
    copy = tmp_path / "navcore" / "core"
    shutil.copytree(core, copy, ignore=shutil.ignore_patterns("__pycache__"))
    for blocker in (
        copy.parent / "__init__.py",
        copy / "kernels" / "__pycache__",
        tmp_path / "home",
    ):
        blocker.touch()
    folders = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(tmp_path / "home"))
    result = python(ONE_KERNEL, cwd=tmp_path, env=os.environ | folders)
    assert (result.stdout, result.stderr) == (f"{copy / 'kernels/counting.py'} [0. 2.]\n", "")


def test_the_users_cache_folder_gives_no_old_kernel_after_an_upgrade(tmp_path):
    (site := tmp_path / "site").mkdir()
    (site / "__pycache__").touch()
    head = "from navcore.core.compiled import *\n"
    (site / "outer.py").write_text(f"{head}from inner import g\n@kernel\ndef f(): return g()")
    folders = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "NUMBA_CACHE_DIR": ""}
    for release in ("1", "2"):
        (site / "inner.py").write_text(f"{head}@inner_kernel\ndef g(): return {release}")
        program = f"import sys; sys.path.append({str(site)!r}); import outer; print(outer.f())"
        assert python(program, env=os.environ | folders).stdout == f"{release}\n"
        assert list(tmp_path.rglob("*.nbc"))


def test_a_failed_cache_write_costs_nothing_but_time(tmp_path):
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    for size in (2000, resource.RLIM_INFINITY):
        limit = f"import resource as r; r.setrlimit(r.RLIMIT_FSIZE, ({size}, {size})); "
        result = python(limit + ONE_KERNEL, env=env)
        assert (result.stdout.endswith("[0. 2.]\n"), result.stderr) == (True, "")
        assert bool(list(tmp_path.rglob("*.nbc"))) == (size != 2000)


@pytest.mark.parametrize("arguments", [["sessions", TABLE_1.path], ["--help"]])
def test_a_full_standard_output_gets_one_line(arguments, tmp_path):
    with (tmp_path / "out").open("w") as out:
        result = subprocess.run(
            [*NAVCORE, *arguments],
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
            env=os.environ | {"PYTHONUNBUFFERED": ""},
        )
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "File too large" in result.stderr


def test_a_terminal_is_told_of_compiling(tmp_path):
    screen, terminal = os.openpty()
    program = f"from navcore.cli.terminal import *\nwith progress_bar(): {ONE_KERNEL}"
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "TERM": "xterm", "COLUMNS": "200"}
    shown = b""
    with subprocess.Popen([sys.executable, "-c", program], stderr=terminal, env=env):
        os.close(terminal)
        with suppress(OSError):  # which is how Linux tells of the end
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert COMPILING in shown.decode()


def test_the_helpers_of_the_tests_load_without_posix():
    modules = "benchmarks.accuracy, benchmarks.findings, benchmarks.dashboard, navcore.cli"
    hide = "import sys, signal; sys.modules['resource'] = None; del signal.SIGHUP"
    result = python(f"{hide}; import {modules}", cwd=Path(__file__).parents[2])
    assert result.stderr == ""
