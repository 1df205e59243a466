"""The recommender: count models and the session's own past, weighed by a fitted scorer."""

import numpy as np

from navcore.core.arrays import Bools, Ints, offsets_of, take_rows
from navcore.core.progress import Progress, silent
from navcore.core.sessions import Sessions
from navcore.core.threads import both, in_order
from navcore.prediction.cases import Cases, Ranking
from navcore.prediction.evidence import FEATURES, LEADING_FEATURE, LOG_SCALE, Evidence, slot_count
from navcore.prediction.kernels import scorer

_FOLDS = 5
_MOST_EXAMPLES = 120_000
_PASSES = 2
_HIDDEN_UNITS = 16
_PAIR_SLOTS = 2**21
_DENSE_RATE, _PAIR_RATE, _PAIR_DAMPING = 0.01, 0.1, 3.0


class Recommender:
    """Fitted for one protocol. For `last-page`, it knows that the page it names is the last."""

    is_smoothed = True

    def __init__(self, train: Sessions, protocol: str, progress: Progress = silent) -> None:
        self._for_last_pages = protocol == "last-page"
        random = np.random.default_rng(0)
        steps = Cases.of(train, train.pages, "every-step")
        steps = steps.subset(train.requested[steps.positions + 1])
        # Unfitted, the scorer repeats the variable-order model.
        dense = random.normal(0, FEATURES**-0.5, (_HIDDEN_UNITS + 1, FEATURES + 1)).astype(
            np.float32
        )
        dense[0], dense[:, -1] = 0, 0
        dense[0, LEADING_FEATURE] = LOG_SCALE
        self._weights = scorer.Weights(dense, np.zeros((_PAIR_SLOTS, 2), np.float32))
        self._evidence = both(
            lambda: self._fit(self._examples(steps, random), random, progress),
            lambda: Evidence(train),
        )[1]
        self.states = self._evidence.states

    def rank(self, cases: Cases, length: int) -> Ranking:
        described = self._evidence.describe(cases, np.full(len(cases), self._for_last_pages))
        candidates, fallback, hidden = described.candidates, described.fallback, cases.hidden
        scores = scorer.score(self._weights, described.features, candidates, described.cues)
        fallback_probabilities = fallback.probabilities(candidates)
        order = np.argsort(-scores, axis=1, kind="stable")
        ranked = np.take_along_axis(candidates, order, axis=1)
        probabilities = np.take_along_axis(scores, order, axis=1) * fallback_probabilities.sum(
            axis=1, keepdims=True
        )
        is_hidden = (ranked == hidden[:, None]) & (ranked >= 0)
        is_candidate = is_hidden.any(axis=1)

        # Other pages follow the candidates, in the fallback's order.
        own = fallback.probabilities(hidden)
        tie_ranks = np.argsort(described.fallback_order)
        loses_tie = (fallback_probabilities == own[:, None]) & (
            tie_ranks[candidates] > tie_ranks[hidden, None]
        )
        promoted = ((fallback_probabilities < own[:, None]) | loses_tie).sum(axis=1)
        other_ranks = np.where(hidden >= 0, described.fallback_ranks + promoted, 0)
        padding = (0, 0), (0, max(0, length - ranked.shape[1]))
        return Ranking(
            np.pad(ranked[:, :length], padding, constant_values=-1),
            lambda: np.pad(probabilities[:, :length], padding),
            np.where(is_candidate, is_hidden.argmax(axis=1) + 1, other_ranks),
            np.where(is_candidate, (probabilities * is_hidden).sum(axis=1), own),
            np.ones(len(cases), np.bool_),
        )

    def _ends_next(self, cases: Cases) -> Bools:
        return cases.is_last & self._for_last_pages

    def _examples(self, steps: Cases, random: np.random.Generator) -> Cases:
        """A random sample of the steps, with the kind that will be asked for taken first."""
        if len(steps) <= _MOST_EXAMPLES:
            return steps
        lots = random.random(len(steps)) - self._ends_next(steps)
        return steps.subset(np.sort(np.argpartition(lots, _MOST_EXAMPLES)[:_MOST_EXAMPLES]))

    def _fit(
        self,
        examples: Cases,
        random: np.random.Generator,
        progress: Progress,
    ) -> None:
        """Each example is described by counts that leave its session out, as a test case is."""
        train = examples.sessions
        if len(train) < _FOLDS or not len(examples):
            return
        folds = random.permutation(len(train)) % _FOLDS
        example_folds = folds[examples.session_index]
        firsts = offsets_of(np.bincount(example_folds, minlength=_FOLDS))
        features = np.empty((len(examples), FEATURES, slot_count(len(train.pages))), np.float32)

        def describe(fold: int) -> list[tuple[Ints, Ints, Cases]]:
            evidence, filled, found = Evidence(_keeping_ids(train, folds != fold)), firsts[fold], []
            for cases in examples.subset(example_folds == fold).batches(2048):
                described = evidence.describe(cases, self._ends_next(cases))
                features[filled : filled + len(cases)] = described.features
                filled += len(cases)
                found.append((described.candidates, described.cues, cases))
            return found

        parts: list[tuple[Ints, Ints, Cases]] = []
        for fold, found in enumerate(in_order(describe, range(_FOLDS)), 1):
            progress(fold / (_FOLDS + 1), "Fitting the recommender")
            parts += found
        candidates = np.concatenate([part[0] for part in parts])
        is_answer = candidates == np.concatenate([part[2].hidden for part in parts])[:, None]
        usable = np.flatnonzero(is_answer.any(axis=1))
        scorer.fit(
            self._weights,
            features,
            candidates,
            np.concatenate([part[1] for part in parts]),
            is_answer.argmax(axis=1),
            np.concatenate([random.permutation(usable) for _ in range(_PASSES)]),
            _DENSE_RATE,
            _PAIR_RATE,
            _PAIR_DAMPING,
        )


def _keeping_ids(sessions: Sessions, chosen: Bools) -> Sessions:
    views, offsets = take_rows(sessions.offsets, np.flatnonzero(chosen))
    return Sessions(sessions.page_ids[views], offsets, sessions.pages)
