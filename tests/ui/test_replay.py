"""The state-merge view, measured as it is drawn."""

import pytest
from playwright.sync_api import expect

from benchmarks.dashboard import NAVCORE, Visitor, server
from navcore.samples import SHOP

pytestmark = pytest.mark.browser

# The size of a page's label in pixels, and the number of arrows that pass through a box.
MEASURE = """(stage) => {
  const scale = stage.getScreenCTM().a;
  const boxes = [...stage.querySelectorAll(".state rect")].map((b) => b.getBoundingClientRect());
  const isHidden = (path, at) => {
    const { x, y } = path.getPointAtLength(at).matrixTransform(stage.getScreenCTM());
    return boxes.some((b) => b.left + 1 < x && x < b.right - 1 && b.top < y && y < b.bottom);
  };
  const hidden = [...stage.querySelectorAll(".edges path")].filter((path) =>
    Array.from({ length: path.getTotalLength() }, (_, at) => at).some((at) => isHidden(path, at)));
  const { fontSize } = getComputedStyle(stage.querySelector("text"));
  return [parseFloat(fontSize) * scale, hidden.length];
}"""


@pytest.mark.parametrize("model", ["hpa", "alergia"])
def test_labels_can_be_read_no_arrow_is_hidden_and_keys_step(browser, model, tmp_path):
    (tmp_path / "s.toml").write_text(f'[automaton]\nmodel = "{model}"')
    with server([*NAVCORE, "serve", SHOP.path, "--settings", tmp_path / "s.toml"]) as started:
        size = {"width": 1280, "height": 800}
        visitor = Visitor(browser, started.url, viewport=size, reduced_motion="reduce")
        page = visitor.page
        visitor.open("automaton")
        visitor.view("Watch it merge")
        for key, step in (("ArrowRight", "1"), ("PageUp", "11"), ("ArrowLeft", "10"), ("End", "")):
            page.locator(".scrub").press(key)
            if step:
                expect(page.locator(".step")).to_have_value(step)
            else:
                expect(page.locator(".verdict b")).to_have_text("done")
            pixels, hidden = page.locator(".stage").evaluate(MEASURE)
            assert (pixels >= 10, hidden) == (True, 0)
        page.get_by_role("button", name="Zoom in").click()
        assert page.locator(".stage").evaluate(MEASURE)[0] == pytest.approx(1.4 * pixels, rel=0.05)
        page.context.close()
