"""Fixtures and helpers for the tests that drive the dashboard in Chromium."""

import os
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.dashboard import PATIENCE_SECONDS, Visitor, chromium, chromium_path, server

expect.set_options(timeout=PATIENCE_SECONDS * 500)
ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def browser():
    if chromium_path() is None:
        give_up = pytest.fail if os.environ.get("NAVCORE_REQUIRE_BROWSER") else pytest.skip
        give_up("needs Chromium on the PATH, or its path in NAVCORE_CHROMIUM")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def dashboard(browser):
    with server(
        [sys.executable, "-m", "streamlit", "run", "app.py"], "--server.port", cwd=ROOT
    ) as started:
        yield started


@pytest.fixture
def visitor(browser, dashboard):
    one = Visitor(browser, dashboard.url)
    yield one
    expect(one.page.get_by_test_id("stException")).to_have_count(0)
    assert outside_requests(one) == []
    one.page.context.close()


def outside_requests(visitor):
    return [url for url in visitor.requests if not url.startswith((visitor.url, "data:", "blob:"))]


def sidebar(visitor):
    return visitor.page.get_by_test_id("stSidebar")
