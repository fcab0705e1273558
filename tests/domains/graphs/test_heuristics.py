import json
from itertools import pairwise
from random import Random

import pytest

from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.core.errors import InputError
from grader.domains.graphs.puzzle import best_path
from grader.kit.frozen import KitData
from grader.lms import hosted
from reference import eight_puzzle
from tests.support import (
    ROOT,
    assignment_of,
    grade_files,
    run_grader,
    run_snippet,
    suite_of,
    write_files,
)

TOML = """\
[[tasks]]
name = "h"
kind = "puzzle"
file = "hw.py"
points = { admissible = 3, consistent = 3, strength = 6 }
"""
KNOWN = (ROOT / "submissions/eight-puzzle/ayla/heuristics.py").read_text(encoding="utf-8")
MIDDLING = next(board for board, cost in eight_puzzle.true_costs().items() if cost == 19)


@pytest.fixture(scope="module")
def puzzle(tmp_path_factory):
    return assignment_of(tmp_path_factory.mktemp("puzzle"), TOML + "limits = { cpu_seconds = 10 }")


def estimating(expression):
    return {"hw.py": f"{KNOWN}\ndef h(board):\n    return {expression}\n"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("expression", "score", "words"),
    [
        ("0", 0, "trivial"),
        ("board != GOAL", 0, "trivial"),
        ("5", 0, "overestimates"),
        ("str(board[0])", 0, "a number"),
        ("float('nan')", 0, "a number"),
        ("-manhattan(board)", 0, "below zero"),
        ("misplaced(board)", 6, "too weak"),
        ("manhattan(board) * 0.999999", 8, "too weak"),
        (f"0 if board == {MIDDLING} else manhattan(board)", 7, "not consistent"),
        (f"20 if board == {MIDDLING} else manhattan(board)", 0, "overestimates"),
        (f"manhattan(board) // (board != {MIDDLING})", 0, "raised"),
    ],
)
def test_one_board_in_181440_is_enough(puzzle, expression, score, words, tmp_path):
    files = estimating(expression)
    (task,) = grade_files(puzzle, files).tasks
    assert task.score == score and words in task.finding.problem
    if str(MIDDLING) in expression:
        boards = task.counterexample["boards"]
        assert list(MIDDLING) in boards and len(boards) <= 2
    if words != "too weak":
        assert run_snippet(task.finding.snippet, puzzle, files, tmp_path).returncode == 1


@pytest.mark.slow
@pytest.mark.parametrize("number", ["fractions.Fraction", "decimal.Decimal"])
def test_long_fractions_of_any_type_are_numbers(puzzle, number):
    files = estimating("NUMBERS[manhattan(board)]")
    files["hw.py"] += (
        "import decimal, fractions\n"
        f"NUMBERS = [{number}(n * 999_999) / 1_000_003 for n in range(32)]\n"
    )
    assert grade_files(puzzle, files).score == 8


# It takes 100 microseconds a board on any machine. In `HURRIED` that is three times too slow for
# all of the boards, and over three times as fast as the sample needs.
SLOW = """
import time

def slow(board):
    until = time.perf_counter() + 0.0001
    estimate = manhattan(board)
    while time.perf_counter() < until:
        pass
    return estimate
"""
ADMISSIBLE = TOML.replace("admissible = 3, consistent = 3, strength = 6", "admissible = 12")
HURRIED = ADMISSIBLE + "limits = { cpu_seconds = 1 }"


def slowly(expression="slow(board)"):
    return {"hw.py": estimating(expression)["hw.py"] + SLOW}


@pytest.mark.slow
def test_a_heuristic_too_slow_for_every_board_waits_for_staff(tmp_path):
    write_files(tmp_path, {"hw/assignment.toml": HURRIED, "class/ada/hw.py": slowly()["hw.py"]})
    run_grader("grade", "hw", "class", "--out", "out", cwd=tmp_path)
    (entry,) = json.loads((tmp_path / "out/results.json").read_text())["submissions"]
    assert (entry["score"], entry["pending"], entry["tasks"][0]["score"]) == (None, ["doubt"], 12)
    assert "too slow to be tried on every board" in entry["attention"][0]


@pytest.mark.slow
def test_a_slow_heuristic_that_is_seen_to_overestimate_needs_no_staff(tmp_path):
    hardest = max(costs := eight_puzzle.true_costs(), key=costs.get)
    files = slowly(f"slow(board) + 32 * (board == {hardest})")
    result = grade_files(assignment_of(tmp_path, HURRIED), files)
    assert (result.score, result.concerns) == (0, ())


@pytest.mark.slow
def test_the_submissions_deadline_fails_no_slow_heuristic(tmp_path):
    assignment = assignment_of(tmp_path, "[limits]\nsubmission_seconds = 3\n" + ADMISSIBLE)
    result = grade_files(assignment, slowly())
    assert (result.score, [each.holds for each in result.concerns]) == (12, [True])


@pytest.mark.slow
def test_a_platform_posts_no_score_that_waits_for_staff(tmp_path, monkeypatch):
    suite = build_suite(assignment_of(tmp_path / "hw", HURRIED), "test")
    monkeypatch.setattr(hosted, "hidden_suite", lambda data, root: suite)
    folder = write_files(tmp_path / "work", slowly())
    result = hosted.grade_hidden(KitData(suite), folder, root=tmp_path)
    assert (result.status, result.score) == ("error", None) and "too slow" in result.reason


def test_every_board_and_every_move_is_judged():
    boards, moves = set(), set()
    part = suite_of("eight-puzzle").tasks[-1]
    for case in part.cases:
        asked, space = part.judge.convention.states(case.visible), case.expected
        boards.update(asked)
        moves.update(
            (asked[a], asked[b]) for a, b in zip(space.sources, space.targets, strict=True)
        )
    assert (len(boards), len(moves)) == (181_440, 483_840)


def test_the_handouts_counts_are_true():
    part = suite_of("eight-puzzle").tasks[-1]
    (case,) = (case for case in part.cases if case.expected.needs)
    boards, space = part.judge.convention.states(case.visible), case.expected
    named = eight_puzzle.misplaced, eight_puzzle.manhattan
    counts = [len(space.expanded_with(list(map(h, boards)))) for h in named]
    rules = " ".join(load_assignment("eight-puzzle").kinds()[-1].rules())
    assert "Misplaced tiles gives {}, and Manhattan distance {}.".format(*counts) in rules


def test_the_drawn_solution_is_a_best_one():
    costs = eight_puzzle.true_costs()
    for board in [eight_puzzle.GOAL, *Random(0).sample(list(costs), 5)]:
        boards = best_path(board)
        assert [costs[each] for each in boards] == list(range(costs[board], -1, -1))
        assert all(b in eight_puzzle.neighbours(a) for a, b in pairwise(boards))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('heuristic = "manhattan"', "give points only to `value`"),
        ("own_cases = [{ boards = [[2, 1, 3, 4, 5, 6, 7, 8, 0]] }]", "can be solved"),
        ("own_cases = [{ board = [1] }]", "give `boards`"),
    ],
)
def test_a_task_that_cannot_work_is_refused(keys, words, tmp_path):
    with pytest.raises(InputError, match=words):
        assignment_of(tmp_path, TOML + keys)
