"""Which sessions are compared with each other."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from navcore.core.arrays import Ints, largest_first, offsets_of
from navcore.core.errors import InputError
from navcore.core.sessions import Sessions
from navcore.core.settings.analysis import CanonicalSettings
from navcore.core.wording import counted, listed, path_text

BY_PAGES = ("entry", "last", "entry-last")
_MANY_GROUPS, _SMALLEST_OF_MANY = 100, 10


@dataclass(frozen=True)
class Groups:
    """Largest first."""

    name: Callable[[int], str]
    sizes: Ints
    _members: Ints
    _starts: Ints
    # The sizes of the groups that are too small to be among them.
    left_out: Ints

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def note(self) -> str:
        """What is left out, or ""."""
        if not len(self.left_out):
            return ""
        return (
            f"Left out: {counted(len(self.left_out), 'group')} of at most "
            f"{counted(int(self.left_out[0]), 'session')}, with {self.left_out.sum():,} in all."
        )

    def members(self, group: int) -> Ints:
        return self._members[self._starts[group] : self._starts[group] + self.sizes[group]]


def split_into_groups(sessions: Sessions, settings: CanonicalSettings) -> Groups:
    rows = (
        np.flatnonzero(sessions.containing(settings.reaching))
        if settings.reaching
        else np.arange(len(sessions))
    )
    keys, describe = _keys(sessions, settings)
    distinct, sizes = np.unique(keys[rows], return_counts=True)
    smallest = settings.smallest_group or (_SMALLEST_OF_MANY if len(sizes) > _MANY_GROUPS else 1)
    order, smaller = np.split(largest_first(sizes), [(sizes >= smallest).sum()])
    if not len(order):
        raise InputError(
            f"None of the {len(sizes):,} groups has {smallest:,} sessions: the largest has "
            f"{sizes.max():,}. Choose another grouping, or set a lower smallest group."
        )
    return Groups(
        lambda group: describe(int(distinct[order[group]])),
        sizes[order],
        rows[np.argsort(keys[rows], kind="stable")],
        offsets_of(sizes)[order],
        sizes[smaller],
    )


def _keys(sessions: Sessions, settings: CanonicalSettings) -> tuple[Ints, Callable[[int], str]]:
    by, pages = settings.group_by.strip().casefold(), sessions.pages
    for name, attribute in sessions.attributes.items():
        if by == name.casefold():
            names = [value or "(unknown)" for value in attribute.values]
            return attribute.codes, names.__getitem__
    match by:
        case "":
            everyone = (
                f"Sessions that reach {settings.reaching}" if settings.reaching else "All sessions"
            )
            return np.zeros(len(sessions), np.int8), lambda _: everyone
        case "entry":
            return sessions.entries, pages.__getitem__
        case "last":
            return sessions.exits, pages.__getitem__
        case "entry-last":
            pairs = sessions.entries.astype(np.int64) * len(pages) + sessions.exits
            return pairs, lambda pair: path_text([pages[page] for page in divmod(pair, len(pages))])
    choices = listed([*sessions.attributes, *BY_PAGES], "or")
    raise InputError(f"The sessions cannot be grouped by {settings.group_by}. Choose {choices}.")
