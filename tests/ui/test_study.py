"""A researcher's way through the dashboard, and the cards of a large site."""

import random
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect
from ui.browsing import sidebar

import navcore
from navcore.core.output import table_xlsx

pytestmark = pytest.mark.browser
FILES = Path(__file__).parents[1] / "studies" / "files"


def test_from_an_upload_to_the_figure(visitor, tmp_path):
    page = visitor.page
    visitor.open("data")
    visitor.upload(FILES / "one-partial.csv")
    visitor.view("Reading")
    visitor.pick("The outcome partial means", "Failure")
    visitor.go_to("Study")
    expect(page.locator(".lead")).to_contain_text("“Return an item”, where 14 of 24 succeed.")
    assert "participant" not in pd.read_csv(visitor.download("Every attempt", tmp_path / "a.csv"))
    with visitor.rerun():
        page.get_by_text("With ids").click()
    assert (
        pd.read_csv(visitor.download("Every attempt", tmp_path / "b.csv"))["participant"].nunique()
        == 24
    )
    visitor.view("Wrong turns")
    expect(page.locator(".who")).to_have_text(
        ["P15, P16, P17, P18, P19, P20", "P21, P22, P23, P24"]
    )
    with visitor.rerun():
        page.locator(".arrow").filter(has_text="is /help/chat").press("Enter")
    expect(page.get_by_text("1 to 4 of 4 sessions")).to_be_visible()
    figure = visitor.download("The figure, as SVG", tmp_path / "task.svg").read_text("utf-8")
    assert "Return an item: 14 of 24 succeed" in figure


def test_labels_cover_every_task_and_a_second_sheet_is_added(visitor, tmp_path):
    visitor.open("data")
    visitor.upload(FILES / "other-headers.csv")
    visitor.go_to("Canonical behaviors")
    labels = pd.read_csv(visitor.download("in all groups", tmp_path / "labels.csv"))
    assert labels["group"].value_counts().tolist() == [24, 24]
    visitor.view("Coders")
    expect(visitor.page.get_by_role("radiogroup", name="Method")).to_have_count(0)
    assert visitor.download("The sheet", tmp_path / "blank.xlsx").read_bytes().startswith(b"PK")
    sheet = navcore.load(FILES / "other-headers.csv").coding_sheet()
    for name in ("one.xlsx", "two.xlsx"):
        (tmp_path / name).write_bytes(table_xlsx(sheet.assign(group=sheet["path"].str[:8])))
        with visitor.rerun():
            visitor.page.get_by_test_id("stMain").locator("input[type=file]").last.set_input_files(
                tmp_path / name
            )
    expect(visitor.page.locator(".lead")).to_contain_text("mean adjusted Rand index is 1.00")


def test_an_area_opens_in_its_card_and_a_card_becomes_the_segment(visitor, tmp_path):
    page, rng = visitor.page, random.Random(0)
    folders = ["docs"] * 300 + ["blog"] * 200 + ["shop"] * 100
    lines = (" ".join(f"/{folder}/p{rng.randrange(80)}" for _ in range(3)) for folder in folders)
    (tmp_path / "site.txt").write_text("\n".join(lines))
    visitor.open("data")
    visitor.upload(tmp_path / "site.txt")
    visitor.go_to("Canonical behaviors")
    card = page.locator(".behavior").filter(has_text="Browse blog")
    expect(card.locator(".chip")).to_have_text(["/blog/* \u00d73"])
    with visitor.rerun():
        card.locator(".chip").click()
    expect(card.locator(".chip")).to_contain_text(["/blog/p"] * 3)
    with visitor.rerun():
        card.press("Enter")
    expect(card).to_be_focused()
    with visitor.rerun():
        page.get_by_role("button", name="Use as the segment").click()
    expect(sidebar(visitor)).to_contain_text('belongs to "Browse blog"')
    expect(sidebar(visitor)).to_contain_text("200 sessions")
