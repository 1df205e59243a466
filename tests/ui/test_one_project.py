"""The dashboard used out of order: one project, whatever page, tab or interface shows it."""

import gzip

import pandas as pd
import pytest
from helpers import log_line, navcore_json
from playwright.sync_api import expect
from ui.browsing import sidebar

import navcore
from benchmarks.dashboard import NAVCORE, Visitor, server
from navcore.samples import SHOP, TABLE_1
from navcore.samples.shop_paths import GOAL

pytestmark = pytest.mark.browser


def popover(visitor, label):
    visitor.page.get_by_test_id("stPopoverButton").filter(has_text=label).click()
    return visitor.page.get_by_test_id("stPopoverBody")


def close_popover(visitor):
    visitor.page.mouse.click(700, 5)
    expect(visitor.page.get_by_test_id("stPopoverBody")).to_have_count(0)


def give(visitor, label, file, which=0):
    with visitor.rerun():
        popover(visitor, label).locator("input[type=file]").nth(which).set_input_files(file)


def report_of(visitor, tmp_path):
    visitor.go_to("Report")
    return visitor.download("Download", tmp_path / "report.html").read_text("utf-8")


def saved_by(visitor, tmp_path):
    return navcore.load(visitor.download("Save", tmp_path / "saved.navcore"))


def write(path, text):
    path.write_text(text)
    return path


def test_all_four_interfaces_give_the_same_numbers(visitor, tmp_path):
    lines = gzip.decompress(SHOP.path.read_bytes()).decode().splitlines(keepends=True)
    cut = len(lines) * 2 // 3
    march, april = (
        write(tmp_path / "march.log", "".join(lines[:cut])),
        write(tmp_path / "april.log", "".join(lines[cut:])),
    )
    links = write(
        tmp_path / "links.csv", "/,/search\n/search,/cart\n/,/product/101\n/cart,/shipping\n"
    )
    toml = write(
        tmp_path / "my.toml",
        '[sessions]\ntimeout_minutes = 240\n[segment]\nattributes = [["device", ["mobile"]]]\n'
        f'[canonical]\ncost = "link"\n[report]\ngoal = "{GOAL}"\nbehaviors.cost = "link"\n',
    )
    project = (
        navcore.load(march, settings=navcore.Settings.load(toml))
        .with_test_set(april)
        .with_links(links)
    )
    assert (~project.selected.finished).sum() > 0
    evaluation, behaviors, funnel = project.evaluate(), project.behaviors(), project.funnel()
    assert behaviors.mean_distance != project.with_links(None).behaviors().mean_distance

    visitor.open("data")
    visitor.upload(march)
    for title, label, file in (
        ("Evaluation", "Options", april),
        ("Canonical behaviors", "Options", links),
        ("Report", "Settings file", toml),
    ):
        visitor.go_to(title)
        give(visitor, label, file)
        close_popover(visitor)
    visitor.go_to("Evaluation")
    assert visitor.lead == evaluation.verdict
    scores = pd.read_csv(visitor.download("Download the table", tmp_path / "scores.csv"))
    assert scores["MRR"].tolist() == pytest.approx([s.mrr for s in evaluation.scores.values()])
    visitor.go_to("Canonical behaviors")
    assert visitor.lead == behaviors.sentence
    expect(
        visitor.page.get_by_text(f"nearest path is {behaviors.mean_distance:.2f}")
    ).to_be_visible()
    visitor.go_to("Goal")
    assert visitor.lead == project.goal_summary().sentence
    expect(visitor.page.locator(".funnel .step").last).to_contain_text(
        f"{len(funnel.passed[-1]):,} ·"
    )
    visitor.go_to("Automaton")
    visitor.view("Transitions")
    shown = visitor.download("Transitions (CSV)", tmp_path / "shown.csv").read_bytes()
    assert report_of(visitor, tmp_path) == project.report().html

    file = visitor.download("Save", tmp_path / "saved.navcore")
    for given, test, listed in (
        ([file], [], []),
        ([march, "--settings", toml], ["--test-data", april], ["--links", links]),
    ):
        models = navcore_json("evaluate", *given, *test)["models"]
        assert [score["mrr"] for score in models.values()] == [
            s.mrr for s in evaluation.scores.values()
        ]
        assert (
            navcore_json("canonical", *given, *listed)["groups"][0]["mean_distance"]
            == behaviors.mean_distance
        )
        assert navcore_json("funnel", *given) == funnel.to_dict()
        navcore_json("learn", *given, "--out", tmp_path / "learned.csv")
        assert (tmp_path / "learned.csv").read_bytes() == shown
        navcore_json("report", *given, *test, *listed, "--out", tmp_path / "printed.html")
        assert (tmp_path / "printed.html").read_text("utf-8") == project.report().html


def test_no_page_changes_another(visitor, tmp_path):
    def elsewhere():
        visitor.go_to("Evaluation")
        visitor.view("Comparison")
        scores = pd.read_csv(visitor.download("Download the table", tmp_path / "scores.csv"))
        return (
            visitor.lead,
            scores["MRR"].tolist(),
            report_of(visitor, tmp_path).partition("<summary>Settings")[0],
        )

    visitor.open("automaton")
    before = elsewhere()
    visitor.go_to("Evaluation")
    visitor.view("Alpha sweep")
    with visitor.rerun():
        visitor.page.get_by_role("button", name="HPA, Hoeffding").click()
    expect(visitor.page.locator(".lead")).to_contain_text("The Markov chain has")
    with visitor.rerun():
        popover(visitor, "Options").get_by_text("Merge states").click()
    assert "none is merged" in visitor.lead
    close_popover(visitor)
    visitor.go_to("Canonical behaviors")
    popover(visitor, "Options")
    visitor.pick("Only sessions that reach", "/returns")
    assert "that reach /returns" in visitor.lead
    close_popover(visitor)
    visitor.view("Cut")
    assert elsewhere() == before


def test_a_segment_keeps_the_goal_the_funnel_and_the_dividing_day(visitor, tmp_path):
    paths = [["/", "/cart", "/pay", "/done"]] * 40 + [["/", "/cart", "/jobs"]] * 26
    rows = [
        f"{n},{1741600800 + 20_000 * n + step},{page}"
        for n, path in enumerate(paths)
        for step, page in enumerate(path)
    ]
    rows.append("99,1751600800,/")
    visitor.open("data")
    visitor.upload(write(tmp_path / "site.csv", "\n".join(["session,time,page", *rows])))
    visitor.go_to("Goal")
    assert "no goal yet" in visitor.lead
    with visitor.rerun():
        visitor.page.get_by_role("button", name="as the goal").click()
    with visitor.rerun():
        visitor.page.get_by_test_id("stMultiSelect").get_by_role("combobox").press("Backspace")
    visitor.page.keyboard.press("Escape")
    visitor.go_to("Journeys")
    visitor.view("Compare")
    visitor.type_date("The later period starts on", "2025-03-21")
    with visitor.rerun():
        visitor.page.get_by_text("Segment", exact=True).click()
    visitor.narrow("/jobs")
    assert "from 2025-03-21 on" in visitor.lead
    visitor.go_to("Goal")
    assert visitor.lead == "0 of 26 sessions (0%) reach /done."
    file = visitor.download("Save", tmp_path / "saved.navcore")
    steps = [(step["page"], step["sessions"]) for step in navcore_json("funnel", file)["steps"]]
    assert steps == [("/", 26), ("/cart", 26), ("/done", 0)]

    visitor.go_to("Data")
    visitor.view("Pages")
    for rule, answer in (
        ("^/jobs => careers", "Segment: sees careers"),
        ("( => x", "not in force"),
    ):
        with visitor.rerun():
            visitor.page.get_by_role("textbox", name="Page rules").fill(rule)
            visitor.page.keyboard.press("Control+Enter")
        expect(visitor.page.get_by_text(answer)).to_be_visible()
    visitor.open("data")
    expect(visitor.page.get_by_text("not in force")).to_be_visible()
    visitor.page.get_by_role("button", name="Show the rules in force").click()
    expect(visitor.page.get_by_role("textbox", name="Page rules")).to_have_value(
        "^/jobs => careers"
    )


def test_settings_stay_with_their_data_and_a_file_applies_whole(visitor, tmp_path):
    german = write(
        tmp_path / "de.csv", "user,time,page\nu,13/03/2025 10:00,/a\nu,13/03/2025 10:01,/b\n"
    )
    toml = 'input.date_order = "day-first"\nsegment.visits_page = "/b"\nreport.goal = "/b"'
    visitor.open("data")
    visitor.upload(german)
    visitor.go_to("Report")
    give(visitor, "Settings file", write(tmp_path / "de.toml", toml))
    close_popover(visitor)
    assert saved_by(visitor, tmp_path).settings == navcore.Settings.load(tmp_path / "de.toml")
    visitor.go_to("Data")
    visitor.upload(write(tmp_path / "us.csv", "user,time,page\nu,03/04/2025 10:00,/a\n"))
    expect(visitor.page.get_by_test_id("stAlert")).to_contain_text("day or the month")
    visitor.upload(TABLE_1.path)
    assert saved_by(visitor, tmp_path).settings == navcore.Settings()


def test_what_was_just_typed_is_in_the_download(visitor, tmp_path):
    page = visitor.page
    visitor.open("report")
    popover(visitor, "Notes and sections").get_by_role("textbox").fill("Typed, then Escape")
    page.keyboard.press("Escape")
    page.get_by_role("textbox", name="Title").fill("Typed a moment ago")
    html = visitor.download("Download", tmp_path / "report.html").read_text("utf-8")
    assert "<h1>Typed a moment ago</h1>" in html
    assert "Typed, then Escape" in html
    page.get_by_role("textbox", name="Title").fill("And again")
    assert saved_by(visitor, tmp_path).settings.report.title == "And again"


@pytest.mark.parametrize("pause", [0, 120, 400])
def test_quick_clicks_all_count(visitor, tmp_path, pause):
    visitor.open("data")
    visitor.view("Rules")
    switches = visitor.page.get_by_test_id("stCheckbox").filter(has_text="Drop:")
    for place in range(2, 7):
        switches.nth(place).locator("label").first.click()
        visitor.page.wait_for_timeout(pause)
    rules = saved_by(visitor, tmp_path).settings.sessions
    assert len(rules.differences(navcore.Settings().sessions)) == 5
    expect(switches.locator("input:not(:checked)")).to_have_count(5)


def test_an_upload_outlives_a_sample_and_a_second_tab(visitor, tmp_path):
    visitor.open("data")
    visitor.upload(write(tmp_path / "first.txt", "a b\n" * 3))
    popover(visitor, "Open").get_by_role("button", name="Simulated usability study").click()
    expect(visitor.page.locator(".lead")).to_contain_text("144 sessions")
    popover(visitor, "Open").get_by_role("button", name="first.txt").click()
    expect(visitor.page.locator(".lead")).to_contain_text("3 sessions")

    second = visitor.new_tab()
    second.open("data")
    second.upload(write(tmp_path / "second.txt", "c d\n" * 5))
    for tab, answer in ((visitor, "3 sessions"), (second, "5 sessions")):
        tab.page.reload()
        expect(tab.page.locator(".lead")).to_contain_text(answer)


def test_a_saved_project_opens_says_that_its_rules_are_fixed_and_takes_next_month(
    visitor, tmp_path
):
    march = write(tmp_path / "march.log", log_line("/a") + log_line("/b", 60))
    april = write(tmp_path / "april.log", log_line("/c", 31 * 86_400))
    navcore.load(march).save(tmp_path / "site.navcore")
    visitor.open("data")
    give(visitor, "Open", tmp_path / "site.navcore")
    expect(sidebar(visitor)).to_contain_text("march.log")
    visitor.view("Rules")
    expect(visitor.page.get_by_text("rules and the timeout are fixed")).to_be_visible()
    for answer in ("1 more session", "nothing was added"):
        visitor.upload(april, answer="Add to this project")
        expect(visitor.page.get_by_text(answer)).to_be_visible()
        assert visitor.lead.startswith("2 sessions with 3 views")


def test_work_that_is_gone_after_a_restart_or_by_time_is_not_replaced_in_silence(browser):
    with server() as first:
        visitor = Visitor(browser, first.url)
        visitor.open("data")
        visitor.upload(TABLE_1.path)
        visitor.go_to("Report")
    lost = visitor.page.get_by_text("Your earlier work is no longer here")
    with server([*NAVCORE, "serve"], port=first.port, env={"NAVCORE_KEEP_HOURS": "0.004"}):
        expect(lost).to_be_visible()
        visitor.go_to("Data")
        visitor.upload(TABLE_1.path)
        expect(lost).to_have_count(0)
        expect(lost).to_be_visible()
        expect(sidebar(visitor)).to_contain_text("Simulated shop")
    visitor.page.context.close()
