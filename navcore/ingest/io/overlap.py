"""Rotated logs often repeat the last lines of one file at the start of the next."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def repeated_starts(files: Sequence[NDArray[np.uint64]]) -> list[int]:
    """For each file, given as hashes of its lines, how many first lines end another file too."""
    starters = defaultdict(list)
    for number, lines in enumerate(files):
        if len(lines):
            starters[lines[0]].append(number)
    first_lines = np.array(list(starters), np.uint64)
    repeated = [0] * len(files)
    for earlier, lines in enumerate(files if len(files) > 1 else ()):
        for position in np.flatnonzero(np.isin(lines, first_lines)):
            tail = lines[position:]
            for later in starters[lines[position]]:
                # Of two equal files, the second is the copy.
                is_original = position == 0 and len(files[later]) == len(tail) and later < earlier
                if later == earlier or is_original or len(tail) <= repeated[later]:
                    continue
                if np.array_equal(files[later][: len(tail)], tail):
                    repeated[later] = len(tail)
    return repeated
