"""Fit each model on the training sessions, and score all on the same test cases."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Literal

import numpy as np

from navcore.core.arrays import Ints, largest_first
from navcore.core.cache import Remember, no_cache
from navcore.core.progress import Progress, part, silent
from navcore.core.sessions import Sessions
from navcore.core.settings import DEFAULTS, Settings
from navcore.core.settings.analysis import EvaluationSettings
from navcore.core.settings.models import AUTOMATON_NAMES, TITLES, ModelName
from navcore.core.wording import counted, percent
from navcore.prediction.cases import Cases
from navcore.prediction.metrics import Difference, Score, paired_difference, score
from navcore.prediction.models import fit, settings_of
from navcore.prediction.split import Split, split_sessions, trial_of

if TYPE_CHECKING:
    import pandas as pd

_LENGTH_STEPS = np.array([1, 2, 3, 4, 6, 10, 20])


@dataclass(frozen=True, eq=False)
class Evaluation:
    split: Split
    cases: Cases
    settings: EvaluationSettings
    scores: Mapping[ModelName, Score]
    # Scored whether or not it was asked for, since every model is measured against it.
    markov: Score

    @cached_property
    def against_markov(self) -> dict[ModelName, Difference]:
        """Each model's MRR minus the Markov chain's."""
        baseline = self.markov.reciprocal_ranks
        return {
            model: paired_difference(
                result.reciprocal_ranks - baseline, self.cases.session_index, self.settings.seed
            )
            for model, result in self.scores.items()
        }

    @property
    def best(self) -> ModelName:
        return max(self.scores, key=lambda model: self.scores[model].mrr)

    @property
    def short_list(self) -> int:
        """The list length that sentences and breakdowns quote: 4, as in the paper."""
        return min(4, self.settings.list_length)

    @property
    def against_the_chain(self) -> str:
        """The best automaton against the Markov chain, or "" if none was scored."""
        automata = [model for model in self.scores if model in AUTOMATON_NAMES]
        if not automata:
            return ""
        model = max(automata, key=lambda model: self.scores[model].mrr)
        difference = self.against_markov[model]
        if difference.interval is None:
            return (
                "There are too few test sessions to tell whether an automaton beats a Markov chain."
            )
        subject = (
            "The anchored automaton" if model == "anchored" else f"The automaton ({TITLES[model]})"
        )
        finding = ("is no better than", "predicts better than", "predicts worse than")[
            difference.sign
        ]
        return (
            f"{subject} {finding} a Markov chain: its mean reciprocal rank is "
            f"{self.scores[model].mrr:.3f} "
            f"against {self.markov.mrr:.3f}, a gap {'beyond' if difference.sign else 'within'} "
            "what chance would give."
        )

    @property
    def verdict(self) -> str:
        unknown = float((self.cases.hidden < 0).mean())
        if unknown > 0.5:
            return (
                f"{percent(unknown)} of the hidden pages never occur in the training sessions, "
                "so no model can name them and the scores say little."
            )
        recall = percent(self.scores[self.best].recall[self.short_list - 1])
        return (
            f"{self.against_the_chain} {TITLES[self.best]} scores highest, with the hidden page "
            "in its "
            f"top {self.short_list} in {recall} of {counted(len(self.cases), 'case')}."
        ).strip()

    def to_frame(self) -> "pd.DataFrame":
        """One row for each model."""
        import pandas as pd

        rows = []
        for model, result in self.scores.items():
            difference = self.against_markov[model]
            low, high = difference.interval or (None, None)
            places = sorted({1, self.short_list, self.settings.list_length})
            rows.append(
                {"model": TITLES[model]}
                | {f"recall@{place}": result.recall[place - 1] for place in places}
                | {
                    "MRR": result.mrr,
                    "vs Markov": difference.value,
                    "95% low": low,
                    "95% high": high,
                    "utility": result.utility,
                    "forward utility": result.forward_utility,
                    "perplexity": result.perplexity,
                    "followed": result.followed,
                    "states": result.states,
                    "fit seconds": result.fit_seconds,
                }
            )
        return pd.DataFrame(rows)

    def by_length(self) -> "pd.DataFrame":
        """Recall on the short list, by the number of pages seen before the hidden one."""
        ends = [*(_LENGTH_STEPS[1:] - 1), None]
        names = [
            f"{low}+" if high is None else str(low) if low == high else f"{low} to {high}"
            for low, high in zip(_LENGTH_STEPS, ends, strict=True)
        ]
        return self._recall_by(
            "pages seen", np.searchsorted(_LENGTH_STEPS, self.cases.seen, "right") - 1, names
        )

    def by_page(self) -> "pd.DataFrame":
        """Recall on the short list, by the page that the visitor was on. Busiest first."""
        test = self.split.test
        table = self._recall_by("current page", test.page_ids[self.cases.positions], test.pages)
        return table.iloc[largest_first(table["cases"].to_numpy())].reset_index(drop=True)

    def _recall_by(self, title: str, kinds: Ints, names: Sequence[str]) -> "pd.DataFrame":
        import pandas as pd

        sizes = np.bincount(kinds, minlength=len(names))
        table = pd.DataFrame({title: names, "cases": sizes})
        for model, result in self.scores.items():
            hits = (result.ranks > 0) & (result.ranks <= self.short_list)
            table[TITLES[model]] = np.bincount(kinds, hits, len(names)) / np.maximum(sizes, 1)
        return table[sizes > 0]


def evaluate(
    sessions: Sessions,
    *,
    test: Sessions | None = None,
    models: Sequence[ModelName] | None = None,
    protocol: Literal["last-page", "every-step"] | None = None,
    settings: Settings = DEFAULTS,
    progress: Progress = silent,
) -> Evaluation:
    """Compare models as next-page recommenders, on a third of `sessions` or on `test`.

    Raises InputError if there are too few sessions.
    """
    chosen = settings.evaluation.changed(models=models, protocol=protocol)
    return compare(sessions, test, settings.changed(evaluation=chosen), progress, no_cache)


def compare(
    sessions: Sessions,
    test: Sessions | None,
    settings: Settings,
    progress: Progress,
    remember: Remember,
) -> Evaluation:
    chosen = settings.evaluation

    def prepare() -> tuple[Split, Cases]:
        split = split_sessions(sessions, chosen, test)
        return split, Cases.of(split.test, split.train.pages, chosen.protocol)

    trial = trial_of(sessions, chosen, test)
    split, cases = remember(("cases", trial), prepare)
    wanted: list[ModelName] = list(dict.fromkeys(["markov", *chosen.models]))
    scores = {}
    for number, model in enumerate(wanted):
        own_part = part(progress, number, len(wanted), TITLES[model])
        scores[model] = remember(
            ("score", trial, model, settings_of(model, settings)),
            partial(_fit_and_score, model, split.train, cases, settings, own_part),
        ).for_list(chosen)
    return Evaluation(
        split, cases, chosen, {model: scores[model] for model in chosen.models}, scores["markov"]
    )


def _fit_and_score(
    model: ModelName, train: Sessions, cases: Cases, settings: Settings, progress: Progress
) -> Score:
    progress(0, "Fitting")
    started = time.perf_counter()
    predictor = fit(model, train, settings, part(progress, 0, 2))
    return score(
        predictor, cases, settings.evaluation, time.perf_counter() - started, part(progress, 1, 2)
    )
