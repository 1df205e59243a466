"""The same two sessions, in every format and spelling."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from datetime import UTC, datetime

import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from helpers import BROWSER, START, load_texts, log_line, paths_in
from xopen import xopen

import navcore
from navcore import InputError
from navcore.ingest.io.source import Source
from navcore.ingest.read import read_sources

VIEWS = [(1, 0, "/a"), (2, 5, "/c"), (1, 1296, "/b")]
EXPECTED = [["/a", "/b"], ["/c"]]
DAY = 15 * 86_400  # 25 March, which cannot be read month first


def at(second, layout):
    return datetime.fromtimestamp(START + DAY + second, UTC).strftime(layout)


def lines(line, header=""):
    return header + "".join(
        line(f"192.0.2.{who}", second, url) + "\n" for who, second, url in VIEWS
    )


def json_lines(record):
    return lines(lambda *view: json.dumps(record(*view)))


def ga4(who, second, url):
    parameters = [
        {"key": "page_location", "value": {"string_value": f"https://site.example{url}"}},
        {"key": "ga_session_id", "value": {"int_value": "7"}},
    ]
    return {
        "event_timestamp": str((START + second) * 10**6),
        "event_name": "page_view",
        "event_params": parameters,
        "user_pseudo_id": who,
        "device": {"category": "mobile"},
    }


def snowplow(who, second, url):
    fields = {
        0: "site",
        3: at(second, "%F %T.000"),
        5: "page_view",
        15: who,
        29: f"https://site.example{url}",
        77: BROWSER,
        130: "x",
    }
    return "\t".join(fields.get(place, "") for place in range(131))


def workbook():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        book.add_worksheet("Notes").write(0, 0, "Exported last week")
        sheet = book.add_worksheet()
        sheet.write(0, 0, "Visits in March")
        sheet.write_row(2, 1, ["User ID", "Timestamp", "Page"])
        for row, (who, second, url) in enumerate(VIEWS, 3):
            sheet.write_row(row, 1, [who, datetime.fromisoformat(at(second, "%F %T")), url])
    return buffer.getvalue()


def parquet(records):
    buffer = io.BytesIO()
    pl.DataFrame(records).write_parquet(buffer)
    return buffer.getvalue()


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def zstd(content):
    buffer = io.BytesIO()
    with xopen(buffer, "wb", format="zst", threads=0) as stream:
        stream.write(content)
    return buffer.getvalue()


COMBINED = lines(lambda who, second, url: log_line(url, second, who).rstrip()).encode()
CSV = lines(lambda who, second, url: f"{who},{at(second, '%F %T')},{url}", "user,time,page\n")
ISO = "%Y-%m-%dT%H:%M:%SZ"
FILES = {
    "combined": COMBINED,
    "common, with a user": lines(
        lambda who, s, url: (
            f'{who} - J Doe [{at(s, "%d/%b/%Y:%T +0000")}] "GET {url} HTTP/2.0" 200 -'
        )
    ),
    "log with a BOM and Windows line ends": b"\xef\xbb\xbf" + COMBINED.replace(b"\n", b"\r\n\r\n"),
    "gzip in two members": gzip.compress(COMBINED[:200]) + gzip.compress(COMBINED[200:]),
    "bzip2": bz2.compress(COMBINED),
    "xz": lzma.compress(COMBINED),
    "zstd": zstd(COMBINED),
    "zip with clutter": zipped(
        **{
            "a.gz": gzip.compress(COMBINED),
            "empty.log": "",
            "__MACOSX/._a": b"\0\5",
            "manifest.json": "{}",
        }
    ),
    "IIS": lines(
        lambda who, s, url: (
            f"{at(s, '%F %T')} 10.0.0.1 GET {url} - {who} {BROWSER.replace(' ', '+')} 200"
        ),
        "#Software: Microsoft Internet Information Services 10.0\n#Fields: date time s-ip "
        "cs-method cs-uri-stem cs-uri-query c-ip cs(User-Agent) sc-status\n",
    ),
    "ALB": lines(
        lambda who, s, url: (
            f'h2 {at(2000 - s, ISO)} app/x {who}:{4000 + s} - -1 -1 -1 200 - 1 2 "GET '
            f'https://site.example:443{url} HTTP/2.0" '
            f'"{BROWSER}" - - - "Root=1" "-" "-" 0 {at(s, ISO)} "forward" "-" "-" "-" "-" "-" '
            '"-" later'
        )
    ),
    "nginx JSON": json_lines(
        lambda who, s, url: {
            "time_local": at(s, "%d/%b/%Y:%T +0000"),
            "remote_addr": who,
            "remote_user": "",
            "request": f"GET {url} HTTP/1.1",
            "status": "200",
        }
    ),
    "Traefik": json_lines(
        lambda who, s, url: {
            "ClientHost": who,
            "StartUTC": at(s, ISO),
            "RequestMethod": "GET",
            "RequestPath": url,
            "DownstreamStatus": 200,
            "ServiceURL": {"Path": ""},
        }
    ),
    "Cloudflare": json_lines(
        lambda who, s, url: {
            "ClientIP": who,
            "EdgeStartTimestamp": (START + s) * 10**9,
            "ClientRequestURI": url,
            "EdgeResponseStatus": 200,
            "OriginResponseStatus": 0,
            "RayID": f"ray{s}",
        }
    )
    * 2,
    "GA4 JSON": json_lines(ga4),
    "GA4 Parquet": parquet([json.loads(line) for line in json_lines(ga4).splitlines()]),
    "GA4 as one array": json.dumps(
        [json.loads(line) for line in json_lines(ga4).splitlines()], indent=2
    ),
    "Mixpanel": json_lines(
        lambda who, s, url: {
            "event": "$mp_web_page_view",
            "properties": {
                "time": START + s,
                "distinct_id": f"id{s}",
                "$device_id": who,
                "$current_url": f"https://site.example{url}",
            },
        }
    ),
    "Amplitude": json_lines(
        lambda who, s, url: {
            "event_type": "[Amplitude] Page Viewed",
            "event_time": at(s, "%F %T.123000"),
            "amplitude_id": who,
            "session_id": -1,
            "event_id": 1,
            "event_properties": {"[Amplitude] Page Path": url},
        }
    ),
    "PostHog Parquet": parquet(
        [
            {
                "event": "$pageview",
                "distinct_id": who,
                "timestamp": datetime.fromtimestamp(START + s, UTC),
                "properties": json.dumps({"$current_url": f"https://site.example{url}"}),
            }
            for who, s, url in VIEWS
        ]
    ),
    "PostHog CSV": lines(
        lambda who, s, url: f"$pageview,{who},{at(s, ISO)},https://site.example{url}",
        "event,distinct_id,timestamp,properties.$current_url\n",
    ),
    "Snowplow": lines(snowplow),
    "workbook": workbook(),
    "CSV": CSV,
    "CSV with a title, tabs and capitals": "Visits\n\n"
    + CSV.replace("user,time,page", "USER ,Time,Page").replace(",", "\t")
    + "\t\t\n",
    "CSV with quotes and spaces": "".join(
        '"' + line.replace(",", '", "') + '"\r' for line in CSV.splitlines()
    ),
    "CSV with date and time apart": lines(
        lambda who, s, url: f"{who};{at(s, '%d.%m.%Y;%T')};{url}", "Visitor;Date;Time;URL\n"
    ),
    "steps without times": "session,step,page\n1,10,/b\n2,1,/c\n1,9,/a\n",
    "row order only": "session,page\n1,/a\n2,/c\n1,/b\n",
    "a path column": "participant,path\nP1,/a > /b\nP2,/c\n",
    "spaces": "/a /b\n/c\n",
    "commas": "/a, /b\r\n\r\n/c",
    "arrows": "# two sessions\n/a -> /b\n/c\n",
    "SPMF": "/a -1 /b -1 -2\n/c -1 -2\n",
    "JSON lists": '[["/a", "/b"], ["/c"]]',
    "JSON lines of pages": '{"pages": ["/a", "/b"]}\n{"pages": ["/c"]}\n',
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_sessions(name):
    loaded = load_texts(FILES[name])
    assert (sorted(map(list, loaded.sessions)), loaded.ledger.unreadable) == (EXPECTED, 0)


@pytest.mark.parametrize(
    "spelling",
    [
        "%d/%m/%Y %H:%M:%S",
        "%m/%d/%y %I:%M:%S %p",
        "%d %b %Y %T",
        "%B %d, %Y %T UTC",
        "%Y/%m/%d %T",
        "%Y%m%d%H%M%S",
        "%a, %d %b %Y %T GMT",
        "%F %T.000 +00:00",
        "%FT%T+0000",
    ],
)
def test_spellings_of_a_time(spelling):
    text = lines(lambda who, second, url: f"{who};{at(second, spelling)};{url}", "user;time;page\n")
    assert load_texts(text).sessions == load_texts(CSV).sessions


@pytest.mark.parametrize(
    "number",
    [
        lambda s: s,
        lambda s: f"{s},0",
        lambda s: s * 1000,
        lambda s: s * 10**9,
        lambda s: s / 86_400 + 25_569,
    ],
)
def test_units_of_a_numeric_time(number):
    text = lines(
        lambda who, second, url: f"{who};{number(START + DAY + second)};{url}", "user;time;page\n"
    )
    assert load_texts(text).sessions == load_texts(CSV).sessions


def test_an_open_date_order_is_asked_about():
    text = "user,time,page\nu,01/02/2025 10:00,/a\nu,02/01/2025 10:00,/b\n"
    with pytest.raises(
        InputError, match="whether the day or the month comes first, as in 01/02/2025"
    ):
        load_texts(text)
    firsts = [
        load_texts(text, reading={"date_order": order}).sessions[0]
        for order in ("day-first", "month-first")
    ]
    assert firsts == [("/b",), ("/a",)]


@pytest.mark.parametrize(
    "log_format",
    [
        '%v|%a|%t|%m %U%q|%>s|"%{User-Agent}i" %D',
        'LogFormat "%v|%a|%t|%m %U%q|%>s|\\"%{User-Agent}i\\" %D" mine',
        "log_format mine '$host|$remote_addr|[$time_local]|$request|'\n  "
        "'$status|\"$http_user_agent\" $request_time';",
    ],
)
def test_a_pasted_log_format(log_format):
    text = lines(
        lambda who, s, url: (
            f'site.example|{who}|[{at(s, "%d/%b/%Y:%T +0000")}]|GET {url}?x=1|200|"{BROWSER}" 17'
        )
    )
    assert paths_in(text, reading={"log_format": log_format}) == EXPECTED


def test_columns_can_be_named():
    text = CSV.replace("user,time,page", "Kunde,Zeit,Seite")
    with pytest.raises(InputError, match=r"no visitor or session column.*Kunde, Zeit, Seite"):
        load_texts(text)
    assert (
        paths_in(
            text, reading={"page_column": "seite", "time_column": "Zeit", "visitor_column": "Kunde"}
        )
        == EXPECTED
    )


def test_a_pandas_table():
    frame = pd.read_csv(io.StringIO(CSV), parse_dates=["time"])
    assert navcore.load(frame).sessions == load_texts(CSV).sessions


def test_sequences_are_used_as_they_are_but_for_back_clicks():
    text = "New York;Rome;Rome;Oslo;<;<;Bern\n" * 2
    assert (
        paths_in(text, text) == [["New York", "Rome", "Rome", "Oslo", "Rome", "Rome", "Bern"]] * 4
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b" \n\n", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)) * 4, "is not text"),
        (b"user,time,page\n", "has a header but no rows"),
        (log_line("/logo.png").encode(), r"Every record was dropped: asset \(1\)"),
        (gzip.compress(COMBINED * 50)[:-30], "damaged or cut off"),
        (zipped(a=COMBINED)[:-30], "damaged or cut off"),
        (parquet({"page": ["/a"]})[:-9], "damaged or cut-off Parquet"),
        (COMBINED + b"noise 1\n" * 9, "Most of file0 cannot be read.*noise 1"),
        (b"This is just some text, and not a log.\n", "reads like prose"),
        (b"<!doctype html>\n<p>404</p>", "is HTML"),
        (b'{"a": 1}\n{"a": 2}\n', "no page or event column"),
        (b'[{"page": "/a"', "not valid JSON"),
        (b"Mar 10 10:00:00 host sshd[1]: hello\n", "has times"),
        (b"user,time,page\nu,1.7416E+15,/a\n", "A spreadsheet has rounded the times"),
        (gzip.compress(b"\n" * 2**24) * 600, "limit of 500 times"),
        (zstd(COMBINED * 50)[:-9], "damaged or cut off"),
        (bz2.compress(COMBINED * 50)[:-9], "damaged or cut off"),
        (COMBINED + b"x" * 2**26, "line longer than the limit"),
        (
            zipped(a=zipped(b=zipped(c=zipped(d=COMBINED)))),
            "nests archives deeper than the limit, 3",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        load_texts(content)


def test_logs_and_sequences_are_not_mixed():
    with pytest.raises(InputError, match="cannot be joined"):
        load_texts(COMBINED, "/a /b\n")


@pytest.mark.parametrize(
    ("name", "sessions", "views"),
    [
        ("anonymous-msweb.data", 32_711, 98_654),
        ("msnbc990928.zip", 989_818, 4_698_794),
        ("nasa-july-sessions.txt", 87_749, 569_493),
        ("fifa-sessions.txt", 20_450, 741_092),
        ("wikispeedia-paths.csv", 51_318, 346_778),
        ("ecom.csv.gz", 3605, 31_106),
    ],
)
def test_public_sessions_load_whole(public, name, sessions, views):
    loaded = navcore.load(public(name)).sessions
    assert (len(loaded), loaded.page_views) == (sessions, views)


@pytest.mark.parametrize(
    ("name", "records"),
    [("blogs-2016.log.gz", 206_860), ("nasa-july-slices.log", 7084), ("nasa_19950801.tsv", 30_969)],
)
def test_public_logs_are_accounted_for(public, name, records):
    ledger = navcore.load(public(name)).ledger
    assert (ledger.read, ledger.unreadable) == (records, 0)


def test_vendors_samples_have_no_unreadable_line(public):
    files = [file for file in public("formats").iterdir() if not file.name.startswith("LICENSE")]
    unreadable = [
        read_sources([Source.from_path(file)], navcore.Settings().input).inventory.unreadable
        for file in files
    ]
    assert unreadable == [0] * 9


def tarred(content):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, data in (
            ("logs/access.log.1.gz", gzip.compress(content)),
            ("logs/error.log", b"[Mon Mar 10 10:00:00 2025] oops"),
        ):
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def log_with(change):
    return lines(lambda who, second, url: change(log_line(url, second, who).rstrip(), who, second))


ODDITIES = {
    "a tar with an error log": tarred(COMBINED),
    "a client's port": log_with(lambda line, who, s: line.replace(who, f"{who}:{5000 + s}")),
    "a collector's prefix": log_with(lambda line, who, s: f"{at(s, ISO)} {line}"),
    "grep's prefix": log_with(lambda line, who, s: f"access.log.{s}:{line}"),
    "the client before its proxy": log_with(
        lambda line, who, s: line.replace(who, f"{who} 10.0.0.1")
    ),
    "an upstream address": log_with(lambda line, who, s: f'{line} "10.0.0.7:9000"'),
    "a time column of another name": lines(
        lambda who, s, url: f"{who},{at(s, ISO)},{url}", "user,Hit at,page\n"
    ).replace("/b", "/b?x=1"),
    "JavaScript's dates": lines(
        lambda who, s, url: f"{who},{at(s, '%a %b %d %Y %T GMT+0000 (UTC)')},{url}",
        "user,time,page\n",
    ),
    "URLs without a scheme": lines(
        lambda who, s, url: f"{who},www.site.example{url}?token=s3cret", "user,page\n"
    ),
    "a single-page app": lines(
        lambda who, s, url: f"{who},https://site.example/#{url}", "user,page\n"
    ),
    "ids on some rows only": "device_id,user_id,page\nd1,,/a\n,u2,/c\nd1,u1,/b\n",
    "a quote inside a cell": 'session,page,title\n1,/a,24" monitor\n2,/c,x\n1,/b,y\n',
    "stray quotes among tabs": 'session\tpage\ttitle\n1\t/a\t"Best\n2\t/c\tx\n1\t/b\tsize 12"\n',
    "quoted cells among tabs": 'session\tpage\ttitle\n1\t"/a"\t"two\nlines"\n2\t/c\tx\n1\t/b\ty\n',
    "seconds on each page": "session,step,time,page\n1,1,40,/a\n1,2,5,/b\n2,1,9,/c\n",
    "a column for each step": "participant,Step 1,Step 2\nP1,/a,/b\nP2,/c,\n",
    "GA4's parameters in a cell": pl.DataFrame(
        [
            record | {"event_params": json.dumps(record["event_params"]), "device": None}
            for record in map(json.loads, json_lines(ga4).splitlines())
        ]
    ).write_csv(),
}


@pytest.mark.parametrize("name", ODDITIES)
def test_oddities_give_the_same_sessions(name):
    assert paths_in(ODDITIES[name]) == EXPECTED


def test_a_quoted_page_may_hold_the_separator():
    assert paths_in('home,"Shoes, red",cart\nhome\n') == [["home"], ["home", "Shoes, red", "cart"]]


def test_a_table_of_paths_with_counts():
    assert paths_in("path,count\na > b,2\nc > d,1\n") == [["a", "b"], ["a", "b"], ["c", "d"]]
