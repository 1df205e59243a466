"""What happened in sessions beside their page views: actions, and errors that people met."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from navcore.core.arrays import Bools, Floats, Ints, offsets_of, take_rows
from navcore.core.texts import coded, in_one_list, without_unused

ACTION_KINDS = ("form", "download", "event")


def _no_rows(dtype: type) -> Callable[[], NDArray[Any]]:
    return lambda: np.empty(0, dtype)


@dataclass(frozen=True, eq=False)
class Occurrences:
    """A table whose rows each belong to one page view, in the order of those views.

    `views` holds positions in `Sessions.page_ids`. `name_ids` holds positions in `names`, which is
    sorted and lists exactly the names that occur.
    """

    views: Ints = field(default_factory=_no_rows(np.int64))
    name_ids: Ints = field(default_factory=_no_rows(np.int32))
    names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for column in fields(self):
            if callable(column.default_factory):
                # The digest reads raw bytes, so each column has one type.
                dtype = column.default_factory().dtype
                array = np.ascontiguousarray(getattr(self, column.name), dtype)
                array.flags.writeable = False
                object.__setattr__(self, column.name, array)

    def __len__(self) -> int:
        return len(self.views)

    @property
    def arrays(self) -> dict[str, NDArray[Any]]:
        """Every column. `type(self)(names=self.names, **self.arrays)` is the same table."""
        return {c.name: getattr(self, c.name) for c in fields(self) if c.name != "names"}

    def views_with(self, name: str) -> Ints:
        """The view of each row that has this name. Empty if none has."""
        name_id = self.names.index(name) if name in self.names else -1
        return self.views[np.flatnonzero(self.name_ids == name_id)]

    def following(self, views: Ints, page_views: int) -> Self:
        """The table of sessions that are made of these of the `page_views` views, in this order."""
        if not len(self):
            return self
        rows, offsets = take_rows(offsets_of(np.bincount(self.views, minlength=page_views)), views)
        columns = {name: array[rows] for name, array in self.arrays.items()}
        columns["views"] = np.repeat(np.arange(len(views)), np.diff(offsets))
        columns["name_ids"], names = without_unused(columns["name_ids"], self.names)
        return type(self)(names=names, **columns)

    def renamed(self, names: Sequence[str]) -> Self:
        """With a new name for each of `names`."""
        codes, distinct = coded(names)
        return replace(self, name_ids=codes[self.name_ids], names=distinct)

    @classmethod
    def stacked(cls, parts: Sequence[Self], page_views: Sequence[int]) -> Self:
        """The table of sessions that are stacked, each part having so many `page_views`."""
        columns = {
            name: np.concatenate([part.arrays[name] for part in parts]) for name in parts[0].arrays
        }
        columns["views"] += np.repeat(offsets_of(np.array(page_views))[:-1], [*map(len, parts)])
        columns["name_ids"], names = in_one_list([(part.name_ids, part.names) for part in parts])
        return cls(names=names, **columns)


@dataclass(frozen=True, eq=False)
class Actions(Occurrences):
    """Form posts, downloads and named events, each with the view that it followed.

    One that came before its session's first view belongs to that view.
    """

    # Positions in ACTION_KINDS.
    kinds: Ints = field(default_factory=_no_rows(np.int8))
    # NaN where the data gives none.
    values: Floats = field(default_factory=_no_rows(np.float64))
    # Microseconds since 1970, or 0 in sessions without times.
    times: Ints = field(default_factory=_no_rows(np.int64))


@dataclass(frozen=True, eq=False)
class Errors(Occurrences):
    """Requests by people that failed, each with the view that led there. The names are URLs."""

    statuses: Ints = field(default_factory=_no_rows(np.int16))
    # True for a script, style or picture that the viewed page needs. Else a page was asked for.
    is_asset: Bools = field(default_factory=_no_rows(np.bool_))
    # True where the visitor came to the error from outside, and its view is the page seen next.
    is_entry: Bools = field(default_factory=_no_rows(np.bool_))
