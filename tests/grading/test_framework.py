"""The course's framework wins over a student's copy, in every kind of task."""

import pytest

from grader.core.errors import InputError
from tests.support import assignment_of, grade_files

TASK = """\
[[tasks]]
name = "solve"
kind = "queens"
file = "q.py"
fixed = false
sizes = [4, 5]
points = { board = 10 }
"""
SAFE = """\
def safe(p):
    return len({c + r for r, c in enumerate(p)}) == len(p) == len({c - r for r, c in enumerate(p)})
"""
STARTER = {"starter/rules.py": SAFE}
SOLVE = """\
from itertools import permutations
import rules
def solve(n): return next((list(p) for p in permutations(range(n)) if rules.{}(p)), None)
"""
ADDED = {"q.py": SOLVE.format("fine"), "rules.py": SAFE + "fine = safe\n"}


def test_a_loss_that_comes_of_it_is_flagged(tmp_path):
    result = grade_files(assignment_of(tmp_path, TASK, STARTER), ADDED)
    assert result.score == 0
    assert [note.text for note in result.notes] == [
        "Your code was run with the course's own `rules.py`, not yours."
    ]
    assert (
        "`rules.py` replaced" in result.concerns[0].cause
        and "earns 10" in result.concerns[0].detail
    )


def test_a_loss_that_does_not_is_not(tmp_path):
    files = ADDED | {"q.py": "def solve(n): return list(range(n))"}
    result = grade_files(assignment_of(tmp_path, TASK, STARTER), files)
    assert (result.score, result.concerns, len(result.notes)) == (0, (), 1)


def test_a_broken_copy_costs_nothing_and_an_unchanged_one_is_not_mentioned(tmp_path):
    assignment = assignment_of(tmp_path, TASK, STARTER)
    files = {"q.py": SOLVE.format("safe"), "rules.py": SAFE + "\r\n"}
    assert grade_files(assignment, files | {"rules.py": "safe = bool"}).score == 10
    assert grade_files(assignment, files).notes == ()


@pytest.mark.parametrize(
    ("keys", "score"),
    [
        ('editable = ["rules.py"]', 10),
        ('editable = ["*"]', 10),
        ('editable = ["*"]\nlocked = ["rules.py"]', 0),
    ],
)
def test_an_editable_file_is_the_students(keys, score, tmp_path):
    assert grade_files(assignment_of(tmp_path, f"{keys}\n{TASK}", STARTER), ADDED).score == score


def test_an_editable_file_must_exist(tmp_path):
    with pytest.raises(InputError, match=r"`editable` names 'rule.py'.*rules.py"):
        assignment_of(tmp_path, f'editable = ["rule.py"]\n{TASK}', STARTER)


def test_a_file_in_a_folder_is_graded_however_it_is_handed_in(tmp_path):
    assignment = assignment_of(tmp_path, TASK.replace("q.py", "src/q.py"), STARTER)
    for path in ("src/q.py", "work/src/q.py", "q.py"):
        assert grade_files(assignment, {path: SOLVE.format("safe")}).score == 10
    wrong = grade_files(assignment, {"src/q.py": "def solve(n): return [0] * n"})
    assert "from src.q import solve" in wrong.tasks[0].finding.snippet


def test_a_large_starter_leaves_room_for_the_students_files(tmp_path):
    layouts = {f"starter/z_layouts/{number}.txt": "" for number in range(450)}
    assignment = assignment_of(tmp_path, TASK, STARTER | layouts)
    source = "import os\nassert len(os.listdir('z_layouts')) == 450\n" + SOLVE.format("safe")
    result = grade_files(assignment, {"q.py": source})
    assert (result.score, result.notes) == (10, ())
