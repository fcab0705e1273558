"""Adapters and `Class.method`, and whose fault an exception is."""

import pytest

from grader.assignment.building import build_suite
from grader.contract.diagnostics import BehaviourTable
from grader.core.errors import InputError
from grader.core.faults import fault_log
from grader.kit.frozen import Freezer, KitData
from tests.support import assignment_of, grade_files, run_snippet

TOML = """\
[[tasks]]
name = "player"
kind = "tree"
file = "hw.py"
returns = ["value"]
cases = 40
points = { value = 10 }
"""
ADAPTED = TOML + 'function = "Player"\nadapter = "adapter.py"\n'
ADAPTER = "def call(function, game, state):\n    return function(game).search(state)[0]\n"
RIGHT = """\
class Player:
    def __init__(self, game):
        self.game = game

    def search(self, state):
        if self.game.is_terminal(state):
            return self.game.utility(state), None
        values = [self.search(self.game.result(state, m))[0] for m in self.game.actions(state)]
        return (max if self.game.to_move(state) == "MAX" else min)(values), None
"""
WRONG = {"hw.py": RIGHT.replace("else min", "else max")}


def graded(folder, source=RIGHT, adapter=ADAPTER, **files):
    course = {f"{name}/hw.py": text for name, text in files.items()}
    assignment = assignment_of(folder, ADAPTED, {"adapter.py": adapter, **course})
    return grade_files(assignment, {"hw.py": source})


@pytest.mark.parametrize(
    ("adapter", "line"),
    [
        ("import nowhere\n" + ADAPTER, 1),
        (ADAPTER.replace("function(game)", "function(game.borad)"), 2),
        (ADAPTER.replace("function(game)", "function(game.result(state, 'x'))"), 2),
        (ADAPTER.replace("[0]", "[frist]"), 2),
        (ADAPTER.replace("game, state):", "game):"), 0),
    ],
)
def test_an_adapters_own_fault_is_no_zero(adapter, line, tmp_path):
    result = graded(tmp_path, adapter=adapter)
    assert (result.status, result.score) == ("error", None)
    assert ("adapter.py" + f", line {line}" * bool(line)) in result.reason
    assert "Error" in fault_log(result)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("self, game):", "self, game, depth):", "could not be called as the handout says"),
        ("def search", "def find", "could not be used"),
        ("(values), None", "(values)", "could not be used"),
        ("actions(state)", "actions()", "raised an exception"),
    ],
)
def test_code_that_does_not_fit_the_handout_is_graded(old, new, words, tmp_path):
    result = graded(tmp_path, RIGHT.replace(old, new), solution=RIGHT)
    assert result.status == "graded" and result.score < 5
    assert words in result.tasks[0].finding.problem and result.concerns


def test_a_failure_that_the_courses_own_code_meets_too_is_no_zero(tmp_path):
    misindexed, miscalled = ADAPTER.replace("[0]", "[2]"), ADAPTER.replace("n(game)", "n()")
    assert "solution too" in graded(tmp_path / "a", adapter=misindexed, solution=RIGHT).reason
    assert "starter too" in graded(tmp_path / "b", adapter=miscalled, starter=RIGHT).reason


@pytest.mark.parametrize(
    ("adapter", "words"),
    [(None, "needs adapter.py"), ("def cal(): ...", "must define `call"), ("x = (", "line 1")],
)
def test_an_unusable_adapter_is_refused(adapter, words, tmp_path):
    with pytest.raises(InputError, match=words):
        assignment_of(tmp_path, ADAPTED, adapter and {"adapter.py": adapter})


@pytest.mark.parametrize(
    "opening",
    [
        "from game import Game as Theirs\nclass Game: ...\n",
        "from __future__ import annotations\nfrom hw import *\n",
        'if __name__ == "__main__":\n    raise SystemExit(3)\n',
    ],
)
def test_the_snippet_runs_beside_a_game_module_of_the_courses_own(opening, tmp_path):
    files = {"adapter.py": opening + ADAPTER, "starter/game.py": "class Game: ...\n"}
    assignment = assignment_of(tmp_path / "hw", ADAPTED, files)
    (task,) = grade_files(assignment, WRONG).tasks
    assert task.diagnosis == "always-maximise"
    shown = run_snippet(task.finding.snippet, assignment, WRONG, tmp_path / "kit")
    assert shown.stderr.endswith("AssertionError\n")


def test_the_solution_reaches_no_kit(tmp_path):
    files = {"adapter.py": ADAPTER, "solution/hw.py": RIGHT}
    data = KitData(build_suite(assignment_of(tmp_path, ADAPTED, files)))
    frozen = b"".join(Freezer().kit_files(data, [BehaviourTable(())]).values())
    assert ADAPTER.encode() in frozen and b"class Player" not in frozen


METHOD = """\
class Solver:
    calls = 0

    def search(self, game, state):
        self.calls += 1
        assert self.calls == 1 or state is not game.start
        if game.is_terminal(state):
            return game.utility(state)
        values = [self.search(game, game.result(state, move)) for move in game.actions(state)]
        return max(values) if game.to_move(state) == "MAX" else min(values)
"""


@pytest.mark.parametrize("spelling", [("", ""), ("search", "Search"), ("Solver", "solver")])
def test_a_method_gets_a_new_instance_for_each_case_and_may_be_respelled(spelling, tmp_path):
    assignment = assignment_of(tmp_path / "hw", TOML + 'function = "Solver.search"\n')
    source = METHOD.replace(*spelling)
    result = grade_files(assignment, {"hw.py": source})
    assert result.score == 10 and bool(result.notes) == bool(spelling[0])
    wrong = {"hw.py": source.replace("else min", "else max")}
    snippet = grade_files(assignment, wrong).tasks[0].finding.snippet
    assert run_snippet(snippet, assignment, wrong, tmp_path).stderr.endswith("AssertionError\n")


def test_an_adapter_that_spoils_the_solutions_answer_is_no_zero(tmp_path):
    result = graded(tmp_path, adapter=ADAPTER.replace("return ", "return -"), solution=RIGHT)
    assert (result.status, result.score) == ("error", None) and "solution too" in result.reason


def test_an_adapter_imports_its_neighbours_and_takes_options(tmp_path):
    files = {
        "adapter.py": "from common import part\ndef call(function, game, state, at):\n"
        "    return part(function(game).search(state), at)\n",
        "common.py": "import hw\ndef part(answer, at):\n    return answer[at]\n",
        "hw.py": "# The instructor's own.\n" + RIGHT,
    }
    assignment = assignment_of(tmp_path / "a", ADAPTED + "options = { at = 0 }\n", files)
    assert grade_files(assignment, {"hw.py": RIGHT}).score == 10
    assert assignment.tasks[0][1].adapter.files.keys() == {"adapter.py", "common.py"}
    snippet = grade_files(assignment, WRONG).tasks[0].finding.snippet
    assert run_snippet(snippet, assignment, WRONG, tmp_path / "kit").stderr.endswith(
        "AssertionError\n"
    )
    other = assignment_of(tmp_path / "b", ADAPTED + "options = { at = 1 }\n", files)
    assert other.digest() != assignment.digest()
    with pytest.raises(InputError, match="takes no `art`"):
        assignment_of(tmp_path / "c", ADAPTED + "options = { art = 0 }\n", files)
