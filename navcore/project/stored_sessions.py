"""Sessions inside a project file: their texts in the manifest, and their numbers as arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from navcore.core.arrays import Bools, Ints, offsets_of
from navcore.core.occurrences import ACTION_KINDS, Actions, Errors, Occurrences
from navcore.core.outcomes import MEANINGS
from navcore.core.sessions import Attribute, Sessions

Table = TypeVar("Table", bound=Occurrences)


@dataclass(frozen=True)
class Arrays:
    """One folder of the archive. An array's name ends in its type, which is little-endian."""

    members: dict[str, bytes]
    folder: str

    def put(self, name: str, values: NDArray[Any]) -> None:
        self.members[f"{self.folder}/{name}"] = values.astype(_type_of(name), copy=False).tobytes()

    def has(self, name: str) -> bool:
        return f"{self.folder}/{name}" in self.members

    def get(self, name: str, length: int | None = None) -> NDArray[Any]:
        values = np.frombuffer(self.members[f"{self.folder}/{name}"], _type_of(name))
        _require(length in (None, len(values)), f"{name} has the wrong length")
        return values

    def codes(self, name: str, length: int, texts: tuple[str, ...]) -> Ints:
        """Positions in `texts`. The kernels check no bounds, so these are proved sound here."""
        codes = self.get(name, length)
        _require(bool(((codes >= 0) & (codes < len(texts))).all()), f"{name} is out of range")
        _require(
            bool(np.bincount(codes, minlength=len(texts)).all()), f"{name} leaves names unused"
        )
        _require(all(one < other for one, other in pairwise(texts)), "names are out of order")
        return codes


class StoredSessions(msgspec.Struct):
    pages: tuple[str, ...]
    attributes: dict[str, tuple[str, ...]]
    has_times: bool
    in_click_order: bool
    actions: tuple[str, ...]
    errors: tuple[str, ...]
    own_ids: dict[str, tuple[str, ...]] = {}


def store_sessions(sessions: Sessions, arrays: Arrays) -> StoredSessions:
    arrays.put("lengths.i4", sessions.lengths)
    arrays.put("pages.i4", sessions.page_ids)
    arrays.put("still_open.u1", ~sessions.finished)
    for name, mark in (("inserted", sessions.inserted), ("seen_before", sessions.seen_before)):
        if mark is not None:
            arrays.put(f"{name}.u1", mark)
    for folder, table in (("actions", sessions.actions), ("errors", sessions.errors)):
        for name, column in table.arrays.items():
            arrays.put(_column_name(folder, name, column), column)
    if sessions.times is not None:
        arrays.put("time_steps.i8", np.diff(sessions.times, prepend=0))
    if sessions.outcomes is not None:
        arrays.put("outcomes.i1", sessions.outcomes)
    return StoredSessions(
        sessions.pages,
        _stored_columns(sessions.attributes, "attribute", arrays),
        sessions.times is not None,
        sessions.in_click_order,
        sessions.actions.names,
        sessions.errors.names,
        _stored_columns(sessions.own_ids, "id", arrays),
    )


def _stored_columns(
    columns: Mapping[str, Attribute], kind: str, arrays: Arrays
) -> dict[str, tuple[str, ...]]:
    for number, column in enumerate(columns.values()):
        arrays.put(f"{kind}_{number}.i4", column.codes)
    return {name: column.values for name, column in columns.items()}


def restore_sessions(stored: StoredSessions, arrays: Arrays) -> Sessions:
    """Raises KeyError or ValueError if the arrays are missing or do not fit together."""
    lengths = arrays.get("lengths.i4")
    _require(len(lengths) > 0 and lengths.min() > 0, "a session is empty")
    offsets = offsets_of(lengths)
    count, views = len(lengths), int(offsets[-1])

    def mark(name: str) -> Bools | None:
        return arrays.get(name, views) > 0 if arrays.has(name) else None

    def columns(texts: dict[str, tuple[str, ...]], kind: str) -> dict[str, Attribute]:
        return {
            name: Attribute(arrays.codes(f"{kind}_{number}.i4", count, values), values)
            for number, (name, values) in enumerate(texts.items())
        }

    outcomes = arrays.get("outcomes.i1", count) if arrays.has("outcomes.i1") else None
    _require(outcomes is None or bool(np.isin(outcomes, [*MEANINGS]).all()), "an outcome is odd")
    actions = _restored(Actions(), "actions", stored.actions, arrays, views)
    _require(bool(np.isin(actions.kinds, range(len(ACTION_KINDS))).all()), "an action has no kind")
    return Sessions(
        arrays.codes("pages.i4", views, stored.pages),
        offsets,
        stored.pages,
        np.cumsum(arrays.get("time_steps.i8", views)) if stored.has_times else None,
        columns(stored.attributes, "attribute"),
        stored.in_click_order,
        arrays.get("still_open.u1", count) > 0,
        mark("inserted.u1"),
        actions,
        _restored(Errors(), "errors", stored.errors, arrays, views),
        mark("seen_before.u1"),
        outcomes,
        columns(stored.own_ids, "id"),
    )


def _restored(
    empty: Table, folder: str, names: tuple[str, ...], arrays: Arrays, page_views: int
) -> Table:
    views = arrays.get(f"{folder}/views.i8")
    _require(
        bool((np.diff(views, prepend=0, append=page_views - 1) >= 0).all()),
        f"{folder} are out of order",
    )
    arrays.codes(f"{folder}/name_ids.i4", len(views), names)
    columns = {
        name: arrays.get(_column_name(folder, name, column), len(views))
        for name, column in empty.arrays.items()
    }
    return type(empty)(names=names, **columns)


def _column_name(folder: str, name: str, column: NDArray[Any]) -> str:
    return f"{folder}/{name}.{column.dtype.str[1:]}"


def _type_of(name: str) -> str:
    return "<" + name.rpartition(".")[2]


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(fault)
