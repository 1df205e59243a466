import random
import shutil
import subprocess
from itertools import combinations
from pathlib import Path

import pytest

import navcore
from navcore import InputError
from navcore.canonical.agreement import adjusted_rand_index
from navcore.core.output import table_csv, table_xlsx
from navcore.project import Source
from navcore.samples import GENERATOR_LABELS, STUDY

FILES = Path(__file__).with_name("files")


@pytest.fixture(scope="module")
def project():
    return navcore.load(STUDY.path, drop_failed=True)


def filled(project, coder=""):
    sheet, labels = project.coding_sheet(), project.sessions.attributes[GENERATOR_LABELS].texts()
    return sheet.assign(coder=coder, group=[labels[number] for number in sheet["session"]])


def coders_of(project):
    return [coder.coder for coder in project.agreement().coders]


@pytest.mark.parametrize("name", ["sheet-windows-1252.csv", "sheet-coder-named-once.csv"])
def test_a_damaged_sheet_gives_the_curves_of_a_clean_one(project, name):
    (clean,) = project.agreement(GENERATOR_LABELS).coders
    (found,) = project.with_codings(FILES / name).agreement().coders
    assert (found.coder, found.groupings) == ("Ann", clean.groupings)
    assert found.errors == pytest.approx(clean.errors)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_the_round_trip_through_libreoffice(tmp_path):
    project = navcore.load(FILES / "quit-at-once.csv", keep_ids=True)
    sheet = project.coding_sheet()
    sheet = sheet.assign(coder="Zoë", group=[str(n % 3) for n in sheet["session"]])
    (tmp_path / "sheet.xlsx").write_bytes(table_xlsx(sheet))
    expected = [
        (task, str(number), project.sessions[number], "Zoë", group)
        for task, number, group in zip(sheet["task"], sheet["session"], sheet["group"], strict=True)
    ]
    # The second is CSV with semicolons, in Windows-1252.
    for kind in ("xlsx", "csv:Text - txt - csv (StarCalc):59,34,1"):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        options = "--headless", "--convert-to", kind, "--outdir", "saved"
        subprocess.run(["soffice", profile, *options, "sheet.xlsx"], cwd=tmp_path, check=True)
        saved = tmp_path / "saved" / f"sheet.{kind.partition(':')[0]}"
        assert list(project.with_codings(saved).contents.codings.rows) == expected
    assert b" ? " in saved.read_bytes()


def test_a_sheet_for_other_data_is_refused(project):
    with pytest.raises(InputError, match=r"does not go with this data: (\d+) of its \1 rows"):
        navcore.load(FILES / "plain.csv").with_codings(FILES / "sheet-windows-1252.csv")
    sheet = filled(project)
    sheet.loc[3, "path"] += " → /jobs"
    with pytest.raises(InputError, match="1 of its"):
        project.with_codings(Source("edited.csv", table_csv(sheet)))


def test_own_ids_find_the_sessions_when_their_numbers_have_changed():
    header, *rows = STUDY.path.read_text().splitlines(keepends=True)
    late = Source("late", "".join([header, *(row for row in rows if row >= "P13")]).encode())
    sheet = filled(navcore.load(late, keep_ids=True), "Ann")
    whole = navcore.load(STUDY.path).with_codings(Source("sheet", table_csv(sheet)))
    assert [int(row.session) for row in whole.contents.codings.rows] == [*(sheet["session"] + 72)]


def test_sheets_add_up_and_unnamed_ones_stay_apart(project):
    sheet = filled(project)
    first, second = (Source("sheet.csv", table_csv(s)) for s in (sheet, sheet.assign(group="one")))
    both = project.with_codings(first).with_codings(second, first)
    assert coders_of(both) == ["sheet.csv", "sheet.csv (2)"]
    named = Source("bo.xlsx", table_xlsx(sheet.assign(coder="Bo", group="one")))
    corrected = Source("bo.xlsx", table_xlsx(sheet.assign(coder="Bo")))
    found = project.with_codings(first, named).with_codings(corrected).agreement()
    assert [(pair.other, pair.rand_index) for pair in found.pairs] == [("Bo", 1)] * 6
    by_task = found.tasks_frame().groupby("coder")["overall error"]
    assert (by_task.size()["Bo"], by_task.mean()["Bo"]) == (
        6,
        pytest.approx(found.coders[1].best[2]),
    )


def test_the_rand_index_equals_a_count_of_pairs():
    rng = random.Random(0)
    for _ in range(50):
        one, other = rng.choices("abc", k=12), rng.choices("wxyz", k=12)
        pairs = [(one[i] == one[j], other[i] == other[j]) for i, j in combinations(range(12), 2)]
        a, b, c, d = (pairs.count(kind) for kind in ((1, 1), (1, 0), (0, 1), (0, 0)))
        expected = 2 * (a * d - b * c) / ((a + b) * (b + d) + (a + c) * (c + d))
        assert adjusted_rand_index(one, other) == pytest.approx(expected)
