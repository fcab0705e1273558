"""What a page says of a wrong board, and that its snippet says the same."""

import subprocess
import sys
from itertools import product

import pytest

from grader.core.case import Outcome, Run
from grader.domains.queens.authoring.cases import make_case
from grader.sandbox.child.plain import plain
from tests.domains.queens.test_boards import FORMS
from tests.support import (
    assignment_of,
    grade_files,
    grade_source,
    run_grader,
    suite_of,
    write_files,
)

SEARCH = """\
def boards(n, fixed, board=()):
    row = len(board)
    if row == n:
        yield list(board)
        return
    for c in [dict(fixed)[row]] if row in dict(fixed) else range(n):
        if all(c != q and abs(c - q) != row - r for r, q in enumerate(board)):
            yield from boards(n, fixed, (*board, c))

def solve(n, fixed=()):
    board = next(boards(n, fixed), None)
    return board
"""
MATRIX = "[[int(bool(board) and board[r] == c) for c in range(n)] for r in range(n)]"


@pytest.mark.parametrize(
    ("old", "new", "words", "name"),
    [
        ("range(n)", "range(n + 1)", "column 2, which is off the board", "column-past-the-edge"),
        ("return board", "return board or [-1] * n", "is no solution", "unfilled-board-for-none"),
        ("return board", f"return {MATRIX}", "a board that is empty", "unfilled-board-for-none"),
        ("return board", "return board and board[1:]", "with 3 queens, not 4", None),
    ],
)
def test_a_board_that_is_not_full_is_called_what_it_is(old, new, words, name):
    task = grade_source(SEARCH.replace(old, new), "n-queens").tasks[0]
    assert words in task.finding.problem and task.diagnosis == name
    assert not task.finding.picture.data["attack"]


def complaint(case, wrong, answer):
    """What the snippet for the `wrong` answer says when the code gives this one."""
    judge = suite_of("n-queens").tasks[0].judge
    source = judge.assess(case, Run(Outcome.RETURNED, plain(wrong))).snippet("board")
    try:
        exec(
            "\n".join([*source.setup, *(f"assert {c}" for c in source.checks)]), {"answer": answer}
        )
    except AssertionError as error:
        return str(error)
    return ""


WRAPPED = [lambda board: board, lambda board: (True, board), lambda board: {"b": board, "steps": 3}]


@pytest.mark.parametrize(
    ("board", "words"),
    [([0, 1, 2, 3], "attack"), ([1, 1, 0, 2], "attack"), ([2, 0, 3, 1], "fixed"), ([1, 3, 0], "4")],
)
def test_a_snippet_fails_as_the_page_says_and_passes_a_right_board_in_any_form(board, words):
    case = make_case("example", 4, [(0, 1)])
    for form, wrap in product(FORMS.values(), WRAPPED):
        assert words in complaint(case, wrap(form(board)), wrap(form(board)))
        assert not complaint(case, board, wrap(form([1, 3, 0, 2])))


@pytest.mark.parametrize("wrong", [None, True, 0, "done", [-1] * 4, (False, [1, 3, 0, 2]), [None]])
def test_a_snippet_refuses_what_is_no_board(wrong):
    assert complaint(make_case("example", 4), wrong, wrong)


@pytest.mark.parametrize("wrong", [0, True, [-1, -1], [[0, 0], [0, 0]], [(0, 0), (1, 1)]])
def test_a_snippet_wants_none_where_there_is_no_solution(wrong):
    case, judge = make_case("example", 2), suite_of("n-queens").tasks[0].judge
    finding = judge.assess(case, Run(Outcome.RETURNED, plain(wrong))).finding("board")
    assert "no solution" in str(finding) and "share" not in str(finding)
    assert complaint(case, wrong, wrong) == "there is no solution"
    assert not any(complaint(case, wrong, right) for right in (None, [], (False, [0, 0])))


DRAW = "[print(*('Q' if c == q else '.' for c in range(n))) for q in {}]"


@pytest.mark.parametrize(
    ("criterion", "answer", "ending"),
    [
        ("board", "printed", DRAW.format("board or ()")),
        ("boards", "printed", "[print(each) for each in boards(n, fixed)]"),
        ("count", "printed", "print(len([*boards(n, fixed)]), 'solutions')"),
        ("boards", "returned", "return boards(n, fixed)"),
    ],
)
def test_a_snippet_needs_only_the_kit(criterion, answer, ending, tmp_path):
    toml = '[[tasks]]\nname = "solve"\nfile = "hw.py"\nkind = "queens"\nfixed = false\n'
    toml += f'sizes = [4, 5]\nanswer = "{answer}"\npoints = {{ {criterion} = 1 }}'
    assignment, kit = assignment_of(tmp_path / "course", toml), tmp_path / "kit"
    right = SEARCH.replace("return board", ending)
    wrong = right.replace("c != q and ", "")
    snippet = grade_files(assignment, {"hw.py": wrong}).tasks[0].finding.snippet
    run_grader("kit", tmp_path / "course", "--out", kit)
    for source, fails in ((wrong, True), (right, False)):
        write_files(kit, {"hw.py": source})
        command = [sys.executable, "-BS", "-c", snippet]
        ran = subprocess.run(command, cwd=kit, capture_output=True, text=True, check=False)
        assert (ran.returncode, "AssertionError" in ran.stderr) == (fails, fails), ran.stderr
