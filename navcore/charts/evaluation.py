"""Charts of the evaluation and of the sweep over alpha."""

from collections.abc import Callable, Mapping, Sequence

import pandas as pd
import plotly.graph_objects as go

from navcore.charts.style import MODEL_COLOURS, figure, inert
from navcore.core.settings.models import TITLES, ModelName
from navcore.core.wording import percent
from navcore.prediction.evaluation import Evaluation
from navcore.prediction.metrics import Score
from navcore.prediction.sweep import ALPHAS, VARIANTS, Sweep

PAGES_CHARTED = 15
_SHADES = ("#14649c", "#6db3e2", "#c3dff2")
_SYMBOLS = (
    "circle",
    "x",
    "square",
    "diamond",
    "triangle-up",
    "cross",
    "triangle-down",
    "star",
    "pentagon",
)


def recall_bars(evaluation: Evaluation) -> go.Figure:
    """The model with the best MRR first. Each bar grows paler as the list grows longer."""
    scores = dict(sorted(evaluation.scores.items(), key=lambda entry: -entry[1].mrr))
    lengths = evaluation.list_lengths
    bars = []
    for step, length in enumerate(lengths):
        recalls = [score.recall[length - 1] for score in scores.values()]
        shorter = [score.recall[lengths[step - 1] - 1] if step else 0 for score in scores.values()]
        bars.append(
            go.Bar(
                y=[TITLES[model] for model in scores],
                x=[recall - before for recall, before in zip(recalls, shorter, strict=True)],
                name=f"Among the first {length}" if length > 1 else "The first suggestion",
                orientation="h",
                marker_color=_SHADES[step],
                text=[percent(recall) for recall in recalls],
                textposition="inside",
                textangle=0,
                textfont_color="white" if step == 0 else "#11161c",
                hovertemplate="%{text}",
            )
        )
    chart = figure(
        *bars,
        height=110 + 38 * len(scores),
        x_title="Cases in which the hidden page was suggested",
        legend=True,
    )
    chart.update_layout(
        barmode="stack", legend_traceorder="normal", uniformtext={"minsize": 11, "mode": "hide"}
    )
    return chart.update_xaxes(tickformat=".1~%").update_yaxes(autorange="reversed")


def mrr_by_period(evaluation: Evaluation) -> go.Figure:
    table = evaluation.by_period()
    rows = list(range(len(table)))
    lines = [
        _line(model, rows, table[TITLES[model]].tolist(), ".3f", TITLES[model])
        for model in evaluation.scores
    ]
    chart = figure(
        *lines, height=320, x_title="Period from (UTC)", y_title="Mean reciprocal rank", legend=True
    )
    ticks = [(first or "all").replace("T", "<br>") for first in table["first"]]
    return chart.update_layout(hovermode="x unified").update_xaxes(tickvals=rows, ticktext=ticks)


def recall_curves(
    scores: Mapping[ModelName, Score], titles: Mapping[ModelName, str] = TITLES
) -> go.Figure:
    lines = [
        _line(
            model, list(range(1, len(score.recall) + 1)), list(score.recall), ".1%", titles[model]
        )
        for model, score in sorted(scores.items(), key=lambda entry: -entry[1].mrr)
    ]
    chart = figure(
        *lines,
        height=410,
        x_title="Pages suggested",
        y_title="Cases with the hidden page on the list",
        legend=True,
    )
    chart.update_layout(hovermode="x unified", xaxis_dtick=1)
    return chart.update_yaxes(tickformat=".1~%", rangemode="tozero")


def best_recall_curves(sweep: Sweep) -> go.Figure:
    scores: dict[ModelName, Score] = {point.model: score for point, score in sweep.best.items()}
    titles = TITLES | {
        point.model: f"{TITLES[point.model]}, alpha {point.alpha:g}" for point in sweep.best
    }
    return recall_curves(scores | {"markov": sweep.markov}, titles)


def utility_against_alpha(sweep: Sweep) -> go.Figure:
    return _against_alpha(sweep, "Expected utility (validation)", lambda score: score.utility)


def states_against_alpha(sweep: Sweep) -> go.Figure:
    return _against_alpha(sweep, "States", lambda score: score.states, log=True)


def _against_alpha(
    sweep: Sweep, title: str, measure: Callable[[Score], float], *, log: bool = False
) -> go.Figure:
    lines = [
        _line(
            model,
            list(ALPHAS),
            [measure(s) for point, s in sweep.validation.items() if point.model == model],
            ",.4~g",
            TITLES[model],
        )
        for model in VARIANTS
    ]
    chart = figure(*lines, height=340, x_title="alpha", y_title=title, legend=True)
    chart.update_xaxes(type="log", tickvals=ALPHAS, ticktext=[f"{alpha:g}" for alpha in ALPHAS])
    return chart.update_yaxes(type="log", dtick=1) if log else chart


def utility_bars(evaluation: Evaluation) -> go.Figure:
    scores = dict(sorted(evaluation.scores.items(), key=lambda entry: entry[1].mrr))
    bars = [
        go.Bar(
            y=[TITLES[model] for model in scores],
            x=values,
            name=name,
            orientation="h",
            marker={"color": [MODEL_COLOURS[model] for model in scores], "opacity": opacity},
            text=[f"{name}: {value:.0f}" for value in values],
            textposition="outside",
            hoverinfo="skip",
            cliponaxis=False,
        )
        for name, values, opacity in (
            ("forward", [score.forward_utility for score in scores.values()], 1),
            ("session", [score.utility for score in scores.values()], 0.45),
        )
    ]
    chart = figure(*bars, height=410, x_title="Expected utility, of 100")
    return chart.update_xaxes(
        range=[0, 1.4 * max(max(bar.x) for bar in bars)], tickvals=[0, 25, 50, 75, 100]
    )


def size_against_accuracy(evaluation: Evaluation) -> go.Figure:
    points = [
        _line(model, [score.states], [score.mrr], ".3f", TITLES[model])
        for model, score in evaluation.scores.items()
    ]
    chart = figure(
        *points,
        height=340,
        x_title="States or contexts",
        y_title="Mean reciprocal rank",
        legend=True,
    )
    return chart.update_traces(mode="markers", marker_size=13).update_xaxes(type="log", dtick=1)


def recall_by_length(evaluation: Evaluation) -> go.Figure:
    return _recall_by(evaluation, evaluation.by_length(), joined=True)


def recall_by_page(evaluation: Evaluation) -> go.Figure:
    return _recall_by(evaluation, evaluation.by_page().head(PAGES_CHARTED), joined=False)


def _recall_by(evaluation: Evaluation, table: pd.DataFrame, *, joined: bool) -> go.Figure:
    """`table` is one of the evaluation's breakdowns."""
    rows = list(range(len(table)))
    marks = [
        _line(model, rows, table[TITLES[model]].tolist(), ".1%", TITLES[model])
        for model in evaluation.scores
    ]
    ticks = [
        f"{inert(kind, 26)} ({cases:,})"
        for kind, cases in zip(table.iloc[:, 0], table["cases"], strict=True)
    ]
    title = f"{str(table.columns[0]).capitalize()} (cases)"
    chart = figure(
        *marks,
        height=340 if joined else 440,
        x_title=title,
        y_title=f"Recall at {evaluation.short_list}",
        legend=True,
    )
    chart.update_traces(mode="lines+markers" if joined else "markers")
    chart.update_layout(
        hovermode="x unified", scattermode="overlay" if joined else "group", scattergap=0.3
    )
    return chart.update_xaxes(tickvals=rows, ticktext=ticks).update_yaxes(tickformat=".0%")


def _line(
    model: ModelName, x: Sequence[float], y: Sequence[float], number_format: str, name: str
) -> go.Scatter:
    return go.Scatter(
        x=x,
        y=y,
        name=name,
        mode="lines+markers",
        line={
            "color": MODEL_COLOURS[model],
            "width": 2,
            "dash": "dash" if model == "markov" else "solid",
        },
        marker={"symbol": _SYMBOLS[list(MODEL_COLOURS).index(model)], "size": 7},
        hovertemplate=f"%{{y:{number_format}}}",
    )
