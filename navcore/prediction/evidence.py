"""The recommender's candidates for each case, and everything known about each of them."""

from dataclasses import dataclass

import numpy as np

from navcore.automata.forecast import Forecast
from navcore.automata.learner import learn
from navcore.automata.url_tree import UrlTree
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
# The session's own past, the forecasts, the URLs, and more about the page or the case.
_FORECASTS, _URL_FEATURES, _OTHERS = 7, 7, 6


def feature_count(tree: UrlTree) -> int:
    """A site without folders has no features about them."""
    return HISTORY_FEATURES + _FORECASTS + _URL_FEATURES * bool(len(tree.folders)) + _OTHERS


def slot_count(pages: int) -> int:
    """A multiple of eight, which vector instructions like."""
    return min(CANDIDATES, -(-pages // 8) * 8)


@dataclass(frozen=True)
class Description:
    candidates: Ints  # [case, slot], padded with -1
    features: Floats  # [case, feature, slot]
    earlier: Ints  # [case, distance]: the current page and those before it
    recent: Ints  # [case, place]: the latest distinct pages
    # The variable-order model's opinion, which orders the pages that are not candidates.
    fallback: Forecast
    fallback_probabilities: Floats  # [case, slot]
    fallback_order: Ints
    fallback_ranks: Ints


class Evidence:
    """Count models of one training set. Pages keep their ids, whether or not they occur in it."""

    def __init__(self, train: Sessions) -> None:
        steps = Cases.of(train, train.pages, "every-step")
        self.automaton = learn(train)
        self._variable_order = VariableOrder(steps, self.automaton.backoff)
        self._last_pages = VariableOrder(steps.subset(steps.is_last), self.automaton.backoff)
        self._markov = Markov(train)
        self._anchored = AutomatonModel(train, self.automaton)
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
        tree = self.automaton.url_tree
        features = np.zeros((len(cases), feature_count(tree), candidates.shape[1]), np.float32)
        describe_history(cases.page_ids, cases.positions, cases.seen, candidates, size, features)
        probabilities = [forecast.probabilities(candidates) for forecast in forecasts]
        for row, probability in enumerate(probabilities, HISTORY_FEATURES):
            features[:, row] = _scaled_log(probability)
        if len(tree.folders):
            for row, values in enumerate(_url_features(tree, cases, earlier, candidates)):
                features[:, HISTORY_FEATURES + _FORECASTS + row] = values
        features[:, -6] = _scaled_log(self._popularity)[candidates]
        features[:, -5] = np.log(self._exit_rates)[candidates] + 1
        features[:, -4] = _scaled_log(likely.base_weights)[:, None]
        features[:, -3] = _scaled_log(likely.weights[:, 0])[:, None]
        features[:, -2] = ends_next[:, None]
        features[:, -1] = 1
        return Description(
            candidates, features, earlier, recent, likely, probabilities[0], order, ranks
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


def _url_features(
    tree: UrlTree, cases: Cases, earlier: Ints, candidates: Ints
) -> tuple[Floats | Bools, ...]:
    """How near each candidate lies to the current page and to those before, in folders."""
    shared = np.zeros((earlier.shape[1], *candidates.shape), np.int8)
    current = tree.locate(earlier[:, 0], *cases.current_names)
    for folder, own in zip(tree.folders, current, strict=True):
        # The start and an unknown page lie in no folder, and no folder matches none.
        theirs = np.append(folder, [-1, -1])[earlier.T]
        theirs[0] = own
        shared += folder[candidates] == np.where(theirs < 0, -2, theirs)[:, :, None]
    depths = tree.depths.astype(np.int8)
    depth = np.where(earlier[:, 0] < 0, (current >= 0).sum(axis=0) + 1, depths[earlier[:, 0]])
    up, down = depth.astype(np.int8)[:, None] - shared[0], depths[candidates] - shared[0]
    half = np.float32(0.5)
    is_beside = (shared[0] > 0) & (up <= 1) & (down <= 1)
    further_back = shared[2:].sum(axis=0, dtype=np.int8) / np.float32(6)
    is_alike = tree.file_types[candidates] == np.append(tree.file_types, -1)[earlier[:, :1]]
    here, before = shared[:2] * half
    return here, up * half, down * half, is_beside, before, further_back, is_alike
