"""A desk database of version 1 opens with every grade unchanged.

desk-1/ is an invented class that the release at commit 2cfa200 graded and marked. Each student is
named for what was decided about them. Its pages are left out. Never regenerate it.
"""

import json
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from grader.course.publishing import entries
from grader.course.store.folder import OutputFolder
from tests.desk.conftest import Staff
from tests.lms.commands import run
from tests.support import UNCONFINED

STORED = Path(__file__).parent / "desk-1"
RESULTS = json.loads((STORED / "out/results.json").read_text())["submissions"]
GRADES = {each["id"]: each["score"] for each in RESULTS}


@pytest.fixture
def course(tmp_path):
    path = shutil.copytree(STORED, tmp_path / "course")
    return SimpleNamespace(path=path, out=path / "out")


def grades(course):
    return {entry.student.id: entry.score for entry in entries(OutputFolder(course.out))}


def regrade(course):
    inputs = course.path / "hw", course.path / "class"
    assert run("grade", *inputs, "--out", course.out, "--jobs", 1, *UNCONFINED).status == 0


def test_every_grade_mark_and_comment_is_as_it_was(course):
    assert grades(course) == GRADES == grades(course)
    for entry, stored in zip(entries(OutputFolder(course.out)), RESULTS, strict=True):
        marks = {question: mark.score for question, mark in entry.marking.marks.items()}
        assert marks == {question: mark["score"] for question, mark in stored["marks"].items()}
        assert [c.text for c in entry.marking.comments] == [c["text"] for c in stored["comments"]]


def test_a_read_only_folder_is_read_and_left_as_it_is(course, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    assert grades(course) == GRADES
    database = "out/staff/desk.sqlite3"
    assert (course.path / database).read_bytes() == (STORED / database).read_bytes()


def test_the_desk_opens_it_and_points_at_what_looks_outdated(course):
    sam = Staff(course, "Sam")
    queue = sam.open("/")
    for note in ("given for an absence?", "marked before the files", "from -5 to 15"):
        assert note in queue
    for page in (*GRADES, "/rubric", "/history"):
        sam.open(page)
    assert "Comment on line 2</span>" in sam.get("102").text
    assert "in an earlier upload, which read def solve(n):" in sam.open("104")
    sam.undo(1)
    assert grades(course) == GRADES | {"101": None}


def test_a_regrade_holds_back_only_the_late_work_that_nobody_settled(course):
    regrade(course)
    assert grades(course) == GRADES | {"110": None}


def test_its_decisions_rest_on_the_work_as_it_was_at_the_upgrade(course):
    download = course.path / "class"
    right = next(download.glob("*_101_*.py")).read_text()
    (download / "absent_106_92000_q.py").write_text(right)
    (download / "adds_101_92001_answers-1.txt").write_text("New")
    (download / "filed_113_92002_answers-1.txt").write_text("New")
    (download / "takes_102_92003_q-1.py").write_text(f"{right}# Again\n")
    (download / "timed_LATE_111_92004_q-1.py").write_text(f"{right}# Again\n")
    regrade(course)
    assert grades(course) == GRADES | dict.fromkeys(["101", "106", "110", "111", "113"])


def test_its_loss_is_noticed_though_it_never_had_a_backup(course):
    (course.out / "staff/desk.sqlite3").unlink()
    assert "is missing" in run("show", course.out, "101").err


def test_saving_an_old_record_does_not_store_the_history_that_was_inferred(tmp_path):
    folder = OutputFolder(shutil.copytree(STORED / "out", tmp_path / "out"))
    record = folder.record("101")
    assert len(record.history) == 1
    folder.save(record)
    assert json.loads(folder.record_path("101").read_text(encoding="utf-8"))["history"] == []
    assert folder.record("101") == record
