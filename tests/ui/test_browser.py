"""The dashboard in a real browser."""

import os
import random
import re
import socket
import subprocess
import sys
from urllib.parse import quote

import pytest
from helpers import HOSTILE_PAGES, log_line
from playwright.sync_api import expect
from ui.browsing import ROOT, outside_requests, sidebar

import navcore
from benchmarks.dashboard import NAVCORE, PAGES, Visitor, server
from navcore.samples import SHOP, TABLE_1

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("path", PAGES)
def test_a_deep_link_works_on_a_server_that_has_just_started(browser, path, tmp_path):
    with server(cwd=tmp_path) as fresh:
        visitor = Visitor(browser, fresh.url)
        visitor.open(path)
        expect(visitor.page.get_by_role("heading", level=1)).to_have_text(PAGES[path])
        expect(sidebar(visitor)).to_contain_text("Simulated shop")
        expect(visitor.page.get_by_test_id("stSidebarNavLink")).to_have_count(len(PAGES))
        assert re.search("usability study" if path == "study" else r"\d", visitor.lead)
        assert outside_requests(visitor) == []
        visitor.page.context.close()


def test_it_listens_on_one_loopback_address_only(dashboard):
    with socket.socket() as probe:
        probe.settimeout(2)
        assert probe.connect_ex(("127.0.0.2", dashboard.port)) != 0


@pytest.mark.parametrize("name", ["nasa-july-slices.log", "anonymous-msweb.data"])
def test_real_data_gives_results_on_every_page(visitor, public, name):
    loaded = navcore.load(public(name))
    visitor.open()
    visitor.upload(public(name))
    assert visitor.lead == loaded.findings().sentence
    results = {
        "Data": (loaded.sentence, ".js-plotly-plot"),
        "Automaton": (f"merge into {len(navcore.learn(loaded.sessions)):,}", ".diagram .box"),
        "Evaluation": (navcore.evaluate(loaded.sessions).verdict, ".js-plotly-plot"),
        "Canonical behaviors": (
            navcore.canonical_behaviors(loaded.sessions)[0].sentence,
            ".behavior",
        ),
        "Journeys": (loaded.map().sentence, ".diagram .box"),
        "Report": ("one file", "iframe"),
    }
    for title, (answer, picture) in results.items():
        visitor.go_to(title)
        expect(visitor.page.locator(".lead")).to_contain_text(answer)
        expect(visitor.page.locator(picture).first).to_be_visible()


def test_a_bad_upload_gets_one_message_and_the_data_stays(visitor, tmp_path):
    bad = {
        "empty.log": (b"", "is empty"),
        "picture.png": ((ROOT / "docs/images/automaton.png").read_bytes(), "is not text"),
        "header.csv": (b"user,time,page\n", "no rows"),
    }
    visitor.open("data")
    visitor.upload(TABLE_1.path)
    for name, (content, cause) in bad.items():
        (tmp_path / name).write_bytes(content)
        visitor.upload(tmp_path / name)
        expect(visitor.page.get_by_test_id("stAlert")).to_have_text([re.compile(cause)])
        assert visitor.lead.startswith("6 sessions")


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(visitor, tmp_path):
    with (tmp_path / "huge.log").open("wb") as file:
        file.truncate(2**31 + 2**27)
    visitor.open()
    visitor.page.locator("input[type=file]").first.set_input_files(tmp_path / "huge.log")
    expect(visitor.page.get_by_text(re.compile(r"must be 2.*GB or smaller")).first).to_be_attached()
    assert not [url for url in visitor.requests if "upload_file" in url]


def test_the_replay_plays_in_place_and_a_state_can_be_clicked(visitor):
    page = visitor.page
    visitor.open("automaton")
    with visitor.rerun():
        page.locator(".box", has_text="/cart, after /search").click()
    expect(page.locator(".heading", has_text="/cart, after /search")).to_be_visible()

    def places():
        return dict(
            page.locator(".state").evaluate_all(
                "all => all.map(s => [s.dataset.id, s.style.transform])"
            )
        )

    visitor.view("Watch it merge")
    expect(page.locator(".verdict b")).to_have_text("first of its page")
    before = places()
    page.get_by_role("button", name="Step forward").click()
    expect(page.locator(".step")).to_have_value("1")
    stayed = before.keys() & places().keys()
    assert stayed
    assert all(places()[state] == before[state] for state in stayed)

    # From here, playing runs past the frames that the browser was first given.
    page.locator(".step").fill("55")
    page.locator(".step").press("Enter")
    page.get_by_label("Speed").select_option(label="Fast")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".step")).to_have_value(re.compile(r"^(6[3-9]|[7-9]\d)$"))
    page.get_by_role("button", name="Pause").click()
    expect(page.locator(".comparison").first).to_be_visible()
    page.locator(".scrub").fill("1")
    expect(page.locator(".verdict")).to_contain_text("This is the final automaton")


def test_a_count_opens_its_sessions_and_other_opens(visitor):
    page = visitor.page
    visitor.open("journeys")
    visitor.view("Around a page")
    stop = page.locator(".stop", has_text="/search").first
    count = stop.locator(".count").text_content().split()[0]
    with visitor.rerun():
        stop.locator("rect").click()
    expect(page.get_by_text(f"of {count} sessions")).to_be_visible()
    stops = page.locator(".stop").count()
    with visitor.rerun():
        page.locator(".stop", has_text=" others").first.locator("rect").click()
    expect(page.locator(".stop").nth(stops + 2)).to_be_attached()


def test_work_outlives_a_reload_and_stays_private(visitor, browser, tmp_path):
    (tmp_path / "mine.log").write_text(log_line("/a") + log_line("/b", 2700))
    visitor.open("data")
    visitor.upload(tmp_path / "mine.log")
    with visitor.rerun():
        visitor.page.get_by_role("spinbutton", name="Timeout in minutes").fill("60")
        visitor.page.keyboard.press("Enter")
    visitor.go_to("Automaton")
    visitor.open("data")
    assert visitor.lead.startswith("1 session with 2 views")
    assert visitor.page.url == f"{visitor.url}/data"
    stranger = Visitor(browser, visitor.url)
    stranger.open("data")
    expect(sidebar(stranger)).to_contain_text("Simulated shop")
    stranger.page.context.close()


def test_eight_browsers_at_once_each_get_their_own_results(browser, dashboard, tmp_path):
    visitors = [Visitor(browser, dashboard.url) for _ in range(8)]
    for visitor in visitors:
        visitor.open("data")
    for number, visitor in enumerate(visitors):
        (tmp_path / str(number)).mkdir()
        (file := tmp_path / str(number) / "same-name.txt").write_text(
            f"start own{number}\n" * (500 + number)
        )
        visitor.page.locator("input[type=file]").set_input_files(file)
    for visitor in visitors:
        expect(sidebar(visitor)).to_contain_text("same-name.txt")
        visitor.page.get_by_role("link", name="Canonical behaviors").click()
    for number, visitor in enumerate(visitors):
        expect(visitor.page.locator(".behavior")).to_have_text(
            [re.compile(f"From start to own{number}{500 + number} sessions")]
        )
        visitor.page.context.close()


def test_hostile_page_names_stay_text_in_every_view(visitor, tmp_path):
    rng, lines = random.Random(0), []
    urls = [quote(page if page.startswith("/") else f"/{page}") for page in HOSTILE_PAGES]
    for number in range(200):
        path = rng.sample(urls, 3) if number % 3 else urls
        lines += [
            log_line(url, 3000 * number + 40 * step, f"::{number}") for step, url in enumerate(path)
        ]
    (file := tmp_path / "![x](y) <b>.log").write_text("".join(lines))
    visitor.open("data")
    visitor.upload(file)
    for title in sorted(PAGES.values(), key="Report".__eq__):
        visitor.go_to(title)
        for view in visitor.views() or [None]:
            if view:
                visitor.view(view)
            expect(visitor.page.get_by_test_id("stException")).to_have_count(0)
            assert (
                visitor.page.get_by_test_id("stMain")
                .locator("img, a[href*='localhost:9/']")
                .count()
                == 0
            ), view
    report = visitor.page.frame_locator("iframe")
    expect(report.get_by_text(HOSTILE_PAGES[0]).first).to_be_attached()
    expect(report.locator("img, a[href*='localhost:9/']:not([download])")).to_have_count(0)


def test_the_downloaded_report_equals_the_command_lines_and_fits_a_phone(
    visitor, browser, tmp_path
):
    page = visitor.page
    visitor.open("report")
    page.get_by_text("Settings file").click()
    for label, name in (("Download the settings", "navcore.toml"), ("Download", "report.html")):
        with page.expect_download() as download:
            page.get_by_role("button", name=re.compile(f"{label}$")).click()
        download.value.save_as(tmp_path / name)
        page.keyboard.press("Escape")
    expected = navcore.make_report(
        navcore.load(SHOP.path, name=SHOP.title),
        settings=navcore.Settings.load(tmp_path / "navcore.toml"),
    )
    assert (tmp_path / "report.html").read_text("utf-8") == expected.html

    phone = Visitor(browser, tmp_path.as_uri(), viewport={"width": 390, "height": 800})
    phone.page.goto((tmp_path / "report.html").as_uri())
    assert phone.page.evaluate("document.documentElement.scrollWidth") <= 390
    assert len(phone.requests) == 1
    phone.page.context.close()


def test_long_work_shows_progress_and_can_be_stopped(browser, tmp_path):
    rng = random.Random(0)
    (tmp_path / "long.txt").write_text(
        "\n".join(" ".join(str(int(300 ** rng.random())) for _ in range(40)) for _ in range(30_000))
    )
    (tmp_path / "slow.toml").write_text('[automaton]\nmodel = "alergia-proportions"\nalpha = 0.9')
    with server(
        [*NAVCORE, "serve", tmp_path / "long.txt", "--settings", tmp_path / "slow.toml"]
    ) as started:
        visitor = Visitor(browser, started.url)
        page = visitor.page
        page.goto(f"{started.url}/automaton")
        expect(page.get_by_text("Merging states")).to_be_visible()
        page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
        expect(page.get_by_role("button", name="Start again")).to_be_visible()
        page.get_by_text("Segment", exact=True).click()
        # Each entry starts the long work again, so no run ends before the last.
        page.get_by_role("combobox", name="These steps, in this order").fill("299")
        page.get_by_role("option", name="299").first.click()
        page.mouse.click(700, 5)
        page.get_by_role("button", name="Add the rule").click()
        expect(page.locator(".lead")).to_contain_text("which merge into")
        page.context.close()


@pytest.mark.install
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_runs_from_an_empty_folder(browser, origin, tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    offline = ["--no-deps", "--no-build-isolation", "--no-index"]
    if origin == "wheel":
        subprocess.run([*pip, "wheel", *offline, "--wheel-dir", tmp_path, ROOT], check=True)
        package = next(tmp_path.glob("*.whl"))
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("needs a git checkout")
    site, empty = tmp_path / "site", tmp_path / "empty"
    subprocess.run([*pip, "install", *offline, "--target", site, package], check=True)
    empty.mkdir()
    options = {"cwd": empty, "env": os.environ | {"PYTHONPATH": str(site)}}
    command, sample = (
        site / "bin" / "navcore",
        site / "navcore" / "_app" / "sample_data" / TABLE_1.file_name,
    )

    learned = subprocess.run(
        [command, "learn", sample], capture_output=True, text=True, check=True, **options
    )
    assert "19 states merged into 7" in learned.stdout
    assert list((site / "navcore").rglob("*.nbi")), (
        "the kernels of the installed copy were the ones compiled"
    )
    with server([command, "serve"], **options) as started:
        visitor = Visitor(browser, started.url)
        visitor.open("automaton")
        expect(visitor.page.locator(".diagram .box").first).to_be_visible()
        test_it_listens_on_one_loopback_address_only(started)
        visitor.page.context.close()
