"""Every model by name."""

from collections.abc import Hashable, Sequence

from navcore.automata.learner import learn
from navcore.core.progress import Progress, silent
from navcore.core.sessions import Sessions
from navcore.core.settings import Settings
from navcore.core.settings.models import AUTOMATON_NAMES, ModelName
from navcore.prediction.cases import Cases, Predictor
from navcore.prediction.counting_models import AutomatonModel, Markov, Popular, VariableOrder
from navcore.prediction.recommender import Recommender


def fit(
    model: ModelName, train: Sessions, settings: Settings, progress: Progress = silent
) -> Predictor:
    match model:
        case "popular":
            return Popular(train)
        case "markov":
            return Markov(train)
        case "variable-order":
            return VariableOrder(Cases.of(train, train.pages, "every-step"))
        case "recommender":
            return Recommender(train, settings.evaluation.protocol, progress)
    return AutomatonModel(train, learn(train, model=model, settings=settings, progress=progress))


def settings_of(model: ModelName, settings: Settings) -> Hashable:
    """The automaton's settings, as far as they shape this model."""
    if model not in AUTOMATON_NAMES:
        return None
    return settings.automaton.merge, model != "anchored" and settings.automaton.alpha


def suggest(
    predictor: Predictor, pages: tuple[str, ...], path: Sequence[str], length: int
) -> dict[str, float]:
    """The best next pages after `path`, with their probabilities given that some page follows."""
    ranking = predictor.rank(Cases.after(path, pages), length)
    listed = zip(ranking.top[0].tolist(), ranking.top_probabilities()[0].tolist(), strict=True)
    return {pages[page]: probability for page, probability in listed if page >= 0}
