"""Nothing in a page's name belongs to one person, and ordinary names stay readable."""

import base64
import json
import random
import string
from pathlib import Path

import polars as pl
import pytest
from helpers import load_texts, log_line, run_navcore

from navcore.core.privacy import shareable
from navcore.core.settings.sessions import PrivacySettings
from navcore.sessionize.masking import without_private_parts

CASES = {
    path.parent.name: (path.parent, expected["absent"])
    for path in sorted(Path(__file__).parents[1].glob("cases/*/expected.json"))
    if "absent" in (expected := json.loads(path.read_text("utf-8")))
}


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize(("command", "out"), [("sessions", "out.csv"), ("report", "out.html")])
def test_no_output_names_a_person(name, command, out, tmp_path):
    folder, absent = CASES[name]
    files = [file for file in folder.iterdir() if file.name != "expected.json"]
    result = run_navcore(command, *files, "--out", tmp_path / out)
    assert result.returncode == 0, result.stderr
    written = result.stdout + (tmp_path / out).read_text("utf-8")
    assert [text for text in absent if text in written] == []


def masked(*paths):
    return without_private_parts(pl.Series(paths)).to_list()


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/(S(abcdefghijklmnopqrstuvwx))/a.aspx", "/a.aspx"),
        ("/(X(1)S(abcdefghijklmnopqrstuvwx))", "/"),
        ("/to/ann%2540example.org", "/to/:email"),
        ("/to/" + base64.urlsafe_b64encode(b"ann@example.org").decode(), "/to/:email"),
        ("/pay/4111111111111111/done", "/pay/:private/done"),
        ("/pay/4111-1111-1111-1111", "/pay/:private"),
        ("/sms/(415) 555-0100", "/sms/:private"),
        ("/sms/+44 20 7946 0018", "/sms/:private"),
        ("/reset/MQ/5cz-8f0a1b2c", "/reset/:token/:token"),
        ("/password-reset/kqzvbnwhxjdlrtpsmg", "/password-reset/:token"),
        ("/de/suche/wunde stelle/page/2", "/de/suche/:term/page/2"),
    ],
)
def test_private_forms_are_masked(path, expected):
    assert masked(path) == [expected]


def test_ordinary_names_stay():
    names = [
        "/blog/2016-03-04-ten-tips-for-2016",
        "/wiki/InternationalBusinessMachinesCorporation",
        "/docs/getElementsByTagNameInTheTree",
        "/search/advanced",
        "/research/cancer",
        "/password-reset/done",
        "/order-confirmation/step-2",
        "/blog/how-to-reset-your-router/comment-page-2",
        "/isbn/9780306406157",
        "/shuttle/missions/sts-71/images/KSC-95EC-0423",
        "/img/logo@2x.png",
    ]
    assert masked(*names) == names


@pytest.mark.parametrize(
    ("alphabet", "length", "folder"),
    [
        (string.ascii_letters + string.digits + "-_", 32, "/d/"),
        (string.ascii_letters + string.digits, 20, "/reset/"),
        (string.ascii_lowercase, 20, "/share/"),
        (string.ascii_lowercase + "012345", 24, "/s/"),
    ],
)
def test_no_random_token_survives(alphabet, length, folder):
    rng = random.Random(0)
    tokens = ["".join(rng.choices(alphabet, k=length)) for _ in range(300)]
    log = "".join(log_line(folder + token, 0, f"::{n}") for n, token in enumerate(tokens))
    assert len(load_texts(log).sessions.pages) <= 2


NAMES = ["ann", "bo-li", "carla", "dmitri"]


def pages_of(pattern, days=1, user=False):
    lines = (
        log_line(pattern.format(name), 86_400 * day, f"::{n}").replace(
            "- -", f"- {name if user else '-'}"
        )
        for n, name in enumerate(NAMES)
        for day in range(days)
    )
    return load_texts("".join(lines)).sessions.pages


def test_a_segment_that_belongs_to_one_visitor_is_masked():
    assert pages_of("/users/{}/edit") == ("/users/:name/edit",)
    assert pages_of("/~{}") == ("/:name",)
    assert pages_of("/desk/{}", days=2) == ("/desk/:name",)
    assert pages_of("/desk/{}", user=True) == ("/desk/:name",)
    assert pages_of("/blog/{}") == tuple(f"/blog/{name}" for name in NAMES)
    assert pages_of("/users/sign_in") == ("/users/sign_in",)


def test_a_report_counts_visitors_and_not_their_sessions():
    regular = "".join(log_line("/mine", 86_400 * day, "::9") for day in range(6))
    others = "".join(log_line("/ours", 0, f"::{n}") for n in range(3))
    sessions = load_texts(regular + others).sessions
    assert shareable(sessions, PrivacySettings()).pages == ("(rare page 1)", "/ours")
    assert shareable(sessions, PrivacySettings(), keep=["/mine"]).pages == ("/mine", "/ours")


def test_a_report_shows_no_excluded_address(tmp_path):
    (tmp_path / "a.log").write_text("".join(log_line("/a", 0, f"::{n}") for n in range(5)))
    (tmp_path / "my.toml").write_text(
        '[sessions]\nexclude_addresses = ["198.51.100.7"]\nstaff_addresses = ["203.0.113.0/24"]\n'
        'exclude_referrers = ["10.1.2.3"]\nexclude_pages = ["/secret"]'
    )
    result = run_navcore(
        "report", "a.log", "--settings", "my.toml", "--out", "out.html", "--json", cwd=tmp_path
    )
    written = result.stdout + (tmp_path / "out.html").read_text("utf-8")
    assert "exclude_pages" in written
    assert not any(text in written for text in ("198.51.100", "203.0.113", "10.1.2.3"))
