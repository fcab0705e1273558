"""What must hold for every bundled assignment."""

from dataclasses import replace

import pytest

from grader.assignment.building import build_suite
from grader.assignment.handout import render_handout
from grader.assignment.loading import bundled_names, load_assignment
from grader.assignment.settings import read_toml
from grader.core.tasks import Script
from grader.grading.runner import grade
from grader.grading.verification import check_solutions
from grader.submission.reading import read_submission
from tests.support import ROOT, suite_of, verified

pytestmark = pytest.mark.parametrize("name", bundled_names())


@pytest.mark.slow
def test_verify_passes(name):
    rows = list(verified(load_assignment(name)))
    assert {row.right for row in rows} == {True, False}
    assert [(row.hidden.name, row.name, row.problem) for row in rows if row.problem] == []


def test_the_handout_states_todays_rules(name):
    assignment = load_assignment(name)
    written = (assignment.folder / "handout.md").read_text(encoding="utf-8")
    assert written == render_handout(assignment), "run `grader handout NAME --out` on it"


@pytest.mark.slow
def test_the_starter_earns_under_five_percent(name):
    result = grade(suite_of(name), load_assignment(name).starter)
    assert result.score < 0.05 * result.max_score


@pytest.mark.slow
def test_the_graders_own_solution_passes_in_the_sandbox(name):
    checks = check_solutions(load_assignment(name).kinds(), suite_of(name))
    assert [each for each in checks if each.problem] == []


@pytest.mark.slow
def test_an_adapter_that_changes_nothing_changes_no_diagnosis(name):
    script = Script("adapter.py", "def call(function, *given):\n    return function(*given)\n")
    plain = load_assignment(name)
    outcomes = read_toml(ROOT / f"submissions/{name}.expected.toml").items()
    student, named = next((who, each["diagnoses"]) for who, each in outcomes if "diagnoses" in each)
    task_name, mistake = next(iter(named.items()))
    tasks = [
        (k, replace(t, adapter=t.adapter or script)) for k, t in plain.tasks if t.name == task_name
    ]
    suite = build_suite(replace(plain, tasks=tuple(tasks)), "test")
    (task,) = grade(suite, read_submission(ROOT / "submissions" / name / student)).tasks
    assert task.diagnosis == mistake
    assert "adapted(" in task.finding.snippet or plain.tasks[0][0] == "custom"
