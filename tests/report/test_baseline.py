import random
from datetime import date

import pandas as pd
import pytest
from helpers import navcore_json

import navcore
from navcore import InputError, Sessions


def shop_with(passing, seed=0, days=40):
    """`passing` gives the share that gets past the address page, for a day and a device."""
    rng, rows = random.Random(seed), []
    for number in range(150 * days):
        day, device = number // 150, rng.choice(["mobile", "desktop"])
        path = ["/"]
        for page, share in (
            ("/cart", 0.7),
            ("/address", 0.8),
            ("/pay", passing(day, device)),
            ("/thank-you", 0.9),
        ):
            if rng.random() > share:
                break
            path.append(page)
        start = pd.Timestamp("2025-03-01") + pd.Timedelta(days=day, minutes=5 * (number % 150))
        rows += [
            (number, start + pd.Timedelta(seconds=n), page, device) for n, page in enumerate(path)
        ]
    return navcore.load(
        pd.DataFrame(rows, columns=["session", "time", "page", "device"]), since="2025-03-21"
    )


@pytest.mark.parametrize(
    ("later", "status", "verdict"),
    [
        (0.8, "gone", "Fixed"),
        (0.4, "still there", "Not fixed"),
        (0.62, "still there", "Better, but"),
    ],
)
def test_a_fix_is_judged_by_how_the_step_does_now(later, status, verdict):
    project = shop_with(
        lambda day, device: 0.8 if device == "desktop" else later if day >= 20 else 0.4
    )
    (old,) = [own for own in project.changes().outcomes if own.status != "new"]
    assert (old.status, old.finding.page, old.finding.segment) == (
        status,
        "/address",
        {"device": "mobile"},
    )
    assert old.verdict.startswith(verdict)
    assert list(project.report_findings()) == [old.finding] * (status != "gone")


def test_a_fault_that_begins_with_the_period_is_new_and_an_old_incident_is_not_told():
    project = shop_with(lambda day, _: 0.4 if 5 <= day < 10 else 0.8).changed(since="2025-03-21")
    assert project.changes().outcomes == []
    project = shop_with(lambda day, _: 0.5 if day >= 20 else 0.8)
    assert project.report_period().findings() == []
    (new,) = project.changes().outcomes
    assert (new.status, new.finding.first_day) == ("new", date(2025, 3, 21))


def test_a_link_that_is_still_broken_is_told_so(shop):
    told = {own.finding.page: own for own in shop.changed(since="2025-03-25").changes().outcomes}
    assert told["/product/winter-jacket"].verdict.startswith("Not fixed")
    told = {own.finding.page: own for own in shop.changed(since="2025-03-15").changes().outcomes}
    assert told["/product/winter-jacket"].status == "new"


def test_one_command_makes_next_months_report_which_leads_with_the_payment_incident(
    public, tmp_path
):
    events = pd.read_csv(public("ecom.csv.gz"))
    is_later = events.groupby("session_id")["timestamp"].transform("min") >= "2024-05-01"
    events[is_later].to_csv(tmp_path / "later.csv", index=False)
    earlier = navcore.load(events[~is_later], title="The shop")
    earlier.save(tmp_path / "april.navcore")
    result = navcore_json(
        "report",
        tmp_path / "later.csv",
        "--baseline",
        tmp_path / "april.navcore",
        "--out",
        tmp_path / "may.html",
    )
    top = result["findings"][0]
    assert (top["kind"], top["page"], top["first_day"]) == (
        "incident",
        "payment_details",
        "2024-05-19",
    )
    sizes = [events[side]["session_id"].nunique() for side in (~is_later, is_later)]
    assert [result["changes"]["figures"][0][side] for side in ("before", "now")] == sizes
    gone = [own for own in result["changes"]["findings"] if own["status"] == "gone"]
    assert [(own["segment"], "Fixed" in own["verdict"]) for own in gone] == [
        ({"platform": "mobile"}, True)
    ]
    html = (tmp_path / "may.html").read_text("utf-8")
    assert "<h1>The shop</h1>" in html
    assert top["headline"] in html.partition("<h2>What changed</h2>")[2].partition("</li>")[0]


def test_areas_are_the_baselines(public):
    sessions = navcore.load(public("nasa_19950801.tsv")).sessions
    morning, rest = navcore.load(sessions[:700]), sessions[700:]
    assert (
        morning.followed_by(rest).areas().names
        == morning.areas().names
        != navcore.load(rest).areas().names
    )


def test_a_baseline_that_cannot_be_had_is_refused(shop):
    with pytest.raises(InputError, match="before 2020-01-01, so there is no baseline"):
        shop.changed(since="2020-01-01").report()
    with pytest.raises(InputError, match="nothing to report"):
        navcore.load(shop.sessions).followed_by(shop.sessions[:10]).report()
    with pytest.raises(InputError, match="needs times"):
        navcore.load(Sessions.from_paths([["a"]])).followed_by(Sessions.from_paths([["b"]]))


def test_a_letter_means_the_same_in_both_periods(public):
    sessions = navcore.load(public("nasa_19950801.tsv")).sessions
    morning = navcore.load(sessions[:1400])
    both = morning.followed_by(sessions[1400:])
    (now,), (then,) = both.report_behaviors(1)
    names = [one.name for one in morning.report_behaviors(1)[0][0].behaviors]
    assert [one.name for one in now.behaviors] == [one.name for one in then.behaviors] == names
    assert sum(kind.sessions for kind in now.kinds) == len(both.report_period().selected) > 1400
    members = both.shared().report_period().selected.select(now.members(1))
    assert {then.classify(path)[0] for path in members} == {1}
    assert f"In the baseline: A {then.behaviors[0].share_of_all:.0%}" in both.report().html


def test_pins_keep_their_own_days_and_the_baselines_letters(shop):
    early = shop.changed(last_day="2025-03-10")
    project = (
        early.pin("map").in_segment("").pin("compare_periods", day="2025-03-17").pin("behaviors")
    )
    project = project.changed(since="2025-03-17")
    results = [project.pinned(pin)[0] for pin in project.settings.report.pins]
    assert results[0].shown == early.map().shown
    assert results[1].sentence == shop.compare_periods("2025-03-17").sentence
    assert results[2].behaviors == project.report_behaviors(1)[0][0].behaviors


def test_a_segment_has_the_same_days_as_the_site(shop):
    def goals_a_day(project):
        figure = project.changed(since="2025-03-17").changes().figures[2]
        return figure.before, figure.now

    rare = shop.where(saw=["/returns", shop.goal])
    assert goals_a_day(shop.where(saw=shop.goal)) == goals_a_day(shop)
    assert sum(
        days * goals for days, goals in zip((14, 14), goals_a_day(rare), strict=True)
    ) == pytest.approx(rare.goal_rate.hits)


def test_a_fault_whose_visitors_have_not_come_back_is_unclear():
    project = shop_with(lambda _, device: 0.8 if device == "desktop" else 0.4)
    sessions = project.sessions
    is_late_mobile = (sessions.starts >= pd.Timestamp("2025-03-21").value // 1000) & (
        sessions.attributes["device"].codes == 1
    )
    later = navcore.load(sessions[~is_late_mobile], since="2025-03-21")
    assert [own.status for own in later.changes().outcomes if own.finding.page == "/address"] == [
        "unclear"
    ]
    assert "/address" not in [one.page for one in later.report_findings()]
