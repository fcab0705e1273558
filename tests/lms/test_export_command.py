"""From an LMS's download, through `grader grade`, to what is uploaded."""

import json
import re

import pytest
from junitparser import JUnitXml

from tests import downloads
from tests.downloads import ADA, CLASS, MARY, NOOR, TEAM
from tests.lms.commands import grade, run
from tests.lms.gradebooks import EVERYONE, LMSES, gradebook, uploaded

EXPECTED = {person.sis_id: person.score / 4 for person in CLASS}
# These downloads have no identifier that a gradebook knows.
NEED_A_ROSTER = ("brightspace", "git")
# One layout for each LMS. The tests of intake show that its others give the same students.
LAYOUTS = ("canvas", "moodle", "blackboard", "brightspace", "gradescope", "git", "plain")
# An older Moodle gives each member a copy of the group's work.
LAYOUTS_WITH_GROUPS = ("canvas", "moodle", "moodle-3", "gradescope", "git")


def graded(layout, folder, *, groups=False, roster=False):
    download = downloads.download(layout, folder, zipped=True, groups=groups)
    options = ["--roster", downloads.roster(layout, folder, groups=groups)] if roster else []
    grade(downloads.quick_assignment(folder), download, "--out", folder / "out", *options)
    return folder / "out"


def exported(results, lms, folder):
    out = folder / f"{lms}-upload.csv"
    done = run("export", results, "--to", lms, "--gradebook", gradebook(lms, folder), "--out", out)
    assert done.status == 0, done.err
    return uploaded(lms, out), done.out


@pytest.fixture(scope="module")
def moodle(tmp_path_factory):
    return graded("moodle", tmp_path_factory.mktemp("moodle"), roster=True)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.slow
def test_every_score_lands_on_its_row(layout, tmp_path):
    source = downloads.lms_of(layout)
    results = graded(layout, tmp_path, roster=source in NEED_A_ROSTER)
    for lms in [source] if source in ("canvas", "moodle") else LMSES:
        if lms == "moodle" and source in ("blackboard", ""):
            continue  # The worksheet has no logins.
        scores, said = exported(results, lms, tmp_path)
        assert scores == EXPECTED
        assert "Noor" in said


@pytest.mark.parametrize("layout", LAYOUTS_WITH_GROUPS)
@pytest.mark.slow
def test_each_member_of_a_group_gets_its_score(layout, tmp_path):
    results = graded(layout, tmp_path, groups=True, roster=layout != "gradescope")
    lms = "canvas" if layout == "canvas" else "moodle"
    assert exported(results, lms, tmp_path)[0] == EXPECTED | {MARY.sis_id: TEAM[0].score / 4}


def test_sources_are_one_tidy_folder_each(moodle, tmp_path):
    done = run("export", moodle, "--to", "sources", "--out", tmp_path)
    for person in CLASS:
        assert f"of {person.login}\n" in (tmp_path / person.participant / "search.py").read_text()
    assert (tmp_path / MARY.participant / "my_engine.py").is_file()
    assert f"731,731,{ADA.name}" in (tmp_path / "index.csv").read_text(encoding="utf-8")
    assert not (tmp_path / NOOR.participant).exists()
    assert NOOR.name in done.out


def test_junit_and_gradescope_have_everyones_score(moodle, tmp_path):
    scores = {person.participant: person.score for person in EVERYONE}
    for _ in range(2):
        assert run("export", moodle, "--to", "junit", "--out", tmp_path / "a/j.xml").status == 0
        assert run("export", moodle, "--to", "Gradescope", "--out", tmp_path / "g").status == 0
    assert {
        suite.name: next((float(p.value) for p in suite.properties() if p.name == "score"), None)
        for suite in JUnitXml.fromfile(str(tmp_path / "a/j.xml"))
    } == scores
    files = (tmp_path / "g").glob("*.json")
    assert {path.stem: json.loads(path.read_bytes()).get("score") for path in files} == scores


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("moodle --out new.csv", "needs --gradebook"),
        ("moodle --gradebook absent.csv --out new.csv", "cannot be read"),
        ("moodle --gradebook moodle-export.csv --out ./moodle-export.csv", "overwrite your export"),
        ("moodle --gradebook moodle-export.csv --out link.csv", "overwrite your export"),
        ("moodle --gradebook moodle-export.csv --out .", "is a folder"),
        ("moodle --gradebook moodle-export.csv --out new.csv --out-of nan", "above zero"),
        ("moodle --gradebook moodle-export.csv --out {}/grades.csv", "not an earlier export"),
        ("canvas --gradebook moodle-export.csv --out new.csv", "Grades > Export"),
        ("moodle-feedback --out {}/../download.zip", "not an earlier export"),
        ("junit --out moodle-export.csv", "not an earlier export"),
        ("junit --out new.xml --column Search", "--column has no use"),
        ("gradescope --out new.json", "there are 7"),
        ("sources --out .", "not empty"),
        ("sources --out {}/feedback/sources", "outside it"),
    ],
)
def test_a_mistaken_command_changes_nothing(moodle, tmp_path, monkeypatch, options, message):
    def files():
        paths = (*tmp_path.rglob("*"), *moodle.parent.rglob("*"))
        return {path: path.is_file() and path.read_bytes() for path in paths}

    (tmp_path / "link.csv").symlink_to(gradebook("moodle", tmp_path))
    monkeypatch.chdir(tmp_path)
    before = files()
    done = run("export", moodle, "--to", *(word.format(moodle) for word in options.split()))
    assert done.status == 2
    assert re.search(message, done.err)
    assert files() == before
