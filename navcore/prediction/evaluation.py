"""Fit each model on the training sessions, and score all on the same test cases."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from navcore.core.arrays import Ints, largest_first
from navcore.core.cache import Cached
from navcore.core.progress import Progress, part
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.settings.analysis import AutomatonSettings, EvaluationSettings
from navcore.core.settings.models import TITLES, ModelName
from navcore.core.wording import counted, percent
from navcore.prediction.cases import Cases
from navcore.prediction.metrics import Difference, Score, paired_difference, score
from navcore.prediction.models import automaton_settings, fit
from navcore.prediction.split import Split, split_sessions, trial_of

if TYPE_CHECKING:
    import pandas as pd

_LENGTH_STEPS = np.array([1, 2, 3, 4, 6, 10, 20])


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Result):
    """Each model's `scores` on the same cases."""

    split: Split
    cases: Cases
    options: EvaluationSettings
    scores: Mapping[ModelName, Score]
    # Scored whether or not it was asked for, since every model is measured against it.
    markov: Score

    @cached_property
    def against_markov(self) -> dict[ModelName, Difference]:
        """Each model's MRR minus the Markov chain's."""
        baseline = self.markov.reciprocal_ranks
        return {
            model: paired_difference(
                result.reciprocal_ranks - baseline, self.cases.session_index, self.options.seed
            )
            for model, result in self.scores.items()
        }

    @property
    def best(self) -> ModelName:
        return max(self.scores, key=lambda model: self.scores[model].mrr)

    @property
    def short_list(self) -> int:
        """The list length that sentences and breakdowns quote: 4, as in the 2004 paper."""
        return min(4, self.options.list_length)

    @property
    def against_the_chain(self) -> str:
        """The best automaton against the Markov chain, or "" if none was scored."""
        automata = self._automata
        if not automata:
            return ""
        model = max(automata, key=lambda model: self.scores[model].mrr)
        difference = self.against_markov[model]
        if difference.interval is None:
            return (
                "There are too few test sessions to tell whether an automaton beats a Markov chain."
            )
        title = automata[model].title
        is_plain = automata[model] == AutomatonSettings()
        subject = f"The {title.lower()}" if is_plain else f"The automaton ({title})"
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

    @property
    def sentence(self) -> str:
        return self.verdict

    @property
    def method(self) -> str:
        """What was trained and tested on, with the settings that shape the automata."""
        automata = "; ".join(learned.title for learned in self._automata.values())
        return (
            f"Trained on {counted(len(self.split.train), 'session')} and tested on "
            f"{self.split.description}.{f' Automata: {automata}.' * bool(automata)}"
        )

    @property
    def _automata(self) -> dict[ModelName, AutomatonSettings]:
        learned = {model: automaton_settings(model, self.options) for model in self.scores}
        return {model: own for model, own in learned.items() if own}

    def _data(self) -> dict[str, Any]:
        models = {
            model: result.to_dict() | {"mrr_vs_markov": asdict(self.against_markov[model])}
            for model, result in self.scores.items()
        }
        return {
            "cases": len(self.cases),
            "protocol": self.options.protocol,
            "verdict": self.verdict,
            "models": models,
        }

    def to_frame(self) -> "pd.DataFrame":
        """One row for each model."""
        import pandas as pd

        rows = []
        for model, result in self.scores.items():
            difference = self.against_markov[model]
            low, high = difference.interval or (None, None)
            places = sorted({1, self.short_list, self.options.list_length})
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
    test: Sessions | None,
    settings: EvaluationSettings,
    progress: Progress,
    cached: Cached,
) -> Evaluation:
    def prepare() -> tuple[Split, Cases]:
        split = split_sessions(sessions, settings, test)
        return split, Cases.scored(split.test, split.train.pages, settings.protocol)

    trial = trial_of(sessions, settings, test)
    split, cases = cached(("cases", trial), prepare)
    wanted: list[ModelName] = list(dict.fromkeys(["markov", *settings.models]))
    scores = {}
    for number, model in enumerate(wanted):
        own_part = part(progress, number, len(wanted), TITLES[model])
        scores[model] = cached(
            ("score", trial, model, automaton_settings(model, settings)),
            partial(_fit_and_score, model, split.train, cases, settings, own_part),
        ).for_list(settings)
    return Evaluation(
        split,
        cases,
        settings,
        {model: scores[model] for model in settings.models},
        scores["markov"],
    )


def _fit_and_score(
    model: ModelName,
    train: Sessions,
    cases: Cases,
    settings: EvaluationSettings,
    progress: Progress,
) -> Score:
    progress(0, "Fitting")
    started = time.perf_counter()
    predictor = fit(model, train, settings, part(progress, 0, 2))
    return score(predictor, cases, settings, time.perf_counter() - started, part(progress, 1, 2))
