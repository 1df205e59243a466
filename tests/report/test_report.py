import random
import re
from html.parser import HTMLParser

import pytest
from helpers import (
    HOSTILE_PAGES,
    load_texts,
    log_line,
)

import navcore
from navcore import InputError, Sessions, Settings
from navcore.samples.shop_paths import GOAL


def test_the_report_holds_the_findings_the_trend_and_what_is_broken(shop):
    html = navcore.make_report(shop, goal=GOAL).html
    assert all(finding.headline in html for finding in shop.findings())
    assert len(re.search('<polyline points="(.*?)"', html)[1].split()) == 28
    assert "<td>/product/winter-jacket</td><td>/sale</td><td>404</td>" in html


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
