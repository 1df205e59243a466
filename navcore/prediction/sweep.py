"""The alpha sweep of Karampatziakis and others (2004): four learners across alpha."""

import os
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from navcore.automata.initial import InitialAutomaton, initial_automaton
from navcore.automata.learner import learn_from
from navcore.core.progress import Progress, part
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.settings.analysis import AutomatonSettings, EvaluationSettings
from navcore.core.settings.models import TITLES, AutomatonName
from navcore.prediction.cases import Cases
from navcore.prediction.counting_models import AutomatonModel, Markov
from navcore.prediction.metrics import Score, score
from navcore.prediction.split import Split, split_sessions, two_thirds

if TYPE_CHECKING:
    import pandas as pd

VARIANTS: tuple[AutomatonName, ...] = ("alergia", "alergia-proportions", "hpa", "hpa-proportions")
ALPHAS = (0.0001, 0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 0.9)
# Learning takes time quadratic in the states, which at a high alpha are at least as many as the
# pages. So large data is sampled.
MOST_TRAINING_VIEWS, MOST_TRAINING_PAGES = 120_000, 30_000


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Result):
    """Alergia and the HPA, with each of their two tests, across alpha."""

    # Each variant at each alpha, on a third of the training sessions held out for the purpose.
    validation: dict[AutomatonSettings, Score]
    # Each variant at its best alpha there, refitted on all training sessions, on the test set.
    best: dict[AutomatonSettings, Score]
    markov: Score
    training_sessions: int
    is_sampled: bool

    @property
    def sentence(self) -> str:
        point, top = max(self.best.items(), key=lambda entry: entry[1].mrr)
        sample = "a sample of " if self.is_sampled else ""
        return (
            f"Of the Alergia and HPA learners, {TITLES[point.model]} at alpha {point.alpha:g} "
            "scores "
            "highest: "
            f"MRR {top.mrr:.3f}, against {self.markov.mrr:.3f} for a smoothed Markov chain. Each "
            "alpha was chosen "
            f"on a part held out from {sample}{self.training_sessions:,} training sessions."
        )

    def for_list(self, settings: EvaluationSettings) -> "Sweep":
        validation, best = (
            {point: result.for_list(settings) for point, result in scores.items()}
            for scores in (self.validation, self.best)
        )
        return replace(
            self, validation=validation, best=best, markov=self.markov.for_list(settings)
        )

    def _data(self) -> dict[str, Any]:
        return {
            "best": {
                point.model: {"alpha": point.alpha} | result.to_dict()
                for point, result in self.best.items()
            },
            "markov": self.markov.to_dict(),
            "validation": [
                {"model": point.model, "alpha": point.alpha} | result.to_dict()
                for point, result in self.validation.items()
            ],
        }

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(
            {
                "model": TITLES[point.model],
                "alpha": point.alpha,
                "scored on": name,
                "states": result.states,
                "MRR": result.mrr,
                "utility": result.utility,
                "followed": result.followed,
            }
            | {f"recall@{place}": recall for place, recall in enumerate(result.recall, 1)}
            for name, scores in (("test", self.best), ("validation", self.validation))
            for point, result in scores.items()
        )


def sweep(
    sessions: Sessions, test: Sessions | None, chosen: EvaluationSettings, progress: Progress
) -> Sweep:
    """The best of ALPHAS is the one with the best MRR on a validation part."""
    whole = split_sessions(sessions, chosen, test)
    train = _sample(whole.train, chosen.seed)
    grid = [AutomatonSettings(model=model, alpha=alpha) for model in VARIANTS for alpha in ALPHAS]
    validation = _score_all(
        grid, two_thirds(train, chosen), chosen, part(progress, 0, 2, "Validation")
    )
    winners = [
        max(
            (point for point in grid if point.model == model),
            key=lambda point: validation[point].mrr,
        )
        for model in VARIANTS
    ]
    best = _score_all(
        winners, Split(train, whole.test, whole.description), chosen, part(progress, 1, 2, "Test")
    )
    markov = score(Markov(train), Cases.scored(whole.test, train.pages, chosen.protocol), chosen)
    return Sweep(validation, best, markov, len(train), len(train) < len(whole.train))


def _sample(train: Sessions, seed: int) -> Sessions:
    lots = np.random.default_rng(seed).random(len(train))
    share = MOST_TRAINING_VIEWS / train.page_views
    if len(train.pages) > MOST_TRAINING_PAGES:
        # A page is in the sample once the share has passed the lowest lot of its sessions.
        lowest = np.ones(len(train.pages))
        np.minimum.at(lowest, train.page_ids, lots[train.session_index])
        share = min(share, np.sort(lowest)[MOST_TRAINING_PAGES])
    return train.select(lots <= max(share, lots.min()))


def _score_all(
    points: list[AutomatonSettings], split: Split, settings: EvaluationSettings, progress: Progress
) -> dict[AutomatonSettings, Score]:
    kinds = {point.learner.initial: point.model for point in points}
    initials = {kind: initial_automaton(split.train, model) for kind, model in kinds.items()}
    stopped = threading.Event()

    def unless_stopped(share: float, activity: str) -> None:
        if stopped.is_set():
            raise CancelledError

    def run(start: InitialAutomaton, point: AutomatonSettings) -> Score:
        model = AutomatonModel(split.train, learn_from(start, point, unless_stopped).automaton)
        cases = Cases.scored(split.test, split.train.pages, settings.protocol)
        return score(model, cases, settings, progress=unless_stopped)

    pool = ThreadPoolExecutor(min(len(points), os.cpu_count() or 1))
    try:
        jobs = [pool.submit(run, initials[point.learner.initial], point) for point in points]
        while waiting := wait(jobs, timeout=0.1).not_done:
            done = len(jobs) - len(waiting)
            progress(done / len(jobs), f"{done} of {len(jobs)} automata")
        return {point: job.result() for point, job in zip(points, jobs, strict=True)}
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)
