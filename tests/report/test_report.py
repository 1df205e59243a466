import random
import re
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
from helpers import (
    HOSTILE_PAGES,
    first_order_sessions,
    load_texts,
    log_line,
    random_chain,
    uniform_sessions,
    walk_chain,
)

import navcore
from navcore import InputError, Sessions, Settings
from navcore.core.sessions import Attribute
from navcore.samples.shop_paths import GOAL


def with_idle_attributes(sessions, seed):
    """Devices and times that have nothing to do with the paths."""
    rng = np.random.default_rng(seed)
    starts = 1_741_000_000_000_000 + rng.integers(30 * 86_400 * 10**6, size=len(sessions))
    devices = Attribute.of(rng.choice(["desktop", "mobile", "tablet"], len(sessions)).tolist())
    return replace(
        sessions,
        times=starts[sessions.session_index] + np.arange(sessions.page_views),
        attributes={"device": devices},
    )


def kinds_in(sessions):
    return {finding.kind for finding in navcore.Project(sessions).findings()}


def test_the_shops_report_finds_each_planted_effect(shop):
    findings = navcore.make_report(shop, goal=GOAL).findings
    texts = {finding.kind: finding.text for finding in findings}
    assert len(findings) == 7
    assert [f.sessions_affected for f in findings] == sorted(
        (f.sessions_affected for f in findings), reverse=True
    )
    assert "reach /cart from /search" in texts["arrival"]
    assert "/checkout/address where device is mobile" in texts["segment"]
    assert re.search("from 17 March 2025 on.*/checkout/sign-in", texts["change"])
    assert "/shipping from /cart" in texts["circuitous"]


@pytest.mark.parametrize("seed", range(5))
def test_first_order_traffic_gives_no_arrival_or_comparison(seed):
    assert kinds_in(with_idle_attributes(first_order_sessions(seed), seed)) <= {"typical", "exit"}


@pytest.mark.parametrize("seed", range(3))
def test_featureless_data_gives_no_finding(seed):
    assert kinds_in(with_idle_attributes(uniform_sessions(seed), seed)) == set()


@pytest.mark.parametrize("seed", range(3))
def test_two_first_order_segments_give_no_arrival(seed):
    rng, pages = random.Random(seed), "abcdefg"
    chains = {"desktop": random_chain(rng, pages), "mobile": random_chain(rng, pages)}
    devices = rng.choices(list(chains), k=10_000)
    kinds = kinds_in(
        Sessions.from_paths(
            [walk_chain(rng, chains[d], pages) for d in devices], {"device": devices}
        )
    )
    assert "segment" in kinds
    assert not kinds & {"arrival", "circuitous"}


def test_msweb_gets_no_finding(public):
    report = navcore.make_report(navcore.load(public("anonymous-msweb.test")))
    assert report.findings == []
    assert "does not record the order of clicks" in report.html


def test_a_tiny_log_gives_a_report_that_says_so_and_holds_nothing_private():
    urls = [
        "/reset?token=s3cret",
        "/users/jo%40example.org/edit",
        "/invite/0123456789abcdef0123456789abcdef",
        "/search?q=rash",
        "/ip/192.0.2.7",
        "/track/+14155550123",
    ]
    log = "".join(
        log_line(url, 40 * n, referrer="https://elsewhere.example/private")
        for n, url in enumerate(urls)
    )
    html = navcore.make_report(load_texts(log + "broken 203.0.113.9 line\n")).html
    assert "Nothing stands out" in html
    assert "(rare page" in html
    assert not re.search(
        r"s3cret|4155550|example\.org|0123456789a|rash|192\.0\.2|203\.0|Firefox|elsewhere\.ex", html
    )


def test_page_names_and_notes_stay_text():
    rng = random.Random(0)
    rows = [
        f'{n},"{page.replace(chr(34), chr(34) * 2)}"'
        for n in range(300)
        for page in HOSTILE_PAGES[: rng.choice([2, 5, 5])]
    ]
    settings = Settings().changed(
        report=Settings().report.changed(title="<script>a</script>", notes="<img src=x>")
    )
    html = navcore.make_report(
        load_texts("\n".join(["session,page", *rows])), goal="=SUM(1+1)", settings=settings
    ).html
    tags, texts = set(), []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    parser.feed(html)
    assert not tags & {"script", "img", "a", "iframe"}
    assert {HOSTILE_PAGES[0], "<script>a</script>"} <= set(texts)


def test_sections_can_be_left_out_and_a_wrong_goal_is_named(shop):
    only = Settings().changed(report=Settings().report.changed(sections=["ledger"]))
    assert re.findall("<h2>(.*)</h2>", navcore.make_report(shop, settings=only).html) == [
        "What became of each record"
    ]
    with pytest.raises(InputError, match=r"No session views the page /kart\. Is it /cart\?"):
        navcore.make_report(shop, goal="/kart")


def test_the_report_uses_the_given_links_and_test_set():
    sessions = Sessions.from_paths([["a", "b", "c"]] * 40 + [["a", "x", "c"]] * 20)
    plain = navcore.Project(sessions, behaviors={"cost": "link", "k": 1})
    given = plain.with_links([["b", "x"]]).with_test_set(Sessions.from_paths([["a", "b"]] * 3))
    # A third of the sessions differ in one page of three, which a link brings from 1 to 1/3.
    assert plain.shared_behaviors(1)[0].mean_distance == pytest.approx(1 / 9)
    assert given.shared_behaviors(1)[0].mean_distance == pytest.approx(1 / 27)
    assert "Found with these settings: k = 1, cost = link" in given.report().html
    assert "tested on a separate test set" in given.report().html


def test_exploring_leaves_the_report_and_the_evaluation_as_they_are(shop):
    def shown(project):
        report = project.report().html.partition("<h2>Settings")[0]
        return report, project.evaluate(models=["alergia", "anchored"]).to_frame()["MRR"].tolist()

    explored = shop.changed(merge=False, alpha=0.9, method="cut", reaching="/returns")
    assert shown(explored) == shown(shop)
    assert "that reach /returns" in explored.changed(method="cover").behaviors().sentence


def test_behaviors_that_cannot_be_found_leave_the_rest_of_the_report(shop):
    html = shop.changed(behaviors={"method": "cut"}).report().html
    assert "the cut takes at most" in html
    assert "How far to trust this" in html
