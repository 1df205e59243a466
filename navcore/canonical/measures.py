"""How alike two paths are. Each measure compares all of one set with all of another."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import ArrayLike
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from navcore.canonical.kernels.edits import priced_edit_distances
from navcore.core.arrays import Floats, Ints, largest_first
from navcore.core.errors import InputError
from navcore.core.sessions import Sessions

if TYPE_CHECKING:
    from navcore.canonical.links import Links

_GAP_HOPS = 2

SimilarityFunction = Callable[[Sequence[str], Sequence[str]], float]


class Measure(Protocol):
    def similarities(self, left: Sessions, right: Sessions) -> Floats:
        """From 0 to 1, for the cut."""

    def distances(self, left: Sessions, right: Sessions) -> Floats:
        """From 0 to 1, for the cover and for labelling."""


class EditMeasure(ABC):
    @abstractmethod
    def edits(self, left: Sessions, right: Sessions) -> Floats: ...

    def similarities(self, left: Sessions, right: Sessions) -> Floats:
        return 1 / (1 + self.edits(left, right).astype(np.float64))

    def distances(self, left: Sessions, right: Sessions) -> Floats:
        """The edit distance as a share of the longer path."""
        distances = self.edits(left, right)
        right_lengths = right.lengths.astype(np.float32)
        for row, length in zip(distances, left.lengths.tolist(), strict=True):
            row /= np.maximum(right_lengths, length)
        return distances


class UnitCost(EditMeasure):
    """Inserting, deleting or replacing a page costs 1."""

    def edits(self, left: Sessions, right: Sessions) -> Floats:
        return pairwise_distances(left, right, Levenshtein.distance)


class LinkCost(EditMeasure):
    """Replacing a page costs 1/3 for each link between the two, up to 1. A gap costs 2/3."""

    def __init__(self, links: "Links") -> None:
        self._links = links

    def edits(self, left: Sessions, right: Sessions) -> Floats:
        from navcore.canonical.links import FAR

        hops = self._links.hops(left.pages, right.pages)
        prices = priced_edit_distances(
            left.page_ids, left.offsets, right.page_ids, right.offsets, hops, _GAP_HOPS
        )
        prices /= FAR
        return prices


class GivenSimilarity:
    """The user's own function of two paths, or matrix over `sessions`. Distance is 1 minus it."""

    def __init__(self, similarity: SimilarityFunction | ArrayLike, sessions: Sessions) -> None:
        self._function = similarity if callable(similarity) else None
        if self._function is None:
            self._matrix = np.asarray(similarity, np.float64)
            if self._matrix.shape != (len(sessions), len(sessions)):
                raise InputError(
                    "A similarity matrix needs one row and one column for each session."
                )
            self._rows = {path: row for row, path in enumerate(sessions)}

    def similarities(self, left: Sessions, right: Sessions) -> Floats:
        if self._function is not None:
            paths = list(right)
            values = np.array(
                [[self._function(one, other) for other in paths] for one in left], float
            )
        elif all(path in self._rows for path in (*left, *right)):
            values = self._matrix[
                np.ix_(*([self._rows[path] for path in side] for side in (left, right)))
            ]
        else:
            raise InputError(
                "A similarity matrix cannot judge a new path. Give a function instead."
            )
        if not ((values >= 0) & (values <= 1 + 1e-9)).all():
            raise InputError("Every similarity must be a number from 0 to 1.")
        return values

    def distances(self, left: Sessions, right: Sessions) -> Floats:
        return (1 - self.similarities(left, right)).clip(0).astype(np.float32)


def pairwise_distances(left: Sessions, right: Sessions, scorer: Callable[..., int]) -> Floats:
    """By one of rapidfuzz's distances between texts."""
    # A page is a character. The commonest get the lowest, which rapidfuzz looks up fastest.
    characters = np.append(np.argsort(largest_first(left.views_per_page)) + 1, 0)
    work = len(left) * right.page_views
    return process.cdist(
        _texts(characters[left.page_ids], left.offsets),
        _texts(characters[right.ids_among(left.pages)], right.offsets),
        scorer=scorer,
        dtype=np.float32,
        workers=-1 if work > 1_000_000 else 1,
    )


def _texts(characters: Ints, offsets: Ints) -> list[str]:
    joined = characters.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
    return [joined[start:end] for start, end in pairwise(offsets.tolist())]
