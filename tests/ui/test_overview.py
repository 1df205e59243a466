"""The owner's pages in a real browser."""

import pytest
from helpers import navcore_json
from playwright.sync_api import expect

from navcore.samples import SHOP

pytestmark = pytest.mark.browser


def test_each_finding_opens_its_evidence_and_changes_no_other(visitor, shop):
    findings, page = shop.findings(), visitor.page
    for place, finding in enumerate(findings):
        visitor.open()
        visitor.view("Findings")
        expect(page.locator(".finding h3")).to_contain_text([one.headline for one in findings])
        page.get_by_role("button", name="See the evidence").nth(place).click()
        if finding.kind == "broken":
            expect(page.get_by_text(shop.broken().sentence)).to_be_visible()
        else:
            trend = shop.trend(finding.page or "", finding.segment)
            expect(page.locator(".lead")).to_have_text(trend.sentence)


def test_what_if_gives_the_command_lines_numbers(visitor, shop):
    visitor.open("goal")
    visitor.view("What if")
    visitor.pick("Page", "/checkout/sign-in")
    visitor.pick("Change", "Skip it")
    found = shop.what_if("/checkout/sign-in", skip=True)
    assert visitor.lead == found.sentence
    assert (
        navcore_json("what-if", SHOP.path, "--page", "/checkout/sign-in", "--skip")
        == found.to_dict()
    )
