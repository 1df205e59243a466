"""Fit each model on the training sessions, and score all on the same test cases."""

import time
from collections.abc import Callable, Mapping, Sequence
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
from navcore.core.settings.models import QUICKEST_FIRST, TITLES, ModelName
from navcore.core.wording import counted, percent
from navcore.prediction.cases import Cases
from navcore.prediction.metrics import Difference, Score, paired_difference, score
from navcore.prediction.models import automaton_settings, fit
from navcore.prediction.split import Split, in_periods, split_sessions, trial_of

if TYPE_CHECKING:
    import pandas as pd

_LENGTH_STEPS = np.array([1, 2, 3, 4, 6, 10, 20])


@dataclass(frozen=True, eq=False)
class Period:
    """Some of the test sessions, and each model's score on them."""

    test: Sessions
    scores: Mapping[ModelName, Score]


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Result):
    """Each model's `scores` on the same cases."""

    split: Split
    cases: Cases
    options: EvaluationSettings
    scores: Mapping[ModelName, Score]
    # Scored whether or not it was asked for, since every model is measured against it.
    markov: Score
    # One, unless the settings ask for more. `scores` are pooled over them.
    periods: Sequence[Period]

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
    def list_lengths(self) -> list[int]:
        return sorted({1, self.short_list, self.options.list_length})

    @property
    def verdict(self) -> str:
        """Which model predicts best and how well, and whether an automaton is worth having."""
        unknown = 1 - self.markov.known / len(self.cases)
        if unknown > 0.5:
            return (
                f"{percent(unknown)} of the hidden pages never occur in the training sessions, "
                "so no model can name them and the scores say little."
            )
        return " ".join(filter(None, [self._how_well, self._how_steadily, self.against_the_chain]))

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
        finding = ("is no better than", "predicts better than", "predicts worse than")
        is_a_chain = model == "anchored" and self.scores[model].states == self.markov.states
        why = ", but only by its smoothing: it has one state for each page"
        why *= is_a_chain and difference.sign > 0
        return f"{subject} {finding[difference.sign]} a Markov chain{why}."

    @property
    def _how_well(self) -> str:
        best, chain = self.scores[self.best].recall, self.markov.recall
        is_ahead = self.against_markov[self.best].sign > 0
        # A model may be ahead only by putting the same pages in a better order.
        length = self.short_list
        length = 1 if is_ahead and best[length - 1] <= chain[length - 1] else length
        hit = "its first suggestion" if length == 1 else f"among its {length} suggestions"
        page = "last" if self.options.protocol == "last-page" else "next"
        share = f"{percent(best[length - 1])} of {counted(len(self.cases), 'case')}"
        text = f"The best model is “{TITLES[self.best]}”: the {page} page is {hit} in {share}"
        if self.best == "markov":
            return f"{text}."
        doubt = "" if is_ahead else ", so it is not clearly ahead"
        return f"{text}, against {percent(chain[length - 1])} for a Markov chain{doubt}."

    @property
    def _how_steadily(self) -> str:
        if len(self.periods) == 1 or self.best == "markov":
            return ""
        wins = sum(one.scores[self.best].mrr > one.scores["markov"].mrr for one in self.periods)
        return f"It is ahead of the chain in {wins} of {len(self.periods)} periods."

    @property
    def sentence(self) -> str:
        return self.verdict

    @property
    def method(self) -> str:
        """What was trained and tested on, with the settings that shape the automata."""
        automata = "; ".join(learned.title for learned in self._automata.values())
        refits = f", in {len(self.periods)} periods, each after fitting again on all before it"
        return (
            f"Trained on {counted(len(self.split.train), 'session')} and tested on "
            f"{self.split.description}{refits * (len(self.periods) > 1)}."
            f"{f' Automata: {automata}.' * bool(automata)}"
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
            "periods": [
                self._span(period) | {"mrr": {model: period.scores[model].mrr for model in models}}
                for period in self.periods
            ],
        }

    def to_frame(self) -> "pd.DataFrame":
        """One row for each model."""
        import pandas as pd

        rows = []
        for model, result in self.scores.items():
            difference = self.against_markov[model]
            low, high = difference.interval or (None, None)
            rows.append(
                {"model": TITLES[model]}
                | {f"recall@{place}": result.recall[place - 1] for place in self.list_lengths}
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
                    "settings": result.settings_text,
                }
            )
        return pd.DataFrame(rows)

    def by_period(self) -> "pd.DataFrame":
        """MRR in each period. `first` and `last` are when its sessions start, in UTC."""
        import pandas as pd

        return pd.DataFrame(
            self._span(period) | {TITLES[model]: period.scores[model].mrr for model in self.scores}
            for period in self.periods
        )

    @staticmethod
    def _span(period: Period) -> dict[str, Any]:
        first = last = None
        if (starts := period.test.starts) is not None:
            moments = np.array([starts.min(), starts.max()], "datetime64[us]")
            first, last = np.datetime_as_string(moments, "m").tolist()
        return {"first": first, "last": last, "cases": len(period.scores["markov"].ranks)}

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
    meanwhile: Callable[[Evaluation], None] | None = None,
) -> Evaluation:
    """The quick models come first. Before each fit, `meanwhile` is given those that are done."""

    def with_cases(split: Split) -> tuple[Split, Cases]:
        return split, Cases.scored(split.test, split.train.pages, settings.protocol)

    trial = trial_of(sessions, settings, test)
    split, cases = whole = cached(
        ("cases", trial), lambda: with_cases(split_sessions(sessions, settings, test))
    )
    parts = [whole]
    if (periods := settings.periods) > 1:
        parts = cached(
            ("periods", trial, periods),
            lambda: [*map(with_cases, in_periods(split, np.unique(cases.session_index), periods))],
        )
    done: dict[ModelName, list[Score]] = {}

    def so_far() -> Evaluation:
        by_period = [
            Period(one.test, {model: scores[number] for model, scores in done.items()})
            for number, (one, _) in enumerate(parts)
        ]
        scores = {model: Score.pooled(done[model]) for model in settings.models if model in done}
        return Evaluation(split, cases, settings, scores, Score.pooled(done["markov"]), by_period)

    def fit_and_score(model: ModelName, progress: Progress) -> list[Score]:
        if meanwhile and done.keys() & settings.models:
            meanwhile(so_far())
        return [
            _fit_and_score(model, one.train, own, settings, part(progress, number, periods))
            for number, (one, own) in enumerate(parts)
        ]

    wanted = [model for model in QUICKEST_FIRST if model in ("markov", *settings.models)]
    for number, model in enumerate(wanted):
        scores = cached(
            ("score", trial, periods, model, automaton_settings(model, settings)),
            partial(fit_and_score, model, part(progress, number, len(wanted), TITLES[model])),
        )
        done[model] = [one.for_list(settings) for one in scores]
    return so_far()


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
