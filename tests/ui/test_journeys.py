"""Areas, segments and funnels in a real browser."""

import re

import pytest
from areas.test_areas import planted
from playwright.sync_api import expect
from ui.browsing import sidebar
from ui.test_one_project import close_popover, popover, saved_by, write

from navcore.samples.shop_paths import GOAL

pytestmark = pytest.mark.browser


def click(visitor, target):
    with visitor.rerun():
        target.click()


def test_an_area_opens_in_place_is_renamed_and_becomes_a_saved_segment(visitor, tmp_path):
    site, _ = planted(lambda group, page: f"/part-{group}/page-{page}", count=1500)
    page = visitor.page
    visitor.open("data")
    visitor.upload(write(tmp_path / "site.txt", "\n".join(map(" ".join, site.sessions))))
    visitor.go_to("Journeys")
    assert visitor.lead == site.map().sentence
    click(visitor, page.locator(".toggle", has_text="Open /part-3/*"))
    expect(page.locator(".box", has_text="/part-3/page-")).to_have_count(6)
    click(visitor, page.get_by_role("button", name="Close /part-3/*"))

    visitor.view("Pages and areas")
    editor = popover(visitor, "Edit the areas")
    visitor.pick("Areas", "/part-3/*")
    page.keyboard.press("Tab")
    editor.get_by_role("textbox", name="New name").fill("Help")
    click(visitor, editor.get_by_role("button", name="Rename"))
    close_popover(visitor)
    visitor.view("Map")
    click(visitor, page.locator(".box", has_text="Help"))
    expect(page.get_by_text("Ways in: share of views")).to_be_in_viewport()
    click(visitor, page.get_by_role("button", name="Use as the segment"))
    helped = site.where(saw="/part-3/*").selected
    expect(sidebar(visitor)).to_contain_text(f"Segment: sees Help. {len(helped):,} sessions")

    click(visitor, page.get_by_text("Segment", exact=True))
    with visitor.rerun():
        page.get_by_role("textbox", name="Save the segment as").fill("Helped")
        page.keyboard.press("Enter")
    visitor.pick("Saved segments", "All sessions")
    visitor.view("Compare")
    assert visitor.lead == saved_by(visitor, tmp_path).compare_segments("Helped").sentence


def test_the_map_zooms_and_pans(visitor):
    visitor.open("journeys")
    page, svg = visitor.page, visitor.page.locator(".diagram svg")

    def view():
        return [float(number) for number in svg.get_attribute("viewBox").split()]

    whole = view()
    page.get_by_role("button", name="Zoom in").click(click_count=2)
    zoomed = view()
    assert zoomed[2] == pytest.approx(whole[2] / 1.4**2)
    page.locator(".box", has_text="/cart, not after").hover()
    page.mouse.down()
    page.mouse.move(400, 500, steps=5)
    page.mouse.up()
    assert view()[0] > zoomed[0]
    expect(page.locator(".selected")).to_have_count(0)
    page.get_by_role("button", name="Show the whole diagram").click()
    assert view() == whole


def test_a_band_is_picked_by_keyboard_and_its_list_starts_at_the_top(visitor, shop):
    visitor.open("journeys")
    visitor.view("Around a page")
    page, flows = visitor.page, shop.flows()
    for number, count in enumerate(sorted(flows.moves.values())[-2:]):
        band = page.locator(".band", has_text=f": {count:,} sessions")
        with visitor.rerun():
            band.press("Enter")
        expect(band).to_be_focused()
        expect(page.get_by_text(f"1 to 200 of {count:,} sessions")).to_be_in_viewport()
        if not number:
            with visitor.rerun():
                page.get_by_role("spinbutton", name="Page", exact=True).fill("2")
                page.keyboard.press("Enter")


def test_a_funnel_is_split_saved_and_never_offered_its_goal(visitor, shop, tmp_path):
    visitor.open("goal")
    page = visitor.page
    page.get_by_role("combobox", name=re.compile("Steps before the goal")).fill("/checkout/")
    expect(page.get_by_role("option", name="/checkout/sign-in")).to_be_visible()
    expect(page.get_by_role("option", name=GOAL)).to_have_count(0)
    page.mouse.click(700, 5)
    visitor.pick("Split by", "device")
    mobile = len(shop.funnel(by="device").parts["mobile"][1][-1])
    click(visitor, page.locator(".step", has_text=f"as far as {GOAL} (mobile)").locator("rect"))
    expect(page.get_by_text(f"of {mobile} sessions")).to_be_visible()
    click(visitor, page.get_by_text("In any order"))
    saving = popover(visitor, "Keep")
    saving.get_by_role("textbox", name="Name").fill("Checkout")
    click(visitor, saving.get_by_role("button", name="Save a copy"))
    close_popover(visitor)
    expected = shop.funnel(any_order=True).sentence
    expect(page.locator(".lead")).to_have_text(expected)
    assert saved_by(visitor, tmp_path).funnel(name="Checkout").sentence == expected
