"""A project's automaton. As everywhere in Project, numba is imported only where it is needed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from navcore.core.settings import DEFAULTS
from navcore.core.settings.analysis import AutomatonSettings
from navcore.core.settings.models import AutomatonName
from navcore.core.wording import counted
from navcore.project.areas import AreaAnalyses

if TYPE_CHECKING:
    from navcore.automata.arrivals import Arrivals
    from navcore.automata.automaton import Automaton
    from navcore.automata.learner import Learning
    from navcore.automata.naming import StateNames
    from navcore.automata.replay import Frame, Overview
    from navcore.automata.transitions import Transitions
    from navcore.core.result import Listing


class AutomatonAnalyses(AreaAnalyses):
    def automaton(
        self,
        model: AutomatonName | None = None,
        alpha: float | None = None,
        merge: bool | None = None,
    ) -> Automaton:
        """Learn an automaton by state merging. The order of the sessions does not matter.

        Args:
            model: anchored, alergia, alergia-proportions, hpa or hpa-proportions.
            alpha: The level of the Hoeffding or proportions test. The anchored model has none.
            merge: If false, the result is the starting point itself: the prefix tree or the HPA.

        Returns:
            The automaton. What is not given comes from `[automaton]` in the settings.

        >>> shop.automaton("hpa", merge=False)
        <Automaton: hpa, 24 states, 23 pages>
        """
        chosen = self.settings.automaton.changed(model=model, alpha=alpha, merge=merge)
        return self._learning(chosen).automaton

    def transitions(self) -> Transitions:
        """Every transition of the automaton.

        Returns:
            Their counts and shares, the busiest first. Leaving has rows of its own, and so has
            the end of the log.

        >>> shop.transitions().to_frame().columns.tolist()
        ['from state', 'next page', 'to state', 'count', 'share']
        """
        from navcore.automata.transitions import Transitions

        automaton = self.automaton()
        return self._result(("transitions", automaton.settings), lambda: Transitions.of(automaton))

    def arrivals(self) -> Arrivals:
        """The pages where the next step goes with the way in.

        Returns:
            The anchored automaton's leads, each recounted from the sessions.

        >>> "/cart" in [arrival.page for arrival in shop.arrivals().standing]
        True
        """
        from navcore.automata.arrivals import Arrivals, find_arrivals

        def recount() -> Arrivals:
            found = find_arrivals(self._learning(DEFAULTS.automaton).automaton, self.selected)
            return Arrivals(found, self.selected.in_click_order)

        return self._result("arrivals", recount)

    def page_clusters(self) -> Listing:
        """The pages that Alergia or the HPA merge into one state.

        Returns:
            One row for each such state, the busiest first.

        >>> shop.changed(model="alergia").page_clusters().to_frame().columns.tolist()
        ['state', 'size', 'views', 'purity', 'pages']
        """
        from navcore.automata.clusters import clusters_listing

        automaton = self.automaton()
        return self._result(
            ("clusters", automaton.settings),
            lambda: clusters_listing(automaton, self._state_names()),
        )

    def replay(self, first: int = 0) -> tuple[Overview, list[Frame]]:
        """The merging, step by step.

        Args:
            first: The step to start at.

        Returns:
            An overview of all steps, and some frames from `first` on, each with its reason.

        >>> shop.replay()[1][0].judgement.verdict
        'first of its page'
        """
        from navcore.automata import replay

        learning = self._learning(self.settings.automaton)
        return replay.overview(learning), replay.reel(
            learning, min(max(first, 0), len(learning.trace))
        )

    def describe_automaton(self) -> str:
        """What merging did, in a sentence or two."""
        automaton, chosen = self.automaton(), self.settings.automaton
        text = f"The {chosen.learner.initial} has {counted(automaton.initial_states, 'state')}"
        if len(automaton) == automaton.initial_states:
            return f"{text}, and none is merged."
        text += f", which merge into {len(automaton):,}."
        if not (automaton.is_anchored and self.selected.in_click_order):
            return text
        if standing := len(self.arrivals().standing):
            pages = counted(len(automaton.pages), "page")
            return (
                f"{text} On {standing} of {pages}, what visitors do next goes with how they "
                "arrived."
            )
        if len(automaton) > len(automaton.pages) + 1:
            return (
                f"{text} Some pages have several states, but no difference between them holds up."
            )
        return f"{text} On no page does the next step clearly go with the way in."

    def _learning(self, settings: AutomatonSettings) -> Learning:
        from navcore.automata.initial import initial_automaton
        from navcore.automata.learner import learn_from

        def learn() -> Learning:
            initial = self._kept(
                settings.learner.initial, lambda: initial_automaton(self.selected, settings.model)
            )
            return learn_from(initial, settings.effective(), self._progress)

        return self._kept(settings.effective(), learn)

    def _state_names(self) -> StateNames:
        from navcore.automata.naming import StateNames

        automaton = self.automaton()
        return self._kept(("state names", automaton.settings), lambda: StateNames(automaton))
