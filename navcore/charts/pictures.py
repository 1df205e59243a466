"""Every result as a picture for a notebook, drawn as the dashboard and the report draw it."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import plotly.graph_objects as go

from navcore.automata.arrivals import Arrivals
from navcore.automata.transitions import Transitions
from navcore.canonical.agreement import Agreements
from navcore.canonical.behaviors import BehaviorGroup, BehaviorGroups
from navcore.charts import bars, behaviors, evaluation, journeys, overview
from navcore.charts.cards import alignment_table, behavior_cards
from navcore.charts.changes import changes_picture
from navcore.charts.comparison import comparison_picture, shift_bars
from navcore.charts.funnel import funnel_diagram
from navcore.charts.html_bars import finding_cards, html_bars
from navcore.charts.sankey import sankey
from navcore.charts.sheets import BARS_CSS, CARDS_CSS, DIAGRAM_CSS
from navcore.charts.site_map import map_diagram
from navcore.charts.studies import sides_tables, task_table, turn_table
from navcore.charts.tables import html_table
from navcore.charts.task_graph import TaskGraph
from navcore.charts.trend import trend_diagram
from navcore.core.errors import InputError
from navcore.core.output import write_file
from navcore.core.result import Result
from navcore.core.stats import Share
from navcore.core.wording import listed, path_text
from navcore.findings.changes import Changes
from navcore.findings.model import Findings
from navcore.findings.trend import Trend
from navcore.journeys.comparison import Comparison
from navcore.journeys.flows import Flows
from navcore.journeys.funnel import Funnel
from navcore.journeys.goals import GoalSummary
from navcore.journeys.overview import Overview
from navcore.journeys.patterns import PagePatterns
from navcore.journeys.what_if import Opportunities, WhatIf
from navcore.maps.profile import BoxProfile
from navcore.maps.site_map import SiteMap
from navcore.prediction.evaluation import Evaluation
from navcore.prediction.sweep import Sweep
from navcore.studies.sides import Sides
from navcore.studies.study import Study, Task

_MOST_ROWS, _MOST_GROUPS = 15, 12
# Its own colours, so that it reads in a light and in a dark notebook.
_FRAME_CSS = (
    ".navcore{background:#fff;color:#1c2733;padding:.8rem 1rem;border-radius:8px;max-width:70rem;"
    "font:14px/1.45 system-ui,sans-serif}.navcore table{color:inherit}"
)


@dataclass(frozen=True, repr=False)
class Picture:
    """HTML and SVG with no script and no outside request."""

    body: str

    @property
    def html(self) -> str:
        style = _FRAME_CSS + DIAGRAM_CSS + CARDS_CSS + BARS_CSS
        # The last class keeps a notebook from reading $ in a page's name as mathematics.
        return f'<div class="navcore mathjax_ignore"><style>{style}</style>{self.body}</div>'

    def save(self, path: str | Path) -> None:
        """Write it as a page of HTML. A "figure" is an SVG file."""
        page = f'<!doctype html><meta charset="utf-8">{self.html}'
        write_file(path, (self.body if self.body.startswith("<svg xmlns") else page).encode())

    def __repr__(self) -> str:
        return "<Picture>"

    def _repr_html_(self) -> str:
        return self.html


def plot(result: Result, kind: str = "") -> Picture | go.Figure:
    """Draw a result.

    Args:
        result: As a method of `Project` returns it.
        kind: Which of its pictures. An unknown name raises an error that lists them.

    Returns:
        A Plotly figure or a `Picture`. Either draws itself in a notebook.

    >>> navcore.plot(shop.overview(), "entries").layout.xaxis.title.text
    'Sessions'
    """
    kinds = _PICTURES.get(type(result), {}) | {"table": _table}
    if kind and kind not in kinds:
        raise InputError(f"This result can be drawn as {listed(list(kinds), 'or')}.")
    drawn = kinds[kind or next(iter(kinds))](result)
    return Picture(drawn) if isinstance(drawn, str) else drawn


def to_html(result: Result) -> str:
    """What a notebook shows for a result.

    Args:
        result: As a method of `Project` returns it.

    Returns:
        Its sentence, its segment, and a picture or table that needs no script.

    >>> "<svg" in navcore.to_html(shop.flows("/cart"))
    True
    """
    segment = f" Only sessions where: {result.segment}." * bool(result.segment)
    return Picture(f"<p>{escape(result.sentence + segment)}</p>{still_picture(result)}").html


def still_picture(result: Result, table_name: str = "", kind: str = "") -> str:
    """The result's picture that needs no script, or else its table."""
    kinds = _PICTURES.get(type(result), {})
    drawn = next((kinds[own](result) for own in (kind, *_WITHOUT_SCRIPT) if own in kinds), None)
    return (
        drawn if isinstance(drawn, str) else html_table(result.to_frame(), table_name, _MOST_ROWS)
    )


def _table(result: Result) -> str:
    return html_table(result.to_frame(), most=_MOST_ROWS)


def _transition_bars(result: Transitions) -> str:
    rows = result.to_frame().head(_MOST_ROWS).itertuples(index=False, name=None)
    shares = (
        (path_text((state, page)), Share(count, round(count / share)))
        for state, page, _, count, share in rows
    )
    return html_bars(shares, "The busiest transitions, as shares of the visits to their state")


def _arrival_bars(result: Arrivals) -> str:
    return "".join(
        html_bars(
            [(one.way_text, one.by_this_way), ("another way", one.by_other_ways)],
            f"On {one.page}: the share that then {one.outcome_text}",
            highlight=True,
        )
        for one in result.standing[:_MOST_ROWS]
    )


def _what_if_bars(result: WhatIf) -> str:
    goals = {"then": round(result.then.estimate), "now": result.now}
    shares = ((name, Share(count, result.sessions)) for name, count in goals.items())
    return html_bars(shares, result.assumption, highlight=True)


def _route_bars(result: GoalSummary) -> str:
    shares = ((path_text(r), Share(len(n), result.rate.hits)) for r, n in result.routes.items())
    return html_bars(shares, "The last clicks, as shares of those who reach the goal")


def _group_cards(groups: BehaviorGroups) -> str:
    return "".join(
        f"<p><b>{escape(group.name)}</b>: {escape(group.sentence)}</p>" * (len(groups) > 1)
        + behavior_cards(group, _MOST_ROWS)
        for group in groups[:_MOST_GROUPS]
    )


def _members(group: BehaviorGroup) -> str:
    return "".join(
        alignment_table(behavior.pages, group.variants(label, 5))
        for label, behavior in enumerate(group.behaviors[:_MOST_ROWS])
    )


def _over_time(result: Overview) -> go.Figure:
    if result.sessions.starts is None:
        raise InputError("These sessions have no times.")
    return overview.sessions_over_time(result.sessions.starts)


_WITHOUT_SCRIPT = ("diagram", "cards", "bars")
# The first is the default.
_PICTURES: dict[type, dict[str, Callable[[Any], str | go.Figure]]] = {
    Overview: {
        "entries": overview.entry_bars,
        "exits": overview.exit_bars,
        "lengths": lambda result: overview.session_lengths(result.sessions),
        "over time": _over_time,
    },
    SiteMap: {"diagram": map_diagram, "times": lambda found: map_diagram(found, times=True)},
    BoxProfile: {
        "bars": lambda result: html_bars(result.next_pages.items(), "Next page: share of views"),
        "next pages": bars.next_page_bars,
        "ways in": bars.way_in_bars,
    },
    Transitions: {"bars": _transition_bars},
    Arrivals: {"bars": _arrival_bars},
    Evaluation: {
        "bars": evaluation.recall_bars,
        "recall": lambda result: evaluation.recall_curves(result.scores),
        "utility": evaluation.utility_bars,
        "size": evaluation.size_against_accuracy,
        "by length": evaluation.recall_by_length,
        "by page": evaluation.recall_by_page,
        "by period": evaluation.mrr_by_period,
    },
    Sweep: {
        "recall": evaluation.best_recall_curves,
        "utility": evaluation.utility_against_alpha,
        "states": evaluation.states_against_alpha,
    },
    BehaviorGroup: {
        "cards": lambda group: behavior_cards(group, 2 * _MOST_ROWS),
        "page graph": lambda group: behaviors.page_graph(behaviors.families_of(group)),
        "members": _members,
        "map": lambda group: behaviors.session_map(group)[0],
    },
    BehaviorGroups: {"cards": _group_cards},
    Study: {"bars": lambda study: task_table(study, 2 * _MOST_ROWS)},
    Task: {
        "diagram": lambda task: TaskGraph(task).diagram() + turn_table(task),
        "figure": lambda task: TaskGraph(task).figure(),
        "cards": lambda task: behavior_cards(task.strategies, _MOST_ROWS),
    },
    Sides: {"bars": lambda sides: sides_tables(sides, _MOST_GROUPS)},
    Agreements: {"errors": lambda result: behaviors.error_curves(result.coders)},
    Flows: {"diagram": sankey},
    PagePatterns: {"time": lambda result: overview.time_on_page(result.seconds)},
    Funnel: {"diagram": funnel_diagram},
    GoalSummary: {"bars": _route_bars},
    WhatIf: {"bars": _what_if_bars, "chart": journeys.what_if_bars},
    Opportunities: {"chart": journeys.opportunity_bars},
    Trend: {"diagram": trend_diagram},
    Changes: {"cards": changes_picture},
    Comparison: {"diagram": comparison_picture, "bars": shift_bars},
    Findings: {"cards": finding_cards},
}
