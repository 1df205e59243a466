"""The Sessions type, which everything downstream works on."""

import bisect
import difflib
import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

import navcore
from navcore.core.arrays import Bools, Ints, largest_first, offsets_of, row_numbers, take_rows
from navcore.core.errors import InputError
from navcore.core.occurrences import ACTION_KINDS, Actions, Errors
from navcore.core.outcomes import CODES, MEANINGS, UNKNOWN, meaning_of, outcome_rank
from navcore.core.texts import coded, in_one_list, without_unused

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Attribute:
    """One value for each session, as a position in the sorted `values`. "" is unknown."""

    codes: Ints
    values: tuple[str, ...]

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Attribute":
        return cls(*coded(list(texts)))

    def select(self, rows: Ints) -> "Attribute":
        return Attribute(*without_unused(self.codes[rows], self.values))

    def texts(self) -> list[str]:
        return [self.values[code] for code in self.codes.tolist()]


def outcomes_among(attributes: Mapping[str, Attribute]) -> Ints | None:
    """For sessions that come with no reading plan: what a column such as `success` says."""
    named = {name: rank for name in attributes if (rank := outcome_rank(name)) is not None}
    for name in sorted(named, key=named.__getitem__):
        column = attributes[name]
        codes = np.array([CODES[meaning_of(value, name)] for value in column.values], np.int8)
        if (codes != UNKNOWN).any():
            return codes[column.codes]
    return None


@dataclass(frozen=True, eq=False, repr=False)
class Sessions:
    """An immutable set of sessions, none of them empty. It holds no address or agent.

    Session `i` is `page_ids[offsets[i]:offsets[i + 1]]`. An id is a position in `pages`, which is
    sorted and lists exactly the pages that occur. `times`, where known, has one entry for each
    view, in microseconds since 1970 (UTC). `still_open` marks the sessions that the log may have
    cut short; without it, none is.

    `inserted` marks the views that no record shows and a referrer proves, as after going back.
    Their times are those of the next request, so neither they nor the views before them have a
    time on page. `seen_before` marks the views of a page that the same visitor saw in an earlier
    session. It only decides which pages a report may name, and is in no digest or export.

    `outcomes` holds a code of `core.outcomes` for each attempt of a study. `own_ids` are the file's
    own participant and session ids. They are for the analyst alone, and in no digest.
    """

    page_ids: Ints
    offsets: Ints
    pages: tuple[str, ...]
    times: Ints | None = None
    attributes: Mapping[str, Attribute] = field(default_factory=dict)
    in_click_order: bool = True
    still_open: Bools | None = None
    inserted: Bools | None = None
    actions: Actions = field(default_factory=Actions)
    errors: Errors = field(default_factory=Errors)
    seen_before: Bools | None = None
    outcomes: Ints | None = None
    own_ids: Mapping[str, Attribute] = field(default_factory=dict)

    def __post_init__(self) -> None:
        codes = (attribute.codes for attribute in self.attributes.values())
        marks = self.still_open, self.inserted, self.seen_before, self.outcomes
        for array in (self.page_ids, self.offsets, self.times, *marks, *codes):
            if array is not None:
                array.flags.writeable = False

    @classmethod
    def from_paths(
        cls, paths: Iterable[Sequence[str]], attributes: Mapping[str, Iterable[str]] | None = None
    ) -> "Sessions":
        """Make sessions from lists of page names.

        Args:
            paths: The pages of each session, in order.
            attributes: For each attribute's name, one value for each session. One with a name
                such as `success` gives the outcomes.

        Returns:
            Sessions without times.

        >>> len(Sessions.from_paths([["/", "/cart"], ["/"]], {"device": ["mobile", "desktop"]}))
        2
        """
        paths = list(paths)
        if any(isinstance(path, str) or not len(path) for path in paths):
            raise InputError("Each session must be a list of at least one page.")
        columns = {
            name: Attribute.of(map(str, texts)) for name, texts in (attributes or {}).items()
        }
        if any(len(column.codes) != len(paths) for column in columns.values()):
            raise InputError("Each attribute needs exactly one value for each session.")
        page_ids, pages = coded([str(page) for path in paths for page in path])
        lengths = np.array([len(path) for path in paths], np.int64)
        return cls(
            page_ids,
            offsets_of(lengths),
            pages,
            attributes=columns,
            outcomes=outcomes_among(columns),
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @overload
    def __getitem__(self, which: int | np.integer[Any]) -> tuple[str, ...]: ...

    @overload
    def __getitem__(self, which: slice | Sequence[int] | Ints | Bools) -> "Sessions": ...

    def __getitem__(self, which: Any) -> "tuple[str, ...] | Sessions":
        """The pages of one session, or the sessions in a slice, a list of positions or a mask."""
        if isinstance(which, int | np.integer):
            return tuple(self.pages[page] for page in self.ids(int(which)).tolist())
        return self.select(np.arange(len(self))[which] if isinstance(which, slice) else which)

    def __add__(self, other: "Sessions") -> "Sessions":
        """Both sets as one, as `navcore.concat` joins them."""
        return navcore.concat([self, other]) if isinstance(other, Sessions) else NotImplemented

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        names = np.array(self.pages, object)[self.page_ids].tolist()
        return (tuple(names[start:end]) for start, end in pairwise(self.offsets.tolist()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sessions) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return (
            f"<Sessions: {len(self):,} sessions, {self.page_views:,} views of "
            f"{len(self.pages):,} pages>"
        )

    def ids(self, session: int) -> Ints:
        session = range(len(self))[session]
        return self.page_ids[self.offsets[session] : self.offsets[session + 1]]

    @property
    def page_views(self) -> int:
        return len(self.page_ids)

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def session_index(self) -> Ints:
        """For each view, its session."""
        return row_numbers(self.offsets).astype(np.int32)

    @cached_property
    def views_per_page(self) -> Ints:
        return np.bincount(self.page_ids, minlength=len(self.pages))

    @cached_property
    def pages_by_traffic(self) -> tuple[str, ...]:
        """The most viewed page first."""
        return tuple(self.pages[page] for page in largest_first(self.views_per_page).tolist())

    @property
    def entries(self) -> Ints:
        """The first page of each session."""
        return self.page_ids[self.offsets[:-1]]

    @property
    def exits(self) -> Ints:
        """The last page of each session."""
        return self.page_ids[self.offsets[1:] - 1]

    @cached_property
    def finished(self) -> Bools:
        """For each session, whether its last page is known to be where the visitor left."""
        return np.ones(len(self), np.bool_) if self.still_open is None else ~self.still_open

    @cached_property
    def outcome_codes(self) -> Ints:
        """As `outcomes`, and all unknown where there are none."""
        return np.full(len(self), UNKNOWN, np.int8) if self.outcomes is None else self.outcomes

    @property
    def is_study(self) -> bool:
        """Whether each session is an attempt at a task."""
        return "task" in self.attributes

    @cached_property
    def requested(self) -> Bools:
        """For each view, whether a record shows it. The others were inserted."""
        return np.ones(self.page_views, np.bool_) if self.inserted is None else ~self.inserted

    def left_after(self, views: Ints) -> Bools:
        """For each of `views`, whether it is the last of a finished session."""
        sessions = self.session_index[views]
        left: Bools = (views + 1 == self.offsets[sessions + 1]) & self.finished[sessions]
        return left

    def with_action(self, name: str) -> Bools:
        """For each session, whether it has this action."""
        if name not in self.actions.names:
            close = difflib.get_close_matches(name, self.actions.names[:5000], 1)
            raise InputError(
                f"No session has the action {name}." + "".join(f" Is it {c}?" for c in close)
            )
        found = np.zeros(len(self), np.bool_)
        found[self.session_index[self.actions.views_with(name)]] = True
        return found

    def with_actions_as_steps(self, names: Iterable[str] | None = None) -> "Sessions":
        """With actions in the paths, each straight after the view that it followed.

        Args:
            names: The actions that become steps. By default all do.

        Returns:
            The same sessions in the same order. Each such action now belongs to its own step.
        """
        actions = self.actions
        wanted = {*(actions.names if names is None else names)}
        is_step = np.array([name in wanted for name in actions.names], np.bool_)[actions.name_ids]
        # An action that is named like its view is a step already.
        as_page = [self.id_of(name) if self.has_page(name) else -1 for name in actions.names]
        is_step &= np.array(as_page, np.int64)[actions.name_ids] != self.page_ids[actions.views]
        if not is_step.any():
            return self
        after = actions.views[is_step] + 1
        ids = np.insert(self.page_ids, after, actions.name_ids[is_step] + len(self.pages))
        recoded, pages = coded([*self.pages, *actions.names])
        page_ids, pages = without_unused(recoded[ids], pages)
        times = None
        if self.times is not None:
            times = np.insert(
                self.times, after, np.maximum(actions.times[is_step], self.times[after - 1])
            )
        error_views = self.errors.views + np.searchsorted(after, self.errors.views, "right")
        return replace(
            self,
            page_ids=page_ids,
            offsets=self.offsets + np.searchsorted(after, self.offsets, "right"),
            pages=pages,
            times=times,
            inserted=None if self.inserted is None else np.insert(self.inserted, after, False),
            actions=replace(actions, views=actions.views + np.cumsum(is_step)),
            errors=replace(self.errors, views=error_views),
            seen_before=None
            if self.seen_before is None
            else np.insert(self.seen_before, after, self.seen_before[after - 1]),
        )

    @property
    def starts(self) -> Ints | None:
        return None if self.times is None else self.times[self.offsets[:-1]]

    @cached_property
    def digest(self) -> str:
        """A hash of the whole content. It keys every cache."""
        names = sorted(self.attributes)
        values = [self.attributes[name].values for name in names]
        sizes = [len(self), self.page_views, self.times is None, self.in_click_order]
        digest = hashlib.sha256(json.dumps([sizes, self.pages, names, values]).encode())
        for array in (self.page_ids, self.offsets, self.times, self.finished, self.outcomes):
            digest.update(b"" if array is None else array.data)
        for name in names:
            digest.update(self.attributes[name].codes.data)
        if self.inserted is not None and self.inserted.any():
            digest.update(self.inserted.data)
        for table in filter(len, (self.actions, self.errors)):
            digest.update(json.dumps([type(table).__name__, len(table), table.names]).encode())
            for column in table.arrays.values():
                digest.update(column.data)
        return digest.hexdigest()

    def select(self, chosen: ArrayLike) -> "Sessions":
        """Some of the sessions.

        Args:
            chosen: Positions, or a mask with one value for each session.

        Returns:
            Those sessions, in the order given.

        >>> sessions = Sessions.from_paths([["/", "/cart"], ["/"]])
        >>> list(sessions.select(sessions.containing("/cart")))
        [('/', '/cart')]
        """
        rows = self._positions(np.asarray(chosen))
        return self._gathered(rows, *take_rows(self.offsets, rows))

    def keep_views(self, kept: Bools) -> "Sessions":
        """Only the views in this mask, with their actions and errors. An emptied session goes."""
        lengths = np.bincount(self.session_index[kept], minlength=len(self))
        rows = np.flatnonzero(lengths)
        return self._gathered(rows, np.flatnonzero(kept), offsets_of(lengths[rows]))

    def renamed(self, names: Sequence[str]) -> "Sessions":
        """With a new name for each of `pages`. Pages that get the same name become one."""
        if tuple(names) == self.pages:
            return self
        codes, pages = coded(list(names))
        return replace(self, page_ids=codes[self.page_ids], pages=pages)

    @classmethod
    def stacked(cls, parts: Sequence["Sessions"]) -> "Sessions":
        """One after the other, with their page names as they are."""
        times = [part.times for part in parts if part.times is not None]
        if 0 < len(times) < len(parts):
            raise InputError("Sessions with times and sessions without cannot be joined.")
        page_ids, pages = in_one_list([(part.page_ids, part.pages) for part in parts])
        sizes, counts = [part.page_views for part in parts], [len(part) for part in parts]
        has_outcomes = any(part.outcomes is not None for part in parts)
        return cls(
            page_ids,
            offsets_of(np.concatenate([part.lengths for part in parts])),
            pages,
            np.concatenate(times) if times else None,
            _stacked_columns([part.attributes for part in parts], counts),
            all(part.in_click_order for part in parts),
            ~np.concatenate([part.finished for part in parts]),
            _stacked_marks([part.inserted for part in parts], sizes),
            Actions.stacked([part.actions for part in parts], sizes),
            Errors.stacked([part.errors for part in parts], sizes),
            _stacked_marks([part.seen_before for part in parts], sizes),
            np.concatenate([part.outcome_codes for part in parts]) if has_outcomes else None,
            _stacked_columns([part.own_ids for part in parts], counts),
        )

    def _positions(self, chosen: NDArray[Any]) -> Ints:
        if chosen.ndim != 1 or (chosen.size and chosen.dtype.kind not in "biu"):
            raise InputError("Sessions are selected by a list of positions, or by a mask.")
        if chosen.dtype == np.bool_:
            if len(chosen) != len(self):
                raise InputError(
                    f"The mask has {len(chosen):,} values for {len(self):,} sessions. It needs "
                    "one for each session, not for each page view."
                )
            return np.flatnonzero(chosen)
        if chosen.size and not -len(self) <= chosen.min() <= chosen.max() < len(self):
            raise InputError(f"A position is out of range: there are {len(self):,} sessions.")
        return np.where(chosen < 0, chosen + len(self), chosen).astype(np.int64)

    def _gathered(self, rows: Ints, views: Ints, offsets: Ints) -> "Sessions":
        page_ids, pages = without_unused(self.page_ids[views], self.pages)
        return Sessions(
            page_ids,
            offsets,
            pages,
            None if self.times is None else self.times[views],
            {name: attribute.select(rows) for name, attribute in self.attributes.items()},
            self.in_click_order,
            None if self.still_open is None else self.still_open[rows],
            None if self.inserted is None else self.inserted[views],
            self.actions.following(views, self.page_views),
            self.errors.following(views, self.page_views),
            None if self.seen_before is None else self.seen_before[views],
            None if self.outcomes is None else self.outcomes[rows],
            {name: column.select(rows) for name, column in self.own_ids.items()},
        )

    def has_page(self, page: str) -> bool:
        place = bisect.bisect_left(self.pages, page)
        return self.pages[place : place + 1] == (page,)

    def id_of(self, page: str) -> int:
        if not self.has_page(page):
            close = difflib.get_close_matches(page, self.pages[:5000], 1)
            raise InputError(
                f"No session views the page {page}." + "".join(f" Is it {c}?" for c in close)
            )
        return bisect.bisect_left(self.pages, page)

    def containing(self, *pages: str) -> Bools:
        """Find the sessions that view a page, or several one straight after the other.

        Args:
            pages: Names of pages.

        Returns:
            A mask with one value for each session.

        >>> Sessions.from_paths([["/", "/cart"], ["/"]]).containing("/", "/cart").tolist()
        [True, False]
        """
        views = np.flatnonzero(self.page_ids == self.id_of(pages[0]))
        for distance, page in enumerate(pages[1:], 1):
            views = views[self.pages_near(views, distance) == self.id_of(page)]
        found = np.zeros(len(self), np.bool_)
        found[self.session_index[views]] = True
        return found

    def pages_near(self, views: Ints, distance: int) -> Ints:
        """The page `distance` views after each of `views`, or `len(pages)` outside its session."""
        places, owners = views + distance, self.session_index[views]
        inside = (places >= self.offsets[owners]) & (places < self.offsets[owners + 1])
        return np.where(inside, self.page_ids.take(places, mode="clip"), len(self.pages)).astype(
            np.int64
        )

    def first_views_of(self, page: int) -> Ints:
        """Where each session that views the page does so for the first time."""
        views, offsets = self.first_views
        return views[offsets[page] : offsets[page + 1]]

    @cached_property
    def first_views(self) -> tuple[Ints, Ints]:
        """Each session's first view of each page, ordered by page, and each page's offset."""
        views = np.argsort(self.page_ids.astype(np.min_scalar_type(len(self.pages))), kind="stable")
        pages, owners = self.page_ids[views], self.session_index[views]
        is_first = np.append(True, (pages[1:] != pages[:-1]) | (owners[1:] != owners[:-1]))
        return views[is_first], offsets_of(np.bincount(pages[is_first], minlength=len(self.pages)))

    def in_finished(self, views: Ints) -> Ints:
        """Those of `views` that are in finished sessions.

        Rates leave open sessions out whole. Dropping only their endings would make every exit rate
        too low.
        """
        kept: Ints = views[self.finished[self.session_index[views]]]
        return kept

    def ids_among(self, pages: Sequence[str]) -> Ints:
        """`page_ids` as positions in another list of pages, with -1 for a page that it lacks."""
        position = {page: number for number, page in enumerate(pages)}
        return np.array([position.get(page, -1) for page in self.pages], np.int32)[self.page_ids]

    @property
    def descriptions(self) -> dict[str, Attribute]:
        """What a table shows about each session: its own ids, its outcome and its attributes."""
        columns = dict(self.own_ids)
        if self.outcomes is not None:
            columns["outcome"] = Attribute.of(map(MEANINGS.__getitem__, self.outcomes.tolist()))
        return columns | {
            f"{name} (as written)" if name in columns else name: column
            for name, column in self.attributes.items()
        }

    def to_frame(self) -> "pd.DataFrame":
        """One row for each page view: session, step, page, time where known, and `descriptions`."""
        import pandas as pd

        session = self.session_index
        columns = {
            "session": session,
            "step": np.arange(self.page_views) - self.offsets[session],
            "page": pd.Categorical.from_codes(self.page_ids, pd.Index(self.pages)),
        }
        if self.times is not None:
            columns["time"] = pd.to_datetime(self.times, unit="us", utc=True)
        if not self.requested.all():
            columns["inserted"] = ~self.requested
        for name, attribute in self.descriptions.items():
            values = pd.Categorical.from_codes(attribute.codes[session], pd.Index(attribute.values))
            columns.setdefault(name, values)
        return pd.DataFrame(columns)

    def actions_frame(self) -> "pd.DataFrame":
        """One row for each action: session, step and page that it followed, name, kind, value."""
        actions = self.actions
        return self._frame_at(actions.views).assign(
            action=np.array(actions.names, object)[actions.name_ids],
            kind=np.array(ACTION_KINDS, object)[actions.kinds],
            value=actions.values,
        )

    def errors_frame(self) -> "pd.DataFrame":
        """One row for each error: session, step and page that led there, and what came of it."""
        errors = self.errors
        frame = self._frame_at(errors.views)
        return frame.assign(
            page=frame["page"].mask(errors.is_entry),
            url=np.array(errors.names, object)[errors.name_ids],
            status=errors.statuses,
            is_asset=errors.is_asset,
            left=self.left_after(errors.views) & ~errors.is_entry,
        )

    def _frame_at(self, views: Ints) -> "pd.DataFrame":
        import pandas as pd

        session = self.session_index[views]
        pages = np.array(self.pages, object)[self.page_ids[views]]
        return pd.DataFrame(
            {"session": session, "step": views - self.offsets[session], "page": pages}
        )


def _stacked_columns(
    tables: Sequence[Mapping[str, Attribute]], sizes: Sequence[int]
) -> dict[str, Attribute]:
    unknown = [Attribute(np.zeros(size, np.int32), ("",)) for size in sizes]
    stacked = {}
    for name in dict.fromkeys(name for table in tables for name in table):
        columns = (table.get(name, blank) for table, blank in zip(tables, unknown, strict=True))
        stacked[name] = Attribute(*in_one_list([(c.codes, c.values) for c in columns]))
    return stacked


def _stacked_marks(marks: Sequence[Bools | None], sizes: Sequence[int]) -> Bools | None:
    if all(mark is None for mark in marks):
        return None
    return np.concatenate(
        [
            np.zeros(size, np.bool_) if mark is None else mark
            for mark, size in zip(marks, sizes, strict=True)
        ]
    )
