"""Files as people type them and tools write them, which a plain reading would get wrong."""

import io
import json
import random
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pandas as pd
import pytest
import xlsxwriter
from helpers import START, load_texts, log_line, paths_in

from navcore import InputError, load
from navcore.ingest.formats import access_log
from navcore.ingest.io import source

VIEWS = [(1, 0, "/a"), (2, 5, "/c"), (1, 60, "/b")]
EXPECTED = [["/a", "/b"], ["/c"]]


def rows(header, row, views=VIEWS):
    return header + "".join(row(who, START + second, url) + "\n" for who, second, url in views)


def workbook(*sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        for lines in sheets:
            sheet = book.add_worksheet()
            for number, line in enumerate(lines):
                sheet.write_row(number, 0, line)
    return buffer.getvalue()


def segment(who, time, url):
    kind = "identify" if url == "/x" else "page"
    return json.dumps(
        {"type": kind, "anonymousId": who, "timestamp": time, "context": {"page": {"url": url}}}
    )


def behind_a_proxy(tail):
    return "".join(
        log_line(url, second, "10.0.0.1").rstrip() + tail.format(f"192.0.2.{who}") + "\n"
        for who, second, url in VIEWS
    )


WITH_ANOTHER = [*VIEWS, (2, 90, "/x")]
PARAMETERS = "event_timestamp,event_name,user_pseudo_id,event_params.key,"
PARAMETERS += "event_params.value.string_value,event_params.value.int_value\n"
UNTIDY = {
    "the forwarded address in brackets": "".join(
        log_line(url, second, f"10.0.0.1 (192.0.2.{who}, 10.0.0.2)") for who, second, url in VIEWS
    ),
    "the forwarded address without quotes": behind_a_proxy(" {}"),
    "the forwarded address after the host": behind_a_proxy(' "site.example" "{}"'),
    "the forwarded address after an unknown one": behind_a_proxy(' "unknown, {}"'),
    "the server's address after the agent": "".join(
        f'{log_line(url, second, f"192.0.2.{who}").rstrip()} "-" "198.51.100.1"\n'
        for who, second, url in VIEWS
    ),
    "the server's address in front": "".join(
        log_line(url, second, f"10.0.0.1 192.0.2.{who}") for who, second, url in VIEWS
    ),
    "an empty user": behind_a_proxy(' "{}"').replace(" - - [", ' - "" [', 1),
    "a reload with an anchor": "user,time,page\n1,0,/a\n1,3,/a/#top\n1,60,/b\n2,5,/c\n",
    "one event with a status": rows(
        "",
        lambda who, time, url: json.dumps(
            {"event": "$pageview", "distinct_id": who, "properties": {"time": time, "url": url}}
            if url != "/x"
            else {
                "event": "fail",
                "distinct_id": who,
                "properties": {"time": time, "status": 500, "task_id": 1},
            }
        ),
        WITH_ANOTHER,
    ),
    "page views that are rare among events": rows(
        "",
        lambda who, time, url: json.dumps(
            {"user": who, "time": time, "event": "page_view" if url else "ping"}
            | ({"url": url} if url else {})
        ),
        [*[(3, 0, "")] * 3000, *VIEWS, *[(3, 0, "")] * 3000],
    ),
    "nginx's bytes in JSON": rows(
        "",
        lambda who, time, url: (
            f'{{"user":{who},"time":{time},"url":"{url}","referer":"\\xC3\\\\x"}}'
        ),
    ),
    "a code that is no status": "user,page,code\n1,/a,101\n1,/b,450\n2,/c,205\n",
    "the number of an order": "session,page,order\n1,/a,1042\n1,/b,\n2,/c,\n",
    "numbered sessions": "user,session_number,page\nu,1,/a\nu,2,/c\nu,1,/b\n",
    "times spelled in two ways": (
        "user,time,page\n1,1741600860,/b\n1,2025-03-10T11:00:00+01:00[Europe/Berlin],/a\n2,1741600860,/c\n"
    ),
    "0 for all who are not logged in": rows(
        "time,ip,user_id,url\n", lambda who, time, url: f"{time},192.0.2.{who},0,{url}"
    ),
    "0 as the first user": "user,page\n0,/a\n1,/c\n0,/b\n",
    "seconds on each page": "session,page,seconds\n1,/a,40\n1,/b,5\n2,/c,12\n",
    "a stopwatch out of order": "session,page,time\n1,/b,40\n1,/a,5\n2,/c,12\n",
    "a row of totals": "session,page\n1,/a\n1,/b\n2,/c\nTotal,3\n",
    "merged cells": "participant,task,page\nP1,T1,/a\n,,/b\n,T2,/c\n",
    "steps in words": "session,step,page\n1,Step 10,/b\n1,Step 9,/a\n2,Step 1,/c\n",
    "minutes and seconds": "session,time,page\n1,10:05,/b\n1,9:45,/a\n2,0:00,/c\n",
    "a clock past midnight": "session,time,page\n1,23:59:00,/a\n1,0:01:00,/b\n2,9:00:00,/c\n",
    "a column for the hour": (
        "user,date,hour,minute,page\n1,2025-03-14,10,2,/b\n1,2025-03-14,9,58,/a\n"
        "1,2025-03-14,12,0,/c\n"
    ),
    "seconds and milliseconds": rows(
        "user,time,page\n", lambda who, time, url: f"{who},{time * 1000 ** (url == '/a')},{url}"
    ),
    "views and clicks": rows(
        "user,time,event,page\n",
        lambda who, time, url: f"{who},{time},{'click' if url == '/x' else 'view'},{url}",
        WITH_ANOTHER,
    ),
    "events in a column called name": rows(
        "user_id,timestamp,name,pathname\n",
        lambda who, time, url: f"{who},{time},{'engagement' if url == '/x' else 'pageview'},{url}",
        WITH_ANOTHER,
    ),
    "Segment's calls": rows("", segment, WITH_ANOTHER),
    "pages and posts": "user,type,page\n1,page,/a\n1,post,/b\n2,post,/c\n",
    "a row for each parameter": rows(
        PARAMETERS,
        lambda who, time, url: (
            f"{time},page_view,{who},ga_session_id,,7\n{time},page_view,{who},page_location,{url},"
        ),
    ),
    "parameters below their event": rows(
        PARAMETERS,
        lambda who, time, url: f"{time},page_view,{who},ga_session_id,,7\n,,,page_location,{url},",
    ),
    "JSON by column": pd.DataFrame(VIEWS, columns=["user", "time", "page"]).to_json(),
    "a sheet and its copy": workbook(*[[("user", "time", "page"), *VIEWS]] * 2),
    "sequences in a sheet": workbook([("/a", "/b"), ("/c",)]),
    "labelled sequences": "P1: /a > /b\nP2: /c\n",
    "numbered sequences": "17,/a,/b\n18,/c\n",
    "SPMF with names and times": (
        "@ITEM=1=/a\n@ITEM=2=/b\n@ITEM=3=/c\n<0> 1 -1 <4> 2 -1 -2\n<0> 3 -1 -2\n"
    ),
    "arrays in cells": 'session,pages\n1,"{/a,/b}"\n2,{/c}\n',
}


@pytest.mark.parametrize("name", UNTIDY)
def test_untidy_files_give_the_same_sessions(name):
    assert paths_in(UNTIDY[name]) == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("u1,/a\nu1,/b\nu2,/c\n", "without a header"),
        ("Page,Date,User,Views\n/a,2025-03-14,10,30\n/b,2025-03-14,10,22\n", "report of totals"),
        ("null\n", "is empty"),
        ("user,time,page\nu,0:05,/a\n", "hours or minutes"),
    ],
)
def test_what_holds_no_sessions_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        load_texts(content)


def test_blank_ids_of_anonymous_visitors_are_not_filled_in():
    loaded = load_texts("user,page\nu1,/a\n,/x\n,/y\nu2,/c\n,/z\nu1,/b\n")
    assert (sorted(map(list, loaded.sessions)), loaded.ledger.losses) == (
        EXPECTED,
        {"no visitor": 3},
    )


def test_sequences_that_start_with_known_words_have_no_header():
    assert len(paths_in("home,page,user\nhome,search,cart\nhome,help,cart\n")) == 3


def test_a_host_after_the_agent_keeps_sites_apart():
    log = "".join(f'{log_line("/a").rstrip()} "{site}"\n' for site in ("a.example", "b.example"))
    assert paths_in(log) == [["a.example/a", "b.example/a"]]


def test_names_of_pages():
    urls = ["/tags/next.js/", "/api/intro.html", "/caf%E9", "/caf%E8", "/ip/2001:db8::7"]
    log = "".join(log_line(url, second) for second, url in enumerate(urls))
    assert paths_in(log) == [["/tags/next.js", *urls[1:4], "/ip/:private"]]


def test_a_log_cut_off_anywhere_in_its_last_line_still_overlaps_with_the_next():
    lines = [log_line(f"/{name}", 60 * second) for second, name in enumerate("abcde")]
    for length in range(1, len(lines[3])):
        found = paths_in("".join(lines[:3]) + lines[3][:length], "".join(lines[1:]))
        assert found == [["/a", "/b", "/c", "/d", "/e"]], length


def test_equal_times_follow_the_older_file():
    assert paths_in(log_line("/c", 60), log_line("/a") + log_line("/b", 60)) == [["/a", "/b", "/c"]]


def test_the_name_of_a_file_plays_no_part(tmp_path):
    pd.DataFrame(VIEWS, columns=["user", "time", "page"]).to_parquet(tmp_path / "x.parquet.zst")
    assert sorted(map(list, load(tmp_path / "x.parquet.zst").sessions)) == EXPECTED


def test_what_a_script_fetches_is_no_page_unless_it_is_html():
    answers = {
        "/a": "document,text/html",
        "/count": "empty,",
        "/b": "empty,text/html",
        "/news": ",application/rss+xml",
    }
    text = "ip,method,status,url,sec-fetch-dest,sc-content-type\n"
    text += "".join(f"::1,GET,200,{url},{answer}\n" for url, answer in answers.items())
    assert paths_in(text) == [["/a", "/b"]]


def test_one_file_settles_the_date_order_of_another():
    days = [f"user,time,page\nu,{day}/03/2025 10:00,/{day}\n" for day in ("02", "01", "13")]
    starts = load_texts(*days).sessions.starts // 10**6
    assert [datetime.fromtimestamp(start, UTC).day for start in starts.tolist()] == [1, 2, 13]
    with pytest.raises(InputError, match="whether the day or the month"):
        load_texts(*days[:2])


@pytest.mark.parametrize("layout", ["%F %T", "%d.%m.%Y %H:%M:%S", "%Y%m%d%H%M%S", "%FT%T%z", "%s"])
def test_times_without_a_zone_take_the_given_one(layout):
    spring = int(datetime(2025, 3, 30, 0, 50, tzinfo=UTC).timestamp())
    seconds = [spring, spring + 900]  # the clocks go forward in between

    def written(second):
        local = datetime.fromtimestamp(second, ZoneInfo("Europe/Berlin"))
        return str(second) if layout == "%s" else local.strftime(layout)

    text = "user,time,page\n" + "".join(f"u,{written(at)},/{at}x\n" for at in seconds)
    sessions = load_texts(text, reading={"time_zone": "Europe/Berlin"}).sessions
    assert (len(sessions), (sessions.times // 10**6).tolist()) == (1, seconds)


def test_an_unknown_zone_is_named():
    with pytest.raises(InputError, match="Mars/Base is not a time zone"):
        load_texts("user,time,page\nu,2025-03-30 10:00,/a\n", reading={"time_zone": "Mars/Base"})


@pytest.mark.parametrize("seed", range(4))
def test_neither_blocks_nor_mixed_types_nor_broken_lines_change_the_sessions(seed, monkeypatch):
    rng = random.Random(seed)
    views = [(rng.randrange(9), 40 * n, f"/{rng.choice('abcdé')}") for n in range(120)]
    expected = paths_in(rows("user,time,page\n", lambda *view: "{},{},{}".format(*view), views))

    def event(who, time, url):
        kind = rng.choice([int] * 20 + [float, str])
        return json.dumps({"user": kind(who), "time": kind(time), "page": url})

    def damaged(text):
        lines = text.splitlines(keepends=True)
        for junk in ("\n", "x^ junk\n", '{"user": 1, "page\n'):
            lines.insert(rng.randrange(10, len(lines)), junk)
        return "".join(lines)

    monkeypatch.setattr(source, "BLOCK_BYTES", 1500)
    monkeypatch.setattr(access_log, "_BLOCKS_PER_RUN", 3)
    log = "".join(log_line(url, second, f"192.0.2.{who}") for who, second, url in views)
    for text in (rows("", event, views), log):
        loaded = load_texts(damaged(text), drop_clockwork=False)
        assert (sorted(map(list, loaded.sessions)), loaded.ledger.unreadable) == (expected, 2)
