"""Only navigations are page views, and going back is put in."""

import json
import random

import numpy as np
import pytest
from helpers import BROWSER, START, load_texts, log_line, paths_in
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.simulated_browser_scores import scores, simulated_log
from navcore.journeys.patterns import seconds_on
from navcore.prediction.cases import Cases

SITE = "https://site.example"
CHROME = "Mozilla/5.0 (Windows NT 10.0) AppleWebKit/537.36 Chrome/133.0.0.0 Safari/537.36"


def clicks(*steps, client="::1", agent=BROWSER):
    """Each step is a URL, a second, the page that it is asked from, and perhaps a status."""
    return "".join(
        log_line(url, second, client, *status, agent=agent, referrer=SITE + page if page else "-")
        for url, second, page, *status in steps
    )


def caddy(url, second, page="", **headers):
    headers = {"User-Agent": BROWSER, "Referer": page and SITE + page} | headers
    request = {
        "remote_ip": "192.0.2.1",
        "method": "GET",
        "host": "site.example",
        "uri": url,
        "headers": {name.replace("_", "-"): [value] for name, value in headers.items() if value},
    }
    record = {"ts": START + second, "logger": "http.log.access", "request": request, "status": 200}
    return json.dumps(record) + "\n"


@pytest.fixture(scope="module")
def simulated():
    return simulated_log(seed=11, people=1500, robots=400)


def test_the_simulated_browsers_paths_are_recovered(simulated):
    found = scores(simulated)
    assert found.pop("True transitions recovered") >= 0.94
    assert min(found.values()) >= 0.975, found


@pytest.mark.parametrize("rule", ["complete_paths", "drop_prefetches", "drop_background"])
def test_the_simulated_log_needs_each_rule(simulated, rule):
    assert scores(simulated, **{rule: False})["Reported transitions that are true"] < 0.975


@given(st.lists(st.integers(0, 3), min_size=1, max_size=15))
def test_going_back_matches_a_browsers_history(steps_back):
    history, lines, expected, inserted = ["/pa"], [("/pa", 0, "")], ["/pa"], [False]
    for number, back in enumerate(steps_back, 1):
        del history[max(1, len(history) - back) :]
        if history[-1] != expected[-1]:
            expected, inserted = [*expected, history[-1]], [*inserted, True]
        page = f"/p{chr(97 + number)}"
        lines.append((page, 20 * number + number * number % 7, history[-1]))
        history, expected, inserted = [*history, page], [*expected, page], [*inserted, False]
    loaded = load_texts(clicks(*lines))
    assert list(loaded.sessions) == [tuple(expected)]
    assert (~loaded.sessions.requested).tolist() == inserted
    assert (loaded.ledger.kept, loaded.ledger.inserted) == (len(lines), sum(inserted))


START_AB = ("/", 0, ""), ("/a", 20, "/"), ("/b", 45, "/a")


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ([("/b", 100, "/a")], ["/b"]),
        ([("/a", 100, "/", 304), ("/c", 130, "/a")], ["/a", "/c"]),
        ([("/c", 100, "/cached")], ["/cached", "/c"]),
        ([("/gone", 70, "/b", 404), ("/c", 100, "/gone")], ["/c"]),
        ([("/c", 100, "/b?tab=2")], ["/c"]),
        ([("/x.zip", 70, "/a"), ("/c", 100, "/a")], ["/a", "/c"]),
    ],
    ids=["reload", "back with a request", "unlogged", "error page", "new query", "download"],
)
def test_what_is_inserted(more, expected):
    assert paths_in(clicks(*START_AB, *more)) == [["/", "/a", "/b", *expected]]


def test_nothing_is_inserted_before_a_session_or_from_another_site():
    later = clicks(("/c", 9000, "/a")) + log_line("/d", 9050, "::1", referrer="https://x.example/")
    crowd = "".join(clicks(*START_AB, client=f"::{n}") for n in range(2, 6))
    assert ["/c", "/d"] in paths_in(clicks(*START_AB) + later + crowd)


def test_a_site_that_sends_only_its_origin_gets_no_insertions():
    visit = ("/", 0, ""), ("/a", 20, "/"), ("/b", 45, "/"), ("/c", 80, "/")
    log = "".join(clicks(*visit, client=f"::{n}") for n in range(12))
    assert paths_in(log) == [["/", "/a", "/b", "/c"]] * 12


def test_firefox_prefetches_are_told_from_clicks_by_the_whole_log():
    def reader(number, seconds, agent, *more):
        steps = ("/one", 0, ""), ("/s.css", 1, "/one"), ("/two", seconds, "/one"), *more
        return clicks(*steps, client=f"::{number}", agent=agent)

    quick = "".join(reader(n, 4, BROWSER) for n in range(6))
    assert paths_in(quick + reader(7, 50, BROWSER)) == [["/one"]] * 7
    assert paths_in(quick + reader(7, 4, CHROME))[-1] == ["/one", "/two"]
    shown = load_texts(quick + reader(7, 4, BROWSER, ("/two.png", 60, "/two"))).sessions
    assert (shown[6], shown.times[-1] // 10**6 - START) == (("/one", "/two"), 60)


def test_a_prerendered_page_is_not_seen_for_loading_its_assets():
    early = {"Sec_Purpose": "prefetch;prerender"}
    log = caddy("/", 0) + caddy("/a", 9, "/", **early) + caddy("/a.png", 10, "/a", **early)
    assert paths_in(log) == [["/"]]
    assert paths_in(log + caddy("/b", 50, "/a")) == [["/", "/a", "/b"]]


def test_a_frameworks_lone_request_is_a_click_and_prefetches_make_no_robot():
    links = [(f"/p{n}x?_rsc=1", 1, "/") for n in range(30)]
    log = clicks(("/", 0, ""), ("/?_rsc=1", 1, "/"), *links, ("/logo.png", 2, "/"))
    assert paths_in(log + clicks(("/help?_rsc=2", 40, "/"))) == [["/", "/help"]]
    assert paths_in(log + clicks(("/api/x", 40, "/p3x"))) == [["/", "/p3x"]]


def test_the_order_of_lines_changes_nothing(simulated):
    """But for lines of one second, whose order is all that tells them apart."""
    seconds = {}
    for line in simulated.text.splitlines(keepends=True)[:9000]:
        seconds.setdefault(line.split("[")[1][:20], []).append(line)
    groups = ["".join(lines) for lines in seconds.values()]
    shuffled = random.Random(0).sample(groups, len(groups))
    assert load_texts("".join(shuffled)).sessions == load_texts("".join(groups)).sessions


def test_inserted_views_earn_no_credit_and_have_no_time_on_page():
    visit = ("/", 0, ""), ("/a", 20, "/"), ("/b", 45, "/"), ("/c", 80, "/b")
    log = "".join(
        clicks(*((url, 4000 * n + second, page) for url, second, page in visit), client=f"::{n}")
        for n in range(30)
    )
    project = load_texts(log)
    assert set(project.sessions) == {("/", "/a", "/", "/b", "/c")}
    cases = Cases.scored(project.sessions, project.sessions.pages, "every-step")
    assert {project.sessions.pages[page] for page in cases.hidden} == {"/a", "/b", "/c"}
    # After /a, only /b and /c are still to come.
    echo = np.array([[project.sessions.id_of("/")]], np.int32)
    assert cases.subset(slice(1)).useful_places(echo)[2].tolist() == [0]
    seconds = {page: set(seconds_on(project.sessions, page)) for page in ("/", "/a", "/b")}
    assert seconds == {"/": {20}, "/a": set(), "/b": {35}}
