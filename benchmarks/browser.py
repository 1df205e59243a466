"""The dashboard as a user feels it: from a click until the page has settled."""

import re
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks import traffic
from benchmarks.dashboard import NAVCORE, PAGES, Visitor, chromium, server
from benchmarks.measuring import PUBLIC_DATA, PUBLIC_FILES, seconds, table


def every_view(folder: Path) -> None:
    with chromium() as browser:
        with server(env={"NUMBA_CACHE_DIR": str(folder)}) as uncompiled:
            first = _timed(Visitor(browser, uncompiled.url).open)
        print(f"First paint with nothing compiled yet: {seconds(first)}.\n")
        shop, msnbc = (
            dict(_tour(browser)),
            dict(_tour(browser, PUBLIC_DATA / PUBLIC_FILES["MSNBC"][0])),
        )
    table(
        ["Action", "The shop", "All of MSNBC"],
        ([name, shop[name], msnbc.get(name, "")] for name in shop),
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
            if title != "Data":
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
            for name, control in _controls(visitor, title).items():
                with_rerun = partial(_operate, visitor, control)
                yield f"{title}: {name}", seconds(_timed(with_rerun))
        yield "Largest message to the browser", f"{visitor.largest_message / 2**20:.2f} MB"


def _operate(visitor: Visitor, control: Callable[[], object]) -> None:
    with visitor.rerun():
        control()


def _controls(visitor: Visitor, title: str) -> dict[str, Callable[[], object]]:
    page = visitor.page

    def choose(label: str, place: int) -> None:
        page.get_by_role("combobox", name=label, exact=True).click()
        page.get_by_role("option").nth(place).click()

    controls: dict[str, dict[str, Callable[[], object]]] = {
        "Automaton": {
            "click a state": page.locator(".box").nth(5).click,
            "detail slider": lambda: page.get_by_role("slider").press("ArrowRight"),
            "focus on a page": lambda: choose("Focus on one page", 1),
        },
        "Canonical behaviors": {"another k": lambda: choose("Paths", 4)},
        "Journeys": {
            "another page": lambda: choose("Page", 2),
            "open a count": page.locator(".stop rect").first.click,
        },
    }
    return controls.get(title, {})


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
