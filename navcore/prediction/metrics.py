"""Scoring one predictor on the test cases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from navcore.core.arrays import Floats, Ints
from navcore.core.progress import Progress, silent
from navcore.core.settings.analysis import LONGEST_LIST, EvaluationSettings
from navcore.core.threads import in_order
from navcore.prediction.cases import Cases, ModelSettings, Predictor

_BATCH = 4096
_RESAMPLES, _BLOCKS = 1000, 1000
_FEWEST_TO_RESAMPLE = 10


@dataclass(frozen=True, eq=False)
class Score:
    """A miss counts as zero everywhere: an unknown page, a lost session, zero probability."""

    ranks: Ints
    # The hidden pages known from training, and their total log-probability. None without smoothing.
    known: int
    log_probability: float | None
    followed: float
    states: int
    fit_seconds: float
    settings: ModelSettings
    # The counts of `useful_places`, from which any list length and half-life can be judged.
    useful: Ints
    list_length: int
    half_life: float

    @classmethod
    def pooled(cls, scores: Sequence["Score"]) -> "Score":
        """Over consecutive periods. The size and the settings are those of the last fit."""
        if len(scores) == 1:
            return scores[0]
        sizes = [len(one.ranks) for one in scores]
        logs = [one.log_probability for one in scores if one.log_probability is not None]
        return replace(
            scores[-1],
            ranks=np.concatenate([one.ranks for one in scores]),
            known=sum(one.known for one in scores),
            log_probability=sum(logs) if logs else None,
            followed=float(np.average([one.followed for one in scores], weights=sizes)),
            fit_seconds=sum(one.fit_seconds for one in scores),
            useful=np.sum([one.useful for one in scores], axis=0),
        )

    @property
    def perplexity(self) -> float | None:
        """exp(-mean log-probability) of the hidden pages known from training."""
        if self.log_probability is None or not self.known:
            return None
        return float(np.exp(-self.log_probability / self.known))

    @cached_property
    def recall(self) -> tuple[float, ...]:
        """The share of cases whose hidden page is among the first 1, 2, ... suggestions."""
        hits = np.bincount(self.ranks, minlength=self.list_length + 1)[1 : self.list_length + 1]
        return tuple((np.cumsum(hits) / len(self.ranks)).tolist())

    @cached_property
    def mrr(self) -> float:
        """The mean of 1 / rank."""
        return float(self.reciprocal_ranks.mean())

    @property
    def utility(self) -> float:
        """100 x sum(v_j / 2^(j / half_life)) / the same for the best list.

        As in the 2004 paper, v is 1 for any page of the session.
        """
        return self._utility(self.useful[:2])

    @property
    def forward_utility(self) -> float:
        """The same, with v 1 only for pages still to come."""
        return self._utility(self.useful[2:])

    @property
    def reciprocal_ranks(self) -> Floats:
        return (self.ranks > 0) / np.maximum(self.ranks, 1)

    @property
    def settings_text(self) -> str:
        return "; ".join(
            f"{name.replace('_', ' ')}: {value if isinstance(value, str) else f'{value:g}'}"
            for name, value in self.settings.items()
        )

    def to_dict(self) -> dict[str, object]:
        names = "recall mrr utility forward_utility perplexity followed states fit_seconds settings"
        return {name: getattr(self, name) for name in names.split()}

    def for_list(self, settings: EvaluationSettings) -> "Score":
        return replace(self, list_length=settings.list_length, half_life=settings.half_life)

    def _utility(self, counts: Ints) -> float:
        worth = place_worth(self.list_length, self.half_life)
        earned, best = counts[:, : self.list_length] @ worth
        return float(100 * earned / best)


def place_worth(length: int, half_life: float) -> Floats:
    """The probability that someone looks at each place of a list."""
    return np.exp2(-np.arange(length) / half_life)


def score(
    predictor: Predictor,
    cases: Cases,
    settings: EvaluationSettings,
    fit_seconds: float = 0,
    progress: Progress = silent,
) -> Score:
    test, length = cases.sessions, LONGEST_LIST
    position = {page: number for number, page in enumerate(test.pages)}
    test_ids = np.array([*(position.get(page, -1) for page in cases.pages), -1], np.int32)
    all_ranks, useful, followed, log_probability = [], np.zeros((4, length), np.int64), 0, 0.0
    rankings = in_order(lambda batch: (batch, predictor.rank(batch, length)), cases.batches(_BATCH))
    for number, (batch, ranking) in enumerate(rankings):
        progress(number * _BATCH / len(cases), "Scoring")
        all_ranks.append(ranking.ranks)
        useful += batch.useful_places(test_ids[ranking.top])
        followed += int(ranking.followed.sum())
        if predictor.is_smoothed:
            log_probability += float(np.log(ranking.hidden_probabilities[batch.hidden >= 0]).sum())
    return Score(
        np.concatenate(all_ranks),
        int((cases.hidden >= 0).sum()),
        log_probability if predictor.is_smoothed else None,
        followed / len(cases),
        predictor.states,
        fit_seconds,
        predictor.settings,
        useful,
        settings.list_length,
        settings.half_life,
    )


@dataclass(frozen=True)
class Difference:
    """A mean difference with its 95% interval, which is None if too few sessions were scored."""

    value: float
    interval: tuple[float, float] | None

    @property
    def sign(self) -> int:
        """1 or -1 if the interval leaves no doubt, else 0."""
        return 0 if self.interval is None else (self.interval[0] > 0) - (self.interval[1] < 0)


def paired_difference(differences: Floats, session_index: Ints, seed: int) -> Difference:
    """A percentile bootstrap over sessions, since the cases of one session are not independent.

    Many sessions are first dealt into equal blocks, which keeps the variance and bounds the cost.
    """
    blocks = np.cumsum(np.diff(session_index, prepend=session_index[0]) > 0) % _BLOCKS
    sums, sizes = np.bincount(blocks, differences), np.bincount(blocks)
    if len(sums) < _FEWEST_TO_RESAMPLE:
        return Difference(float(differences.mean()), None)
    draws = np.random.default_rng(seed).integers(len(sums), size=(_RESAMPLES, len(sums)))
    low, high = np.quantile(sums[draws].sum(axis=1) / sizes[draws].sum(axis=1), [0.025, 0.975])
    return Difference(float(differences.mean()), (float(low), float(high)))
