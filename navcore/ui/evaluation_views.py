"""The parts of the Evaluation page."""

from functools import partial

import streamlit as st

from navcore.charts import evaluation as charts
from navcore.charts.bars import labelled_bars
from navcore.charts.cards import chips
from navcore.charts.style import MODEL_COLOURS
from navcore.core.progress import Progress, part
from navcore.core.sessions import Sessions
from navcore.core.settings.analysis import LONGEST_LIST, AutomatonSettings
from navcore.core.settings.models import MODEL_NAMES, TITLES, ModelName
from navcore.core.wording import counted, percent, shortened
from navcore.ingest.io.source import Source
from navcore.ingest.read import read_sources
from navcore.prediction.cases import Predictor
from navcore.prediction.evaluation import Evaluation, compare
from navcore.prediction.models import fit, settings_of, suggest
from navcore.prediction.suggested_links import suggested_links
from navcore.prediction.sweep import sweep
from navcore.sessionize.load import Loaded
from navcore.sessionize.pipeline import sessionize
from navcore.ui import pickers, show, uploading, work, workspace
from navcore.ui.binding import change, choose, chosen, setting

_PROTOCOLS = {"last-page": "Hide the last page (the paper's)", "every-step": "Predict every step"}
_SPLITS = {"auto": "By time, where there are times", "random": "At random"}
_PAGES_CHARTED, _SUGGESTIONS = 15, 5


def controls() -> None:
    st.selectbox(
        "Protocol",
        _PROTOCOLS,
        format_func=_PROTOCOLS.__getitem__,
        width=260,
        label_visibility="collapsed",
        **setting("evaluation", "protocol"),
    )
    with st.popover("Options"):
        st.multiselect(
            "Models",
            MODEL_NAMES,
            format_func=TITLES.__getitem__,
            key=setting("evaluation", "models", list)["key"],
            on_change=_set_models,
        )
        left, right = st.columns(2)
        left.selectbox(
            "Split", _SPLITS, format_func=_SPLITS.__getitem__, **setting("evaluation", "split")
        )
        right.number_input("Seed", min_value=0, **setting("evaluation", "seed"))
        left.number_input("List length", 1, LONGEST_LIST, **setting("evaluation", "list_length"))
        right.number_input(
            "Half-life of attention",
            0.1,
            100.0,
            step=1.0,
            help="The place on the list that is seen half as often as the first.",
            **setting("evaluation", "half_life", float),
        )
        uploading.side_files("Test on other files instead", "test set", _read_test_files)


def _set_models() -> None:
    change("evaluation", models=st.session_state["evaluation.models"] or ["markov"])


def _read_test_files(sources: list[Source]) -> Sessions:
    settings = workspace.current().settings
    return Loaded(
        sessionize(read_sources(sources, settings.input), settings.sessions), settings.sessions
    ).sessions


def evaluated() -> Evaluation:
    settings, test = workspace.current().settings, chosen("test set")
    key = (
        "evaluation",
        settings.evaluation,
        settings.automaton.alpha,
        settings.automaton.merge,
        test,
    )
    return work.computed(
        key, lambda progress: compare(work.sessions(), test, settings, progress, work.remembered)
    )


def comparison(evaluation: Evaluation) -> None:
    recall, utility = st.columns([3, 2], gap="large")
    with recall:
        show.chart(charts.recall_curves(evaluation.scores), "recall")
    with utility:
        show.chart(charts.utility_bars(evaluation), "utility")
    split = evaluation.split
    show.aside(
        f"Trained on {counted(len(split.train), 'session')} and tested on {split.description}. "
        "An unknown page or a lost session is a miss. "
        "The paper's utility also rewards pages already seen; the forward one only pages still "
        "to come."
    )
    table = evaluation.to_frame()
    formats = {
        str(column): "percent" for column in table if str(column).startswith(("recall", "followed"))
    }
    formats |= dict.fromkeys(("vs Markov", "95% low", "95% high"), "%+.3f") | dict.fromkeys(
        ("utility", "forward utility", "perplexity"), "%.1f"
    )
    show.table(
        table, "evaluation", formats | {"MRR": "%.3f", "fit seconds": "%.2f"}, placeholder=""
    )


def breakdowns(evaluation: Evaluation) -> None:
    size, length = st.columns(2, gap="large")
    with size:
        show.heading("Accuracy against size")
        show.chart(charts.size_against_accuracy(evaluation), "size")
    with length:
        show.heading("By the length of the session so far")
        show.chart(charts.recall_by(evaluation, evaluation.by_length(), joined=True), "by length")
    by_page = evaluation.by_page()
    busiest = by_page.head(_PAGES_CHARTED)
    show.heading("By the page that the visitor is on")
    show.chart(charts.recall_by(evaluation, busiest, joined=False), "by page")
    show.aside(f"Showing {percent(busiest['cases'].sum() / len(evaluation.cases))} of the cases.")
    show.table(by_page, "recall-by-page", {TITLES[model]: "percent" for model in evaluation.scores})


def paper_experiment() -> None:
    settings, test = workspace.current().settings, chosen("test set")
    own = settings.evaluation
    result = work.computed(
        ("sweep", own.protocol, own.split, own.seed, test),
        lambda progress: sweep(work.sessions(), test=test, settings=settings, progress=progress),
    ).for_list(own)
    show.sentence(result.sentence)
    show.chart(charts.best_recall_curves(result), "best recall")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text("Open on the Automaton page:")
        for point in result.best:
            if st.button(
                f"{TITLES[point.model]}, {point.alpha:g}", on_click=partial(_apply, point)
            ):
                st.switch_page("pages/automaton.py")
    utility, states = st.columns(2, gap="large")
    with utility:
        show.chart(
            charts.against_alpha(
                result, "Expected utility (validation)", lambda score: score.utility
            ),
            "utility by alpha",
        )
    with states:
        show.chart(
            charts.against_alpha(result, "States", lambda score: score.states, log=True),
            "states by alpha",
        )
    table = result.to_frame()
    shares = {
        str(column): "percent" for column in table if str(column).startswith(("recall", "followed"))
    }
    show.table(table, "sweep", shares | {"MRR": "%.3f", "utility": "%.1f"})


def _apply(point: AutomatonSettings) -> None:
    change("automaton", model=point.model, alpha=point.alpha, merge=True)


def playground() -> None:
    sessions = work.sessions()
    predictors = _fitted_on_everything(sessions)
    path = [
        page for page in chosen("path", pickers.pages_by_traffic()[:1]) if page in sessions.pages
    ]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.selectbox(
            "Add a page",
            pickers.pages_by_traffic(),
            index=None,
            placeholder="Add any page",
            label_visibility="collapsed",
            key=(key := f"page after {len(path)}"),
            width=340,
            on_change=lambda: choose("path", [*path, st.session_state[key]]),
        )
        st.button("Undo", on_click=choose, args=("path", path[:-1]), disabled=not path)
        st.button("Clear", on_click=choose, args=("path", []), disabled=not path)
    if not path:
        show.aside("Add the page that a visitor starts on.")
        return
    st.html(chips(path))
    lists = {
        model: suggest(predictor, sessions.pages, path, _SUGGESTIONS)
        for model, predictor in predictors.items()
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text("Go on to:")
        for place, page in enumerate(next(reversed(lists.values()))):
            st.button(
                show.literal(shortened(page, 30)),
                key=f"go on {place}",
                on_click=choose,
                args=("path", [*path, page]),
            )
    columns = st.columns(3)
    for place, (model, pages) in enumerate(lists.items()):
        with columns[place % 3]:
            show.heading(TITLES[model])
            if not pages:
                show.aside("It cannot follow this path, or has seen nobody go on from here.")
                continue
            texts = [percent(chance) for chance in pages.values()]
            bars = labelled_bars(
                list(pages),
                list(pages.values()),
                texts,
                [MODEL_COLOURS[model]] * len(pages),
                "",
                24,
            )
            show.chart(
                bars.update_xaxes(visible=False).update_layout(height=150), f"suggestions {model}"
            )
    show.aside(
        "Chances of each page being next, if the visitor goes on. These models are fitted on "
        "all sessions."
    )


def _fitted_on_everything(sessions: Sessions) -> dict[ModelName, Predictor]:
    settings = workspace.current().settings
    settings = settings.changed(evaluation=settings.evaluation.changed(protocol="every-step"))
    models = settings.evaluation.models

    def fit_all(progress: Progress) -> dict[ModelName, Predictor]:
        return {
            model: work.remembered(
                ("predictor", model, settings_of(model, settings)),
                partial(fit, model, sessions, settings, part(progress, place, len(models))),
            )
            for place, model in enumerate(models)
        }

    return work.computed(
        ("playground", models, settings.automaton.alpha, settings.automaton.merge), fit_all
    )


def links() -> None:
    show.aside(
        "For every page, the three pages that its views most often lead to within three clicks. "
        "Where few get there directly, a link would be a shortcut."
    )
    table = work.remembered("suggested links", lambda: suggested_links(work.sessions()))
    show.table(
        table,
        "suggested-links",
        dict.fromkeys(("within 3 clicks", "directly"), "percent"),
        height=520,
    )
