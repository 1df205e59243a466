"""Which sessions train and which test."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from navcore.core.arrays import Ints
from navcore.core.distinct_paths import path_hashes
from navcore.core.errors import InputError
from navcore.core.sessions import Sessions
from navcore.core.settings.analysis import EvaluationSettings

FEWEST_SESSIONS = 30
_FEWEST_IN_A_PERIOD = 10


@dataclass(frozen=True)
class Split:
    train: Sessions
    test: Sessions
    description: str
    is_by_time: bool = False


def split_sessions(
    sessions: Sessions, settings: EvaluationSettings, test: Sessions | None = None
) -> Split:
    """Two thirds train: the earlier ones where there are times. A `test` set is used whole."""
    if test is not None:
        if not len(sessions):
            raise InputError("There is no session to train on.")
        if not (test.lengths > 1).any():
            raise InputError(
                "The test data needs at least 1 session of two or more pages, and has none."
            )
        return Split(sessions.select(shuffled(sessions, 0)), test, "a separate test set")
    usable = sessions.lengths > 1
    if usable.sum() < FEWEST_SESSIONS:
        raise InputError(
            f"Evaluation needs at least {FEWEST_SESSIONS} sessions of two or more pages, and "
            f"this data has {usable.sum()}."
        )
    return two_thirds(sessions, settings)


def trial_of(sessions: Sessions, settings: EvaluationSettings, test: Sessions | None) -> Hashable:
    """Equal for all settings that train on the same sessions and ask the same questions."""
    is_random = test is None and _starts_to_split_by(sessions, settings) is None
    return test and test.digest, settings.protocol, settings.seed if is_random else None


def _starts_to_split_by(sessions: Sessions, settings: EvaluationSettings) -> Ints | None:
    starts = sessions.starts
    if settings.split != "auto" or starts is None or not len(starts):
        return None
    return starts if starts.min() < starts.max() else None


def two_thirds(sessions: Sessions, settings: EvaluationSettings) -> Split:
    if (starts := _starts_to_split_by(sessions, settings)) is not None:
        order = np.lexsort((path_hashes(sessions), starts))
        description = "the latest third of the sessions"
    else:
        order = shuffled(sessions, settings.seed)
        description = f"a random third of the sessions (seed {settings.seed})"
    train, test = np.split(order, [len(order) * 2 // 3])
    if not all((sessions.lengths[part] > 1).any() for part in (train, test)):
        raise InputError(
            "One part of the split holds only one-page visits. Choose the random split, or "
            "another seed."
        )
    return Split(sessions.select(train), sessions.select(test), description, starts is not None)


def in_periods(split: Split, scored: Ints, periods: int) -> list[Split]:
    """The test sessions in consecutive periods, each with all earlier sessions to train on.

    Every period gets as many of the `scored` test sessions.
    """
    if not split.is_by_time:
        raise InputError(
            "Consecutive periods need sessions with times, split by time, and no separate test "
            "set. Set the periods to 1."
        )
    if len(scored) < periods * _FEWEST_IN_A_PERIOD:
        raise InputError(
            f"{periods} periods need {periods * _FEWEST_IN_A_PERIOD} test sessions of two or more "
            f"pages, and there are {len(scored)}. Use fewer periods."
        )
    firsts = [int(part[0]) for part in np.array_split(scored, periods)[1:]]
    return [
        replace(
            split,
            train=Sessions.stacked([split.train, split.test[:first]]) if first else split.train,
            test=split.test[first:last],
        )
        for first, last in pairwise([0, *firsts, len(split.test)])
    ]


def shuffled(sessions: Sessions, seed: int) -> Ints:
    """A random order of the paths that does not depend on the order they came in."""
    return np.random.default_rng(seed).permutation(np.argsort(path_hashes(sessions)))
