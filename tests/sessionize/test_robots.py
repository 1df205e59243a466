"""Disguised robots go, people stay, and the owner can leave out more."""

import gzip
import ipaddress

import polars as pl
import pytest
from helpers import BROWSER, load_texts, log_line
from hypothesis import given
from hypothesis import strategies as st

from navcore import InputError
from navcore.core.ledger import SWITCHES
from navcore.sessionize.agents import browsers
from navcore.sessionize.exclusions import in_ranges

SITE = "https://site.example"


def person(client, second=0, agent=BROWSER, referrer="-", first="/", then="/tea"):
    return (
        log_line(first, second, client, agent=agent, referrer=referrer)
        + log_line("/s.css", second + 1, client, agent=agent, referrer=SITE + first)
        + (log_line(then, second + 40, client, agent=agent, referrer=SITE + first) if then else "")
    )


PEOPLE = "".join(person(f"192.0.2.{n}", 60 * n) for n in range(20))


def agent(number):
    return BROWSER.replace("128", str(number))


@pytest.mark.parametrize(
    ("reason", "lines"),
    [
        ("rotating agent", [log_line("/tea", 70 * n, "::9", agent=agent(n)) for n in range(12)]),
        ("scanner", [log_line("/.git/HEAD", 0, "::9"), log_line("/", 1, "::9")]),
        ("scanner", [log_line(f"/guess-{n}x", 0, f"::{n}") for n in range(3)]),
        (
            "referrer spam",
            [log_line("/", 0, f"::{n}", referrer="http://a.test/") for n in range(4)],
        ),
        (
            "referrer spam",
            [log_line("/", 0, f"::{n}", referrer=f"http://{n}.test") for n in range(4)],
        ),
        (
            "referrer spam",
            [person(f"::{n}", referrer="http://a.test/", then="") for n in range(15)],
        ),
    ],
)
def test_each_rule_drops_its_own_and_can_be_switched_off(reason, lines):
    log = PEOPLE + "".join(lines)
    on = load_texts(log).ledger
    assert (on.kept, on.dropped[reason]) == (40, len(lines))
    off = load_texts(log, drop_assetless=False, **{SWITCHES[reason]: False}).ledger
    assert off.kept == 40 + len(lines)


@pytest.mark.parametrize(
    "lines",
    [
        [person("::9", 9 * n, agent(n)) for n in range(30)],
        [
            person(f"::{n}", referrer="http://friend.test/", then="/tea" * (n == 0))
            for n in range(15)
        ],
        [person("::9"), log_line("/robots.txt", 3, "::9")],
        [log_line("/robots.txt", -200_000, "::9"), person("::9")],
        [log_line("/menu.pdf", 0, f"::{n}", referrer="http://friend.test/") for n in range(9)],
        [log_line("/rare", 0, "::9", status=304)],
    ],
    ids=["an office", "a poor link", "an extension", "days later", "a document", "a full cache"],
)
def test_people_stay(lines):
    assert set(load_texts(PEOPLE + "".join(lines)).ledger.dropped) == {"asset"}


def test_a_flood_of_spam_under_peoples_own_agent_costs_no_person():
    spam = "".join(log_line("/", n, f"::{n:x}", referrer="http://a.test/") for n in range(150))
    cached = log_line("/", 5, "::a:1") + log_line("/tea", 50, "::a:1", referrer=SITE + "/")
    ledger = load_texts(PEOPLE + spam + cached).ledger
    assert (ledger.kept, ledger.dropped["referrer spam"]) == (42, 150)


@pytest.mark.parametrize(
    "rule",
    [
        {"exclude_addresses": ["198.51.100.0/24"]},
        {"exclude_agents": ["FIREFOX/99"]},
        {"exclude_referrers": ["https://www.intra.test/"]},
        {"exclude_pages": ["/Internal/", "/pre*w"]},
    ],
)
def test_the_owner_can_leave_out(rule):
    extra = person(
        "198.51.100.7", 5, agent(99), "http://wiki.intra.test/x", "/internal/a", "/preview"
    )
    loaded = load_texts(PEOPLE + extra, **rule)
    assert loaded.sessions == load_texts(PEOPLE).sessions
    assert loaded.ledger.dropped["excluded"] == 2


@given(st.lists(st.ip_addresses(network="10.0.0.0/15") | st.ip_addresses(v=6)), st.integers(8, 32))
def test_ranges_match_the_standard_library(addresses, bits):
    ranges = [f"10.1.0.0/{bits}", "8000::/1"]
    networks = [ipaddress.ip_network(text, strict=False) for text in ranges]
    addresses = [a for a in addresses if not getattr(a, "ipv4_mapped", None)]
    texts = pl.Series([*map(str, addresses), "10.example.org", "::ffff:10.1.0.0"])
    expected = [any(address in network for network in networks) for address in addresses]
    assert in_ranges(texts, ranges).to_list() == [*expected, False, True]


def test_a_wrong_range_is_named():
    with pytest.raises(InputError, match="office is neither"):
        load_texts(PEOPLE, exclude_addresses=["office"])


def test_staff_can_be_told_apart_or_dropped():
    staff = person("::7", 5, then="/wp-admin/edit.php") + person("::7", 200_000)
    log = PEOPLE + staff + person("::8", 7, then="/admin/login") + person("203.0.113.4", 9)
    assert load_texts(log).sessions.attributes["staff"].texts().count("yes") == 2
    ledger = load_texts(log, drop_staff=True, staff_addresses=["203.0.113.4"]).ledger
    assert (ledger.kept, ledger.dropped["staff"]) == (42, 6)
    assert "staff" not in load_texts(PEOPLE).sessions.attributes


def test_sources_show_the_site_and_the_campaign():
    log = (
        person("::1", 0, referrer="https://www.friend.test/a?who=me")
        + person("::2", 1, first="/?utm_medium=email&utm_campaign=Spring+sale")
        + person("::3", 2, referrer="http://10.1.2.3/wiki")
        + person("::4", 3, referrer="https://www.google.de/", first="/?gclid=abc")
    )
    found = {name: a.texts() for name, a in load_texts(log).sessions.attributes.items()}
    assert found["source"] == ["other site", "email", "other site", "paid"]
    assert found["referring site"] == ["friend.test", "", "", "google.de"]
    assert found["campaign"] == ["", "Spring sale", "", ""]


def test_browsers_are_those_of_ua_parser(public):
    from ua_parser import parse_user_agent

    lines = gzip.decompress(public("blogs-2016.log.gz").read_bytes()).decode(errors="replace")
    agents = sorted({line.split('"')[-2] for line in lines.splitlines() if ".css" in line})
    families = {"Chrome": "Chrom", "Internet Explorer": "IE"}
    agreements = [
        families.get(ours, ours) in found.family
        for text, ours in zip(agents, browsers(pl.Series(agents)), strict=True)
        if ours not in ("", "other", "in-app")
        and "bot" not in text.lower()
        and (found := parse_user_agent(text))
    ]
    assert sum(agreements) >= 0.95 * len(agreements) > 200
