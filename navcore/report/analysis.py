"""Everything that the report shows, computed once."""

from dataclasses import dataclass

from navcore.automata.arrivals import Arrival, find_arrivals
from navcore.automata.learner import learn
from navcore.automata.naming import StateNames
from navcore.automata.profile import Traffic
from navcore.canonical.behaviors import BehaviorGroup
from navcore.canonical.search import canonical_behaviors, site_links
from navcore.charts.automaton_map import AutomatonMap, whole_map
from navcore.charts.cards import behavior_cards
from navcore.core.cache import Remember, no_cache
from navcore.core.errors import InputError
from navcore.core.progress import Progress, silent
from navcore.core.sessions import Sessions
from navcore.core.settings import Settings
from navcore.findings.search import Finding, find_findings
from navcore.prediction.evaluation import Evaluation, compare
from navcore.prediction.suggested_links import shortcuts, suggested_links

_MOST_GROUPS, _MOST_CARDS, _MOST_LINKS = 12, 10, 8


@dataclass(frozen=True)
class Analysis:
    sessions: Sessions
    findings: list[Finding]
    site_map: AutomatonMap
    groups: list[BehaviorGroup]
    # For each group, its behaviors as HTML.
    cards: list[str]
    shortcuts: list[tuple[object, ...]]
    # The evaluation, or why there is none.
    trust: Evaluation | str


def analyse(
    sessions: Sessions,
    settings: Settings,
    progress: Progress = silent,
    remember: Remember = no_cache,
    *,
    links: Sessions | None = None,
    test: Sessions | None = None,
) -> Analysis:
    """The map and the findings always rest on the anchored automaton, whose states have names.

    `links` are the site's, each a walk of two pages, and `test` stands in for the split.
    """
    goal = settings.report.goal
    if goal:
        sessions.id_of(goal)
    progress(0, "Learning the automaton")
    site_map, arrivals = remember("report map", lambda: _map_and_arrivals(sessions))
    progress(0.3, "Finding canonical behaviors")
    groups, cards = remember(
        ("report behaviors", settings.canonical, links),
        lambda: _groups_and_cards(sessions, settings, links),
    )
    progress(0.6, "Testing findings")
    everyone = groups[0] if len(groups[0].sessions) == len(sessions) else None
    findings = find_findings(sessions, arrivals, everyone, goal)
    progress(0.8, "Evaluating the automaton")
    trust: Evaluation | str
    try:
        scoring = settings.evaluation.changed(models=("anchored", "markov", "popular"))
        trust = compare(sessions, test, Settings(evaluation=scoring), silent, remember)
    except InputError as error:
        trust = str(error)
    suggestions = remember("suggested links", lambda: suggested_links(sessions))
    best_links = shortcuts(suggestions, _MOST_LINKS).itertuples(index=False, name=None)
    return Analysis(sessions, findings, site_map, groups, cards, list(best_links), trust)


def _map_and_arrivals(sessions: Sessions) -> tuple[AutomatonMap, list[Arrival]]:
    automaton = learn(sessions)
    site_map = whole_map(Traffic.of(automaton, sessions), StateNames(automaton), 16, columns=6)
    return site_map, find_arrivals(automaton, sessions)


def _groups_and_cards(
    sessions: Sessions, settings: Settings, listed: Sessions | None
) -> tuple[list[BehaviorGroup], list[str]]:
    cost = settings.canonical.cost
    groups = canonical_behaviors(
        sessions, cost=cost, links=listed, most_groups=_MOST_GROUPS, settings=settings
    )
    links = site_links(sessions, listed)
    return groups, [behavior_cards(group.behaviors[:_MOST_CARDS], links) for group in groups]
