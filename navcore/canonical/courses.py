"""Comparing visits to a large site by the areas in which they are spent, and in what order.

An edit distance between paths of areas would count a glance as much as a long stay, and any two
visits from the home page would be half alike. So each visit is cut into equal parts, as sequence
analysis does with time, and each part is named after its area. That is the visit's course.
"""

from collections.abc import Collection

import numpy as np
from rapidfuzz.distance import Indel

from navcore.canonical.measures import EditMeasure, pairwise_distances
from navcore.core.arrays import Floats
from navcore.core.sessions import Sessions
from navcore.core.texts import without_unused

PARTS = 12


def courses_of(labelled: Sessions, gateways: Collection[str]) -> Sessions:
    """A view of a gateway, which is an area of one page, counts half: most only pass through."""
    weights = np.array([1 if label in gateways else 2 for label in labelled.pages])
    reach = np.append(0, np.cumsum(weights[labelled.page_ids]))
    starts, totals = reach[labelled.offsets[:-1]], np.diff(reach[labelled.offsets])
    middles = starts[:, None] + totals[:, None] * (2 * np.arange(PARTS) + 1) // (2 * PARTS)
    by_weight = np.repeat(labelled.page_ids, np.diff(reach))
    page_ids, pages = without_unused(by_weight[middles.ravel()], labelled.pages)
    return Sessions(page_ids, np.arange(len(labelled) + 1) * PARTS, pages)


class CourseCost(EditMeasure):
    """The parts of one course that are not in the other in the same order."""

    def edits(self, left: Sessions, right: Sessions) -> Floats:
        return pairwise_distances(left, right, Indel.distance) / 2
