"""The recommender: count models and the session's own past, weighed by a fitted scorer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from navcore.automata.automaton import Automaton
from navcore.core.arrays import Floats, largest_first
from navcore.core.errors import InputError
from navcore.core.progress import Progress, silent
from navcore.core.sessions import Sessions
from navcore.core.threads import both
from navcore.core.wording import listed
from navcore.prediction.cases import Cases, ModelSettings, Ranking
from navcore.prediction.cues import Signals
from navcore.prediction.evidence import CANDIDATES, Description, Evidence
from navcore.prediction.kernels import scorer
from navcore.prediction.training import fit_weights

# The variable-order model keeps this share, so that a step which the scorer has learned to rule
# out is not too great a surprise once the site changes.
_HEDGE = 0.03


@dataclass(frozen=True, eq=False, repr=False)
class Recommender:
    """The most accurate next-page model. Unlike an automaton, it has no states to look at.

    It is fitted for one protocol. For `last-page`, it knows that the page it names is the last.
    """

    train: Sessions
    evidence: Evidence
    signals: Signals
    weights: scorer.Weights
    for_last_pages: bool = False

    is_smoothed = True

    @classmethod
    def fitted(cls, train: Sessions, protocol: str, progress: Progress = silent) -> "Recommender":
        signals, for_last_pages = Signals.of(train), protocol == "last-page"
        weights, evidence = both(
            lambda: fit_weights(train, signals, for_last_pages, progress), lambda: Evidence(train)
        )
        return cls(train, evidence, signals, weights, for_last_pages)

    def __repr__(self) -> str:
        return f"<Recommender: {len(self.train):,} sessions, {len(self.pages):,} pages>"

    @property
    def pages(self) -> tuple[str, ...]:
        return self.train.pages

    @property
    def states(self) -> int:
        return self.evidence.states

    @property
    def settings(self) -> ModelSettings:
        signals = ["URL folders"] * bool(len(self.automaton.url_tree.folders)) + self.signals.names
        return {
            "candidates": CANDIDATES,
            "relu_units": len(self.weights.dense) - 1,
            "fitted_for": "last-page" if self.for_last_pages else "every-step",
            "signals": ", ".join(["pages", *signals]),
        }

    @property
    def automaton(self) -> Automaton:
        """The anchored automaton inside it, which predicts first pages and exits."""
        return self.evidence.automaton

    def next_pages(
        self,
        path: Sequence[str] = (),
        *,
        device: str | None = None,
        source: str | None = None,
        seconds_before: float | None = None,
    ) -> dict[str, float]:
        """Predict the next page.

        Args:
            path: The pages viewed so far.
            device: The visitor's, such as mobile.
            source: Where the session came from, such as search.
            seconds_before: The time spent on the page before the current one.

        Returns:
            The probability of each next page, likeliest first. The rest of 1 is the exit
            probability. A signal that the training data lacked changes nothing.

        >>> next(iter(shop.recommender().next_pages(["/checkout/payment"], device="mobile")))
        '/checkout/thank-you'
        """
        given = {name: value for name, value in (("device", device), ("source", source)) if value}
        for name, known in self.signals.attributes.items():
            if name in given and given[name] not in known:
                raise InputError(
                    f"The model knows no {name} {given[name]}. Give {listed(known[:12], 'or')}."
                )
        if seconds_before is not None and not 0 <= seconds_before < math.inf:
            raise InputError("The time on the page before must be 0 seconds or more.")
        if not len(path):
            return self.automaton.next_pages()
        case = Cases.after(path, self.pages, given, seconds_before and min(seconds_before, 1e6))
        described, scores = self._scored(case)
        probabilities = described.fallback.distribution()[:-1]
        is_page = described.candidates[0] >= 0
        probabilities[described.candidates[0, is_page]] = scores[0, is_page]
        probabilities *= (1 - self.exit_probability(path)) / probabilities.sum()
        return {
            self.pages[page]: float(probabilities[page]) for page in largest_first(probabilities)
        }

    def exit_probability(self, path: Sequence[str]) -> float:
        """Predict whether a session ends.

        Args:
            path: The pages viewed so far.

        Returns:
            The probability that no page follows, as the anchored automaton has it.

        >>> shop.recommender().exit_probability(["/checkout/thank-you"]) > 0.5
        True
        """
        return self.automaton.exit_probability(path)

    def rank(self, cases: Cases, length: int) -> Ranking:
        described, scores = self._scored(cases)
        candidates, fallback, hidden = described.candidates, described.fallback, cases.hidden
        fallback_probabilities = described.fallback_probabilities
        order = np.argsort(-scores, axis=1, kind="stable")
        ranked = np.take_along_axis(candidates, order, axis=1)
        probabilities = np.take_along_axis(scores, order, axis=1)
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

    def _scored(self, cases: Cases) -> tuple[Description, Floats]:
        """The candidates share anew the probability that the variable-order model gives them."""
        ends_next = np.full(len(cases), self.for_last_pages)
        described = self.evidence.describe(cases, ends_next)
        cues = self.signals.cues(cases, described, ends_next)
        shares = scorer.score(self.weights, described.features, described.candidates, cues)
        before = described.fallback_probabilities
        return described, (1 - _HEDGE) * shares * before.sum(axis=1)[:, None] + _HEDGE * before
