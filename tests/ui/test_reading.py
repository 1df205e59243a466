"""Uploading, and correcting how files are read, in a real browser."""

import pytest
from helpers import log_line
from playwright.sync_api import expect
from ui.browsing import sidebar

pytestmark = pytest.mark.browser

CLICKS = "Wer;Gruppe;Wann;Was\n" + "".join(
    f"u{n % 4};g{n % 2};13.03.2025 10:{n:02};{('Start', 'Tee', 'Korb')[n // 4]}\n"
    for n in range(12)
)


def write(path, text):
    path.write_text(text, "utf-8")
    return path


def error(visitor):
    return visitor.page.get_by_test_id("stAlertContentError")


def choose_files(visitor, *files):
    visitor.page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(files)


def test_a_file_that_is_not_recognised_is_mapped_by_its_own_column_names(visitor, tmp_path):
    visitor.open("overview")
    visitor.upload(write(tmp_path / "klicks.csv", CLICKS))
    expect(visitor.page.get_by_text("The start of klicks.csv")).to_be_visible()
    visitor.pick("Page column", "Was")
    expect(error(visitor)).to_contain_text("no visitor or session column")
    visitor.pick("Visitor column", "Wer")
    expect(visitor.page.locator(".lead")).to_contain_text("4 sessions with 12 views of 3 pages")
    expect(visitor.page.get_by_text("page = Was, visitor = Wer, time = Wann")).to_be_visible()
    expect(visitor.page.get_by_text("The first sessions")).to_be_visible()

    # A correction may take two steps, of which the first alone fails.
    visitor.pick("Visitor column", "none")
    expect(error(visitor)).to_contain_text("no visitor or session column")
    visitor.pick("Session column", "Gruppe")
    expect(visitor.page.locator(".lead")).to_contain_text("2 sessions with 12 views")
    expect(error(visitor)).to_have_count(0)

    # The next bad file has a fault of its own, and leaves these controls within reach.
    visitor.upload(write(tmp_path / "other.csv", "user,time,page\n"))
    expect(error(visitor)).to_contain_text("no rows")
    visitor.pick("File", "klicks.csv")
    visitor.pick("Session column", "Wer")
    expect(visitor.page.locator(".lead")).to_contain_text("4 sessions")


def test_a_log_format_typed_after_loading_reads_the_log_again(visitor, tmp_path):
    log = "".join(f"{log_line('/a', 60 * n).rstrip()} 198.51.100.{n}:80\n" for n in range(3))
    visitor.open("data")
    visitor.upload(write(tmp_path / "access.log", log))
    assert visitor.lead.startswith("1 session ")
    visitor.view("Reading")
    box = visitor.page.get_by_role("textbox", name="Apache LogFormat")
    box.fill('%A %l %u %t "%r" %>s %b "%{Referer}i" "%{User-Agent}i" %h')
    box.press("Enter")
    expect(visitor.page.locator(".lead")).to_contain_text("3 sessions")


def test_an_emptied_timeout_stays_as_it_was(visitor):
    visitor.open("data")
    before, box = visitor.lead, visitor.page.get_by_role("spinbutton", name="Timeout in minutes")
    box.fill("")
    box.press("Enter")
    visitor.view("Sessions")
    expect(box).to_have_value("30")
    assert visitor.lead == before


def test_if_one_of_two_files_does_not_arrive_it_is_named(visitor, tmp_path):
    routes = []

    def fail_the_second(route):
        routes.append(route)
        route.abort() if len(routes) == 2 else route.continue_()

    visitor.open("data")
    visitor.page.route("**/upload_file/**", fail_the_second)
    choose_files(visitor, *(write(tmp_path / f"{name}.log", log_line("/a")) for name in "ab"))
    notice = visitor.page.get_by_test_id("stAlert")
    expect(notice).to_contain_text("did not arrive")
    lost, read = ("a.log", "b.log") if "a.log" in notice.inner_text() else ("b.log", "a.log")
    expect(notice).to_contain_text(lost)
    expect(sidebar(visitor)).to_contain_text(read)


def test_an_upload_outlasts_a_click_on_another_page(visitor, tmp_path):
    held, page = [], visitor.page
    visitor.open("data")
    page.route("**/upload_file/**", lambda route: held.append(route))
    with page.expect_request("**/upload_file/**"):
        choose_files(visitor, write(tmp_path / "slow.log", log_line("/a") + log_line("/b", 60)))
    page.get_by_test_id("stSidebarNav").get_by_text("Journeys", exact=True).click()
    page.wait_for_timeout(1000)
    held[0].continue_()
    expect(page.get_by_role("heading", level=1)).to_have_text("Journeys")
    expect(sidebar(visitor)).to_contain_text("slow.log")
