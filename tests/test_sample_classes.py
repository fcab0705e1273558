"""Every sample student gets the outcome that is written beside their class."""

import pytest
import tomli

from grader.core.results import Student
from grader.grading.runner import grade
from grader.pages.page import render_page
from grader.submission.reading import read_submission
from tests.pages.agreement import disagreements_in
from tests.support import ROOT, snippet_complaint, suite_of

SUBMISSIONS = ROOT / "submissions"
SUFFIX = ".expected.toml"
CLASSES = {
    path.name.removesuffix(SUFFIX): tomli.loads(path.read_text(encoding="utf-8"))
    for path in sorted(SUBMISSIONS.glob(f"*{SUFFIX}"))
}
STUDENTS = [
    pytest.param(name, student, marks=[] if name == "game-search" else pytest.mark.slow)
    for name in CLASSES
    for student in CLASSES[name]
]


def folders_in(path):
    return {child.name for child in path.iterdir() if child.is_dir()}


def test_every_class_has_expected_outcomes():
    assert folders_in(SUBMISSIONS) == set(CLASSES)


@pytest.mark.parametrize("assignment", CLASSES)
def test_folders_and_tables_correspond(assignment):
    assert folders_in(SUBMISSIONS / assignment) == set(CLASSES[assignment])
    for student, table in CLASSES[assignment].items():
        assert set(table) - {"diagnoses"} == {"about", "loses"}, student
        assert set(table.get("diagnoses", {})) <= set(table["loses"]), student


@pytest.mark.parametrize(("assignment", "student"), STUDENTS)
def test_student_gets_the_expected_outcome(assignment, student, tmp_path):
    expected, suite = CLASSES[assignment][student], suite_of(assignment)
    files = read_submission(SUBMISSIONS / assignment / student)
    result = grade(suite, files)

    assert result.status == "graded", result.reason
    assert disagreements_in(result) == []
    losing = {task.name for task in result.tasks if task.score < task.max_score}
    assert losing == set(expected["loses"])
    named = {task.name: task.diagnosis for task in result.tasks if task.diagnosis}
    assert set(named) <= losing
    for task, diagnosis in expected.get("diagnoses", {}).items():
        assert named.get(task) == diagnosis
    findings = [fault.finding for task in result.tasks for fault in task.faults]
    assert findings or "diagnoses" not in expected
    assert result.staff.faults == ()
    for finding in filter(_is_quick_to_repeat, findings):
        assert snippet_complaint(finding, assignment, files, tmp_path) == ""
    assert len(render_page(suite.about, Student(student), result).encode()) < 200_000


def _is_quick_to_repeat(finding):
    """test_overruns.py runs the snippets that break a limit."""
    return finding.snippet and not finding.limit_advice
