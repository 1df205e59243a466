"""Fitting the recommender's scorer."""

from typing import NamedTuple

import numpy as np

from navcore.automata.url_tree import UrlTree
from navcore.core.arrays import Bools, Ints, offsets_of, take_rows
from navcore.core.progress import Progress
from navcore.core.sessions import Sessions
from navcore.core.threads import in_order
from navcore.prediction.cases import Cases
from navcore.prediction.cues import Signals
from navcore.prediction.evidence import (
    LEADING_FEATURE,
    LOG_SCALE,
    Evidence,
    feature_count,
    slot_count,
)
from navcore.prediction.kernels import scorer

PAIR_SLOTS = 2**21
_MOST_EXAMPLES = 120_000
_FEWEST_SESSIONS = 10
_PASSES = 2
_DENSE_RATE, _PAIR_RATE = 0.01, 0.1


class _Schedule(NamedTuple):
    folds: int
    relu_units: int
    # Passes that leave the pair weights alone, which would learn a small site by heart.
    early_passes: int
    pair_damping: float


# More folds, units and passes are better, and few examples leave the time for them.
_FEW_EXAMPLES, _WITH_FEW, _WITH_MANY = 10_000, _Schedule(10, 48, 3, 30.0), _Schedule(5, 16, 0, 10.0)


def fit_weights(
    train: Sessions, signals: Signals, for_last_pages: bool, progress: Progress
) -> scorer.Weights:
    """Each example is described by counts that leave its session out, as a test case is."""
    random = np.random.default_rng(0)
    size = feature_count(UrlTree.of(train.pages))
    examples = _examples(train, for_last_pages, random)
    schedule = _WITH_FEW if len(examples) <= _FEW_EXAMPLES else _WITH_MANY
    fold_count, units, early, damping = schedule
    weights = _unfitted(size, units, random)
    if len(train) < _FEWEST_SESSIONS or not len(examples):
        return weights
    folds = random.permutation(len(train)) % fold_count
    example_folds = folds[examples.session_index]
    firsts = offsets_of(np.bincount(example_folds, minlength=fold_count))
    features = np.empty((len(examples), size, slot_count(len(train.pages))), np.float32)

    def describe(fold: int) -> list[tuple[Ints, Ints, Ints]]:
        evidence, filled, found = Evidence(_keeping_ids(train, folds != fold)), firsts[fold], []
        for cases in examples.subset(example_folds == fold).batches(2048):
            ends_next = cases.is_last & for_last_pages
            described = evidence.describe(cases, ends_next)
            features[filled : filled + len(cases)] = described.features
            filled += len(cases)
            cues = signals.cues(cases, described, ends_next)
            found.append((described.candidates, cues, cases.hidden))
        return found

    parts: list[tuple[Ints, Ints, Ints]] = []
    for fold, found in enumerate(in_order(describe, range(fold_count)), 1):
        progress(fold / (fold_count + 1), "Fitting the recommender")
        parts += found
    candidates, cues, hidden = map(np.concatenate, zip(*parts, strict=True))
    is_answer = candidates == hidden[:, None]
    usable = np.flatnonzero(is_answer.any(axis=1))
    scorer.fit(
        weights,
        features,
        candidates,
        cues,
        is_answer.argmax(axis=1),
        np.concatenate([random.permutation(usable) for _ in range(early + _PASSES)]),
        early * len(usable),
        _DENSE_RATE,
        _PAIR_RATE,
        damping,
    )
    return weights


def _unfitted(features: int, units: int, random: np.random.Generator) -> scorer.Weights:
    """A scorer that repeats the variable-order model."""
    dense = random.normal(0, features**-0.5, (units + 1, features + 1)).astype(np.float32)
    dense[0], dense[:, -1] = 0, 0
    dense[0, LEADING_FEATURE] = LOG_SCALE
    return scorer.Weights(dense, np.zeros((PAIR_SLOTS, 2), np.float32))


def _examples(train: Sessions, for_last_pages: bool, random: np.random.Generator) -> Cases:
    """A random sample of the steps, with the kind that will be asked for taken first."""
    steps = Cases.of(train, train.pages, "every-step")
    steps = steps.subset(train.requested[steps.positions + 1])
    if len(steps) <= _MOST_EXAMPLES:
        return steps
    lots = random.random(len(steps)) - (steps.is_last & for_last_pages)
    return steps.subset(np.sort(np.argpartition(lots, _MOST_EXAMPLES)[:_MOST_EXAMPLES]))


def _keeping_ids(sessions: Sessions, chosen: Bools) -> Sessions:
    views, offsets = take_rows(sessions.offsets, np.flatnonzero(chosen))
    return Sessions(sessions.page_ids[views], offsets, sessions.pages)
