"""What each command prints."""

from __future__ import annotations

from typing import TYPE_CHECKING

from navcore.cli.terminal import Summary, aligned
from navcore.core.wording import LEAVE, counted, path_text, percent

if TYPE_CHECKING:
    from navcore.automata.automaton import Automaton
    from navcore.canonical.behaviors import BehaviorGroup
    from navcore.core.ledger import Ledger
    from navcore.findings.search import Finding
    from navcore.prediction.evaluation import Evaluation
    from navcore.prediction.metrics import Score
    from navcore.prediction.sweep import Sweep
    from navcore.sessionize.load import Loaded

_MOST_GROUPS_PRINTED = 50


def of_sessions(loaded: Loaded) -> Summary:
    sessions, account = loaded.sessions, of_ledger(loaded.ledger)
    sizes = {
        "sessions": len(sessions),
        "pages": len(sessions.pages),
        "still_open": int((~sessions.finished).sum()),
    }
    return Summary(
        account.data | sizes | {"notes": loaded.notes},
        [loaded.sentence, *account.lines, *loaded.notes],
    )


def of_ledger(ledger: Ledger) -> Summary:
    records = {
        "read": ledger.read,
        "kept": ledger.kept,
        "dropped": dict(ledger.dropped),
        "unreadable": ledger.unreadable,
    }
    rows = (
        {"read": ledger.read}
        | {f"  {why}": count for why, count in ledger.losses.items()}
        | {"kept": ledger.kept}
    )
    return Summary(
        {"sessions": 0, "pages": 0, "page_views": ledger.kept, "records": records},
        aligned([(label, f"{count:,}") for label, count in rows.items()]),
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


def of_prediction(automaton: Automaton, path: list[str], top: int) -> Summary:
    probabilities = list(automaton.next_pages(path).items())
    leaving = automaton.exit_probability(path)
    unknown = [page for page in path if page not in automaton.pages]
    rows = [
        (page, f"{probability:.1%}")
        for page, probability in [*probabilities[: top or 10], (LEAVE, leaving)]
    ]
    followed = bool(probabilities or leaving)
    return Summary(
        {
            "next": [
                {"page": page, "probability": probability}
                for page, probability in probabilities[: top or None]
            ],
            "exit_probability": leaving,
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
    short, split = evaluation.short_list, evaluation.split
    models, rows = (
        {},
        [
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
        ],
    )
    for model, score in evaluation.scores.items():
        difference = evaluation.against_markov[model]
        models[model] = _score_data(score) | {
            "mrr_vs_markov": {"value": difference.value, "interval": difference.interval}
        }
        spread = (
            "{:+.3f} to {:+.3f}".format(*difference.interval)
            if difference.interval and model != "markov"
            else ""
        )
        figures = (
            f"{figure:.3f}" for figure in (score.recall[0], score.recall[short - 1], score.mrr)
        )
        rows.append(
            [
                model,
                *figures,
                spread,
                f"{score.utility:.1f}",
                f"{score.forward_utility:.1f}",
                f"{score.states:,}",
            ]
        )
    return Summary(
        {
            "cases": len(evaluation.cases),
            "protocol": evaluation.settings.protocol,
            "verdict": evaluation.verdict,
            "models": models,
        },
        [
            evaluation.verdict,
            f"Trained on {counted(len(split.train), 'session')}, tested on {split.description}.",
            "",
            *aligned(rows),
        ],
    )


def of_sweep(sweep: Sweep) -> Summary:
    rows = [["model", "alpha", "states", "recall@1", "recall@4", "MRR", "utility", "followed"]]
    results = [(point.model, f"{point.alpha:g}", score) for point, score in sweep.best.items()]
    for model, alpha, score in [*results, ("markov", "", sweep.markov)]:
        figures = (f"{figure:.3f}" for figure in (score.recall[0], score.recall[:4][-1], score.mrr))
        rows.append(
            [
                model,
                alpha,
                f"{score.states:,}",
                *figures,
                f"{score.utility:.1f}",
                f"{score.followed:.1%}",
            ]
        )
    return Summary(
        {
            "best": {
                point.model: {"alpha": point.alpha} | _score_data(score)
                for point, score in sweep.best.items()
            },
            "markov": _score_data(sweep.markov),
            "validation": [
                {"model": point.model, "alpha": point.alpha} | _score_data(score)
                for point, score in sweep.validation.items()
            ],
        },
        [sweep.sentence, "", *aligned(rows)],
    )


def of_behaviors(groups: list[BehaviorGroup]) -> Summary:
    lines = []
    for group in groups[:_MOST_GROUPS_PRINTED]:
        lines.append(f"{group.name}: {group.sentence}")
        lines += [
            f"  {percent(b.share):>4} {b.sessions:>9,}  {path_text(b.pages)}"
            for b in group.behaviors
        ]
        if group.remainder:
            lines.append(f"  {group.remainder}")
    if len(groups) > _MOST_GROUPS_PRINTED:
        lines.append(
            f"... and {len(groups) - _MOST_GROUPS_PRINTED:,} smaller groups, which --json lists."
        )
    data = [
        {
            "name": group.name,
            "behaviors": [
                {"pages": b.pages, "sessions": b.sessions, "share": b.share}
                for b in group.behaviors
            ],
            "unexplained": group.unexplained,
            "one_page": group.one_page,
            "failed": group.failed,
            "mean_distance": group.mean_distance,
            "gap": group.cut.gap if group.cut else None,
        }
        for group in groups
    ]
    return Summary({"groups": data}, lines)


def of_findings(findings: list[Finding]) -> Summary:
    return Summary(
        {
            "findings": [
                {
                    "kind": f.kind,
                    "headline": f.headline,
                    "text": f.text,
                    "sessions_affected": f.sessions_affected,
                }
                for f in findings
            ]
        },
        [f"{place}. {f.headline}. {f.text}" for place, f in enumerate(findings, 1)]
        or ["No finding has enough support in this data."],
    )


def _score_data(score: Score) -> dict[str, object]:
    names = "recall mrr utility forward_utility perplexity followed states fit_seconds"
    return {name: getattr(score, name) for name in names.split()}
