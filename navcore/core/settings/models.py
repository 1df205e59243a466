"""The registry of models: their names, and the traits that the rest of Navcore asks about."""

from dataclasses import dataclass
from typing import Literal, get_args

AutomatonName = Literal["anchored", "alergia", "alergia-proportions", "hpa", "hpa-proportions"]
ModelName = Literal["popular", "markov", "variable-order", AutomatonName, "recommender"]
AUTOMATON_NAMES: tuple[AutomatonName, ...] = get_args(AutomatonName)
MODEL_NAMES: tuple[ModelName, ...] = get_args(ModelName)
QUICKEST_FIRST: tuple[ModelName, ...] = (
    "markov",
    "popular",
    "hpa",
    "hpa-proportions",
    "alergia",
    "anchored",
    "variable-order",
    "recommender",
    "alergia-proportions",
)


@dataclass(frozen=True)
class LearnerSpec:
    """How an automaton is learned."""

    initial: Literal["prefix tree", "Markov chain"]
    test: Literal["Bayes factor", "Hoeffding", "proportions"]

    @property
    def is_anchored(self) -> bool:
        """Whether only states of one page merge. Such a model is smoothed, and has no alpha."""
        return self.test == "Bayes factor"

    @property
    def starts_from_tree(self) -> bool:
        return self.initial == "prefix tree"


LEARNERS: dict[ModelName, LearnerSpec] = {
    "anchored": LearnerSpec("prefix tree", "Bayes factor"),
    "alergia": LearnerSpec("prefix tree", "Hoeffding"),
    "alergia-proportions": LearnerSpec("prefix tree", "proportions"),
    "hpa": LearnerSpec("Markov chain", "Hoeffding"),
    "hpa-proportions": LearnerSpec("Markov chain", "proportions"),
}

TITLES: dict[ModelName, str] = {
    "popular": "Popularity",
    "markov": "Markov chain",
    "variable-order": "Variable order",
    "anchored": "Anchored automaton",
    "alergia": "Alergia, Hoeffding",
    "alergia-proportions": "Alergia, proportions",
    "hpa": "HPA, Hoeffding",
    "hpa-proportions": "HPA, proportions",
    "recommender": "Recommender",
}
