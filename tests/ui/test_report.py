"""The report as its reader gets it: a downloaded file, in a browser with no network."""

import io
from xml.etree import ElementTree

import pandas as pd
import pytest
from areas.test_areas import planted
from helpers import HOSTILE_PAGES
from playwright.sync_api import expect
from ui.test_one_project import close_popover, popover, saved_by

pytestmark = pytest.mark.browser


@pytest.fixture
def read(browser):
    """Opens a file. Any request, dialog or error of its script fails the test."""
    contexts, faults = [], []

    def opened(file, **options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on(
            "request",
            lambda request: faults.append(request.url) if request.url.startswith("http") else None,
        )
        for event in ("pageerror", "dialog", "console"):
            page.on(event, lambda fault: faults.append(fault))
        page.goto(file.as_uri())
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []


def downloaded(page, control):
    with page.expect_download() as started:
        control.click()
    return started.value.path().read_bytes()


def test_the_downloaded_report_is_explored_offline_and_has_the_dashboards_numbers(
    visitor, read, tmp_path
):
    board = visitor.page
    visitor.open()
    figures = board.locator(".figures").inner_text()
    visitor.go_to("Journeys")
    visitor.view("Around a page")
    visitor.pick("Page", "/tents")
    flows = visitor.lead
    pinning = popover(visitor, "Pin to the report")
    pinning.get_by_role("textbox").fill("Mind the tents.")
    with visitor.rerun():
        pinning.get_by_role("button", name="Pin", exact=True).click()
    close_popover(visitor)
    with visitor.rerun():
        board.get_by_text("Segment", exact=True).click()
    visitor.narrow("/search")
    with visitor.rerun():
        board.get_by_role("textbox", name="Save the segment as").fill("Searchers")
        board.keyboard.press("Enter")
    searchers_flows = visitor.lead
    visitor.pick("Saved segments", "All sessions")
    visitor.go_to("Report")
    arranging = popover(visitor, "Findings and pins")
    with visitor.rerun():
        arranging.get_by_role("button", name="Up").nth(1).click()
    with visitor.rerun():
        arranging.get_by_text("A surge of visits").click()
    close_popover(visitor)
    file = visitor.download("Download", tmp_path / "report.html")
    project = saved_by(visitor, tmp_path)
    first, second, *rest, _ = project.findings()

    page = read(file)
    assert page.locator(".figures").inner_text() == figures
    expect(page.locator(".finding h3")).to_contain_text(
        [one.headline for one in (second, first, *rest)]
    )
    expect(page.locator(".finding")).to_have_count(len(rest) + 2)
    expect(page.locator("#pinned")).to_contain_text(f"Mind the tents. {flows}")
    page.get_by_role("link", name="See the evidence").first.click()
    expect(
        page.get_by_text(project.trend(second.page, second.segment).sentence)
    ).to_be_in_viewport()
    page.locator("#maps .box", has_text="/tents").click()
    expect(page.locator("#flows .sentence")).to_have_text(flows)
    page.get_by_label("Show").first.select_option("Searchers")
    page.get_by_label("Page", exact=True).select_option("/tents")
    expect(page.locator("#flows .sentence")).to_have_text(searchers_flows)
    table = pd.read_csv(io.BytesIO(downloaded(page, page.locator("#funnels .csv"))))
    assert (
        table["sessions"].tolist()
        == project.in_segment("Searchers").funnel().to_frame()["sessions"].tolist()
    )


def test_areas_open_and_hostile_names_stay_text(read, tmp_path):
    site, _ = planted(
        lambda group, page: f"/{group}{HOSTILE_PAGES[group % 5].replace('/', '|')}</script>/{page}",
        count=1500,
    )
    site = site.where(saw=site.areas().names[0]).save_segment(HOSTILE_PAGES[4]).in_segment("")
    site.report().save(tmp_path / "report.html")
    page = read(tmp_path / "report.html")
    for segment, project in enumerate((site, site.in_segment(HOSTILE_PAGES[4]))):
        page.locator("#segment").select_option(index=segment)
        for area in site.areas().names[:5]:
            page.locator(".toggle", has_text=f"Open {area}").click()
            expect(page.locator("#maps .sentence")).to_have_text(
                project.map(opened=[area]).sentence
            )
            expect(page.locator("#maps .box", has_text=f"{area} (other pages)")).to_be_visible()
            page.get_by_role("button", name=f"Close {area}").click()
            page.get_by_label("Page", exact=True).select_option(label=area)
            expect(page.locator("#flows .sentence")).to_have_text(project.flows(area).sentence)
    expect(page.locator("img, a[href^='http']")).to_have_count(0)


def test_without_scripts_in_print_and_on_a_phone_it_is_whole(shop, read, tmp_path):
    shop.report().save(file := tmp_path / "report.html")
    plain, printed = read(file, java_script_enabled=False), read(file)
    printed.emulate_media(media="print")
    for page in (plain, printed):
        for section in ("findings", "funnels", "maps", "flows", "evidence"):
            expect(page.locator(f"#{section} svg").first).to_be_visible()
        expect(page.locator("select:visible, button:visible")).to_have_count(0)
    phone = read(file, viewport={"width": 390, "height": 800})
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
    assert phone.locator("#links td").first.bounding_box()["height"] < 30
    hint = "(map) => getComputedStyle(map, '::after').content"
    assert "Scroll sideways" in phone.locator("#maps .diagram").evaluate(hint)


@pytest.mark.parametrize(
    ("path", "holder", "text"),
    [
        ("journeys", ".holder", "/checkout"),
        ("overview", ".bars", "the others"),
        ("data", "[data-testid=stPlotlyChart]", "kept as page views"),
    ],
)
def test_a_figure_downloads_as_svg_and_png(visitor, path, holder, text):
    visitor.open(path)
    figure = visitor.page.locator(holder).first
    svg, png = (
        downloaded(visitor.page, figure.get_by_role("button", name=f"as {kind}"))
        for kind in ("SVG", "PNG")
    )
    drawn = ElementTree.fromstring(svg)
    assert text in "".join(drawn.itertext())
    assert b"var(" not in svg
    assert png.startswith(b"\x89PNG")
    assert int.from_bytes(png[16:20]) == 3 * int(drawn.get("width"))
