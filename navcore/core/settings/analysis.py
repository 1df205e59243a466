"""The settings of the analyses and of the report."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from navcore.core.settings.models import LEARNERS, TITLES, AutomatonName, LearnerSpec, ModelName
from navcore.core.settings.section import Section

Alpha = Annotated[float, Meta(gt=0, le=1)]


class AutomatonSettings(Section, frozen=True):
    model: AutomatonName = "anchored"
    alpha: Alpha = 0.05
    merge: bool = True

    @property
    def learner(self) -> LearnerSpec:
        return LEARNERS[self.model]

    @property
    def title(self) -> str:
        """The model, with each setting that shapes it."""
        if not self.merge:
            return f"{TITLES[self.model]}, not merged"
        return TITLES[self.model] + f", alpha {self.alpha:g}" * (not self.learner.is_anchored)

    def effective(self) -> "AutomatonSettings":
        """Equal for all settings that learn the same automaton."""
        has_alpha = self.merge and not self.learner.is_anchored
        return self if has_alpha else AutomatonSettings(model=self.model, merge=self.merge)


LONGEST_LIST = 30
MOST_PERIODS = 12


class EvaluationSettings(Section, frozen=True):
    models: Annotated[tuple[ModelName, ...], Meta(min_length=1)] = (
        "popular",
        "markov",
        "variable-order",
        "alergia",
        "anchored",
        "recommender",
    )
    protocol: Literal["last-page", "every-step"] = "last-page"
    split: Literal["auto", "random"] = "auto"
    seed: Annotated[int, Meta(ge=0)] = 0
    periods: Annotated[int, Meta(ge=1, le=MOST_PERIODS)] = 1
    list_length: Annotated[int, Meta(ge=1, le=LONGEST_LIST)] = 10
    half_life: Annotated[float, Meta(ge=0.1, le=100)] = 4.0
    # For the automata that are scored. Those under [automaton] are for the one that is shown.
    alpha: Alpha = 0.05
    merge: bool = True

    def automaton(self, model: AutomatonName) -> AutomatonSettings:
        """How this automaton is learned for scoring."""
        return AutomatonSettings(model=model, alpha=self.alpha, merge=self.merge).effective()


MOST_BEHAVIORS = 50


class CanonicalSettings(Section, frozen=True):
    method: Literal["cover", "cut"] = "cover"
    lambda_: Annotated[float, Meta(ge=0, le=1)] = msgspec.field(default=0.35, name="lambda")
    # 0 leaves the number of behaviors to the data.
    k: Annotated[int, Meta(ge=0, le=MOST_BEHAVIORS)] = 0
    solver: Literal["low-rank", "cvxpy"] = "low-rank"
    cost: Literal["unit", "link"] = "unit"
    level: Literal["auto", "pages", "areas"] = "auto"
    group_by: str = ""
    # Smaller groups are left out. 0 means 10 where there are more than 100 groups, and else 1.
    smallest_group: Annotated[int, Meta(ge=0)] = 0
    reaching: str = ""
    drop_failed: bool = False
    unexplained_above: Annotated[float, Meta(ge=0, le=1)] = 0.6


NO_GOAL = "(none)"
