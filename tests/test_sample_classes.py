"""Every sample student gets the outcome that is written beside their class."""

import pytest
import tomli

from grader.grading.runner import grade
from grader.submission.reading import read_submission
from tests.pages.agreement import disagreements_in
from tests.support import ROOT, snippet_fails, suite_of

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
    if "diagnoses" in expected:
        findings = [task.finding for task in result.tasks if task.finding]
        assert findings
        scripts = suite.tasks[0].judge.convention.scripts
        beside = {
            **suite.provided,
            **{name: text.encode() for name, text in scripts.items()},
            **files,
        }
        assert all(snippet_fails(each, beside, tmp_path) for each in findings)
