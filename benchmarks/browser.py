"""The dashboard as a user feels it: from a click until the page has settled."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser
from playwright.sync_api import TimeoutError as PlaywrightTimeout

from benchmarks import traffic
from benchmarks.controls import Control, controls_in
from benchmarks.dashboard import NAVCORE, PAGES, Visitor, chromium, server
from benchmarks.interfaces import large_inputs
from benchmarks.measuring import PUBLIC_DATA, PUBLIC_FILES, seconds, table

_MSNBC = PUBLIC_DATA / PUBLIC_FILES["MSNBC"][0]
_CHART_CLICKS = {"Automaton": ".box", "Journeys": ".box"}


def every_view(folder: Path) -> None:
    with chromium() as browser:
        with server(env={"NUMBA_CACHE_DIR": str(folder)}) as uncompiled:
            first = _timed(Visitor(browser, uncompiled.url).open)
        print(f"First paint with nothing compiled yet: {seconds(first)}.\n")
        tours = {"The shop": dict(_tour(browser))} | {
            name: dict(_tour(browser, file)) for name, file in large_inputs(folder).items()
        }
    table(
        ["Action", *tours],
        ([name, *(tour.get(name, "") for tour in tours.values())] for name in tours["The shop"]),
    )


def _timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def _tour(browser: Browser, *files: Path) -> Iterator[tuple[str, str]]:
    with server([*NAVCORE, "serve", *files]) as started:
        visitor = Visitor(browser, started.url)
        yield "First paint", seconds(_timed(visitor.open))
        time.sleep(5)
        for title in PAGES.values():
            if title == "Evaluation":
                first, settled = _first_chart_and_all(visitor, title)
                yield f"{title}: first chart", seconds(first)
                yield f"{title}: first view", seconds(settled)
            elif title != "Overview":
                yield f"{title}: first view", seconds(_timed(partial(visitor.go_to, title)))
            views = visitor.views()
            firsts = {view: _timed(partial(visitor.view, view)) for view in views[1:]}
            if firsts:
                yield f"{title}: slowest other view", seconds(max(firsts.values()))
                yield (
                    f"{title}: slowest view, again",
                    seconds(max(_timed(partial(visitor.view, view)) for view in views)),
                )
                visitor.view(views[0])
            if title in _CHART_CLICKS:
                mark = visitor.page.locator(_CHART_CLICKS[title]).nth(5)
                yield f"{title}: a click in the chart", seconds(_until_settled(visitor, mark.click))
        yield "Largest message to the browser", f"{visitor.largest_message / 2**20:.2f} MB"


def _first_chart_and_all(visitor: Visitor, title: str) -> tuple[float, float]:
    """For a page that shows its quick models while the slow ones are fitted."""
    started = time.perf_counter()
    with visitor.rerun():
        visitor.page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()
        visitor.page.get_by_text("The first suggestion", exact=True).first.wait_for()
        first = time.perf_counter() - started
    return first, time.perf_counter() - started


def _until_settled(visitor: Visitor, action: Callable[[], object]) -> float:
    # A context manager made by `contextmanager` also wraps a function.
    return _timed(visitor.rerun()(action))


def every_control(folder: Path) -> None:
    with chromium() as browser:
        shop, msnbc = (dict(_control_times(browser, *files)) for files in ((), (_MSNBC,)))
    table(
        ["Control", "The shop", "All of MSNBC"],
        (
            [name, *(seconds(times[name]) if name in times else "" for times in (shop, msnbc))]
            for name in shop | msnbc
        ),
    )


def _control_times(browser: Browser, *files: Path) -> Iterator[tuple[str, float]]:
    """Each control once, in a new browser, and then those that it brings to light."""
    seen: set[tuple[str, str]] = set()

    def new_ones(visitor: Visitor, view: str) -> list[Control]:
        found = [c for c in controls_in(visitor, view) if (c.kind, c.name) not in seen]
        seen.update((control.kind, control.name) for control in found)
        return found

    with server([*NAVCORE, "serve", *files]) as started:
        for path, title in PAGES.items():
            ways: list[list[Control]] = []
            with _visit(browser, started.url, path) as visitor:
                for view in visitor.views() or [""]:
                    if view:
                        visitor.view(view)
                    ways += [[control] for control in new_ones(visitor, view)]
            for way in ways:
                with _visit(browser, started.url, path) as visitor:
                    times = [_operated(visitor, control) for control in way]
                    if None in times:
                        continue
                    yield f"{title}: {way[-1].name}", times[-1] or 0
                    if len(way) == 1 and way[0].kind != "stButton":
                        ways += [[*way, control] for control in new_ones(visitor, way[0].view)]


@contextmanager
def _visit(browser: Browser, url: str, path: str) -> Iterator[Visitor]:
    visitor = Visitor(browser, url)
    visitor.open(path)
    yield visitor
    visitor.page.context.close()


def _operated(visitor: Visitor, control: Control) -> float | None:
    """None for a list with nothing else to choose."""
    control.reveal(visitor)
    visitor.page.wait_for_timeout(300)
    try:
        last_input = control.prepare(visitor)
    except PlaywrightTimeout:
        return None
    taken = _until_settled(visitor, last_input)
    # An open list or popover hides the rest of the page.
    for _ in range(2):
        visitor.page.mouse.click(700, 5)
        visitor.page.wait_for_timeout(200)
    return taken


def memory_over_uploads(folder: Path) -> None:
    with chromium() as browser, server() as started:
        visitor, marks = Visitor(browser, started.url), {}
        visitor.open()
        for number in range(1, 51):
            log = folder / f"day-{number:02}.log"
            traffic.WRITERS["combined"](traffic.requests(60_000, number), log)
            visitor.upload(log)
            visitor.go_to("Automaton")
            visitor.go_to("Data")
            log.unlink()
            if number % 10 == 0:
                status = Path(f"/proc/{started.process.pid}/status").read_text()
                marks[f"{number} uploads"] = int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) // 1024
    table(list(marks), [[f"{size:,} MB" for size in marks.values()]])
