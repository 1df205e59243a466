"""The predictors that forecast from counts: popularity, Markov chains and automata."""

from abc import ABC, abstractmethod

import numpy as np

from navcore.automata.automaton import Automaton
from navcore.automata.backoff import Backoff
from navcore.automata.first_order import DISCOUNT, FirstOrder
from navcore.automata.forecast import Forecast
from navcore.automata.kernels.compatibility import PRIOR_STRENGTH
from navcore.automata.kernels.loop import PROMOTE_BELOW
from navcore.automata.url_tree import UrlTree
from navcore.core.arrays import Bools, Floats, Ints, row_numbers
from navcore.core.counting import Table, count_pairs, stacked, transition_counts
from navcore.core.sessions import Sessions
from navcore.prediction.cases import Cases, ModelSettings, Ranking
from navcore.prediction.kernels.ranking import rank_forecast

LONGEST_CONTEXT = 4
# A longer context keeps this much of each count, and this many counts more, for the shorter one.
_CONTEXT_DISCOUNT = 0.85
_CONTEXT_PRIOR = 5.0
_RELATED: ModelSettings = {"smoothing": "related pages"}


def ranked(forecast: Forecast, order: Ints, hidden: Ints, length: int) -> tuple[Ints, Ints]:
    """Each case's best pages and the rank of its hidden one. Like cases are taken together."""
    turns = np.lexsort((np.arange(len(hidden)), *forecast.rows.T))
    return rank_forecast(*forecast.arrays(), order, hidden, turns, length)


class CountingModel(ABC):
    is_smoothed = True
    states: int
    settings: ModelSettings

    def __init__(self, train: Sessions) -> None:
        self._views = train.views_per_page
        self._order: Ints | None = None
        self.settings = {}

    @abstractmethod
    def forecast(self, cases: Cases) -> Forecast: ...

    def followed(self, cases: Cases) -> Bools:
        return np.ones(len(cases), np.bool_)

    def order(self, forecast: Forecast) -> Ints:
        """The fixed order that breaks ties: by base probability, then by views, then by name."""
        if self._order is None:  # all of a model's forecasts share their base
            self._order = np.lexsort((-self._views, -forecast.base[:-1]))
        return self._order

    def rank(self, cases: Cases, length: int) -> Ranking:
        forecast = self.forecast(cases)
        top, ranks = ranked(forecast, self.order(forecast), cases.hidden, length)
        going_on = np.maximum(1 - forecast.endings(), 1e-12)
        return Ranking(
            top,
            lambda: forecast.probabilities(top) / going_on[:, None],
            ranks,
            forecast.probabilities(cases.hidden) / going_on,
            self.followed(cases),
        )


class Popular(CountingModel):
    """The most viewed pages, whatever came before."""

    states = 1

    def forecast(self, cases: Cases) -> Forecast:
        nothing = Table(np.zeros(1, np.int64), np.empty(0, np.int32), np.empty(0))
        base = np.append(self._views / self._views.sum(), 0)
        no_rows = np.empty((len(cases), 0))
        return Forecast(nothing, no_rows.astype(np.int32), no_rows, base, np.ones(len(cases)))


class Markov(CountingModel):
    """The smoothed first-order chain."""

    def __init__(self, train: Sessions) -> None:
        super().__init__(train)
        self.chain = FirstOrder.from_counts(transition_counts(train))
        self.states = len(train.pages) + 1
        self.settings = {"order": 1, "discount": DISCOUNT}

    def forecast(self, cases: Cases) -> Forecast:
        return self.chain.forecast(cases.back(0))


class VariableOrder(CountingModel):
    """Contexts of up to four pages, each interpolated with the one a page shorter.

    The shortest backs off to related pages.
    It learns from `examples`, which are cases in the training sessions.
    """

    def __init__(self, examples: Cases, backoff: Backoff | None = None) -> None:
        super().__init__(examples.sessions)
        self._related = backoff or Backoff.of(
            transition_counts(examples.sessions), UrlTree.of(examples.pages)
        )
        width = len(examples.pages) + 1
        self._longer: list[Table] = []
        self._backoffs: list[Floats] = []
        tables = []
        contexts, height, hidden = examples.back(0), width, examples.hidden
        positions = np.arange(len(examples))
        for distance in range(LONGEST_CONTEXT):
            if distance:
                earlier = examples.back(distance)[positions]
                positions, contexts, earlier = (
                    a[earlier >= 0] for a in (positions, contexts, earlier)
                )
                longer, contexts = count_pairs(contexts, earlier, (height, width))
                self._longer.append(longer)
                height = len(longer.columns)
            counts = count_pairs(contexts, hidden[positions], (height, width))[0]
            if not distance:
                # A page that only ever starts a session keeps a small probability.
                continuations = np.bincount(counts.columns, minlength=width) + 0.5
                self._base = np.append(continuations[:-1] / continuations[:-1].sum(), 0)
            totals = counts.row_sums() + _CONTEXT_PRIOR
            kept = (counts.values - _CONTEXT_DISCOUNT) / totals[row_numbers(counts.offsets)]
            tables.append(counts._replace(values=kept))
            spared = _CONTEXT_DISCOUNT * np.diff(counts.offsets) + _CONTEXT_PRIOR
            self._backoffs.append(np.append(spared / totals, 1))
        self._first_rows = np.cumsum([0] + [table.height for table in tables])
        self._table = stacked([*tables, self._related.table])
        self.states = int(self._first_rows[-1])
        self.settings = {
            "longest_context": LONGEST_CONTEXT,
            "discount": _CONTEXT_DISCOUNT,
        } | _RELATED

    def forecast(self, cases: Cases) -> Forecast:
        contexts = [cases.back(0)]
        for distance, longer in enumerate(self._longer, 1):
            contexts.append(longer.places(contexts[-1], cases.back(distance)))
        rows = np.empty((len(cases), LONGEST_CONTEXT), np.int32)
        weights, left = np.empty(rows.shape), np.ones(len(cases))
        for level in reversed(range(LONGEST_CONTEXT)):
            rows[:, level] = np.where(
                contexts[level] >= 0, contexts[level] + self._first_rows[level], -1
            )
            weights[:, level] = left
            left = left * self._backoffs[level][contexts[level]]
        forecast = Forecast(self._table, rows, weights, self._base, left)
        folders = self._related.tree.locate(contexts[0], *cases.current_names)
        return self._related.refine(forecast, contexts[0], folders)


class AutomatonModel(CountingModel):
    def __init__(self, train: Sessions, automaton: Automaton) -> None:
        super().__init__(train)
        self.automaton = automaton
        self.states = len(automaton)
        self.is_smoothed = automaton.is_anchored
        if not automaton.settings.merge:
            self.settings["merging"] = "off"
        elif automaton.is_anchored:
            self.settings["merge_threshold"] = PROMOTE_BELOW
        else:
            self.settings["alpha"] = automaton.settings.alpha
        if automaton.is_anchored:
            self.settings |= {"prior_strength": PRIOR_STRENGTH, **_RELATED}
        else:
            self.settings["smoothing"] = "none"

    def forecast(self, cases: Cases) -> Forecast:
        return self.automaton.forecast(cases.states_in(self.automaton), *cases.current_names)

    def followed(self, cases: Cases) -> Bools:
        return (cases.states_in(self.automaton) >= 0) | self.is_smoothed
