"""A project's models as next-page recommenders."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, cast

from navcore.core.errors import InputError
from navcore.core.progress import Progress, part
from navcore.core.result import Listing
from navcore.core.sessions import Sessions
from navcore.core.settings.models import ModelName
from navcore.project.state import ProjectState

if TYPE_CHECKING:
    from navcore.prediction.cases import Predictor
    from navcore.prediction.evaluation import Evaluation
    from navcore.prediction.models import Suggestions
    from navcore.prediction.recommender import Recommender
    from navcore.prediction.sweep import Sweep


class PredictionAnalyses(ProjectState):
    def evaluate(
        self, *, meanwhile: Callable[[Evaluation], None] | None = None, **keys: Any
    ) -> Evaluation:
        """Compare models as next-page recommenders, on the test set or on a third of the sessions.

        Args:
            meanwhile: Called with the scores so far, before each further model is fitted.
            keys: Settings of `[evaluation]`, such as `models`, `protocol`, `periods` or `alpha`.

        Returns:
            Each model's scores, and a verdict. Raises InputError if there are too few sessions.

        >>> result = shop.evaluate(models=["markov", "anchored"])
        >>> result.scores["anchored"].mrr > result.scores["markov"].mrr
        True
        """
        from navcore.prediction.evaluation import evaluate

        settings = self.settings.with_keys(evaluation=keys)
        train, test, trial = self._trial()

        def run() -> Evaluation:
            return evaluate(
                train,
                test,
                settings.evaluation,
                self._progress,
                lambda key, compute: self._kept((trial, key), compute),
                meanwhile,
            )

        return self._kept(("evaluation", trial, settings.evaluation), run).made_with(settings)

    def sweep(self, **keys: Any) -> Sweep:
        """Try Alergia and the HPA, each with both tests, across alpha.

        Args:
            keys: Settings of `[evaluation]`, such as `protocol`.

        Returns:
            The validation scores at each alpha, and each learner's test score at its best one.

        >>> len(study.sweep().best)
        4
        """
        from navcore.prediction.sweep import sweep

        settings = self.settings.with_keys(evaluation=keys)
        train, test, trial = self._trial()
        own = settings.evaluation
        found = self._kept(
            ("sweep", trial, own.protocol, own.split, own.seed),
            lambda: sweep(train, test, own, self._progress),
        )
        return found.for_list(own).made_with(settings)

    def recommender(self) -> Recommender:
        """Fit the recommender on all sessions, for use at every step.

        Returns:
            A model with `next_pages` and `exit_probability`, which `navcore.save_model` writes.

        >>> study.recommender().exit_probability([])
        0.0
        """
        return cast("Recommender", self._predictor("recommender", self._progress))

    def suggest(self, path: Sequence[str], length: int = 5) -> Suggestions:
        """Ask each model of the evaluation for the next page.

        Args:
            path: The pages viewed so far.
            length: How many pages each model names.

        Returns:
            For each model, the pages with their probabilities given that some page follows.

        >>> list(study.changed(models=["popular"]).suggest(["/"], 1).by_model["popular"])
        ['/']
        """
        from navcore.prediction.models import Suggestions, suggest

        pages, models = tuple(map(self.page, path)), self.settings.evaluation.models
        by_model = {}
        for place, model in enumerate(models):
            predictor = self._predictor(model, part(self._progress, place, len(models)))
            by_model[model] = suggest(predictor, self.selected.pages, pages, length)
        return Suggestions(pages, by_model).made_with(self.settings)

    def suggested_links(self, *, shortcuts: int = 0) -> Listing:
        """For every page, the three pages that its views most often lead to within three clicks.

        Args:
            shortcuts: If above 0, only so many links: those that would save the most detours.

        Returns:
            One row for each link, with the shares that get there at all and directly.

        >>> shop.suggested_links().to_frame().columns.tolist()
        ['page', 'views', 'link to', 'within 3 clicks', 'directly']
        """
        from navcore.prediction import suggested_links as links

        table = self._kept("suggested links", lambda: links.suggested_links(self.selected))
        return Listing(
            "The pages that each page's views most often lead to within three clicks. Where few "
            "get there directly, a link would be a shortcut.",
            links.shortcuts(table, shortcuts) if shortcuts else table,
        ).made_with(self.settings)

    def _predictor(self, model: ModelName, progress: Progress) -> Predictor:
        from navcore.prediction.models import automaton_settings, fit_on_all

        own = self.settings.evaluation
        return self._kept(
            ("predictor", model, automaton_settings(model, own)),
            lambda: fit_on_all(model, self.selected, own, progress),
        )

    def _trial(self) -> tuple[Sessions, Sessions | None, Hashable]:
        """The sessions to train on, the test set, and what stands for both in the cache."""
        given = self.contents.test_set
        if given is None:
            return self.selected, None, None

        def prepare() -> tuple[Sessions, Sessions]:
            train, test = self._named_alike(self._test_dataset(given))
            try:
                return train, self._narrowed(test)
            except InputError as error:
                raise InputError(f"The segment applies to the test set too. {error}") from error

        trial = (given.token, self.settings.sessions, self.settings.segment)
        return *self._kept(("test set", trial), prepare), trial
