"""The settings of the analyses and of the report."""

from typing import Annotated, Literal, get_args

import msgspec
from msgspec import Meta

from navcore.core.settings.models import LEARNERS, AutomatonName, LearnerSpec, ModelName
from navcore.core.settings.section import Section


class AutomatonSettings(Section, frozen=True):
    model: AutomatonName = "anchored"
    alpha: Annotated[float, Meta(gt=0, le=1)] = 0.05
    merge: bool = True

    @property
    def learner(self) -> LearnerSpec:
        return LEARNERS[self.model]


LONGEST_LIST = 30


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
    list_length: Annotated[int, Meta(ge=1, le=LONGEST_LIST)] = 10
    half_life: Annotated[float, Meta(ge=0.1, le=100)] = 4


class CanonicalSettings(Section, frozen=True):
    method: Literal["cover", "cut"] = "cover"
    lambda_: Annotated[float, Meta(ge=0, le=1)] = msgspec.field(default=0.35, name="lambda")
    # 0 leaves the number of behaviors to the data.
    k: Annotated[int, Meta(ge=0, le=50)] = 0
    solver: Literal["low-rank", "cvxpy"] = "low-rank"
    cost: Literal["unit", "link"] = "unit"
    group_by: str = ""
    reaching: str = ""
    drop_failed: bool = True
    unexplained_above: Annotated[float, Meta(ge=0, le=1)] = 0.6


ReportSection = Literal["findings", "map", "behaviors", "links", "trust", "ledger", "settings"]
REPORT_SECTIONS: tuple[ReportSection, ...] = get_args(ReportSection)


class ReportSettings(Section, frozen=True):
    title: str = "How people move through the site"
    notes: str = ""
    goal: str = ""
    sections: tuple[ReportSection, ...] = REPORT_SECTIONS
