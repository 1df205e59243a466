"""What people did and met beside their page views."""

import math

import pytest
from helpers import load_texts, log_line

import navcore

SITE = "https://site.example"


def line(url, second, page="", status=200, method="GET", client="::1"):
    return log_line(url, second, client, status, referrer=page and SITE + page, method=method)


VISIT = line("/", 0) + line("/s.css", 1, "/") + line("/a", 20, "/") + line("/b", 50, "/a")


def rows(frame, *columns):
    return [tuple(row) for row in frame[list(columns)].fillna("").itertuples(index=False)]


def test_posts_and_downloads_follow_their_views():
    log = VISIT + "".join(
        [
            line("/api/seen", 20, "/a", method="POST"),
            line("/cart/add?token=x", 30, "/a", 303, "POST"),
            line("/wp-admin/admin-ajax.php", 60, "/b", method="POST"),
            line("/login", 65, "/b", 403, "POST"),
            line("/kit.zip", 70, "/b"),
            line("/kit.zip", 72, "/b", 206),
            line("/spam", 75, method="POST", client="::2"),
        ]
    )
    actions = load_texts(log).sessions.actions_frame()
    assert rows(actions, "page", "action", "kind") == [
        ("/a", "POST /cart/add", "form"),
        ("/b", "Download /kit.zip", "download"),
    ]
    assert list(load_texts(log, actions_in_paths=True).sessions) == [
        ("/", "/a", "POST /cart/add", "/b", "Download /kit.zip")
    ]


def test_ids_in_actions_are_grouped():
    posts = "".join(line(f"/like/{n}", 60 + n, "/b", method="POST") for n in range(12))
    assert load_texts(VISIT + posts).sessions.actions.names == ("POST /like/:id",)


EVENTS = """user_id,timestamp,event_name,page,value
u,2025-03-10 10:00:00,session_start,/,
u,2025-03-10 10:00:00,page_view,/,
u,2025-03-10 10:00:05,add_to_cart,/,
u,2025-03-10 10:00:20,page_view,/pay,
u,2025-03-10 10:00:25,purchase,/pay,19.5
"""


def test_named_events_are_actions_with_their_values():
    actions = load_texts(EVENTS).sessions.actions_frame()
    assert rows(actions, "page", "action") == [("/", "add_to_cart"), ("/pay", "purchase")]
    assert actions["value"].tolist() == pytest.approx([math.nan, 19.5], nan_ok=True)


def test_the_value_of_a_view_is_kept_under_its_pages_name():
    table = "user_id,timestamp,page,revenue\nu,2025-03-10 10:00,/,\nu,2025-03-10 10:01,/done,30\n"
    sessions = load_texts(table, page_rules=[("done", "paid")], actions_in_paths=True).sessions
    assert list(sessions) == [("/", "paid")]
    assert rows(sessions.actions_frame(), "page", "action", "value") == [("paid", "paid", 30)]


def test_events_that_are_let_in_are_steps_and_no_reloads():
    assert list(load_texts(EVENTS, drop_other_events=False).sessions) == [
        ("session_start", "/", "add_to_cart", "/pay", "purchase")
    ]


def test_errors_name_the_page_that_led_there_and_whether_people_left():
    log = VISIT + "".join(
        [
            line("/logo@2x.png?v=3", 21, "/a", 404),
            line("/favicon.ico", 22, "/a", 404),
            line("/gone", 30, "/a", 404),
            line("/gone", 33, "/a", 404),
            line("/members", 40, "/a", 401),
            line("/pay", 80, "/", 500, "POST"),
            line("/old", 100, "", 410, client="::2"),
            line("/", 110, "/old", client="::2"),
            *(line(f"/guess{n}", 120, "", 404, client="::3") for n in range(4)),
            line("/", 121, client="::3"),
            line("/", 9000, client="::4"),
        ]
    )
    errors = load_texts(log).sessions.errors_frame()
    assert rows(errors, "page", "url", "status", "is_asset", "left") == [
        ("/a", "/logo@2x.png", 404, True, False),
        ("/a", "/gone", 404, False, False),
        ("/", "/pay", 500, False, True),
        ("", "/old", 410, False, False),
    ]


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("blogs-2016.log.gz", "/wp-content/themes/bhost/js/jquery.easing.min.js"),
        ("nasa_19950801.tsv", "/pub/winvn/readme.txt"),
    ],
)
def test_the_known_faults_of_real_sites_are_met_most(public, name, url):
    errors = navcore.load(public(name)).sessions.errors_frame()
    assert url in errors.groupby("url")["session"].nunique().nlargest(2)


def test_an_action_narrows_the_sessions():
    log = VISIT + line("/cart/add", 60, "/b", 303, "POST") + line("/", 9, client="::2")
    project = load_texts(log).changed(has_action="POST /cart/add")
    assert (list(project.selected), project.segment) == ([("/", "/a", "/b")], "does POST /cart/add")
