"""The rules, the names of pages, and the cut into sessions."""

import gzip
import json
import random
from collections import defaultdict

import polars as pl
import pytest
from crawlerdetect import CrawlerDetect
from helpers import BROWSER, load_texts, log_line, paths_in
from hypothesis import given
from hypothesis import strategies as st

from navcore import InputError
from navcore.core.ledger import SWITCHES, NoPageViewError
from navcore.ingest.io import source
from navcore.samples import SHOP, STUDY
from navcore.samples.shop_log import shop_log
from navcore.samples.study import study_table
from navcore.sessionize.agents import is_named_robot

views = st.lists(
    st.tuples(
        st.sampled_from(["/a", "/b", "/c", "/x.css"]),
        st.integers(0, 20_000),
        st.sampled_from(["192.0.2.1", "192.0.2.2", "::1"]),
    ),
    min_size=1,
    max_size=19,
    unique_by=lambda view: view[1],
).map(lambda drawn: [("/first", 30_000, "::1"), *drawn])


def log_of(drawn):
    return "".join(log_line(*view) for view in drawn)


def pages_of(*urls, **rules):
    return list(
        load_texts(
            "".join(
                log_line(url, 40 * n + n * n % 37, f"192.0.2.{n // 9}")
                for n, url in enumerate(urls)
            ),
            **rules,
        ).sessions.pages
    )


@given(views, st.sampled_from([1, 30, 60]))
def test_sessions_match_a_plain_loop(drawn, minutes):
    sessions, last = defaultdict(list), {}
    for url, second, client in sorted(
        (view for view in drawn if view[0] != "/x.css"), key=lambda view: view[1]
    ):
        before_url, before = last.get(client, (None, -(10**9)))
        if second - before > minutes * 60:
            sessions[client].append([url])
        elif url != before_url or second - before > 30:
            sessions[client][-1].append(url)
        last[client] = url, second
    expected = sorted(path for paths in sessions.values() for path in paths)
    assert paths_in(log_of(drawn), timeout_minutes=minutes) == expected


@given(views, st.randoms())
def test_splitting_or_reordering_a_log_changes_nothing(drawn, rng):
    shuffled = rng.sample(drawn, len(drawn))
    cuts = sorted(rng.choices(range(len(drawn) + 1), k=2))
    files = [
        log_of(shuffled[start:end]) for start, end in zip([0, *cuts], [*cuts, None], strict=True)
    ]
    assert load_texts(*files).sessions == load_texts(log_of(drawn)).sessions


GOOD_LINES = {
    "combined": ("", lambda n: log_line(f"/p{n}", 41 * n).rstrip()),
    "W3C": (
        "#Fields: date time c-ip cs-method cs-uri-stem sc-status\n",
        lambda n: f"2025-03-10 10:{n:02}:00 192.0.2.1 GET /p{n} 200",
    ),
    "JSON": (
        "",
        lambda n: json.dumps({"user": "u", "time": f"2025-03-10T10:{n:02}:00Z", "page": f"/p{n}"}),
    ),
    "CSV": ("user,time,page\n", lambda n: f"u,2025-03-10 10:{n:02}:00,/p{n}"),
}
damage = st.tuples(
    st.integers(0, 11), st.integers(1, 150), st.integers(0, 150), st.binary(max_size=4)
)


@pytest.mark.parametrize("kind", GOOD_LINES)
@given(st.lists(damage, max_size=4))
def test_the_ledger_balances_on_damaged_input(kind, damages):
    header, good = GOOD_LINES[kind]
    lines = [good(n).encode() for n in range(12)]
    for place, start, length, junk in damages:
        # In CSV a quote rightly joins lines, and other bytes change the whole file's encoding.
        junk = bytes(
            b for b in junk if b not in b"\r\n" and (kind != "CSV" or (32 <= b < 127 and b != 34))
        )
        lines[place] = lines[place][:start] + junk + lines[place][start + length :]
    loaded = load_texts(header.encode() + b"\n".join(lines))
    ledger = loaded.ledger
    assert ledger.read == ledger.kept + sum(ledger.losses.values()) == 12
    assert loaded.ledger.kept == loaded.sessions.page_views
    assert {f"/p{n}" for n in range(12) if lines[n] == good(n).encode()} <= set(
        loaded.sessions.pages
    )


@given(
    st.one_of(
        st.binary(max_size=300), st.text('{}[]",:;\t\n <>/a1#-', max_size=80).map(str.encode)
    ),
    st.sampled_from(
        [
            b"",
            b"user,time,page\n",
            b"#Fields: date time c-ip cs-uri-stem\n",
            b"navcore_sessions",
            b"path\n",
        ]
    ),
)
def test_any_bytes_give_sessions_or_a_message(content, start):
    try:
        assert load_texts(start + content).sessions.lengths.min() >= 1
    except InputError as error:
        assert "file0" in str(error) or isinstance(error, NoPageViewError)


@pytest.mark.parametrize("kind", GOOD_LINES)
def test_the_size_of_blocks_changes_nothing(kind, monkeypatch):
    header, good = GOOD_LINES[kind]
    text = header + "\n".join(map(good, range(15)))
    whole = load_texts(text)
    monkeypatch.setattr(source, "BLOCK_BYTES", 300)
    assert load_texts(text).sessions == whole.sessions


def test_the_shops_people_stay_and_its_robots_go(shop):
    truth = shop_log()
    found = set(zip((shop.sessions.starts // 10**6).tolist(), shop.sessions, strict=True))
    people = {(start, tuple(path)) for start, path in truth.visits}
    assert len(found & people) >= 0.98 * len(people)
    assert sum(len(path) for _, path in found - people) <= 0.05 * truth.robot_views


def test_the_samples_are_what_their_generators_make():
    assert gzip.decompress(SHOP.path.read_bytes()).decode() == shop_log().text
    assert STUDY.path.read_text("utf-8") == study_table()


def browsing(client, seconds, assets=True, agent=BROWSER, referrer="https://site.example/"):
    pages = [
        log_line(f"/{client}-{n}x", second, client, agent=agent, referrer=referrer)
        for n, second in enumerate(seconds)
    ]
    return (
        "".join(pages)
        + log_line("/s.css", seconds[0], client, agent=agent, referrer=referrer) * assets
    )


IRREGULAR = [n * 50 + n * n * 7 % 41 for n in range(25)]
PEOPLE = "".join(browsing(f"192.0.2.{n}", IRREGULAR) for n in range(5))


@pytest.mark.parametrize(
    ("reason", "lines", "count"),
    [
        ("not a GET request", log_line("/form", method="POST"), 1),
        ("feed or API call", log_line("/api/cart") + log_line("/blog/feed/", 50), 2),
        ("redirect", log_line("/old", status=301), 1),
        ("error", log_line("/gone", status=404), 1),
        ("named robot", browsing("::2", [1, 90], agent="Mozilla/5.0 (compatible; bingbot/2.0)"), 2),
        ("read robots.txt", log_line("/robots.txt", client="::2") + browsing("::2", [1, 90]), 2),
        ("inhuman rate", browsing("::2", range(25)), 25),
        ("clockwork", browsing("::2", range(0, 7500, 300)), 25),
        ("clockwork", browsing("::2", [n // 2 * 300 + n % 2 for n in range(24)]), 24),
        ("never loads an asset", browsing("::2", IRREGULAR[:6], assets=False, referrer="-"), 6),
    ],
)
def test_each_rule_drops_its_own_and_can_be_switched_off(reason, lines, count):
    on, off = (
        load_texts(PEOPLE + lines, **{SWITCHES[reason]: state}).ledger for state in (True, False)
    )
    assert (on.dropped[reason], on.kept, off.kept) == (count, 125, 125 + count)
    assert len(on.examples[reason]) == min(count, 5)


@pytest.mark.parametrize(
    "log",
    [
        PEOPLE + browsing("::2", range(19)),
        PEOPLE + browsing("::2", IRREGULAR, assets=False),
        "".join(browsing(f"::{n}", IRREGULAR, assets=False, referrer="-") for n in range(9)),
        "".join(browsing(f"::{n}", IRREGULAR[:3], assets=n % 7 == 0) for n in range(70)),
    ],
    ids=["too little evidence", "cached assets", "assets elsewhere", "most assets elsewhere"],
)
def test_people_are_not_taken_for_robots(log):
    assert set(load_texts(log).ledger.dropped) <= {"asset"}


def test_named_robots_are_those_of_the_library(public):
    lines = (
        gzip.decompress(public("blogs-2016.log.gz").read_bytes())
        .decode(errors="replace")
        .splitlines()
    )
    agents = sorted({line.split('"')[-2] for line in lines})[::3]
    assert is_named_robot(pl.Series(agents)).to_list() == [
        CrawlerDetect().is_crawler(agent) for agent in agents
    ]


def test_a_routing_parameter_is_kept_and_no_other():
    urls = [
        "/index.php?page=news&token=abc",
        "/index.php?q=secret&page=shop",
        "/list?page=2",
        "/list?page=3",
        "/?s=one",
        "/?s=two",
    ]
    assert pages_of(*urls) == ["/", "/index.php?page=news", "/index.php?page=shop", "/list"]
    assert pages_of(*urls, detect_routing=False) == ["/", "/index.php", "/list"]
    assert pages_of(*urls[2:4], routing_parameters=["page"]) == ["/list?page=2", "/list?page=3"]
    assert pages_of(*[f"/?q={word}" for word in ("hat", "cap", "tie") * 9]) == ["/"]


@pytest.mark.parametrize(
    "start", ["/search.php?title=", "/find.php?suche=", "/?r=", "/index.php?words="]
)
def test_what_people_type_never_routes(start):
    assert pages_of(*[start + word for word in ("hat", "cap", "tie") * 9]) == [start.split("?")[0]]


@pytest.mark.parametrize(
    "layout", ["/p/{}/reviews", "/p/{0:03}abcde/reviews", "/p/ORD-2025-{:05}/reviews"]
)
def test_shapes_of_ids(layout):
    assert pages_of(*map(layout.format, range(1880, 1920))) == ["/p/:id/reviews"]


def test_ids_are_grouped_only_among_many_siblings_and_never_in_dates():
    dated = [f"/2016/03/{day:02}/post" for day in range(1, 13)]
    urls = [
        *(f"/product/{n}/reviews" for n in range(100, 112)),
        "/product/new",
        "/step/1",
        "/step/2",
        *dated,
    ]
    assert pages_of(*urls) == [*dated, "/product/:id/reviews", "/product/new", "/step/1", "/step/2"]


def test_page_rules_and_sections():
    urls = ["/blog/one", "/blog/two", "/shop/hats/red", "/"]
    assert pages_of(*urls, page_rules=[("^/blog/", "posts"), ("^/shop/(\\w+)", "/c/$1")]) == [
        "/",
        "/c/hats",
        "posts",
    ]
    assert pages_of(*urls, section_depth=1) == ["/", "/blog", "/shop"]
    with pytest.raises(InputError, match="not a usable regular expression"):
        pages_of(*urls, page_rules=[("(", "x")])
    # A backtracking engine would need some 2^60 steps for this.
    assert pages_of("/" + "z" * 60 + "!", page_rules=[("^/(z+)+$", "x")]) != ["x"]


def test_urls_are_decoded_and_hosts_kept_apart_only_if_several():
    assert pages_of("/caf%C3%A9/#top", "/cafe%CC%81", "/caf\\xC3\\xA9", "//x//y/") == [
        "/café",
        "/x/y",
    ]
    assert pages_of("http://a.example/x", "http://www.a.example:80/y") == ["/x", "/y"]
    assert pages_of("http://a.example/x", "http://b.example/x") == ["a.example/x", "b.example/x"]


def test_event_names_are_left_alone_and_repeats_kept():
    rows = "".join(
        f"u,2025-03-10 10:00:0{n},{name}\n"
        for n, name in enumerate(["Open a.png?", "R&D=Lab", "ASP.NET/MVC", "Click", "Click"])
    )
    assert paths_in("user,time,event\n" + rows) == [
        ["Open a.png?", "R&D=Lab", "ASP.NET/MVC", "Click", "Click"]
    ]


def test_a_login_does_not_split_a_session():
    assert paths_in("user_id,session_id,page\n,7,/login\nu1,7,/account\n,8,/help\n") == [
        ["/help"],
        ["/login", "/account"],
    ]


def test_sessions_near_the_end_or_a_gap_are_still_open():
    rng = random.Random(0)
    seconds = [*range(0, 7200, 60), *range(50_000, 57_200, 60)]
    sessions = load_texts(
        "".join(log_line("/a", s, f"::{rng.getrandbits(30):x}") for s in seconds)
    ).sessions
    assert sessions.finished.tolist() == ([True] * 90 + [False] * 30) * 2
    slow = [*range(0, 6000, 150), *range(200_000, 206_000, 150)]
    sessions = load_texts("".join(log_line("/a", s, f"::{s:x}") for s in slow)).sessions
    assert sessions.finished.tolist() == ([True] * 28 + [False] * 12) * 2
    quiet = load_texts("".join(log_line("/a", 10_000 * n) for n in range(5))).sessions
    assert quiet.finished.tolist() == [True] * 4 + [False]


def test_a_proxy_and_a_mix_of_sites_are_pointed_out(shop):
    behind = "".join(log_line("/a", n, "10.0.0.1", agent=f"{BROWSER} {n}") for n in range(9))
    mixed = "".join(
        browsing(f"::{n}", IRREGULAR[:4], referrer=f"https://site{n % 2}.example/")
        for n in range(8)
    )
    assert "proxy" in load_texts(behind).notes[0]
    # Mixed into one, they pass for a robot, and few views are left.
    hurried = "".join(log_line(f"/{n % 7}", n, "10.0.0.1") for n in range(200))
    assert "proxy" in load_texts(hurried + log_line("/a", 0, "10.0.0.2")).notes[0]
    edges = "".join(log_line("/a", n, f"172.68.{n}.1") for n in range(50))
    assert "proxy" in load_texts(edges).notes[0]
    assert "mix site0.example and site1.example" in load_texts(mixed).notes[0]
    assert len(shop.notes) == 1
