"""The parts of the Evaluation page."""

from typing import TYPE_CHECKING

import streamlit as st

from navcore.charts import evaluation as charts
from navcore.charts.bars import labelled_bars
from navcore.charts.cards import chips
from navcore.charts.style import MODEL_COLOURS
from navcore.core.settings.analysis import LONGEST_LIST, MOST_PERIODS
from navcore.core.settings.models import MODEL_NAMES, QUICKEST_FIRST, TITLES, ModelName
from navcore.core.wording import percent, shortened
from navcore.ui.automaton.views import merge_options
from navcore.ui.widgets import files, pickers, show, work
from navcore.ui.widgets.binding import Binding, change, choose, chosen, setting

if TYPE_CHECKING:
    import pandas as pd
    from streamlit.delta_generator import DeltaGenerator

    from navcore.prediction.evaluation import Evaluation

# Up to this many page views, all models are done in a moment.
_QUICK_VIEWS = 80_000
_PROTOCOLS = {"last-page": "Hide the last page", "every-step": "Predict every step"}
_SPLITS = {"auto": "By time, where there are times", "random": "At random"}


def controls() -> None:
    st.selectbox(
        "Protocol",
        format_func=_PROTOCOLS.__getitem__,
        width=210,
        label_visibility="collapsed",
        **setting("evaluation", "protocol").among(_PROTOCOLS),
    )
    with st.popover("Options"):
        models = list(work.project().settings.evaluation.models)
        bound = Binding(
            "models", models, lambda new: change("evaluation", models=new or ["markov"])
        )
        st.multiselect("Models", MODEL_NAMES, format_func=TITLES.__getitem__, **bound.as_default)
        left, right = st.columns(2)
        left.selectbox(
            "Split",
            format_func=_SPLITS.__getitem__,
            **setting("evaluation", "split").among(_SPLITS),
        )
        right.number_input("Seed", min_value=0, **setting("evaluation", "seed").as_value)
        left.number_input(
            "List length", 1, LONGEST_LIST, **setting("evaluation", "list_length").as_value
        )
        right.number_input(
            "Half-life of attention",
            0.1,
            100.0,
            step=1.0,
            help="The place on the list that is seen half as often as the first.",
            **setting("evaluation", "half_life", float).as_value,
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.number_input(
                "Periods",
                1,
                MOST_PERIODS,
                help="Cuts the test sessions into consecutive periods, and fits the models again "
                "before each. It needs the split by time.",
                **setting("evaluation", "periods").as_value,
            )
            merge_options("evaluation")
        files.side_input(
            "Test on other files instead",
            "test_set",
            lambda project, sources: project.with_test_set(*sources),
        )


def evaluated(lead: "DeltaGenerator") -> "Evaluation":
    """On large data, the quick models are shown while the slow ones are fitted."""
    project, early = work.project(), st.empty()

    def show_early(so_far: "Evaluation") -> None:
        models = so_far.options.models
        waiting = [TITLES[model] for model in models if model not in so_far.scores]
        with lead:
            show.lead(f"Not scored yet: {'; '.join(waiting)}. The others are below.")
        with early:
            show.chart(charts.recall_bars(so_far), f"{len(so_far.scores)} models so far")

    is_large = project.selected.page_views * project.settings.evaluation.periods > _QUICK_VIEWS
    evaluation = project.evaluate(meanwhile=show_early if is_large else None)
    early.empty()
    with lead:
        show.lead(evaluation.verdict)
    return evaluation


def comparison(evaluation: "Evaluation") -> None:
    show.chart(charts.recall_bars(evaluation), "bars")
    show.aside(
        f"{evaluation.method} An unknown page or a lost session is a miss. The bars are ordered by "
        "MRR, the mean of one over the hidden page's rank."
    )
    table = evaluation.to_frame().drop(columns="settings")
    formats = _percentages(table) | dict.fromkeys(("vs Markov", "95% low", "95% high"), "%+.3f")
    formats |= dict.fromkeys(("utility", "forward utility", "perplexity"), "%.1f")
    show.table(table, "evaluation", formats | {"MRR": "%.3f", "fit seconds": "%.2f"})
    if len(evaluation.periods) > 1:
        show.heading("Period by period")
        show.chart(charts.mrr_by_period(evaluation), "by period")
    show.heading("Each model's settings")
    scores = evaluation.scores.items()
    st.text("\n".join(f"{TITLES[m]} ({s.settings_text or 'no settings'})" for m, s in scores))


def breakdowns(evaluation: "Evaluation") -> None:
    recall, utility = st.columns([3, 2], gap="large")
    with recall:
        show.chart(charts.recall_curves(evaluation.scores), "recall")
    with utility:
        show.chart(charts.utility_bars(evaluation), "utility")
    show.aside(
        "Session utility (Karampatziakis and others, 2004) also rewards pages already seen. "
        "Forward utility rewards only pages still to come."
    )
    size, length = st.columns(2, gap="large")
    with size:
        show.heading("Accuracy against size")
        show.chart(charts.size_against_accuracy(evaluation), "size")
    with length:
        show.heading("By the length of the session so far")
        show.chart(charts.recall_by_length(evaluation), "by length")
    by_page = evaluation.by_page()
    show.heading("By the page that the visitor is on")
    show.chart(charts.recall_by_page(evaluation), "by page")
    shown = by_page["cases"].head(charts.PAGES_CHARTED).sum()
    show.aside(f"Showing {percent(shown / len(evaluation.cases))} of the cases.")
    show.table(by_page, "recall-by-page", {TITLES[model]: "percent" for model in evaluation.scores})


def alpha_sweep() -> None:
    result = work.project().sweep()
    show.sentence(result.sentence)
    show.chart(charts.best_recall_curves(result), "best recall")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text("Open on the Automaton page:")
        for point in result.best:
            if st.button(f"{TITLES[point.model]}, {point.alpha:g}"):
                change("automaton", model=point.model, alpha=point.alpha, merge=True)
                st.switch_page("pages/automaton.py")
    utility, states = st.columns(2, gap="large")
    with utility:
        show.chart(charts.utility_against_alpha(result), "utility by alpha")
    with states:
        show.chart(charts.states_against_alpha(result), "states by alpha")
    table = result.to_frame()
    show.table(table, "sweep", _percentages(table) | {"MRR": "%.3f", "utility": "%.1f"})


def playground() -> None:
    project = work.project()
    sessions = project.selected
    path = [
        page for page in chosen("path", sessions.pages_by_traffic[:1]) if sessions.has_page(page)
    ]
    with st.container(horizontal=True, vertical_alignment="center"):
        pickers.page(
            "Add a page",
            Binding("added page", None, lambda page: choose("path", [*path, page])),
            in_segment=True,
            placeholder="Add any page",
            label_visibility="collapsed",
            width=340,
        )
        st.button("Undo", on_click=choose, args=("path", path[:-1]), disabled=not path)
        st.button("Clear", on_click=choose, args=("path", []), disabled=not path)
    if not path:
        show.aside("Add the page that a visitor starts on.")
        return
    st.html(chips(path))
    onward, columns = st.container(horizontal=True, vertical_alignment="center"), st.columns(3)
    # The Markov chain has an answer after any path, and has it at once.
    chain = project.changed(models=["markov"]).suggest(path)
    onward.text("Go on to:")
    for place, page in enumerate(chain.by_model["markov"]):
        onward.button(
            show.literal(shortened(page, 30)),
            key=f"go on {place}",
            on_click=choose,
            args=("path", [*path, page]),
        )
    models = project.settings.evaluation.models
    cells = {model: columns[place % 3].container() for place, model in enumerate(models)}
    for model in sorted(models, key=QUICKEST_FIRST.index):
        with cells[model]:
            _suggestions(model, project.changed(models=[model]).suggest(path).by_model[model])
    show.aside(chain.sentence)


def _suggestions(model: ModelName, pages: dict[str, float]) -> None:
    show.heading(TITLES[model])
    if not pages:
        show.aside("It cannot follow this path, or has seen nobody go on from here.")
        return
    texts, colours = [*map(percent, pages.values())], [MODEL_COLOURS[model]] * len(pages)
    bars = labelled_bars(list(pages), list(pages.values()), texts, colours, "", 24)
    show.chart(bars.update_xaxes(visible=False).update_layout(height=150), f"suggestions {model}")


def links() -> None:
    found = work.project().suggested_links()
    show.aside(found.sentence)
    show.table(
        found.to_frame(),
        "suggested-links",
        dict.fromkeys(("within 3 clicks", "directly"), "percent"),
        height=520,
    )


def _percentages(table: "pd.DataFrame") -> dict[str, str]:
    return {
        column: "percent" for column in map(str, table) if column.startswith(("recall", "followed"))
    }
