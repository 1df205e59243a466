"""What each command prints."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from navcore.cli.terminal import Summary, aligned
from navcore.core.ledger import Ledger, title_of
from navcore.core.wording import LEAVE, STILL_OPEN, counted, duration, path_text, percent, rate_text

if TYPE_CHECKING:
    from navcore.areas.areas import Areas
    from navcore.automata.automaton import Automaton
    from navcore.canonical.behaviors import BehaviorGroup, BehaviorGroups
    from navcore.core.result import Result
    from navcore.findings.changes import Changes
    from navcore.findings.model import Findings
    from navcore.journeys.comparison import Comparison
    from navcore.journeys.funnel import Funnel
    from navcore.journeys.page_table import PageTable
    from navcore.journeys.what_if import WhatIf
    from navcore.prediction.evaluation import Evaluation
    from navcore.prediction.recommender import Recommender
    from navcore.prediction.sweep import Sweep
    from navcore.project import Project
    from navcore.studies.measures import Measures
    from navcore.studies.sides import Sides
    from navcore.studies.study import Study

_MOST_GROUPS_PRINTED, _MOST_PAGES_PRINTED = 50, 30
_PAGE_COLUMNS = ["name", "pages", "views", "entries", "bounces", "exits", "errors"]


def of_sessions(project: Project) -> Summary:
    return Summary(
        project.to_dict(),
        [project.sentence, *project.how_read, *of_ledger(project.ledger).lines, *project.notes],
    )


def of_ledger(ledger: Ledger) -> Summary:
    losses = [(f"  {title_of(why)}", count) for why, count in ledger.losses.items()]
    rows = [("read", ledger.read), *losses, ("kept", ledger.kept)]
    rows += [("views added from referrers", ledger.inserted)] * bool(ledger.inserted)
    return Summary(
        {"sessions": 0, "pages": 0, "page_views": 0, "records": ledger.to_dict()},
        aligned([(label, f"{count:,}") for label, count in rows]),
    )


def of_automaton(automaton: Automaton, seconds: float) -> Summary:
    model, transitions = automaton.settings.model, len(automaton.edge_pages)
    return Summary(
        {
            "model": model,
            "states": len(automaton),
            "initial_states": automaton.initial_states,
            "transitions": transitions,
            "seconds": seconds,
        },
        [
            f"{model}: {counted(automaton.initial_states, 'state')} merged into "
            f"{len(automaton):,}, with "
            f"{counted(transitions, 'transition')} over {counted(len(automaton.pages), 'page')}, "
            f"in {seconds:.2f} s."
        ],
    )


def of_recommender(recommender: Recommender, seconds: float) -> Summary:
    sessions, pages = len(recommender.train), len(recommender.pages)
    return Summary(
        {
            "model": "recommender",
            "states": recommender.states,
            "sessions": sessions,
            "pages": pages,
            "settings": recommender.settings,
            "seconds": seconds,
        },
        [
            f"recommender: fitted on {counted(sessions, 'session')} over {counted(pages, 'page')}, "
            f"in {seconds:.2f} s. It uses {recommender.settings['signals']}."
        ],
    )


def of_prediction(
    next_pages: dict[str, float], automaton: Automaton, path: list[str], top: int
) -> Summary:
    probabilities = list(next_pages.items())
    leaving = automaton.exit_probability(path)
    unknown = [page for page in path if page not in automaton.pages]
    still_open = automaton.still_open_probability(path)
    endings = [(LEAVE, leaving - still_open), *[(STILL_OPEN, still_open)] * bool(still_open)]
    rows = [(page, f"{share:.1%}") for page, share in [*probabilities[: top or 10], *endings]]
    followed = bool(probabilities or leaving)
    return Summary(
        {
            "next": [
                {"page": page, "probability": probability}
                for page, probability in probabilities[: top or None]
            ],
            "exit_probability": leaving,
            "still_open_probability": still_open,
            "followed": followed,
            "unknown_pages": unknown,
        },
        [f"The model has never seen the page {page}." for page in unknown]
        + (
            aligned(rows)
            if followed
            else ["This automaton cannot follow that path. An anchored one follows any."]
        ),
    )


def of_evaluation(evaluation: Evaluation) -> Summary:
    short = evaluation.short_list
    rows = [
        [
            "model",
            "recall@1",
            f"recall@{short}",
            "MRR",
            "vs Markov (95%)",
            "utility",
            "forward",
            "states",
        ]
    ]
    for model, score in evaluation.scores.items():
        interval = evaluation.against_markov[model].interval
        spread = "{:+.3f} to {:+.3f}".format(*interval) if interval and model != "markov" else ""
        figures = (
            f"{figure:.3f}" for figure in (score.recall[0], score.recall[short - 1], score.mrr)
        )
        utilities = (f"{figure:.1f}" for figure in (score.utility, score.forward_utility))
        rows.append([model, *figures, spread, *utilities, f"{score.states:,}"])
    lines = [evaluation.verdict, evaluation.method, "", *aligned(rows), ""]
    if len(evaluation.periods) > 1:
        by_period = [
            [period["first"], *(f"{mrr:.3f}" for mrr in period["mrr"].values())]
            for period in evaluation.to_dict()["periods"]
        ]
        lines += [*aligned([["MRR from (UTC)", *evaluation.scores], *by_period]), ""]
    lines += [f"{m}: {s.settings_text}" for m, s in evaluation.scores.items() if s.settings]
    return _summary(evaluation, lines)


def of_sweep(sweep: Sweep) -> Summary:
    rows = [["model", "alpha", "states", "recall@1", "recall@4", "MRR", "utility", "followed"]]
    results = [(point.model, f"{point.alpha:g}", score) for point, score in sweep.best.items()]
    for model, alpha, score in [*results, ("markov", "", sweep.markov)]:
        figures = (f"{figure:.3f}" for figure in (score.recall[0], score.recall[:4][-1], score.mrr))
        rest = f"{score.utility:.1f}", f"{score.followed:.1%}"
        rows.append([model, alpha, f"{score.states:,}", *figures, *rest])
    return _summary(sweep, [sweep.sentence, "", *aligned(rows)])


def of_behaviors(groups: BehaviorGroups) -> Summary:
    lines = []
    for group in groups[:_MOST_GROUPS_PRINTED]:
        lines.append(f"{group.name}: {group.sentence}")
        lines += _cards(group)
    if (rest := len(groups) - _MOST_GROUPS_PRINTED) > 0:
        lines.append(f"... and {counted(rest, 'smaller group')}, which --json lists.")
    return _summary(groups, lines + [groups.note] * bool(groups.note))


def _cards(group: BehaviorGroup) -> Iterator[str]:
    for kind in group.kinds:
        yield f"  {percent(kind.share_of_all):>4} {kind.sessions:>9,}  {kind.name}"
        yield from (" " * 18 + text for text in (kind.path_text, "; ".join(kind.facts)) if text)


def of_study(study: Study, sides: Sides | None) -> Summary:
    tasks = study.tasks[:_MOST_GROUPS_PRINTED]
    lines = [
        f"{study.sentence} {study.note}".strip(),
        *_task_table((t.name, t.measures) for t in tasks),
    ]
    lines += [f"... and {len(study.tasks) - len(tasks):,} more, which --json lists."] * (
        tasks != study.tasks
    )
    for task in tasks:
        lines += ["", f"{task.name}. {task.target_note}"]
        lines += [f"  Wrong turn: {turn.sentence}" for turn in task.turns.clear] or [
            f"  {task.turns.sentence}"
        ]
        lines += _cards(task.strategies) if len(tasks) == 1 else []
    if not sides:
        return _summary(study, lines)
    rows = (
        (f"{task.name}: {name}", measures)
        for task in sides.tasks[:_MOST_GROUPS_PRINTED]
        for name, measures in zip(sides.names, task.measures, strict=True)
    )
    return _summary(
        study, [*lines, "", sides.sentence, *_task_table(rows)], comparison=sides.to_dict()
    )


def _task_table(rows: Iterable[tuple[str, Measures]]) -> list[str]:
    def cells(name: str, own: Measures) -> list[str]:
        interval = "{:.0%} to {:.0%}".format(*own.success.interval)
        success = f"{own.success.hits:,} of {own.success.total:,} ({interval})"
        means = (own.extra_clicks, own.backtracks, own.lostness)
        return [
            name,
            f"{own.attempts:,}",
            success * bool(own.success.total),
            percent(own.directness.value),
            "" if own.median_seconds is None else duration(own.median_seconds),
            *("" if mean is None else f"{mean:.2f}" for mean in means),
            f"{own.first_click} {percent(own.first_click_share.value)}" * bool(own.first_click),
        ]

    titles = ["task", "attempts", "success", "direct", "time", "extra clicks", "backtracks"]
    return aligned([[*titles, "lostness", "first click"], *(cells(*row) for row in rows)])


def of_funnel(funnel: Funnel) -> Summary:
    rows = [("step", "sessions", "go on", "typically after", *funnel.parts)]
    for place, (step, share) in enumerate(zip(funnel.steps, funnel.shares, strict=True)):
        seconds = [None, *funnel.seconds][place]
        parts = (f"{len(passed[place]):,}" for _, passed in funnel.parts.values())
        time = "" if seconds is None else duration(seconds)
        rows.append((step, f"{share.hits:,}", percent(share.value), time, *parts))
    drop_outs = [
        f"Instead of going on from {step}: "
        + ", ".join(f"{way} {len(sessions):,}" for way, sessions in ways.items())
        for step, ways in zip(funnel.steps, funnel.drop_outs, strict=False)
        if ways
    ]
    return _summary(funnel, [funnel.sentence, *aligned(rows), *drop_outs])


def of_pages(table: PageTable, areas: Areas) -> Summary:
    busiest = table.to_frame().head(_MOST_PAGES_PRINTED)
    rows = [
        (row[0], *(f"{count:,}" for count in row[1:]))
        for row in busiest[_PAGE_COLUMNS].itertuples(index=False)
    ]
    lines = [areas.sentence, *aligned([tuple(_PAGE_COLUMNS), *rows])]
    return Summary(table.to_dict() | areas.to_dict(), lines)


def of_comparison(found: Comparison) -> Summary:
    shares = [(own.label, own.one, own.other) for own in found.shifts]
    shares += [(f"sees {path_text(own.pages)}", own.one, own.other) for own in found.sub_paths]
    rows = [(label, rate_text(one.value), rate_text(other.value)) for label, one, other in shares]
    table = aligned([("", *(side.name for side in found.sides)), *rows]) if rows else []
    return _summary(found, [found.sentence, *table])


def of_findings(findings: Findings, changes: Changes | None) -> Summary:
    lines = [f"{place}. {one.headline}. {one.text}" for place, one in enumerate(findings, 1)]
    broken = [findings.broken.sentence] * bool(findings.broken.items)
    lines = [*(lines or [findings.sentence]), *broken, findings.method]
    if not changes:
        return _summary(findings, lines)
    earlier = [
        f"{own.status.capitalize()}: {own.finding.headline}. {own.verdict}"
        for own in changes.outcomes
        if own.status != "new"
    ]
    lines = _summary(findings, [changes.sentence, *earlier, *lines]).lines
    return Summary(findings.to_dict() | {"changes": changes.to_dict()}, lines)


def of_what_if(result: WhatIf) -> Summary:
    return _summary(result, [result.sentence, result.assumption])


def _summary(result: Result, lines: list[str], **more: object) -> Summary:
    segment = [f"Only sessions where: {result.segment}."] * bool(result.segment)
    return Summary(result.to_dict() | more, segment + lines)
