"""What the release at commit 35703b4 made or offered still works.

format-1/ was written by that commit, with `grader grade hw class --out out --seed format-1`.
late-1/ is a folder of the same format with a late policy. Never regenerate either.
"""

import csv
import json
import shutil
from pathlib import Path

import pytest

import grader.custom
from grader.assignment.loading import load_assignment
from grader.cli import main
from grader.course.publishing import entries, publish
from grader.course.store.folder import OutputFolder
from grader.lms.canvas.push import reference_to
from tests.lms.commands import run
from tests.support import run_grader

STORED = Path(__file__).parent / "format-1"
LATE = Path(__file__).parent / "late-1"
PUBLIC = json.loads((STORED / "public.json").read_text())


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "course"))
    return tmp_path / "course"


def results(folder):
    return json.loads((folder / "out/results.json").read_text())["submissions"]


def within(old, new):
    """Keys may be added within a format, and none may go or change."""
    if isinstance(old, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def test_it_is_shown(course):
    shown = run("show", "out", "bo").out
    for fact in ("30 / 50, adjusted from 35", "See me.", "alphabeta = minimax", "Largest first"):
        assert fact in shown
    assert "could not be drawn" not in shown and "Hidden cases that failed" in shown


def test_it_is_exported(course):
    (course / "book.csv").write_text(
        "Last Name,First Name,Username,Homework 3 [Total Pts: 50 Score] |77\n"
        "A,A,ada,\nB,B,bo,\nC,C,cy,\n"
    )
    options = "--to", "blackboard", "--gradebook", "book.csv", "--out", "up.csv"
    assert run("export", "out", *options).status == 0
    with (course / "up.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.reader(file))[1:]
    assert [(row[2], float(row[-1])) for row in rows] == [("ada", 50), ("bo", 30), ("cy", 33)]
    for form in ("junit", "gradescope", "sources"):
        assert run("export", "out", "--to", form, "--out", form).status == 0


def test_what_it_pushed_to_canvas_is_known_again(course):
    folder = OutputFolder(course / "out")
    references = [reference_to(folder.about(), e, 1, e.score / 2) for e in entries(folder)]
    assert sorted(references) == ["0341012675", "d0f332c8ca", "f111ae6b8c"]


def test_a_later_download_keeps_every_stored_result_whole(course):
    shutil.copytree(course / "class/ada", course / "late/dee")
    assert run_grader("grade", "hw", "late", "--out", "out", cwd=course).returncode == 0
    *kept, dee = results(course)
    stored = [each | {"attention": None} for each in results(STORED)]
    assert within(stored, [each | {"attention": None} for each in kept])
    assert dee["score"] == 50


def test_it_is_regraded_to_the_same_grades_and_names(course):
    def grades(folder):
        return [
            (s["score"], s["adjustment"], [(t["score"], t["diagnosis"]) for t in s["tasks"]])
            for s in results(folder)
        ]

    ran = run_grader("grade", "hw", "class", "--out", "out", cwd=course)
    assert (ran.returncode, "3 graded now" in ran.stdout) == (0, True)
    assert grades(course) == grades(STORED)
    assert (course / "out/staff/seed.txt").read_text() == "format-1\n"
    assert "from hw import ordered" in results(course)[1]["tasks"][1]["finding"]["snippet"]


def test_a_folder_with_a_late_policy_is_read_and_published_again(tmp_path):
    assignment = load_assignment(LATE / "assignment")
    assert (assignment.about.max_score, assignment.late.due) == (30, "2026-03-02T23:59:00-05:00")
    folder = OutputFolder(shutil.copytree(LATE / "out", tmp_path / "out"))
    expected = {"ada": 27, "bo": 12.5, "cy": None}
    found = {entry.student.id: entry for entry in entries(folder)}
    assert {name: entry.score for name, entry in found.items()} == expected
    assert [name for name in found if found[name].has_late_penalty] == ["ada"]
    assert found["bo"].result.tasks[0].finding.picture.painter == "tree"
    with folder.claim(assignment.about):
        publish(folder)
    results = json.loads((folder.path / "results.json").read_text())
    assert {each["id"]: each["score"] for each in results["submissions"]} == expected


@pytest.mark.parametrize("command", PUBLIC["commands"])
def test_every_command_has_its_flags(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    assert set(PUBLIC["commands"][command]) <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize("name", PUBLIC["custom"])
def test_every_custom_name_has_its_members(name):
    offered = getattr(grader.custom, name)
    members = {*dir(offered), *getattr(offered, "__dataclass_fields__", ())}
    assert set(PUBLIC["custom"][name]) <= members
