import gzip
import random
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from helpers import first_order_sessions, load_texts, log_line, uniform_sessions

import navcore
from benchmarks.findings import faults_in, raises_an_alarm, trial
from benchmarks.shops import GOAL, Fault, Shop, goals_in
from navcore import Project, Sessions
from navcore.core.sessions import Attribute
from navcore.findings import scan
from navcore.samples import SHOP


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


def placed(findings):
    return {
        (f.kind, f.page, *(f.segment or {}).values(), f.first_day, f.last_day) for f in findings
    }


def test_the_sample_gives_each_planted_fault_once_and_nothing_else(shop):
    findings = shop.findings()
    assert placed(findings) == {
        ("segment", "/checkout/address", "mobile", None, None),
        ("change", "/cart", date(2025, 3, 17), None),
        ("incident", "/checkout/payment", date(2025, 3, 9), date(2025, 3, 12)),
        ("broken", "/product/winter-jacket", date(2025, 3, 21), None),
        ("traffic", None, "social", date(2025, 3, 26), date(2025, 3, 28)),
    }
    losses = [finding.goals_lost.estimate for finding in findings[:-1]]
    assert losses == sorted(losses, reverse=True)
    failed_payments = gzip.decompress(SHOP.path.read_bytes()).count(b'" 502 ')
    assert findings[2].goals_lost.low <= failed_payments <= findings[2].goals_lost.high
    assert "worth about" in findings[0].cost


@pytest.mark.parametrize("year", [1970, 2100])
def test_a_stray_date_moves_nothing(shop, year):
    stray = Sessions.from_paths([["/"]])
    stray = replace(stray, times=np.array([np.datetime64(f"{year}-01-02", "us")]).astype(np.int64))
    project = Project(navcore.concat([shop.sessions, stray]))
    assert placed(project.findings()) == placed(shop.findings())
    assert project.trend().days == shop.trend().days


def test_a_trend_has_the_numbers_of_its_finding(shop):
    for finding in shop.findings()[:3]:
        trend = shop.trend(finding.page, finding.segment)
        own, days = trend.series[0], np.array(trend.days)
        inside = (days >= (finding.first_day or date.min)) & (
            days <= (finding.last_day or date.max)
        )
        assert (own.hits[inside].sum(), own.totals[inside].sum()) == next(
            iter(finding.bars.values())
        )
    assert shop.trend().series[0].rate == shop.goal_rate == shop.goal_summary().rate


def test_planted_incidents_are_found_and_priced():
    trials = [one for one in map(trial, range(40)) if one.true_loss >= 50]
    assert len(trials) > 30
    assert np.mean([one.is_right for one in trials]) >= 0.9
    assert np.mean([bool(one.is_covered) for one in trials]) >= 0.85
    assert sum(one.findings > 1 for one in trials) <= 1


def test_quiet_shops_with_bursts_of_traffic_raise_no_alarm():
    assert sum(map(raises_an_alarm, range(40))) <= 1
    kinds = [{f.kind for f in Project(Shop(seed).sessions()).findings()} for seed in range(10)]
    assert kinds.count({"traffic"}) >= 6


def test_two_faults_are_two_findings():
    shop, faults = (
        Shop(3, bursts=0),
        [Fault("/cart", None, 20, 30, 0.5), Fault("/payment", "mobile", 70, 80, 0.6)],
    )
    first, second = map(shop.sessions, faults)
    is_early = first.starts < np.median(first.starts)
    found = faults_in(navcore.concat([first[is_early], second[~is_early]]))
    assert [(f.page, f.first_day, f.last_day) for f in found] == [(f.page, *f.days) for f in faults]
    for finding, sessions in zip(found, (first, second), strict=True):
        loss = goals_in(shop.sessions()) - goals_in(sessions)
        assert finding.goals_lost.low <= loss <= finding.goals_lost.high


@pytest.mark.parametrize("seed", range(10))
def test_the_scan_finds_the_window_that_trying_all_finds(seed):
    rng = np.random.default_rng(seed)
    totals, first = rng.poisson(60, 50), rng.integers(5, 30)
    rates = np.where(
        (np.arange(50) >= first) & (np.arange(50) < first + rng.integers(2, 12)), 0.3, 0.6
    )
    hits = rng.binomial(totals, rates)

    def score(days):
        n, h = totals[slice(*days)].sum(), hits[slice(*days)].sum()
        return scan.log_likelihood_ratio(h, n, hits.sum() - h, totals.sum() - n)

    window = scan.lowest_window(totals, hits)
    assert (window.first, window.end) == max(
        ((a, b) for a in range(50) for b in range(a + 1, 51)), key=score
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("make", [first_order_sessions, uniform_sessions])
def test_what_any_site_would_show_is_no_finding(make, seed):
    sessions = with_idle_attributes(make(seed), seed)
    assert Project(sessions).findings() == []
    assert Project(sessions, goal=sessions.pages[-1]).findings() == []


def test_a_way_in_that_leaks_is_named():
    rng, paths = random.Random(0), []
    for _ in range(4000):
        way = rng.choice(["/a", "/b", "/c", "/offer"])
        paths.append([way, "/cart"] + [GOAL] * (rng.random() < (0.2 if way == "/offer" else 0.6)))
    (finding,) = Project(Sessions.from_paths(paths)).findings()
    assert (finding.kind, finding.page, finding.related) == ("arrival", "/cart", ("/offer",))
    assert finding.goals_lost.low < 400 < finding.goals_lost.high


def test_a_segment_that_is_less_keen_everywhere_blames_no_page():
    rng, paths, sources = random.Random(0), [], []
    for _ in range(8000):
        sources.append(rng.choice(["search", "social"]))
        length = 1
        while length < 4 and rng.random() < (0.5 if sources[-1] == "social" else 0.7):
            length += 1
        paths.append(["/", "/product", "/cart", GOAL][:length])
    assert Project(Sessions.from_paths(paths, {"source": sources})).findings() == []


def test_a_goal_that_is_too_rare_says_so():
    findings = Project(Sessions.from_paths([["a", "b"]] * 99 + [["a", "c"]]), goal="c").findings()
    assert "1 of 100 finished sessions reach c. That is too few" in findings.method


def test_a_broken_link_is_traced_to_its_page_and_a_private_one_is_not_shared():
    site, lines = "https://site.example", []
    for n in range(12):
        who = {"client": f"192.0.2.{n}"}
        url = "/gone" if n else "/drafts/plan-b"
        lines += [
            log_line("/", 3600 * n, **who),
            log_line(url, 3600 * n + 20, status=404, referrer=f"{site}/", **who),
        ]
        lines += [log_line("/a", 3600 * n + 40, referrer=f"{site}/", **who)] * (n % 2)
    project = Project(load_texts("".join([*lines, log_line("/", 86_400)])))
    top, private = project.broken().items
    assert (top.url, top.linked_from, top.left, private.url) == (
        "/gone",
        {"/": 11},
        (5, 11),
        "/drafts/plan-b",
    )
    assert project.findings().to_dict()["broken"] == [
        {"url": "/gone", "status": 404, "sessions": 11}
    ]
    assert "plan-b" not in project.report().html


def test_the_documented_incidents_of_a_public_shop(public):
    findings = navcore.load(public("ecom.csv.gz")).findings()
    first = findings[0]
    assert (first.page, str(first.first_day), str(first.last_day)) == (
        "payment_details",
        "2024-05-19",
        "2024-06-08",
    )
    assert first.goals_lost.estimate == pytest.approx(68, abs=4)
    assert [f.related for f in findings if f.segment == {"platform": "mobile"}] == [
        ("checkout_bug",)
    ]


@pytest.mark.parametrize(
    ("name", "missing"),
    [
        ("blogs-2016.log.gz", "/jquery.easing.min.js"),
        ("nasa_19950801.tsv", "/pub/winvn/readme.txt"),
        ("nasa-july-slices.log", "/pub/winvn/readme.txt"),
    ],
)
def test_what_is_missing_on_public_sites_comes_first(public, name, missing):
    findings = navcore.load(public(name)).findings()
    assert findings[0].page.endswith(missing)
    assert {finding.kind for finding in findings} == {"broken"}
