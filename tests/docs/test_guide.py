"""Every example of docs/handouts.md, taken from the page itself."""

import re
from pathlib import Path

import pytest

from grader.assignment.settings import read_toml
from tests.support import ROOT, assignment_of, grade_files, run_grader, run_snippet, write_files

GUIDE = (ROOT / "docs" / "handouts.md").read_text(encoding="utf-8")
EXAMPLES = {
    section.partition("\n")[0]: dict(re.findall(r"```(toml|python)\n(.*?)```", section, re.DOTALL))
    for section in GUIDE.split("\n### ")[1:]
}
SOLUTIONS = read_toml(Path(__file__).with_name("solutions.toml"))
WRONG = [(heading, *each) for heading, work in SOLUTIONS.items() for each in work["wrong"]]


def example(heading, folder):
    blocks = EXAMPLES[heading]
    adapter = {"adapter.py": blocks["python"]} if "python" in blocks else {}
    return assignment_of(folder / "hw", blocks["toml"], adapter)


def test_each_example_is_short_linked_and_has_solutions():
    assert EXAMPLES.keys() == SOLUTIONS.keys()
    for heading, blocks in EXAMPLES.items():
        assert len([line for line in "".join(blocks.values()).splitlines() if line]) <= 20
        assert f"(#{heading.lower().replace(',', '').replace(' ', '-')})" in GUIDE


@pytest.mark.parametrize("heading", EXAMPLES)
def test_a_right_solution_earns_everything(heading, tmp_path):
    result = grade_files(example(heading, tmp_path), {"hw.py": SOLUTIONS[heading]["right"]})
    assert (result.score, result.concerns) == (result.max_score, ())


@pytest.mark.slow
@pytest.mark.parametrize(("heading", "mistake", "old", "new"), WRONG)
def test_a_wrong_one_is_named_and_its_snippet_tells_it_from_a_right_one(
    heading, mistake, old, new, tmp_path
):
    assignment, right = example(heading, tmp_path), SOLUTIONS[heading]["right"]
    wrong = {"hw.py": right.replace(old, new)}
    result = grade_files(assignment, wrong)
    (task,) = result.tasks
    assert task.score < task.max_score and not result.staff.faults
    assert task.diagnosis == (mistake or None)
    assert task.finding.picture or heading == "Known answers"
    shown = run_snippet(task.finding.snippet, assignment, wrong, tmp_path / "wrong")
    if "\nassert " in task.finding.snippet:
        assert shown.stderr.splitlines()[-1].startswith("AssertionError")
    else:
        assert heading == "Known answers" and shown.stdout and not shown.stderr
    if heading != "Local search":  # A right one may give up there too.
        fixed = run_snippet(task.finding.snippet, assignment, {"hw.py": right}, tmp_path / "right")
        assert fixed.stderr == ""


@pytest.mark.slow
@pytest.mark.parametrize("heading", EXAMPLES)
def test_verify_passes_with_the_solution(heading, tmp_path):
    write_files(tmp_path, {"mine.py": SOLUTIONS[heading]["right"]})
    folder = example(heading, tmp_path).folder
    done = run_grader("verify", folder, "--seed", "guide", "--solution", tmp_path / "mine.py")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "your solution earns every point in the sandbox" in done.stdout
