"""The API as a pandas user would guess it."""

import json
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import HOSTILE_PAGES

import navcore
from navcore import InputError, Project, Sessions
from navcore.core.result import Result
from navcore.samples import SHOP
from navcore.samples.shop_paths import GOAL

RESULTS = {
    "overview": Project.overview,
    "page_names": Project.page_names,
    "map": Project.map,
    "state": lambda project: project.state(1),
    "transitions": Project.transitions,
    "arrivals": Project.arrivals,
    "page_clusters": Project.page_clusters,
    "evaluate": lambda project: project.evaluate(models=["markov", "anchored"]),
    "suggest": lambda project: project.changed(models=["markov"]).suggest([project.goal]),
    "suggested_links": Project.suggested_links,
    "behaviors": Project.behaviors,
    "canonical_behaviors": lambda project: project.canonical_behaviors(group_by="device"),
    "compare_groups": Project.compare_groups,
    "areas": Project.areas,
    "pages": Project.pages,
    "flows": Project.flows,
    "patterns": Project.patterns,
    "funnel": Project.funnel,
    "goal_summary": Project.goal_summary,
    "compare": lambda project: project.compare("device", "mobile"),
    "findings": Project.findings,
}
EVENTS = {
    "wer": [1, 2, 1],
    "wann": pd.to_datetime([0, 5, 60], unit="s") + pd.Timedelta(days=20_000),
    "wo": ["/a", "/c", "/b"],
}


def tags_in(html):
    tags, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed(html)
    return tags


@pytest.fixture(scope="module")
def hostile(shop):
    names = dict(
        zip(["/cart", "/search", "/", "/checkout/address", GOAL], HOSTILE_PAGES, strict=True)
    )
    sessions = shop.sessions.renamed([names.get(page, page) for page in shop.sessions.pages])
    return Project(sessions, goal=names[GOAL], first_day="2025-03-05")


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_data_and_a_picture_and_knows_what_made_it(name, hostile):
    result = RESULTS[name](hostile)
    assert isinstance(result, Result)
    assert isinstance(result.to_frame(), pd.DataFrame)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["segment"] == "from 2025-03-05"
    assert result.settings.segment == hostile.settings.segment
    assert len(repr(result)) < 200
    tags = tags_in(result._repr_html_())
    assert tags & {"svg", "figure", "table", "span"}
    assert not tags & {"script", "img", "a"}
    with pytest.raises(InputError, match="can be drawn as") as refusal:
        result.plot("a pie")
    kinds = str(refusal.value).partition(" as ")[2].rstrip(".").replace(" or ", ", ").split(", ")
    assert all(hasattr(result.plot(kind), "_repr_html_") for kind in kinds)


def test_changing_a_results_table_changes_no_later_answer(shop):
    table = shop.transitions().to_frame()
    table.loc[:, "count"] = 0
    assert shop.transitions().to_frame()["count"].min() > 0


@pytest.mark.parametrize(
    "make",
    [
        pd.DataFrame,
        lambda data: pd.DataFrame(data).set_index("wann"),
        lambda data: pl.from_pandas(pd.DataFrame(data)),
        lambda data: pl.from_pandas(pd.DataFrame(data)).lazy(),
    ],
    ids=["pandas", "pandas with an index", "Polars", "lazy Polars"],
)
def test_tables_load_with_their_columns_named(make):
    project = navcore.load(make(EVENTS), visitor_column="wer", time_column="wann", page_column="wo")
    assert list(project.sessions) == [("/a", "/b"), ("/c",)]


def test_functions_take_a_path_a_project_or_sessions(shop):
    assert navcore.learn(SHOP.path) == navcore.learn(shop) == navcore.learn(shop.sessions)
    assert navcore.make_report(shop.sessions).findings == navcore.make_report(shop).findings
    assert navcore.load([SHOP.path]).sessions == shop.sessions
    with pytest.raises(InputError, match="not a dict"):
        navcore.load({})


def test_slices_masks_and_joins(shop):
    sessions, paths = shop.sessions, list(shop.sessions)
    assert list(sessions[10:2:-3]) == paths[10:2:-3]
    assert list(sessions[[3, -1]]) == [paths[3], paths[-1]]
    assert list(sessions[sessions.lengths > 9]) == [path for path in paths if len(path) > 9]
    assert sessions[:77] + sessions[77:] == sessions
    grouped, single = (
        Sessions.from_paths([["/p/:id"]], {"plan": ["free"]}),
        Sessions.from_paths([["/p/7"]]),
    )
    joined = grouped + single
    assert (joined.pages, joined.attributes["plan"].texts()) == (("/p/:id",), ["free", ""])
    with pytest.raises(InputError, match="with times and sessions without"):
        sessions + single


@pytest.mark.parametrize(
    ("chosen", "cause"),
    [(np.ones(5, bool), "5 values for 6 sessions"), ([6], "out of range"), ([0.5], "positions")],
)
def test_a_selection_that_does_not_fit_is_refused(table_1, chosen, cause):
    with pytest.raises(InputError, match=cause):
        table_1.select(chosen)


def test_reprs_are_short(shop):
    things = shop, shop.settings, shop.sessions, shop.automaton(), shop.report(), shop.ledger
    assert max(len(repr(thing)) for thing in things) < 400
