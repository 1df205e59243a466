"""What detection decides, how it is shown, and how settings overrule it."""

import gzip
import io
import json
import random
import re
import tarfile
from itertools import pairwise

import msgspec
import polars as pl
import pytest
from helpers import BROWSER, START, load_texts, log_line, navcore_json, paths_in, run_navcore
from ingest.test_formats import COMBINED, CSV, EXPECTED, FILES, ISO, at, lines, zipped

from navcore import InputError, Project, Settings
from navcore.ingest.io import source
from navcore.ingest.io.lines import Lines
from navcore.ingest.io.source import Source
from navcore.ingest.plan import describe_plans
from navcore.ingest.preview import preview_of
from navcore.ingest.read import read_sources

APACHE_TIME = "%d/%b/%Y:%T +0000"
ERROR_LOG = '2025/03/10 10:00:00 [error] 7#7: *1 open() failed, request: "GET /x HTTP/1.1"\n'


def records_of(*contents, **settings):
    sources = [
        Source(f"file{number}", content if isinstance(content, bytes) else content.encode())
        for number, content in enumerate(contents)
    ]
    return read_sources(sources, Settings().input.changed(**settings))


def plan_of(content, **settings):
    return records_of(content, **settings).inventory.plans[0]


def each_line(text, change):
    text = text.decode() if isinstance(text, bytes) else text
    return "".join(change(line) + "\n" for line in text.splitlines())


def as_docker(line):
    return json.dumps({"log": line + "\n", "stream": "stdout", "time": "2025-03-10T10:00:00Z"})


CADDY = lines(
    lambda who, s, url: json.dumps(
        {
            "ts": START + s,
            "msg": "handled request",
            "request": {"remote_ip": who, "method": "GET", "uri": url, "headers": {}},
            "status": 200,
        }
    )
)
VISITS = [
    {"id": 1, "user": "u1", "hits": [{"page": "/a", "time": 10}, {"page": "/b", "time": 70}]},
    {"id": 2, "user": "u2", "hits": [{"page": "/c", "time": 15}]},
]
SAME_SESSIONS = {
    "Caddy under Docker": each_line(CADDY, as_docker),
    "Caddy under Compose": each_line(CADDY, lambda line: f"caddy-1  | {line}"),
    "a pod's log": each_line(COMBINED, lambda line: f"2025-03-10T10:00:00.1Z stdout F {line}"),
    "a container that starts up first": each_line(
        "entrypoint: ready\n" * 20 + COMBINED.decode(), as_docker
    ),
    "a log viewer's CSV": pl.DataFrame(
        {"timestamp": 1, "message": COMBINED.decode().splitlines()}
    ).write_csv(),
    "a log in UTF-16": COMBINED.decode().replace("\n", "\r\n").encode("utf-16"),
    "HAProxy with captured headers": lines(
        lambda who, s, url: (
            f"{who}:5{s} [{at(s, '%d/%b/%Y:%T')}.120] www~ app/s1 0/0/1/9/10 200 31 - - ---- "
            f'2/2/0/0/0 0/0 {{site.example|x}} {{}} "GET https://site.example{url} HTTP/2.0"'
        )
    ),
    "Envoy": lines(
        lambda who, s, url: (
            f'[{at(s, ISO)}] "GET {url} HTTP/2" 200 - 0 15 3 2 "{who}" "{BROWSER}" "id{s}" '
            '"site.example" "10.0.0.1:80"'
        )
    ),
    "S3": lines(
        lambda who, s, url: (
            f"79a5 bucket [{at(s, APACHE_TIME)}] {who} - 3E5{s} WEBSITE.GET.OBJECT {url[1:]} "
            f'"GET {url} HTTP/1.1" 200 - 113 113 7 6 "-" "{BROWSER}" - hostid'
        )
    ),
    "the classic load balancer": lines(
        lambda who, s, url: (
            f"{at(s, ISO)} lb {who}:2{s} 10.0.0.1:80 0.1 0.1 0.1 200 200 0 29 "
            f'"GET http://site.example:80{url} HTTP/1.1" "{BROWSER}" - -'
        )
    ),
    "W3C with the date in its header": lines(
        lambda who, s, url: f"{at(s, '%T')} {who} GET {url} 200",
        "#Date: 2025-03-25 00:00:00\n#Fields: time c-ip cs-method cs-uri-stem sc-status\n",
    ),
    "visits that list their hits": json.dumps(VISITS),
    "the same, one a line": "".join(json.dumps(visit) + "\n" for visit in VISITS),
    "hits in numbered columns": "user,hits.0.page,hits.1.page\nu1,/a,/b\nu2,/c,\n",
    "JSON with its columns apart": json.dumps(
        {"columns": ["user", "page"], "data": [[1, "/a"], [2, "/c"], [1, "/b"]]}
    ),
    "a page column of another name": "user,Seite\n1,/a\n2,/c\n1,/b\n",
    "a running number of another name": (
        "session,nr,page\n1,2,/b\n1,1,/a\n2,1,/c\n3,1,/x\n3,3,/z\n3,2,/y\n"
    ),
    "a student, not the class's address": (
        "Student name,IP address,page\nA B,10.0.0.1,/a\nC D,10.0.0.1,/c\nA B,10.0.0.1,/b\n"
    ),
    "a login that one row shows": "anonymous_id,user_id,page\nd1,u1,/a\nd2,,/c\n,u1,/b\n",
    "a trial that is a plan": "user,trial,page\n1,free,/a\n1,paid,/b\n2,free,/c\n",
    "a version that is no date": "user,created with,page\n1,1.2.3,/a\n1,1.2.3,/b\n2,1.2.4,/c\n",
    "year, month and day apart": (
        "user,year,month,day,time,page\n1,2025,3,1,00:01:00,/b\n1,2025,2,28,23:59:00,/a\n"
        "2,2025,3,1,09:00:00,/c\n"
    ),
    "milliseconds on a stopwatch": "user,time_ms,page\n1,95000,/b\n1,1200,/a\n2,5,/c\n",
    "a property that few events have": lines(
        lambda who, s, url: json.dumps(
            {"user": who, "time": START + s, "event": "page_view", "url": url}
            | ({"properties": {"page_url": "/x", "timestamp": 5}} if url == "/c" else {})
        )
    ),
    "a path column of another name": "Teilnehmer,Weg\nP1,/a > /b\nP2,/c\n",
    "a log as a table without a header": lines(
        lambda who, s, url: f"{who},[{at(s, '%d/%b/%Y:%T')},GET {url} HTTP/1.1,200,,"
    ),
    "names with a prefix": "website_session_id,pageview_url\n1,/a\n2,/c\n1,/b\n",
    "items for pages": "session_id;item_id\n1;/a\n2;/c\n1;/b\n",
    "syslog with a process id": each_line(COMBINED, "Mar 10 10:00:00 web1 nginx[7]: {}".format),
    "coloured requests": COMBINED.replace(b'"GET', b'"\x1b[36mGET'),
    "Caddy among its other messages": '{"ts": 1741600700.1, "msg": "serving"}\n' * 9 + CADDY,
    "Squid": lines(
        lambda who, s, url: (
            f"{START + s}.123    18 {who} TCP_MISS/200 411 GET http://site.example{url} - "
            "DIRECT/198.51.100.1 text/html"
        )
    ),
    "Heroku": lines(
        lambda who, s, url: (
            f'{at(s, ISO)} heroku[router]: at=info method=GET path="{url}" host=site.example '
            f'request_id=r{s} fwd="{who}" dyno=web.1 connect=1ms service=5ms status=200 bytes=12'
        )
    ),
    "a customer's own page views in Mixpanel": lines(
        lambda who, s, url: json.dumps(
            {
                "event": "Page View",
                "properties": {"distinct_id": who, "time": START + s, "page": url},
            }
        )
    ),
    "a login inside a short session id": (
        "user,session,time,page\nanon-1,s1,10,/a\nanon-2,s2,20,/c\nm5,s1,70,/b\n"
    ),
    "two visitors with one session id": (
        "user,session,time,page\nu1,s1,10,/a\nu1,s1,70,/b\nu2,s1,90,/c\n"
    ),
    "numbered sequences, the last first": "18,/c\n17,/a,/b\n",
    "NA for no session": "session,page\n101,/a\nNA,/x\n101,/b\n102,/c\n",
}


@pytest.mark.parametrize("name", SAME_SESSIONS)
def test_more_kinds_of_file_give_the_same_sessions(name):
    found = paths_in(SAME_SESSIONS[name])
    assert [path for path in found if path != ["/x", "/y", "/z"]] == EXPECTED


QUESTIONS = {
    "no header": (
        "u1,2025-03-10 10:01,/b\nu2,2025-03-10 10:00,/c\nu1,2025-03-10 10:00,/a\n",
        "without a header",
        {"visitor_column": "column 1"},
    ),
    "no known name": (
        "Wer;Was\nu1;/a\nu2;/c\nu1;/b\n",
        "no visitor or session column",
        {"visitor_column": "wer"},
    ),
    "times in an unknown form": (
        "user,page,when\n1,/a,day 1\n1,/b,day 2\n2,/c,day 1\n",
        "column when of file0 seems to hold times",
        {"time_column": "none"},
    ),
    "numbers beside paths": (
        "path,Anzahl\n/a > /b,1\n/c,1\n/x,0\n/y > /z,7\n",
        "column Anzahl of file0 may say how many",
        {"count_column": "Anzahl"},
    ),
    "days that run backwards": (
        "session,date,page\n2,2025-03-11,/c\n1,2025-03-10,/b\n1,2025-03-10,/a\n",
        "newest day comes first",
        {"row_order": "newest-first"},
    ),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_weak_guess_is_a_question_that_a_setting_answers(name):
    text, question, answer = QUESTIONS[name]
    with pytest.raises(InputError, match=question):
        load_texts(text)
    assert [path for path in paths_in(text, reading=answer) if path[0] != "/y"] == EXPECTED


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("user,session,page\n1,1,/a\n1,2,/b\n2,3,/c\n", {"session_column": "none"}),
        ("user,task,page\n1,x,/a\n1,y,/b\n2,x,/c\n", {"task_column": "none"}),
        ("user,page\n1,/b\n2,/c\n1,/a\n", {"row_order": "newest-first"}),
        ("user,page,k\n1,/b,7\n2,/c,1\n1,/a,5\n", {"step_column": "k"}),
        ("user,page,url\n1,x,/a\n2,y,/c\n1,z,/b\n", {"page_column": "url"}),
        (
            "user,page,kind\n1,x,/a\n2,y,/c\n1,z,/b\n",
            {"page_column": "none", "event_column": "kind"},
        ),
        ("/a::/b\n/c\n", {"path_separator": "::"}),
        ("who,way\nx,/a+/b\ny,/c\n", {"path_column": "way", "path_separator": "+"}),
        ("path,count\n/a > /b,4\n/c,2\n", {"count_column": "none"}),
        (
            "user,/a\nvisitor,/c\nuser,/b\n",
            {"header_row": "none", "visitor_column": "column 1", "page_column": "column 2"},
        ),
        (
            "user,page,d,e,t\n1,/b,2025-03-11,2025-01-01,00:01\n1,/a,2025-03-10,2025-01-02,23:59\n"
            "2,/c,2025-03-10,2025-01-03,10:00\n",
            {"date_column": "d", "time_column": "t"},
        ),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, dict) else "",
)
def test_settings_overrule_detection(text, settings):
    assert paths_in(text, reading=settings) == EXPECTED


@pytest.mark.parametrize("line", ["{1},{0}", "{0}\t{1}", "      {1} {0}"])
def test_counts_beside_paths_without_a_header(line):
    text = "".join(line.format(*row) + "\n" for row in (("a > b", 2), ("a > c", 1), ("b > c", 1)))
    assert paths_in(text) == [["a", "b"], ["a", "b"], ["a", "c"], ["b", "c"]]


def test_words_are_pages_once_their_separator_is_given():
    assert paths_in("Access Denied\n", reading={"path_separator": " "}) == [["Access", "Denied"]]


def test_each_column_has_a_role_is_an_attribute_or_is_named_as_left_out():
    header = (
        "session,page,research_arm,guided,smartphone,patient,order_id,contact,why,note,unused,n"
    )
    rows = "".join(
        f"s{n // 2},/a,{n % 3},yes,no,A B,{n % 2},p{n % 2}@example.org,{'x' * 300},ok,,{n * 7}\n"
        for n in range(120)
    )
    plan = plan_of(f"{header}\n{rows}")
    assert list(plan.attributes) == ["research_arm", "guided", "smartphone", "patient"]
    assert describe_plans([plan]) == [
        "file0: table of events; page = page, session = session; no times, so the rows give the "
        "order; attributes: research_arm, guided, smartphone, patient. Left out: order_id (ids); "
        "contact (addresses); why and note (free text); unused (empty); n (more than 50 values)."
    ]
    chosen = plan_of(f"{header}\n{rows}", attribute_columns=("Order ID",))
    assert chosen.attributes == {"order_id": "order_id"}


def test_values_that_differ_only_in_case_are_one_segment():
    loaded = load_texts("user,page,device\n1,/a,Desktop\n2,/a,desktop\n3,/a,Desktop\n")
    assert loaded.sessions.attributes["device"].values == ("Desktop",)


def test_the_command_line_shows_the_plan_and_repeats_a_correction(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "klicks.csv").write_text("Wer,page,mail\n1,/a,a@b.example\n")
    (tmp_path / "in" / "notes.log").write_text(ERROR_LOG)
    (tmp_path / "navcore.toml").write_text('[input]\nvisitor_column = "Wer"')
    arguments = ("sessions", tmp_path / "in", "--settings", tmp_path / "navcore.toml")
    assert run_navcore(*arguments).stdout.splitlines()[1:3] == [
        "klicks.csv: table of events; page = page, visitor = Wer; no times, so the rows give the "
        "order. Left out: mail (addresses).",
        "notes.log was passed over: it is an error log.",
    ]
    result = navcore_json(*arguments)
    assert ([plan["columns"] for plan in result["plans"]], result["passed_over"]) == (
        [{"page": "page", "visitor": "Wer"}],
        [{"file": "notes.log", "reason": "an error log"}],
    )


def test_a_table_of_requests_keeps_what_describes_its_visitors():
    text = "ip,method,status,url,variant,cache\n"
    text += "".join(f"192.0.2.{n % 3},GET,200,/{n},{'ab'[n % 3 > 0]},{n % 2}\n" for n in range(12))
    plan = plan_of(text)
    assert (list(plan.attributes), list(plan.left_out)) == (["variant"], ["cache"])


def test_a_session_has_the_outcome_of_its_last_step():
    text = "participant,Task Name,step,page,ok\nP1,T,2,/b,1\nP1,T,1,/a,0\nP2,T,1,/c,0\n"
    attributes = load_texts(text, reading={"outcome_column": "ok"}).sessions.attributes
    outcome = attributes["outcome"]
    assert (set(attributes), [outcome.values[code] for code in outcome.codes]) == (
        {"task", "outcome"},
        ["1", "0"],
    )


def test_amounts_as_people_write_them():
    amounts = ["1234.5", "$1,234.50", "1.234,50 €", "1234,5", "0.125", ""]
    text = "user;event;revenue\n" + "".join(f"1;buy;{amount}\n" for amount in amounts)
    assert records_of(text).events["value"].to_list() == [*[1234.5] * 4, 0.125, None]


@pytest.mark.parametrize("name", FILES)
def test_a_plan_holds_no_value_from_the_file(name):
    stored = msgspec.json.encode(records_of(FILES[name]).inventory.plans)
    assert not [value for value in (b"192.0.2", b'"/a', b"2025", b"Mozilla") if value in stored]


def test_what_is_no_record_of_visits_is_passed_over_and_named():
    others = {
        ERROR_LOG: "an error log",
        "These are the logs of the site.\n": "prose",
        "Logs\nsite logs\nsite\n": "plain text",
        '{"files": 3}': "a table with no page column",
        "<html>": "HTML or XML",
        "": "empty",
    }
    loaded = load_texts(*others, COMBINED)
    assert sorted(map(list, loaded.sessions)) == EXPECTED
    assert loaded.how_read[1:] == [
        f"file{number} was passed over: it is {kind}."
        for number, kind in enumerate(others.values())
    ]


def test_a_log_in_an_unknown_format_is_not_passed_over():
    with pytest.raises(InputError, match="file1 has times, but"):
        load_texts(COMBINED, "10:00:00 192.0.2.1 GET /a\n" * 3)


def cut_tar():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name in "ab":
            entry = tarfile.TarInfo(name)
            entry.size = len(COMBINED)
            archive.addfile(entry, io.BytesIO(COMBINED))
        second_header = archive.offset // 2
    return [buffer.getvalue()[: second_header + more] for more in (0, 100)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        *((content, "damaged or cut off") for content in cut_tar()),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "Save the table as xlsx or CSV"),
        (zipped(mimetype="application/vnd.oasis.opendocument.spreadsheet"), "as xlsx or CSV"),
        (zipped(a=ERROR_LOG, b=ERROR_LOG), "file0/a is an error log. Navcore needs the access"),
        (b"Label,Length,,,Length\n1,9,,,\n2,10,,,\n", "no page or event column"),
        (b"Error: invalid token, please log in again.", "reads like prose"),
        (b"[site]\nport = 80\nroot = www\n", "reads like code"),
        (b"path,count\na > b,2\nb,1\na > c,n/a\n", "one cell is n/a"),
        (b"GET /a 200\nGET /b 404\n", "has requests, but"),
        (b"ts=1741600800 path=/a\nts=1741600860 path=/b\n", "has times, but"),
        (b"u1 1741600800 /a\nu1 1741600860 /b\n", "has times, but"),
        (b"".join(b"%d %d\n" % (n // 4, n * 7 % 23) for n in range(40)), "a line for each view"),
        (b"1,9,106.3\n2,10,107.7\n", "measurements, not pages"),
        (b'<?xml version="1.0"?>\n<log xes.version="1.0"><trace>', "XES event log, which"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_what_to_do(content, cause):
    with pytest.raises(InputError, match=cause):
        load_texts(content)


def test_a_log_format_that_does_not_fit_is_named():
    with pytest.raises(InputError, match=r"does not fit the log format. It starts: 192"):
        load_texts(COMBINED, reading={"log_format": "%h|%t|%r"})


def test_a_correction_for_one_file_does_not_stop_another():
    own, other = "wer,time,page\nu9,2025-03-25 09:00,/x\n", CSV
    assert paths_in(own, other, reading={"visitor_column": "wer"}) == [*EXPECTED, ["/x"]]
    with pytest.raises(InputError, match="file0 has no column wer"):
        load_texts(other, COMBINED, reading={"visitor_column": "wer"})


def test_an_export_cut_inside_a_row_is_refused():
    content = load_texts(CSV).export_sessions(".csv")
    for lost in range(2, len(content.splitlines()[-1])):
        with pytest.raises(InputError, match="damaged"):
            load_texts(content[:-lost])


def test_page_rules_leave_an_exports_names_as_they_are():
    rules = {"page_rules": (("^/shuttle/missions/", "/shuttle/missions"), ("^/shuttle", "/other"))}
    sessions = load_texts(
        log_line("/shuttle/missions/1") + log_line("/shuttle/x"), **rules
    ).sessions
    assert paths_in(Project(sessions).export_sessions(".csv"), **rules) == [
        ["/shuttle/missions", "/other"]
    ]


def test_a_last_block_without_a_visitor_follows_the_plan(monkeypatch):
    text = lines(lambda who, s, url: json.dumps({"user": who, "time": START + s, "page": url}))
    monkeypatch.setattr(source, "BLOCK_BYTES", len(text) - 5)
    loaded = load_texts(text + json.dumps({"user": None, "time": START, "page": "/x"}))
    assert (sorted(map(list, loaded.sessions)), loaded.ledger.losses) == (
        EXPECTED,
        {"no visitor": 1},
    )


def random_views(rng, count=150):
    """In time order, with many equal times."""
    seconds = sorted(60 * rng.randrange(40) for _ in range(count))
    return [(rng.randrange(6), second, f"/page/x{n}x") for n, second in enumerate(seconds)]


def by_visitor(views):
    return sorted(
        [url for who, _, url in views if who == one] for one in {view[0] for view in views}
    )


WRITERS = {
    "combined": ("", lambda who, s, url: log_line(url, s, f"192.0.2.{who}")),
    "W3C": (
        "#Version: 1.0\n#Fields: date time c-ip cs-method cs-uri-stem sc-status\n",
        lambda who, s, url: f"{at(s, '%F %T')} 192.0.2.{who} GET {url} 200\n",
    ),
    "JSON": ("", lambda who, s, url: json.dumps({"user": who, "ts": START + s, "url": url}) + "\n"),
    "CSV": ("user,time,page\n", lambda who, s, url: f"{who},{at(s, ISO)},{url}\n"),
}
EVERY_VIEW = {"timeout_minutes": 600, "drop_clockwork": False, "drop_inhuman_rates": False}


def written(name, views):
    header, line = WRITERS[name]
    return header + "".join(line(*view) for view in views)


@pytest.mark.parametrize("name", WRITERS)
def test_newest_first_gives_what_oldest_first_does(name, monkeypatch):
    views = random_views(random.Random(name))
    monkeypatch.setattr(source, "BLOCK_BYTES", 3000)
    assert paths_in(written(name, views[::-1]), **EVERY_VIEW) == by_visitor(views)


@pytest.mark.parametrize("name", WRITERS)
def test_many_small_files_give_what_one_does(name):
    rng = random.Random(name)
    views = random_views(rng)
    cuts = [0, *sorted(rng.sample(range(3, len(views) - 2, 3), 20)), len(views)]
    files = [written(name, views[max(start - 2, 0) : end]) for start, end in pairwise(cuts)]
    files[5] += "a broken line, 1, 2, 3\n"
    files[8] = files[8].rstrip()
    loaded = load_texts(*(gzip.compress(file.encode()) for file in files), **EVERY_VIEW)
    assert sorted(map(list, loaded.sessions)) == by_visitor(views)
    assert (loaded.ledger.losses, len(loaded.plans)) == (
        {"unreadable": 1, "duplicate": 40},
        21,
    )


def test_a_small_log_with_nothing_readable_is_counted_and_named():
    loaded = load_texts(COMBINED, log_line("/x").replace("/Mar/", "/Xyz/"))
    assert (loaded.ledger.unreadable, loaded.how_read[1]) == (
        1,
        "file1 was passed over: it is unreadable.",
    )


def test_a_row_counts_as_often_as_any_one_table_has_it():
    header, row = "user,time,event\n", f"1,{START},click\n"
    loaded = load_texts(header + row * 2, f"{header}1,{START + 1},buy\n{row * 3}")
    assert list(loaded.sessions) == [("click", "click", "click", "buy")]


def test_a_file_that_was_not_understood_still_shows_its_columns():
    text = b"Titel\n\nWer;Wann;Was\nu1;13.03.2025 10:00;/a\nu1;13.03.2025 10:01;/b\n"
    preview = preview_of([Source("klicks.csv", text)], Settings().input)
    assert (list(preview.columns), preview.columns["Was"], preview.roles) == (
        ["Wer", "Wann", "Was"],
        ["/a", "/b"],
        {"page": "Was", "time": "Wann"},
    )


def test_a_log_whose_lines_end_in_a_number_is_no_list_of_counted_paths():
    log = "".join(f"2025-03-10 10:0{n}:00 ~ 192.0.2.1 ~ GET /p{n} ~ 200\n" for n in range(5))
    with pytest.raises(InputError, match="log in a format of its own"):
        plan_of(log)


@pytest.mark.parametrize("header", ["client_id,user_id", "user_id,ip"])
def test_an_id_that_all_rows_share_is_no_visitor(header):
    rows = "".join(f"acme,192.0.2.{n % 3},{START + 60 * n},/p{n}\n" for n in range(6))
    assert paths_in(f"{header},time,page\n{rows}") == [[f"/p{n}", f"/p{n + 3}"] for n in range(3)]


def test_an_adobe_data_feed_has_its_views_links_and_excluded_hits():
    header = (
        "userid post_visid_low visit_num hit_time_gmt post_page_url post_page_event exclude_hit"
    )
    hits = ["7 1 {} /a 0 0", "7 1 {}  100 0", "7 1 {} /b 0 0", "7 2 {} /c 0 0", "8 1 {} /d 0 0"]
    rows = [f"55 {hit.format(START + 60 * n)}" for n, hit in enumerate([*hits, "9 1 {} /e 0 4"])]
    project = load_texts("\n".join([header, *rows]).replace(" ", "\t"))
    assert list(map(list, project.sessions)) == [["/a", "/b"], ["/c"], ["/d"]]
    assert list(project.sessions.actions.names) == ["link 100"]


def test_names_made_of_known_words_get_their_roles():
    plan = plan_of("COOKIE;Click_order;Webpage\nab12;1;home\nab12;0;start\n")
    assert plan.columns == {"visitor": "COOKIE", "step": "Click_order", "page": "Webpage"}


@pytest.mark.parametrize("layout", ["{} {}", '"{}" "{}"', "{:>9}   {:<9}"])
def test_columns_may_be_separated_by_spaces(layout):
    rows = [("session", "page"), (1, "/a"), (2, "/c"), (1, "/b")]
    assert paths_in("".join(layout.format(*row) + "\n" for row in rows)) == EXPECTED


def test_a_quote_is_escaped_only_by_an_odd_run_of_backslashes():
    draw = random.Random(0)
    for _ in range(200):
        text = bytes(draw.choices(b'\\\\"a', k=12)) + b"\n"
        expected = re.sub(rb"\\.", lambda pair: pair[0].replace(b'"', b"x22"), text)
        assert Lines(text).without_escaped_quotes().content == expected
