"""Starting the dashboard and driving it in Chromium, for the benchmarks and the browser tests."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, BrowserContext, Page, sync_playwright
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

NAVCORE = (sys.executable, "-m", "navcore")
PAGES = {
    "overview": "Overview",
    "goal": "Goal",
    "journeys": "Journeys",
    "study": "Study",
    "report": "Report",
    "data": "Data",
    "automaton": "Automaton",
    "evaluation": "Evaluation",
    "canonical": "Canonical behaviors",
}
PATIENCE_SECONDS = float(os.environ.get("NAVCORE_PATIENCE", "120"))


def chromium_path() -> str | None:
    names = (
        os.environ.get("NAVCORE_CHROMIUM", ""),
        "chromium",
        "chromium-browser",
        "google-chrome",
    )
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path())


@dataclass(frozen=True)
class Server:
    port: int
    process: "subprocess.Popen[Any]"

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


@contextmanager
def server(
    command: Sequence[str | Path] = (*NAVCORE, "serve"),
    port_option: str = "--port",
    port: int = 0,
    **options: Any,
) -> Iterator[Server]:
    port = port or free_port()
    options["env"] = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | options.get("env", {})
    options.setdefault("stdout", subprocess.DEVNULL)
    process = subprocess.Popen([*command, f"{port_option}={port}"], **options)
    try:
        wait_until_listening(port, process)
        yield Server(port, process)
    finally:
        process.kill()
        process.wait()


def free_port() -> int:
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return int(free.getsockname()[1])


def wait_until_listening(port: int, process: "subprocess.Popen[Any]") -> None:
    while not _is_listening(port):
        if process.poll() is not None:
            raise RuntimeError("The server stopped before it listened.")
        time.sleep(0.05)


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Visitor:
    """One browser, with cookies of its own. Each action returns once the page has settled."""

    def __init__(self, browser: Browser | BrowserContext, url: str, **options: Any) -> None:
        self.url = url
        options.setdefault("viewport", {"width": 1440, "height": 900})
        context = browser.new_context(**options) if isinstance(browser, Browser) else browser
        self.page: Page = context.new_page()
        self.page.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.largest_message = self._runs = 0
        self.page.on("websocket", lambda socket: socket.on("framereceived", self._receive))
        self.requests: list[str] = []
        self.page.on("request", lambda request: self.requests.append(request.url))

    def new_tab(self) -> "Visitor":
        return Visitor(self.page.context, self.url)

    def open(self, path: str = "") -> None:
        self.page.goto(f"{self.url}/{path}")
        self.page.wait_for_selector(".lead, [data-testid=stAlert], [data-testid=stException]")
        self.page.wait_for_selector("[data-test-script-state=notRunning]")

    @contextmanager
    def rerun(self) -> Iterator[None]:
        """Waits on the server's own word, since a quick run may never show in the page's state."""
        runs, deadline = self._runs, time.monotonic() + PATIENCE_SECONDS
        yield
        while self._runs == runs:
            if time.monotonic() > deadline:
                raise TimeoutError("The action did not run the page again.")
            self.page.wait_for_timeout(5)
        self.page.evaluate(
            "new Promise((done) => requestAnimationFrame(() => setTimeout(done, 20)))"
        )
        self.page.wait_for_selector("[data-test-script-state=notRunning]")

    def _receive(self, frame: bytes | str) -> None:
        self.largest_message = max(self.largest_message, len(frame))
        message = ForwardMsg.FromString(frame if isinstance(frame, bytes) else b"")
        if message.WhichOneof("type") == "script_finished":
            self._runs += message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY

    def go_to(self, title: str) -> None:
        with self.rerun():
            self.page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()

    def views(self) -> list[str]:
        return (
            self.page.get_by_role("radiogroup", name="View").get_by_role("radio").all_inner_texts()
        )

    def view(self, title: str) -> None:
        button = self.page.get_by_role("radio", name=title, exact=True)
        if not button.is_checked():
            with self.rerun():
                button.click()

    def pick(self, label: str, option: str) -> None:
        box = self.page.get_by_role("combobox", name=label, exact=True)
        # A scroll closes the list, so it must be over first.
        box.scroll_into_view_if_needed()
        self.page.wait_for_timeout(100)
        box.click()
        box.press("ControlOrMeta+a")
        box.press_sequentially(option)
        with self.rerun():
            self.page.get_by_role("option", name=option).first.click()

    def narrow(self, *steps: str) -> None:
        """To the sessions that see these steps. The segment's panel must be open."""
        for step in steps:
            self.pick("These steps, in this order", step)
        self.page.mouse.click(700, 5)
        self.page.get_by_role("listbox").wait_for(state="hidden")
        with self.rerun():
            self.page.get_by_role("button", name="Add the rule").click()

    def type_date(self, label: str, day: str) -> None:
        box = self.page.get_by_test_id("stDateInput").filter(has_text=label)
        box.get_by_role("spinbutton").first.click()
        with self.rerun():
            self.page.keyboard.type(day.replace("-", ""))
            self.page.keyboard.press("Enter")
            self.page.mouse.click(700, 5)

    def upload(self, *files: Path, answer: str = "Start a new project") -> None:
        """Returns when the files are read or refused."""
        box = self.page.get_by_test_id("stMain").locator("input[type=file]").first
        with self.rerun():
            box.set_input_files(files)
        if (button := self.page.get_by_role("button", name=answer)).count():
            with self.rerun():
                button.click()

    def download(self, label: str, to: Path) -> Path:
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=re.compile(f"{re.escape(label)}$")).first.click()
        started.value.save_as(to)
        return to

    @property
    def lead(self) -> str:
        return self.page.locator(".lead").inner_text()
