"""Whatever the requests and the switches, the ledger balances and the sessions are sound."""

import numpy as np
from helpers import BROWSER, log_line
from hypothesis import given, settings
from hypothesis import strategies as st

from navcore import Settings
from navcore.core.ledger import SWITCHES, NoPageViewError
from navcore.ingest.io.source import Source
from navcore.ingest.read import read_sources
from navcore.sessionize import rules
from navcore.sessionize.pipeline import sessionize

URLS = ["/", "/a", "/b?x=1", "/a?_rsc=1", "/c.pdf", "/s.css", "/k.zip", "/api/x", "/admin", "/.env"]
request = st.builds(
    log_line,
    st.sampled_from(URLS),
    st.integers(0, 12) | st.integers(0, 4000),
    st.sampled_from(["::1", "::2", "::3"]),
    st.sampled_from([200, 200, 200, 200, 204, 206, 302, 304, 404, 500]),
    st.sampled_from([BROWSER, BROWSER, BROWSER, "curl/8"]),
    st.sampled_from(["-", "https://x.test/", *(f"https://site.example{url}" for url in URLS[:6])]),
    st.sampled_from(["GET", "GET", "GET", "GET", "POST"]),
)


@settings(max_examples=250)
@given(
    st.lists(request, min_size=1, max_size=30),
    st.dictionaries(st.sampled_from(list(SWITCHES.values())), st.booleans(), max_size=3),
    st.sampled_from([(), ("/a",)]),
    st.sampled_from([0, rules.SHARED_FROM]),
)
def test_the_ledger_balances(lines, switches, excluded, shared_from):
    records = read_sources([Source("log", "".join(lines).encode())], Settings().input)
    chosen = Settings().sessions.changed(exclude_pages=excluded, **switches)
    usual, rules.SHARED_FROM = rules.SHARED_FROM, shared_from
    try:
        dataset = sessionize(records, chosen)
    except NoPageViewError as error:
        assert sum(error.ledger.losses.values()) == len(lines)
        return
    finally:
        rules.SHARED_FROM = usual
    ledger, sessions = dataset.ledger, dataset.sessions
    assert ledger.kept + sum(ledger.losses.values()) == len(lines)
    assert ledger.kept == np.count_nonzero(sessions.requested)
    assert np.all(np.diff(sessions.times)[np.diff(sessions.session_index) == 0] >= 0)
    assert not set(excluded) & set(sessions.pages)
    for table in (sessions.actions, sessions.errors):
        assert np.all(np.diff(table.views, prepend=0, append=sessions.page_views - 1) >= 0)
