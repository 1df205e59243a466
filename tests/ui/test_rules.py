"""Exclusions, shared columns and actions, as the analyst sets them in Chromium."""

import pytest
from helpers import log_line
from playwright.sync_api import expect
from ui.browsing import sidebar

pytestmark = pytest.mark.browser
SITE = "https://site.example/"


def add(visitor, label, text):
    box = visitor.page.get_by_role("combobox", name=label)
    box.click()
    box.fill(text)
    with visitor.rerun():
        box.press("Enter")
    visitor.page.keyboard.press("Escape")


def test_an_excluded_range_and_an_action_narrow_the_sessions(visitor, tmp_path):
    lines = [log_line("/", 60 * n, f"192.0.2.{n}") for n in range(8)]
    lines += [log_line("/join", 70, "192.0.2.1", 303, referrer=SITE, method="POST")]
    (tmp_path / "a.log").write_text("".join(lines))
    visitor.open("data")
    visitor.upload(tmp_path / "a.log")
    visitor.view("Exclusions")
    add(visitor, "Addresses or ranges", "192.0.2.4/30")
    expect(visitor.page.locator(".lead")).to_contain_text("4 sessions")
    add(visitor, "Staff come from these addresses", "the office")
    expect(visitor.page.get_by_text("the office is neither an address")).to_be_visible()
    with visitor.rerun():
        sidebar(visitor).get_by_text("Segment", exact=True).click()
    visitor.page.wait_for_function("!document.getAnimations().length")
    visitor.narrow("POST /join")
    expect(sidebar(visitor)).to_contain_text("sees POST /join. 1 session.")


def test_a_column_is_exported_only_once_it_is_chosen(visitor, tmp_path):
    rows = "".join(f"u{n},2025-03-10 10:0{n},/,{'north' if n % 2 else 'south'}\n" for n in range(8))
    (tmp_path / "a.csv").write_text("user_id,timestamp,page,ward\n" + rows)
    visitor.open("data")
    visitor.upload(tmp_path / "a.csv")

    def exported():
        visitor.view("Sessions")
        with visitor.page.expect_download() as download:
            visitor.page.get_by_role("button", name="JSON").click()
        return download.value.path().read_text("utf-8")

    assert "north" not in exported()
    visitor.view("Exclusions")
    add(visitor, "Also include", "ward")
    assert "north" in exported()
