import csv
import shutil
from functools import partialmethod
from pathlib import Path

import pytest

from grader.assignment.loading import load_assignment
from grader.core.errors import InputError
from grader.core.files import file_stem
from grader.course.publishing import entries
from grader.course.store.folder import OutputFolder
from tests.course.store.course import SETTINGS


@pytest.mark.parametrize("name", ["notes.txt", "staff/notes.txt", "feedback/ada.html"])
def test_a_folder_that_is_not_ours_is_left_alone(course, name):
    (course.out / name).parent.mkdir(parents=True)
    (course.out / name).write_text("mine")
    course.download(ada=90)
    with pytest.raises(InputError, match="was not made by the grader"):
        course.grade()
    assert course.snapshot() == {name: b"mine"}


def test_another_assignment_s_folder_is_left_alone(course):
    course.download(ada=90)
    course.grade()
    before = course.snapshot()
    course.configure("", 'name = "other"\n' + SETTINGS)
    with pytest.raises(InputError, match="holds the results of hw"):
        course.grade()
    assert course.snapshot() == before


def test_a_second_run_is_kept_out(course, monkeypatch):
    monkeypatch.setattr(OutputFolder, "claim", partialmethod(OutputFolder.claim, wait_seconds=0))
    course.download(ada=90)
    about = load_assignment(course.assignment).about
    with OutputFolder(course.out).claim(about), pytest.raises(InputError, match="another run"):
        course.grade()
    course.grade()
    assert course.scores == {"ada": 90}


def test_an_interrupted_run_resumes_and_is_not_exported_meanwhile(course):
    course.download(ada=1, bo=2, cy=3)
    course.grade()
    course.download(ada=4, bo=5, cy=6)
    with pytest.raises(KeyboardInterrupt):
        course.grade(stop_after=2)
    with pytest.raises(InputError, match="has not finished"):
        entries(course.folder)
    summary = course.grade()
    assert list(course.jobs) == ["cy"]
    assert all(move in summary for move in ("ada: 1 -> 4", "bo: 2 -> 5", "cy: 3 -> 6"))


@pytest.mark.parametrize("damage", [b"", b'{"student": {"id": "Ad', b"[]", b"\0" * 50])
def test_a_damaged_record_is_regraded_or_else_listed(course, damage):
    course.download(Ada=90, bo=50)
    course.download("late", bo=60)
    course.grade()
    course.folder.record_path("Ada").write_bytes(damage)
    assert "is damaged" in course.grade("late", absent=["Ada"])
    assert (course.scores, course.outcome.failed) == ({"Ada": None, "bo": 60}, 1)
    course.grade()
    assert (list(course.jobs), course.scores["Ada"]) == (["Ada"], 90)


@pytest.mark.parametrize(
    "name",
    ["feedback/ada.html", "results.json", "index.html", "grades.csv", "staff/search-grader.json"],
)
@pytest.mark.parametrize("harm", ["deleted", "cut short"])
def test_whatever_is_made_from_the_records_is_made_again(course, name, harm):
    course.download(ada=90)
    course.grade()
    before = course.snapshot()
    if harm == "deleted":
        (course.out / name).unlink()
    else:
        (course.out / name).write_bytes(before[name][:-20])
    course.grade()
    assert course.jobs == {}
    assert course.snapshot().items() >= before.items()


def test_deleting_a_record_removes_the_student(course):
    course.download(ada=90, bo=50)
    course.grade()
    course.folder.record_path("bo").unlink()
    course.download(ada=90)
    assert "`bo` had a grade, but is no longer listed" in course.grade()
    assert not course.folder.page("bo").exists()


def test_a_synchroniser_s_copy_of_a_record_is_not_a_second_student(course):
    course.download(ada=90)
    course.grade()
    record = course.folder.record_path("ada")
    shutil.copy(record, record.with_name("ada (conflicted copy).json"))
    assert len(list(entries(course.folder))) == 1


@pytest.mark.parametrize("name", ["staff/search-grader.json", "staff/records/ada.json"])
def test_a_newer_format_is_not_taken_for_damage(course, name):
    course.download(ada=90)
    course.grade()
    (course.out / name).write_text('{"format": 2}')
    before = course.snapshot()
    with pytest.raises(InputError, match="newer search-grader"):
        course.grade()
    assert course.snapshot() == before


def test_an_edited_grades_file_is_set_aside(course):
    course.download(ada=90)
    course.grade()
    (course.out / "grades.csv").write_text("an evening's work")
    assert "had been edited" in course.grade()
    (kept,) = course.out.glob("grades-edited-*.csv")
    assert kept.read_text() == "an evening's work"


def test_the_seed_is_kept_apart_and_an_earlier_one_is_not_lost(course):
    course.download(ada=90)
    course.grade()
    drawn = course.jobs["ada"].seed
    holders = [name for name, content in course.snapshot().items() if drawn.encode() in content]
    assert holders == ["staff/seed.txt"]
    assert "not the last run's" in course.grade(seed="chosen")
    assert (course.folder.staff / "earlier-seeds.txt").read_text() == drawn + "\n"


def test_names_stay_text_in_the_spreadsheet_and_the_terminal(course):
    course.download(ada=90, bo="missing")
    summary = course.grade(details={"ada": {"name": "=1+1"}, "bo": {"name": "\x1b[2J李"}})
    with open(course.out / "grades.csv", encoding="utf-8-sig", newline="") as file:
        ada, bo = csv.DictReader(file)
    assert (ada["name"], ada["score"], ada["minimax"]) == ("'=1+1", "90", "90")
    assert (bo["status"], bo["score"], bo["attention"].count("planted")) == ("missing", "", 1)
    assert "\\x1b[2J李" in summary
    assert "\x1b" not in summary


def test_every_id_has_a_file_name_of_its_own():
    ids = ["ada", "Ada", "ADA", "../ada", "a/da", "con", "", ".", "é", "e\u0301", "x" * 300]
    stems = [file_stem(each) for each in ids]
    assert len({stem.casefold() for stem in stems}) == len(ids)
    assert all(Path(stem).name == stem and len(stem) < 100 and stem != "con" for stem in stems)
