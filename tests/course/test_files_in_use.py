"""Files that another program holds open, refused as Windows refuses them."""

import errno
import os
from pathlib import Path

import pytest

from grader.core import files
from grader.core.errors import InputError
from grader.course.publishing import catch_up


@pytest.fixture
def held(monkeypatch):
    paths = []

    def refusing(real):
        def step(*arguments, **named):
            if any(Path(each) in paths for each in arguments):
                raise PermissionError(errno.EACCES, "Access is denied", str(arguments[0]))
            return real(*arguments, **named)

        return step

    for owner, name in ((os, "replace"), (Path, "replace"), (Path, "unlink")):
        monkeypatch.setattr(owner, name, refusing(getattr(owner, name)))
    monkeypatch.setattr(files, "_PAUSES_SECONDS", (0, 0))
    return paths


@pytest.mark.parametrize(
    "name", ["grades.csv", "results.json", "index.html", "feedback/bo.html", "staff/moved.txt"]
)
def test_a_report_in_use_keeps_back_nothing_else(course, held, name):
    for score in (40, 50):
        course.download(ada=90, bo=score)
        course.grade()
    before = course.snapshot()
    held.append(course.out / name)
    course.download(ada=90, bo=70)
    assert "bo: 50 -> 70" in course.grade()
    assert f"{held[0]} is out of date" in course.outcome.staleness
    assert course.entries["bo"].score == 70
    during = course.snapshot()
    reports = {"grades.csv", "results.json", "index.html", "feedback/bo.html", "staff/moved.txt"}
    assert {each for each in reports if during[each] == before[each]} == {name}

    held.clear()
    course.grade()
    assert (course.jobs, course.outcome.staleness) == ({}, "")
    assert course.snapshot()[name] != before[name] and not list(course.out.glob("grades-*"))


def test_a_file_in_use_that_would_not_change_is_no_error(course, held):
    course.download(ada=90)
    course.grade()
    held += [course.out / "grades.csv", course.out / "index.html"]
    course.grade()
    assert (course.outcome.staleness, list(course.out.glob(".*.partial"))) == ("", [])


def test_what_was_typed_into_the_open_grades_is_kept(course, held):
    course.download(ada=90)
    course.grade()
    (grades := course.out / "grades.csv").write_text("my notes")
    held.append(grades)
    course.grade()
    assert "grades.csv" in course.outcome.staleness and grades.read_text() == "my notes"
    held.clear()
    course.grade()
    assert [path.read_text() for path in course.out.glob("grades-edited-*")] == ["my notes"]


def test_an_old_page_is_never_sent_out(course, held):
    course.download(ada=90)
    course.grade()
    held += [course.out / "grades.csv", course.out / "feedback/ada.html"]
    course.download(ada=95)
    course.grade()
    with pytest.raises(InputError, match=r"ada\.html"):
        catch_up(course.folder)
    held.pop()
    assert "grades.csv is out of date" in catch_up(course.folder)[0]
    held.pop()
    assert catch_up(course.folder) == [] and b",95," in course.snapshot()["grades.csv"]


def test_the_page_of_a_student_who_left_is_removed_once_it_can_be(course, held):
    course.download(ada=90, bo=50)
    course.grade()
    course.download(ada=90)
    course.folder.record_path("bo").unlink()
    held.append(page := course.folder.page("bo"))
    course.grade()
    assert "bo.html" in course.outcome.staleness
    held.clear()
    course.grade()
    assert not page.exists()


def test_any_other_file_is_named_and_left_whole(tmp_path, held):
    (path := tmp_path / "upload.csv").write_text("old")
    held.append(path)
    with pytest.raises(files.InUse) as refusal:
        files.write_atomically(path, "new")
    assert files.describe_os_error(refusal.value) == f"{path}: {files.IN_USE}"
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_file_that_is_held_for_a_moment_is_waited_for(tmp_path, held, monkeypatch):
    held.append(path := tmp_path / "record.json")
    monkeypatch.setattr(files.time, "sleep", lambda seconds: held.clear())
    files.write_atomically(path, "new")
    assert path.read_text() == "new"
