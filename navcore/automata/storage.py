"""An automaton as versioned JSON, which loads back equal, and as DOT or a table of transitions."""

from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from navcore.automata.automaton import Automaton
from navcore.automata.model_file import Envelope, ModelFile
from navcore.automata.naming import StateNames
from navcore.automata.transitions import transitions_frame
from navcore.core.arrays import offsets_of, sum_by
from navcore.core.errors import InputError
from navcore.core.output import table_csv, write_file
from navcore.core.settings.analysis import AutomatonSettings
from navcore.core.wording import counted, percent

SUFFIXES = (".json", ".dot", ".csv")
# Version 2 holds the same fields, and smooths with related pages.
VERSION = 2
_Number = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]


class _Transitions(msgspec.Struct):
    source: list[_Number]
    page: list[_Number]
    target: list[_Number]
    count: list[_Number]


class _Saved(Envelope):
    settings: AutomatonSettings
    pages: tuple[str, ...]
    initial_states: int
    ends: list[_Number]
    transitions: _Transitions
    # Left out, no session was still open.
    open_ends: list[_Number] = msgspec.field(default_factory=list)


def save_automaton(automaton: Automaton, path: str | Path) -> None:
    """Write an automaton to a file.

    Args:
        automaton: As `learn` returns it.
        path: Ends in .json (to load again), .dot (for Graphviz) or .csv (the transitions).

    >>> navcore.save_automaton(navcore.learn(shop), "model.dot")
    """
    write_file(path, export_automaton(automaton, Path(path).suffix.lower()))


def export_automaton(automaton: Automaton, suffix: str) -> bytes:
    if suffix == ".json":
        return _json(automaton)
    if suffix == ".dot":
        return _dot(automaton).encode()
    if suffix == ".csv":
        return table_csv(transitions_frame(automaton))
    raise InputError(f"An automaton can be saved as {', '.join(SUFFIXES)}.")


def load_automaton(path: str | Path) -> Automaton:
    """Read an automaton that was saved as JSON.

    Args:
        path: The file.

    Returns:
        An automaton equal to the one that was saved.

    >>> navcore.save_automaton(navcore.learn(shop), "model.json")
    >>> navcore.load_automaton("model.json") == navcore.learn(shop)
    True
    """
    return automaton_from(ModelFile.read(path))


def automaton_from(file: ModelFile) -> Automaton:
    automaton = _consistent(file.decoded(_Saved, "automaton", VERSION))
    if automaton is None:
        raise file.damaged("its states and transitions do not fit together")
    return automaton


def _json(automaton: Automaton) -> bytes:
    transitions = _Transitions(
        automaton.edge_sources.tolist(),
        automaton.edge_pages.tolist(),
        automaton.edge_targets.tolist(),
        automaton.edge_counts.tolist(),
    )
    return msgspec.json.encode(
        _Saved(
            "navcore-automaton",
            VERSION if automaton.uses_related_pages else 1,
            automaton.settings,
            automaton.pages,
            automaton.initial_states,
            automaton.ends.tolist(),
            transitions,
            automaton.open_ends.tolist(),
        )
    )


def _consistent(saved: _Saved) -> Automaton | None:
    """The kernels check no bounds, so a file must be proved sound before they see it."""
    columns = msgspec.structs.astuple(saved.transitions)
    if len({len(column) for column in columns}) != 1 or not columns[0]:
        return None
    sources, pages, targets, counts = (np.array(column, np.int64) for column in columns)
    size = len(saved.ends)
    in_range = max(sources.max(), targets.max()) < size and pages.max() < len(saved.pages)
    if not in_range or counts.min() < 1 or (np.diff(sources * len(saved.pages) + pages) <= 0).any():
        return None
    open_ends = np.array(saved.open_ends or [0] * size, np.int64)
    if len(open_ends) != size or (open_ends > saved.ends).any():
        return None
    automaton = Automaton(
        saved.settings,
        saved.pages,
        saved.initial_states,
        np.array(saved.ends, np.int64),
        offsets_of(np.bincount(sources, minlength=size)),
        pages.astype(np.int32),
        counts,
        targets.astype(np.int32),
        open_ends,
        uses_related_pages=saved.version > 1 and saved.settings.learner.is_anchored,
    )
    arrivals = sum_by(targets, counts, size)[1:]
    balanced = np.array_equal(arrivals, automaton.visits[1:]) and arrivals.all() and any(saved.ends)
    return automaton if balanced else None


def _dot(automaton: Automaton) -> str:
    def quoted(*lines: str) -> str:
        # Graphviz reads backslash sequences and HTML entities inside a label.
        escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": " ", "\r": " "})
        return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'

    lines = ["digraph automaton {", "  rankdir=LR;", "  node [shape=box, style=rounded];"]
    visits = automaton.visits.tolist()
    for state, name in enumerate(StateNames(automaton)):
        exits = automaton.exit_rate(state)
        leaving = f"{percent(exits.value)} leave" if exits else "exit rate unknown"
        note = f"{counted(visits[state], 'visit')}, {leaving}"
        lines.append(f"  {state} [label={quoted(name, note)}];")
    for source, page, target, count in zip(
        automaton.edge_sources.tolist(),
        automaton.edge_pages.tolist(),
        automaton.edge_targets.tolist(),
        automaton.edge_counts.tolist(),
        strict=True,
    ):
        label = quoted(f"{automaton.pages[page]} ({count})")
        lines.append(f"  {source} -> {target} [label={label}];")
    return "\n".join([*lines, "}", ""])
