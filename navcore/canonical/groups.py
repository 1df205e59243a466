"""Which sessions are compared with each other."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from navcore.core.arrays import Bools, Ints, largest_first, offsets_of
from navcore.core.errors import InputError
from navcore.core.sessions import Sessions
from navcore.core.settings.analysis import CanonicalSettings
from navcore.core.wording import listed, path_text

BY_PAGES = ("entry", "last", "entry-last")
_OUTCOME_NAMES = (
    "success",
    "correct",
    "complete",
    "passed",
    "solved",
    "outcome",
    "result",
    "status",
)
_SUCCESSES = {
    "1",
    "1.0",
    "true",
    "yes",
    "y",
    "success",
    "successful",
    "pass",
    "passed",
    "correct",
    "completed",
}
_FAILURES = {
    "0",
    "0.0",
    "false",
    "no",
    "n",
    "fail",
    "failed",
    "failure",
    "incorrect",
    "wrong",
    "abandoned",
}


@dataclass(frozen=True)
class Groups:
    """Largest first."""

    name: Callable[[int], str]
    sizes: Ints
    _members: Ints
    _starts: Ints

    def __len__(self) -> int:
        return len(self.sizes)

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
    order = largest_first(sizes)
    return Groups(
        lambda group: describe(int(distinct[order[group]])),
        sizes[order],
        rows[np.argsort(keys[rows], kind="stable")],
        offsets_of(sizes)[order],
    )


def outcomes(sessions: Sessions) -> tuple[Bools, Bools]:
    """Which sessions are known to have succeeded, and which to have failed."""
    for name, attribute in sessions.attributes.items():
        values = [value.casefold() for value in attribute.values]
        if any(word in name.casefold() for word in _OUTCOME_NAMES):
            succeeded, failed, is_blank = (
                np.array([value in words for value in values])[attribute.codes]
                for words in (_SUCCESSES, _FAILURES, {""})
            )
            # A few others, such as "partial", are neither.
            if (succeeded | failed).sum() > 2 / 3 * (~is_blank).sum():
                return succeeded, failed
    return np.zeros(len(sessions), np.bool_), np.zeros(len(sessions), np.bool_)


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
