"""Real code, run in the sandbox under each convention, and the snippets that repeat failures."""

import subprocess
import sys

import pytest
import tomli

from grader.core.case import Outcome, Run
from grader.core.program import Program
from grader.diagnosis.shrinking import failure_of
from grader.diagnosis.snippets import snippet
from grader.domains.trees.shape import Tree
from grader.domains.trees.worlds.notation import from_notation
from grader.grading.runner import grade
from grader.sandbox.messages import Loaded
from grader.submission.reading import read_submission
from tests.domains.trees.solver import solver_for
from tests.domains.trees.tasks import TASKS, assignment_of, graded, suite_of
from tests.support import ROOT

KEEPS_BOUNDS = ("if low < best < high:", "if True:")
KEEPS_UNCUT = ("if low < best < high:", "if alpha < beta:")
NEVER_CUTS = ("if alpha >= beta:", "if False:")
KEEPS_TIES = ("if alpha >= beta:", "if alpha > beta:")
STARTS_AT_ZERO = ('(-INF if player == "MAX" else INF), None, 0', "0, None, 0")
COUNTS_MOVES = ("pruned += unit_count(game, child, depth - 1)", "pruned += 1")
LAST_TIE = ("value > best if", "value >= best if")
ONE_PLY_MORE = ("state, depth, alpha, beta, {}", "state, depth + 1, alpha, beta, {}")
WINDOW_KEPT = ("depth - 1, -INF, INF, table", "depth - 1, low, high, {}")
PLAIN_MEAN = ("game.probability(state, move) * value", "value / len(moves)")
BACKWARDS = ("    for move in moves:\n        child", "    for move in moves[::-1]:\n        child")
FORGETS_COUNT = ("return value, move, pruned", "return value, move")

BROKEN = [
    ("shared", KEEPS_BOUNDS, {"value", "move"}, "cache-bound-as-exact"),
    ("shared", KEEPS_UNCUT, {"value"}, "cache-bound-as-exact"),
    ("shared with a limit", KEEPS_BOUNDS, {"value", "move"}, "cache-bound-as-exact"),
    ("shared, move only", KEEPS_BOUNDS, {"move"}, "cache-bound-as-exact"),
    ("dice with cuts", NEVER_CUTS, {"pruning"}, "never-prunes"),
    ("dice with a limit", WINDOW_KEPT, {"value", "move"}, "prunes-chance-nodes"),
    ("dice, move only", PLAIN_MEAN, {"move"}, "ignores-probabilities"),
    ("nodes counted", COUNTS_MOVES, {"count"}, "count-wrong-unit"),
    ("leaves counted", COUNTS_MOVES, {"count"}, "count-wrong-unit"),
    ("nodes counted", NEVER_CUTS, {"pruning"}, "never-prunes"),
    ("branches counted", FORGETS_COUNT, {"count"}, None),
    ("list", STARTS_AT_ZERO, {"value", "move"}, "best-starts-at-zero"),
    ("list, move only", LAST_TIE, {"move"}, "tie-takes-pruned-move"),
    ("list with a count", NEVER_CUTS, {"count"}, "never-prunes"),
    ("list with a count", COUNTS_MOVES, {"count"}, "count-wrong-unit"),
    ("ties pruned", KEEPS_TIES, {"pruning"}, "no-cut-on-equality"),
    ("ties pruned", BACKWARDS, {"pruning"}, None),
    ("move first", ("move, value\n", "value, move\n"), {"value", "move"}, "wrong-return-shape"),
    ("value only", ONE_PLY_MORE, {"value", "pruning"}, "depth-off-by-one"),
    ("first move only", ("return move\n", "return value\n"), {"move", "pruning"}, "value-for-move"),
]
RIGHT_SAMPLES = {"chance": "amara", "aima-games": "keiko", "berkeley-multiagent": "sanjay"}


def run_beside_the_starter(name, files, snippet, folder):
    folder.mkdir()
    for file, content in {**assignment_of(name).starter, **files}.items():
        (folder / file).write_bytes(content)
    (folder / "try_it.py").write_text(snippet, encoding="utf-8")
    command = [sys.executable, "-B", "try_it.py"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def assert_repeats(name, finding, wrong, right, folder):
    folder.mkdir(exist_ok=True)
    failing = run_beside_the_starter(name, wrong, finding.snippet, folder / "wrong")
    passing = run_beside_the_starter(name, right, finding.snippet, folder / "right")
    assert passing.returncode == 0, finding.snippet + passing.stderr
    assert failing.returncode == 1, finding.snippet
    assert finding.error or "assert " in failing.stderr, failing.stderr
    assert finding.picture is not None


@pytest.mark.parametrize("name", TASKS)
def test_right_code_earns_everything(name):
    assert graded(name, solver_for(name)).score == 10


@pytest.mark.parametrize("name", ["list with a count", "nodes counted", "shared"])
def test_so_does_a_search_that_keeps_ties(name):
    assert graded(name, solver_for(name, KEEPS_TIES)).score == 10


@pytest.mark.parametrize(("name", "change", "lost", "diagnosis"), BROKEN)
@pytest.mark.slow
def test_a_mistake_costs_its_criteria_and_is_shown(name, change, lost, diagnosis, tmp_path):
    wrong, right = solver_for(name, change), solver_for(name)
    (task,) = graded(name, wrong).tasks

    assert {key for key, part in task.criteria.items() if part.score < part.max_score} == lost
    assert task.diagnosis == diagnosis
    assert (task.lesson is None) == (diagnosis is None)
    files = ({"mine.py": source.encode()} for source in (wrong, right))
    assert_repeats(name, task.finding, *files, tmp_path)


def wrong_samples():
    for name in RIGHT_SAMPLES:
        table = tomli.loads((ROOT / f"submissions/{name}.expected.toml").read_text("utf-8"))
        yield from ((name, student) for student in table if table[student]["loses"])


@pytest.mark.parametrize(("name", "student"), list(wrong_samples()))
@pytest.mark.slow
def test_every_sample_counterexample_repeats(name, student, tmp_path):
    wrong = read_submission(ROOT / "submissions" / name / student)
    right = read_submission(ROOT / "submissions" / name / RIGHT_SAMPLES[name])
    result = grade(suite_of(name), wrong)
    failed = [task for task in result.tasks if task.state == "run" and not task.passed]

    assert failed
    for task in failed:
        assert_repeats(name, task.finding, wrong, right, tmp_path / task.name)


@pytest.mark.parametrize("name", ["game-search", *RIGHT_SAMPLES])
def test_the_starter_is_not_attempted(name):
    result = grade(suite_of(name), assignment_of(name).starter)
    assert {task.state for task in result.tasks} == {"not attempted"}
    assert (result.score, result.notes) == (0, ())


def test_a_guessed_move_earns_nothing():
    guess = "def minmax_decision(state, game):\n    return game.actions(state)[0]\n"
    assert graded("aima-games", guess, explain=False).score == 0


def test_utility_estimates_where_there_is_no_eval_fn():
    name = "aima without eval_fn"
    by_utility = ("game.evaluate(state)", 'game.utility(state, "MAX")')
    assert graded(name, solver_for(name, by_utility)).score == 10


def test_a_lucky_answer_gets_a_snippet_that_checks_what_was_read(tmp_path):
    (kind,) = assignment_of("move first").kinds()
    case = kind.case(Tree(from_notation([2, 1])))
    run = Run(Outcome.RETURNED, ["A-B", 2], (1,))
    failure = failure_of(kind.judge().assess(case, run), "value")
    script = snippet(failure, [], Program({"mine.py": b""}), Loaded())
    lucky = 'def solve(state, game):\n    return "A-B", game.utility(game.result(state, "A-B"))\n'

    for source, status in ((lucky, 1), (solver_for("move first"), 0)):
        files, folder = {"mine.py": source.encode()}, tmp_path / str(status)
        assert run_beside_the_starter("move first", files, script, folder).returncode == status


def test_a_students_own_support_modules_are_not_imported():
    files = dict(read_submission(ROOT / "submissions/berkeley-multiagent/uma"))
    files |= dict.fromkeys(("util.py", "game.py", "pacman.py"), b"import graphicsDisplay\n")
    result = grade(suite_of("berkeley-multiagent"), files)
    (note,) = result.notes
    assert result.score == 100 and "course's own `game.py`, `pacman.py` and `util.py`" in note.text


@pytest.mark.parametrize("move", ["best", "best.name", "root.children.index(best)"])
def test_a_move_among_nodes_is_the_child_its_name_or_its_position(move):
    source = f"""\
import copy
def worth(node):
    return (max if node.is_max else min)(map(worth, node.children)) if node.children else node.value
def solve(root):
    root = copy.deepcopy(root)
    best = max(root.children, key=worth)
    return worth(best), {move}
"""
    assert graded("nodes", source).score == 10


def test_slicing_flat_leaves_reads_nothing():
    source = """\
def solve(leaves, alpha=-1e99, beta=1e99, sign=1):
    if len(leaves) == 1:
        return sign * leaves[-1]
    for half in leaves[: len(leaves) // 2], leaves[len(leaves) // 2 :]:
        alpha = max(alpha, -solve(half, -beta, -alpha, -sign))
        if alpha >= beta:
            break
    return alpha
"""
    assert graded("flat leaves", source).score == 10
    copies = source.replace("in leaves[", "in list(leaves)[")
    assert graded("flat leaves", copies, explain=False).score < 10
