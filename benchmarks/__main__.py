"""`python -m benchmarks [NAME...]` runs the named benchmarks, or all of them."""

import compileall
import sys
import tempfile
from pathlib import Path

import navcore
from benchmarks import (
    accuracy,
    behaviors,
    browser,
    findings,
    interfaces,
    learning,
    limits,
    reading,
    simulated_browser_scores,
    studies,
)

BENCHMARKS = {
    "logs": reading.against_goaccess,
    "duckdb": reading.against_duckdb,
    "small-files": reading.many_small_files,
    "events": reading.against_retentioneering,
    "large": reading.past_memory,
    "limits": limits.past_each_limit,
    "sessions": simulated_browser_scores.against_the_true_paths,
    "learning": learning.against_aalpy,
    "proportions": learning.other_learners,
    "accuracy": accuracy.on_the_reference_split,
    "small-sites": accuracy.on_small_sites,
    "cut": behaviors.against_cvxpy,
    "cover": behaviors.against_fasterpam,
    "kinds": behaviors.kinds_of_visit,
    "turns": studies.wrong_turns,
    "incidents": findings.power_against_size,
    "what-if": findings.what_if_against_simulation,
    "findings": findings.on_a_million_sessions,
    "api": interfaces.python_api,
    "paths": interfaces.path_questions,
    "commands": interfaces.command_line,
    "browser": browser.every_view,
    "controls": browser.every_control,
    "uploads": browser.memory_over_uploads,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
        sys.exit(
            f"No benchmark is called {', '.join(unknown)}. Choose from {', '.join(BENCHMARKS)}."
        )
    # As installing does, and as the peers are. A checkout may be set to keep no bytecode.
    compileall.compile_dir(Path(navcore.__file__).parent, quiet=1)
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"## {name}\n", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            BENCHMARKS[name](Path(folder))
