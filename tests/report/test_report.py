import random
import re
from html.parser import HTMLParser
from typing import get_args

import numpy as np
import pytest
from helpers import (
    HOSTILE_PAGES,
    load_texts,
    log_line,
    navcore_json,
    run_navcore,
)
from markupsafe import escape
from report.reading import all_of, packed_parts

import navcore
from navcore import InputError, Sessions, Settings
from navcore.core.ledger import ROBOTS
from navcore.core.settings.report import ViewName
from navcore.report.document import MOST_SEGMENTS
from navcore.samples import SHOP
from navcore.samples.shop_paths import GOAL


def test_the_report_holds_the_findings_the_trend_and_what_is_broken(shop):
    html = navcore.make_report(shop, goal=GOAL).html
    assert all(finding.headline in html for finding in shop.findings())
    assert len(re.search('<polyline [^>]*points="(.*?)"', html)[1].split()) == 28
    assert re.search(">/product/winter-jacket</td><td[^>]*>/sale</td><td[^>]*>404</td>", html)
    targets = re.findall('<a href="#(.*?)">See the evidence', html)
    assert len(targets) == len(shop.findings())
    assert all(f'id="{target}"' in html for target in targets)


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
    html = all_of(navcore.make_report(load_texts(log + "broken 203.0.113.9 line\n")).html)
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
    parser.feed(all_of(html))
    assert not tags & {"script", "img", "iframe"}
    assert html.count("<script") == 2
    assert all(
        link.startswith(("#", "data:")) for link in re.findall('<a [^>]*href="(.*?)"', all_of(html))
    )
    assert {HOSTILE_PAGES[0], "<script>a</script>"} <= set(texts)


def test_sections_can_be_left_out_and_a_wrong_goal_is_named(shop):
    only = Settings().changed(report=Settings().report.changed(sections=["ledger"]))
    assert re.findall(
        "<summary>(.*)</summary>|<h2>(?!How far)", navcore.make_report(shop, settings=only).html
    ) == ["What became of each record"]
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
        report = project.report().html.partition("<summary>Settings")[0]
        return report, project.evaluate(models=["alergia", "anchored"]).to_frame()["MRR"].tolist()

    explored = shop.changed(merge=False, alpha=0.9, method="cut", reaching="/returns")
    assert shown(explored) == shown(shop)
    assert "that reach /returns" in explored.changed(method="cover").behaviors().sentence


def test_behaviors_that_cannot_be_found_leave_the_rest_of_the_report(shop):
    html = shop.changed(behaviors={"method": "cut"}).report().html
    assert "the cut takes at most" in html
    assert "How far to trust this" in html


def test_nothing_that_the_report_can_show_names_a_rare_page_or_a_withheld_value():
    rng, paths = random.Random(1), []
    for number in range(900):
        folder = rng.randrange(10)
        paths.append([f"/part-{folder}/page-{rng.randrange(12)}" for _ in range(4)])
        paths[-1].insert(2, f"/part-{folder}/secret-{number}")
    # One visitor's own folder is busy enough to be an area.
    paths.append([f"/secret-folder/{rng.randrange(5)}" for _ in range(700)])
    patients = [f"Secret Name {number % 2}" for number in range(len(paths))]
    project = navcore.load(Sessions.from_paths(paths, {"patient": patients}))
    assert "secret-folder" in str(project.areas().names)
    with pytest.raises(InputError, match="shared_columns"):
        project.pin("compare", by="patient")
    typed = {"view": "compare", "by": "patient", "values": ["Secret Name 0"]}
    project = project.changed(pins=[typed]).pin("pages").pin("transitions")
    project = project.changed(attributes={"patient": ["Secret Name 1"]}).save_segment("Some")
    project = project.pin("map", level="pages").in_segment("")
    html = project.report().html
    assert "(rare page" in all_of(html)
    assert "secret" not in all_of(html).casefold()
    assert len(packed_parts(html)[1]["maps"]) > 10


def test_a_site_of_50000_pages_stays_under_2_mb():
    rng = np.random.default_rng(0)
    pages = [
        f"/section-{n % 37}/topic-{n % 211}/an-article-with-a-long-name-{n}" for n in range(50_000)
    ]
    ids = np.concatenate([np.arange(50_000), (50_000 ** rng.random(40_000)).astype(int) - 1])
    paths = [[pages[n] for n in row] for row in rng.permutation(ids).reshape(-1, 6).tolist()]
    project = navcore.load(
        Sessions.from_paths(paths, {"plan": [str(n % MOST_SEGMENTS) for n in range(len(paths))]})
    )
    project = project.changed(sections=["findings", "map", "behaviors", "settings"])
    for plan in project.values_of("plan"):
        project = project.changed(attributes={"plan": [plan]}).save_segment(plan)
    html = project.in_segment("").report().html
    assert [len(segment["maps"]) > 10 for segment in packed_parts(html)] == [True] * 9
    assert len(html.encode()) < 2_000_000


def test_findings_are_reordered_and_hidden_and_pins_are_repeated_by_the_command_line(
    shop, tmp_path
):
    first, second, third, *rest = shop.findings()
    arranged = shop.changed(
        first_findings=[first.key, third.key], hidden_findings=[first.key], title=" "
    )
    mobile = arranged.changed(attributes={"device": ["mobile"]})
    arranged = mobile.pin("funnel", "Phones stall here.", steps=["/cart", GOAL]).in_segment("")
    report = arranged.report()
    assert list(report.findings) == [third, second, *rest]
    assert first.headline not in report.html
    assert first.key not in report.html
    assert "<h1>How people move through the site</h1>" in report.html
    assert (
        f"{mobile.funnel(['/cart', GOAL]).sentence} Only sessions where: device is mobile."
        in report.html
    )
    arranged.save(tmp_path / "shop.navcore")
    printed = navcore_json("report", tmp_path / "shop.navcore", "--out", tmp_path / "report.html")
    assert printed == report.findings.to_dict()
    assert (tmp_path / "report.html").read_text("utf-8") == report.html
    assert "Phones stall" not in arranged.unpin(0).report().html


@pytest.mark.parametrize("view", get_args(ViewName))
def test_every_view_can_be_pinned(shop, study, view):
    if view in ("study", "compare_sides"):
        shop = navcore.load(study, shared_columns=["generator_strategy"])
    keys = {
        "compare": {"by": "device"},
        "what_if": {"page": "/cart"},
        "compare_sides": {"by": "generator_strategy"},
    }.get(view, {})
    pinned = shop.changed(sections=[], models=["markov", "anchored"]).pin(view, **keys)
    sentence = pinned.view(pinned.settings.report.pins[0]).sentence
    assert escape(sentence) in pinned.report().html


def test_the_report_tells_an_owner_what_the_data_is(shop):
    untimed = navcore.make_report(Sessions.from_paths(list(shop.sessions))).html
    assert "The data has no times" in untimed
    assert "one day" not in untimed
    robots = sum(
        shop.ledger.dropped.get(reason, 0) for reason in shop.ledger.dropped if reason in ROBOTS
    )
    unfolded = re.sub(r"(?s)<details>.*?</details>", "", all_of(shop.report().html))
    assert f"robots ({robots / shop.ledger.read:.1%})" in unfolded
    assert not re.search("Markov|automaton|timeout_minutes", unfolded)


def test_what_cannot_be_made_is_told_to_the_analyst_and_not_to_the_owner(tmp_path):
    (tmp_path / "typo.toml").write_text(
        'report.pins = [{view = "flows", page = "/crat", note = "Look here."}]\n'
        'journeys.funnels = [{name = "Buying", steps = ["/crat"]}]\n'
        'journeys.segments = [{name = "Carts", '
        'segment.paths = [{rule = "saw", steps = ["/crat"]}]}]'
    )
    out = tmp_path / "report.html"
    result = run_navcore("report", SHOP.path, "--settings", tmp_path / "typo.toml", "--out", out)
    told = [
        line.partition(" is left out")[0] for line in result.stderr.splitlines() if "/crat" in line
    ]
    assert told == ["Pin 1 (Look here.)", "The funnel Buying", "The segment Carts"]
    assert not re.search("Look here|Buying|Carts", out.read_text("utf-8").partition("<summary>")[0])
