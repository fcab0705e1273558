from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.core.case import Outcome, Run
from grader.domains.queens import boards
from grader.domains.queens.authoring.cases import FREE_ROWS
from grader.sandbox.child.plain import plain
from reference.queens import placements
from tests.support import suite_of

FORMS = {
    "columns": list,
    "tuple": tuple,
    "from one": lambda board: [column + 1 for column in board],
    "pairs": lambda board: list(enumerate(board))[::-1],
    "pairs from one": lambda board: [(r + 1, c + 1) for r, c in enumerate(board)],
    "set of pairs": lambda board: set(enumerate(board)),
    "dict": lambda board: dict(enumerate(board)),
    "matrix": lambda board: [[int(c == queen) for c in range(len(board))] for queen in board],
    "rows": lambda board: ["." * queen + "Q" + "." * (len(board) - queen - 1) for queen in board],
    "cells": lambda board: [list(row) for row in FORMS["rows"](board)],
    "text": lambda board: "\n".join(" ".join(row) for row in FORMS["rows"](board)) + "\n",
}
permutations = st.integers(3, 8).flatmap(lambda n: st.permutations(range(n))) | st.just([0])
seeded = settings(derandomize=True, max_examples=100, deadline=None)


@seeded
@given(permutations)
def test_every_form_of_a_board_gets_the_verdict_of_brute_force(board):
    n = len(board)
    safe = all(abs(board[a] - board[b]) != b - a for a, b in combinations(range(n), 2))
    for name, form in FORMS.items():
        queens = boards.read_board(plain(form(board)), n)
        assert queens == list(enumerate(board)), name
        assert boards.fault(queens, n, ()) == ("" if safe else "attack")


@seeded
@given(
    st.recursive(
        st.none() | st.integers(-1, 5) | st.floats() | st.text("Q. \n", max_size=6),
        lambda inner: (
            st.lists(inner, max_size=5) | st.dictionaries(st.sampled_from(["dict", "set"]), inner)
        ),
        max_leaves=20,
    )
)
def test_nonsense_never_solves_a_board_or_troubles_the_judge(answer):
    for part in suite_of("n-queens").tasks:
        case, run = part.cases[7], Run(Outcome.RETURNED, answer)
        assert not any(mark.passed for mark in part.judge.assess(case, run).verdict.marks.values())
        assert (
            part.judge.assess(case, run).finding("board").problem
            and part.judge.assess(case, run).picture()
        )


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ([1, 3, 0], "size"),
        ([1, 3, 0, 6], "outside"),
        ([1, -1, 0, 2], "outside"),
        ([2, 0, 3, 1], "fixed"),
    ],
)
def test_near_misses_are_named(answer, fault):
    assert boards.fault(boards.read_board(answer, 4), 4, [(0, 1)]) == fault


def test_cases_are_fair_and_large_boards_are_quick_in_any_column_order():
    for part in suite_of("n-queens").tasks:
        assert all(boards.attacking_pair(case.visible[1]) is None for case in part.cases)
        assert {bool(c.expected.solutions) for c in part.cases if c.visible[1]} == {True, False}
        large = [case.visible for case in part.cases if case.family == "large boards"]
        assert [n - len(fixed) for n, fixed in large] == [FREE_ROWS] * 2
        assert all(sum(1 for _ in placements(*board)) <= 4000 for board in large)
