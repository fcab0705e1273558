"""What must hold for every bundled assignment."""

import subprocess
import sys

import pytest

from grader.assignment.handout import render_handout
from grader.assignment.loading import bundled_names, load_assignment
from grader.assignment.toml import read_toml
from grader.intake.reading import read_submission
from grader.runner import grade
from grader.verification import verify
from tests.support import ROOT, suite_of

pytestmark = pytest.mark.parametrize("name", bundled_names())


def test_verify_passes(name):
    rows = list(verify(load_assignment(name), "test"))
    assert {row.right for row in rows} == {True, False}
    assert [(row.hidden.name, row.name, row.problem) for row in rows if row.problem] == []


def test_the_handout_states_todays_rules(name):
    assignment = load_assignment(name)
    written = (assignment.folder / "handout.md").read_text(encoding="utf-8")
    assert written == render_handout(assignment), "run `grader handout NAME --out` on it"


def test_the_starter_earns_under_five_percent(name):
    result = grade(suite_of(name), load_assignment(name).starter)
    assert result.score < 0.05 * result.max_score


def test_every_snippet_that_a_sample_student_gets_really_fails(name, tmp_path):
    suite, failures = suite_of(name), []
    for student, outcome in read_toml(ROOT / f"submissions/{name}.expected.toml").items():
        if not outcome.get("diagnoses"):
            continue
        files = read_submission(ROOT / "submissions" / name / student)
        (folder := tmp_path / student).mkdir()
        for file, content in {**suite.provided, **files}.items():
            (folder / file).write_bytes(content)
        for finding in filter(None, (task.finding for task in grade(suite, files).tasks)):
            command = [sys.executable, "-B", "-c", finding.snippet]
            ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, input="")
            failures.append(
                (
                    student,
                    ran.returncode == 1
                    and ("Traceback" if finding.error else "AssertionError") in ran.stderr,
                )
            )
    assert failures and [student for student, failed in failures if not failed] == []
