"""The recommender's candidates for each case, and everything known about each of them."""

from dataclasses import dataclass

import numpy as np

from navcore.automata.forecast import Forecast
from navcore.automata.learner import learn
from navcore.core.arrays import Bools, Floats, Ints, row_numbers
from navcore.core.counting import Table, count_pairs
from navcore.core.sessions import Sessions
from navcore.prediction.cases import Cases
from navcore.prediction.counting_models import AutomatonModel, Markov, VariableOrder, ranked
from navcore.prediction.kernels.history import HISTORY_FEATURES, describe_history, recent_pages

CANDIDATES = 32
# Up to this many of the least likely candidates give way to pages seen lately.
_RECENT = 8
_NEARBY = 5
# The variable-order model's log-probability, which the scorer starts from.
LEADING_FEATURE = HISTORY_FEATURES
LOG_SCALE = 3.0
# The session's own past, seven forecasts, and six more about the page or the case.
FEATURES = HISTORY_FEATURES + 7 + 6


def slot_count(pages: int) -> int:
    """A multiple of eight, which vector instructions like."""
    return min(CANDIDATES, -(-pages // 8) * 8)


@dataclass(frozen=True)
class Description:
    candidates: Ints  # [case, slot], padded with -1
    features: Floats  # [case, feature, slot]
    cues: Ints  # [case, cue]: where that cue's row of pair weights starts, or -1
    # The variable-order model's opinion, which orders the pages that are not candidates.
    fallback: Forecast
    fallback_order: Ints
    fallback_ranks: Ints


class Evidence:
    """Count models of one training set. Pages keep their ids, whether or not they occur in it."""

    def __init__(self, train: Sessions) -> None:
        steps = Cases.of(train, train.pages, "every-step")
        self._variable_order = VariableOrder(steps)
        self._last_pages = VariableOrder(steps.subset(steps.is_last))
        self._markov = Markov(train)
        self._anchored = AutomatonModel(train, learn(train))
        self._popularity = np.append(train.views_per_page + 0.5, 0) / train.page_views
        self._two_back = self._shares(steps, [1])
        self._nearby = self._shares(steps, list(range(1, _NEARBY + 1)))
        self._reverse = self._smoothed(steps.hidden, steps.back(0), len(train.pages))
        exits = np.bincount(train.exits, minlength=len(train.pages))
        self._exit_rates = np.append((exits + 1) / (train.views_per_page + 3), 1)
        self.states = self._variable_order.states + self._anchored.states

    def describe(self, cases: Cases, ends_next: Bools) -> Description:
        size = len(cases.pages)
        likely = self._variable_order.forecast(cases)
        order = self._variable_order.order(likely)
        candidates, ranks = ranked(likely, order, cases.hidden, slot_count(size))
        recent = recent_pages(cases.page_ids, cases.positions, cases.seen, _RECENT)
        _make_room(candidates, recent)

        earlier = np.column_stack([cases.back(distance) for distance in range(_NEARBY + 1)])
        forecasts = (
            likely,
            self._last_pages.forecast(cases),
            self._markov.forecast(cases),
            self._anchored.forecast(cases),
            self._averaged(self._two_back, earlier[:, 1:2]),
            self._averaged(self._nearby, earlier[:, 1:]),
            self._averaged(self._reverse, earlier[:, :1]),
        )
        features = np.zeros((len(cases), FEATURES, candidates.shape[1]), np.float32)
        describe_history(cases.page_ids, cases.positions, cases.seen, candidates, size, features)
        probabilities = (forecast.probabilities(candidates) for forecast in forecasts)
        for row, probability in enumerate(probabilities, HISTORY_FEATURES):
            features[:, row] = _scaled_log(probability)
        features[:, -6] = _scaled_log(self._popularity)[candidates]
        features[:, -5] = np.log(self._exit_rates)[candidates] + 1
        features[:, -4] = _scaled_log(likely.base_weights)[:, None]
        features[:, -3] = _scaled_log(likely.weights[:, 0])[:, None]
        features[:, -2] = ends_next[:, None]
        features[:, -1] = 1
        return Description(
            candidates, features, _cues(cases, earlier, recent, ends_next), likely, order, ranks
        )

    def _shares(self, steps: Cases, distances: list[int]) -> tuple[Table, Floats]:
        size = len(steps.pages)
        earlier = np.concatenate([steps.back(distance) for distance in distances])
        # Steps with nothing that far back go to a row that no case reads.
        earlier += (earlier < 0) * np.int32(size + 2)
        return self._smoothed(earlier, np.tile(steps.hidden, len(distances)), size)

    @staticmethod
    def _smoothed(rows: Ints, columns: Ints, size: int) -> tuple[Table, Floats]:
        """Each row's shares, and the share that it leaves to popularity."""
        counts = count_pairs(rows, columns, (size + 2, size + 1))[0]
        totals = counts.row_sums() + 20
        return counts._replace(
            values=counts.values / totals[row_numbers(counts.offsets)]
        ), 20 / totals

    def _averaged(self, shares: tuple[Table, Floats], rows: Ints) -> Forecast:
        table, spare = shares
        weights = (rows >= 0) / np.maximum((rows >= 0).sum(axis=1, keepdims=True), 1)
        base_weights = 1 - (weights * (1 - spare[rows])).sum(axis=1)
        return Forecast(table, rows, weights, self._popularity, base_weights)


def _scaled_log(probabilities: Floats) -> Floats:
    """Roughly centred and of unit size, as the other features are."""
    return (
        np.log(np.maximum(probabilities.astype(np.float32), np.float32(1e-8)))
        / np.float32(LOG_SCALE)
        + 1
    )


def _make_room(candidates: Ints, recent: Ints) -> None:
    """Put the recent pages that are missing in the last slots, in place."""
    if candidates.shape[1] < CANDIDATES:
        return
    cases = np.arange(len(candidates))
    candidates[:, -_RECENT:], tail = -1, candidates[:, -_RECENT:].copy()
    free = np.full(len(candidates), CANDIDATES - _RECENT)
    for pages in (*recent.T, *tail.T):
        wanted = cases[(pages >= 0) & (free < CANDIDATES)]
        wanted = wanted[(candidates[wanted] != pages[wanted, None]).all(axis=1)]
        candidates[wanted, free[wanted]] = pages[wanted]
        free[wanted] += 1


def _cues(cases: Cases, earlier: Ints, recent: Ints, ends_next: Bools) -> Ints:
    first = cases.page_ids[cases.positions - cases.seen + 1]
    stage = np.minimum(cases.seen, 8) * 2 + ends_next
    alone = (earlier[:, 0], earlier[:, 1], first, stage, ends_next)
    kinds = np.append(np.arange(len(alone)), np.full(recent.shape[1], len(alone)))
    values = np.column_stack([*alone, recent]).astype(np.int64)
    hashed = ((values * 8 + kinds) * 2_654_435_761 >> 7) & (2**30 - 1)
    return np.where(values >= 0, hashed, -1).astype(np.int32)
