"""Every model by name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from navcore.automata.learner import learn
from navcore.core.progress import Progress, silent
from navcore.core.result import Result
from navcore.core.sessions import Sessions
from navcore.core.settings.analysis import AutomatonSettings, EvaluationSettings
from navcore.core.settings.models import LEARNERS, TITLES, AutomatonName, ModelName
from navcore.core.wording import path_text
from navcore.prediction.cases import Cases, Predictor
from navcore.prediction.counting_models import AutomatonModel, Markov, Popular, VariableOrder
from navcore.prediction.recommender import Recommender
from navcore.prediction.split import shuffled

if TYPE_CHECKING:
    import pandas as pd

# The models that are no automata. Each is given the sessions, the protocol and the progress.
_FITTERS: dict[ModelName, Callable[[Sessions, str, Progress], Predictor]] = {
    "popular": lambda train, _, __: Popular(train),
    "markov": lambda train, _, __: Markov(train),
    "variable-order": lambda train, _, __: VariableOrder(
        Cases.of(train, train.pages, "every-step")
    ),
    "recommender": Recommender.fitted,
}


def fit(
    model: ModelName, train: Sessions, settings: EvaluationSettings, progress: Progress = silent
) -> Predictor:
    if automaton := automaton_settings(model, settings):
        return AutomatonModel(train, learn(train, automaton, progress))
    return _FITTERS[model](train, settings.protocol, progress)


def fit_on_all(
    model: ModelName, sessions: Sessions, settings: EvaluationSettings, progress: Progress
) -> Predictor:
    """For use at every step. The order of the sessions plays no part."""
    if model == "recommender":
        sessions = sessions.select(shuffled(sessions, 0))
    return fit(model, sessions, settings.changed(protocol="every-step"), progress)


def automaton_settings(model: ModelName, settings: EvaluationSettings) -> AutomatonSettings | None:
    """None for a model that is no automaton."""
    return settings.automaton(cast(AutomatonName, model)) if model in LEARNERS else None


@dataclass(frozen=True, eq=False, repr=False)
class Suggestions(Result):
    """For each model, its best next pages after `path`."""

    path: tuple[str, ...]
    by_model: dict[ModelName, dict[str, float]]

    @property
    def sentence(self) -> str:
        return (
            f"The probability of each page being next after {path_text(self.path)}, if the "
            "visitor goes on. These models are fitted on all sessions."
        )

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [
            (TITLES[model], *pair)
            for model, pages in self.by_model.items()
            for pair in pages.items()
        ]
        return pd.DataFrame(rows, columns=["model", "page", "probability"])


def suggest(
    predictor: Predictor, pages: tuple[str, ...], path: Sequence[str], length: int
) -> dict[str, float]:
    """The best next pages after `path`, with their probabilities given that some page follows."""
    ranking = predictor.rank(Cases.after(path, pages), length)
    listed = zip(ranking.top[0].tolist(), ranking.top_probabilities()[0].tolist(), strict=True)
    return {pages[page]: probability for page, probability in listed if page >= 0}
