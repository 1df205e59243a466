import gzip
import io
import json
import re
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from helpers import log_line, navcore_json, run_navcore
from hypothesis import given
from hypothesis import strategies as st
from project.test_project import FEW, month

import navcore
from navcore import InputError, Project
from navcore.project import Source
from navcore.samples import SHOP, STUDY, TABLE_1
from navcore.samples.shop_paths import GOAL

STORED = Path(__file__).parents[1] / "stored" / "project-1.navcore"


def reopened(project, **options):
    return Project(Source("any name", project.to_bytes()), **options)


def members(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return Source("changed.navcore", buffer.getvalue())


def visits(sessions):
    return Counter(zip(sessions.starts.tolist(), sessions, strict=True))


@pytest.fixture(scope="module")
def shop_lines():
    return gzip.decompress(SHOP.path.read_bytes()).splitlines(keepends=True)


def test_a_project_opens_whole(shop, tmp_path):
    shop.coding_sheet()[:2].assign(coder="one", group=["A", "B"]).to_csv(tmp_path / "sheet.csv")
    project = (
        shop.changed(goal=GOAL, funnels=[{"steps": ["/cart", GOAL]}], first_day="2025-03-10")
        .with_test_set(shop.sessions[-900:])
        .with_links([("/", "/cart"), ("/search", "/cart")])
        .with_codings(tmp_path / "sheet.csv")
    )

    def held(one):
        results = (
            one.funnel(),
            one.agreement(),
            one.canonical_behaviors(cost="link"),
            one.page_names(),
        )
        own = one.sessions, one.settings, one.to_dict(), one.side_inputs, one.report().html
        return own, [result.to_dict() for result in results]

    assert held(reopened(project)) == held(project)
    assert reopened(project).to_bytes() == project.to_bytes()


def test_it_holds_no_address_agent_or_raw_line(shop, shop_lines):
    content = b"".join(members(shop.to_bytes()).values())
    private = {part for line in shop_lines for part in (line.split()[0], line.split(b'"')[-2])}
    assert len(private) > 100
    assert [text for text in private if len(text) > 3 and text in content] == []
    assert not re.search(rb"HTTP/1|Mozilla", content)


def test_nor_a_tables_ids_or_first_rows():
    table = b"user,time,page,note\nsecret-id,2025-03-10 10:00,/a?token=s3cret,jo@example.org\n"
    content = b"".join(members(Project(Source("t.csv", table)).to_bytes()).values())
    assert not re.search(rb"secret-id|s3cret|example\.org", content)


def test_its_rules_are_fixed_and_its_page_names_are_not(shop):
    saved = reopened(shop)
    for attempt in (saved.changed, lambda **keys: reopened(shop, **keys)):
        with pytest.raises(InputError, match=r"saved with timeout_minutes = 30.*rules are fixed"):
            attempt(timeout_minutes=60)
    for change in ({"section_depth": 1}, {"page_rules": [("^/checkout", "pay")]}):
        assert saved.changed(**change).sessions == shop.changed(**change).sessions != shop.sessions


@pytest.mark.parametrize("overlap", [0, 500])
@pytest.mark.parametrize("reverse", [False, True])
def test_adding_a_log_gives_the_sessions_of_both_apart_from_the_seam(
    shop, shop_lines, overlap, reverse
):
    middle = len(shop_lines) // 2
    halves = [
        Source("1", b"".join(shop_lines[: middle + overlap])),
        Source("2", b"".join(shop_lines[middle:])),
    ]
    first, second = halves[::-1] if reverse else halves
    larger = reopened(Project(first)).add(second)
    found, expected = visits(larger.sessions), visits(shop.sessions)
    seams = Project(halves[1]).sessions.times.min(), Project(halves[0]).sessions.times.max()
    differing = (found - expected) + (expected - found)
    assert [start for start, _ in differing if min(abs(start - s) for s in seams) > 3600e6] == []
    ledger = larger.ledger
    assert ledger.read == len(shop_lines) + overlap == ledger.kept + sum(ledger.losses.values())
    assert larger.add(second) is larger


def test_raw_files_are_joined_with_no_seam(shop, shop_lines):
    first, second = (
        Source("1", b"".join(shop_lines[:9000])),
        Source("2", b"".join(shop_lines[9000:])),
    )
    assert Project(first).add(second).sessions == shop.sessions


def test_page_names_are_those_of_both_months_at_once():
    march, april = month(0, FEW), month(31, range(200, 209))
    saved = reopened(Project(march, goal="/product/100"))
    assert len(saved.sessions.pages) == 10
    assert (saved.add(april).sessions.pages, saved.add(april).goal) == (
        ("/", "/product/:id"),
        "/product/:id",
    )
    assert visits(saved.add(april).sessions) == visits(Project(march, april).sessions)


@pytest.mark.parametrize("sample", [SHOP, STUDY, TABLE_1], ids=lambda sample: sample.file_name)
def test_adding_the_same_data_again_adds_nothing(sample):
    saved = reopened(navcore.load(sample.path))
    repacked = Source("other name", gzip.compress(Source.from_path(sample.path).whole(), 1))
    for again in (sample.path, repacked, saved):
        assert saved.add(again) is saved


def test_another_servers_log_of_the_same_hours_is_added_whole():
    def server(name, step):
        lines = (
            log_line("/", second, f"192.0.{name}.{n}")
            for n, second in enumerate(range(0, 600, step))
        )
        return Source(str(name), "".join(lines).encode())

    assert len(reopened(Project(server(2, 6))).add(server(3, 10)).sessions) == 100 + 60


def test_the_command_line_adds_to_a_project_in_place(tmp_path):
    for log in (month(0, FEW), month(31, FEW)):
        (tmp_path / log.name).write_bytes(log.content)
    project = tmp_path / "site.navcore"
    navcore_json("save", tmp_path / "day-0.log", "--timeout", 60, "--goal", "/", "--out", project)
    sizes = [
        navcore_json("save", project, tmp_path / "day-31.log", "--out", project)["sessions"]
        for _ in "12"
    ]
    assert (sizes, navcore_json("sessions", project)["records"]["read"]) == ([120, 120], 240)
    (tmp_path / "title.toml").write_text('[report]\ntitle = "April"')
    navcore_json("save", project, "--settings", tmp_path / "title.toml", "--out", project)
    settings = navcore.load(project).settings
    assert (settings.report.title, settings.report.goal, settings.sessions.timeout_minutes) == (
        "April",
        "/",
        60,
    )
    assert "rules are fixed" in run_navcore("learn", project, "--timeout", 5).stderr


def test_a_later_version_and_a_cut_off_file_are_named(shop):
    files = members(shop.to_bytes())
    manifest = json.loads(files["navcore-project.json"]) | {"version": 2}
    with pytest.raises(InputError, match="later Navcore"):
        Project(zipped(files | {"navcore-project.json": json.dumps(manifest)}))
    with pytest.raises(InputError, match="damaged or cut-off project"):
        Project(Source("cut", shop.to_bytes()[:-100]))


@given(st.data())
def test_damaged_arrays_give_a_message_or_sound_sessions(data):
    files = members(STORED.read_bytes())
    name = data.draw(st.sampled_from(sorted(files)))
    place = data.draw(st.integers(0, len(files[name])))
    files[name] = files[name][:place] + data.draw(st.binary(max_size=4)) + files[name][place + 4 :]
    try:
        sessions = Project(zipped(files)).sessions
    except InputError:
        return
    assert sum(map(len, sessions)) == sessions.views_per_page.sum() == sessions.page_views


def test_version_1_opens():
    project = navcore.load(STORED)
    assert list(project.sessions)[:2] == [("/", "/product/:id"), ("/", "/product/:id")]
    assert project.changed(group_ids=False).sessions[1] == ("/", "/product/101")
    assert (project.goal, project.funnel().steps, project.segment) == (
        "/product/:id",
        ("/", "/product/:id"),
        "device is desktop",
    )
    assert (project.ledger.read, project.settings.sessions.timeout_minutes) == (122, 45)
    assert (project.sessions.actions.names, project.sessions.errors.names) == (
        ("POST /cart",),
        ("/gone",),
    )
    assert len(project.evaluate(models=["markov"]).split.test) == 60
    assert project.side_inputs == {
        "test_set": "day-31.log",
        "links": "a list",
        "codings": "sheet.csv",
    }


def test_version_1_keeps_its_areas_segments_funnels_pins_and_baseline():
    project = navcore.load(STORED.with_name("project-1-journeys.navcore"))
    assert project.areas().area_of("/product/new") == "Products"
    assert project.segment_sizes() == {"steps": 9, "band": 13, "state": 15, "card": 17}
    assert [len(passed) for passed in project.funnel(name="Buying").passed] == [67, 28]
    assert len(project.report_period().selected) == 67
    report = project.report()
    assert ("See the cart." in report.html, report.omissions) == (True, ())
