"""Mistakes of the kinds that students make, in code that walks its moves in an order of its own."""

from dataclasses import replace
from functools import cache

import pytest

from grader.core.case import Outcome, Run
from grader.domains.games.cs50.convention import SQUARES
from grader.domains.games.cs50.search import NO_MOVE
from tests.domains.games.games import grade_task, sample
from tests.support import suite_of

NAME = "cs50-tictactoe"
SEARCH = """
def moves(board):
    return sorted(actions(board), key=lambda move: (move[0] + 2 * move[1]) % 5)

def high(board):
    if terminal(board):
        return utility(board)
    return max([low(result(board, move)) for move in moves(board)], default=-9)

def low(board):
    if terminal(board):
        return utility(board)
    return min([high(result(board, move)) for move in moves(board)], default=9)

def minimax(board):
    if terminal(board):
        return None
    sign, reply = (1, low) if player(board) == X else (-1, high)
    best, choice = -9, None
    for move in moves(board):
        value = sign * reply(result(board, move))
        if value > best:
            best, choice = value, move
    return choice
"""
NO_RETURN = ("return utility(board)\n", "utility(board)\n")
FINISHED = "    if terminal(board):\n        return None\n"
CENTRE = "    if board[1][1] is None{}:\n        return 1, 1\n    sign,"
WIN_FIRST = """    for move in moves(board):
        if winner(result(board, move)):
            return move
    sign,"""
SUM = """
def worth(board):
    if terminal(board):
        return utility(board)
    return sum(worth(result(board, move)) for move in moves(board))
high = low = worth
"""


@cache
def without_openings():
    suite = suite_of(NAME)
    *rules, search = suite.tasks
    cases = [case for case in search.cases if case.visible.count(".") <= 6]
    return replace(suite, tasks=[*rules, replace(search, cases=cases)])


def graded(*changes, ending=""):
    source = SEARCH
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    return grade_task(without_openings(), "minimax", sample(NAME, "hye-jin") + source + ending)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("no-root-terminal-test", [(FINISHED, "")]),
        ("no-root-terminal-test", [(FINISHED, ""), ("best, choice = -9, None", "best = -9")]),
        ("payoff-for-none", [("return None", "return utility(board)")]),
        ("base-case-not-returned", [NO_RETURN]),
        ("base-case-not-returned", [NO_RETURN, (", default=-9", ""), (", default=9", "")]),
        ("centre-first", [("    sign,", CENTRE.format(""))]),
        ("centre-first", [("    sign,", CENTRE.format(" and player(board) == O"))]),
        ("no-move-when-behind", [("= -9, None", "= -1, None")]),
        ("no-move-when-behind", [("= -9, None", "= 0, None")]),
        ("same-player-twice", [("(1, low)", "(1, high)"), ("(-1, high)", "(-1, low)")]),
        ("same-player-twice", [("(-1, high)", "(-1, low)"), ("    sign,", WIN_FIRST)]),
        ("min-max-swapped", [("sign * reply", "-sign * reply")]),
        ("root-assumed-max", [("(-1, high)", "(1, low)")]),
        ("always-minimise", [("(1, low)", "(-1, low)")]),
        (
            "last-move-not-scored",
            [("sign * reply(", "sign * (lambda b: 0 if terminal(b) else reply(b))(")],
        ),
        ("rule-of-thumb", [("sign * reply", "sign * utility")]),
        ("value-for-move", [("return choice", "return sign * best")]),
        ("row-column-swapped", [("return choice", "return choice[::-1]")]),
        (None, [("return None", "return NOTHING")]),
        (None, [("return choice", "return min(moves(board)) if board[0][0] == O else choice")]),
    ],
)
@pytest.mark.slow
def test_a_search_is_named_for_its_mistake(name, changes):
    task = graded(*changes)
    assert not task.passed and task.diagnosis == name


def test_outcomes_that_are_added_up():
    assert graded(ending=SUM).diagnosis == "outcomes-added-up"


def test_what_was_returned_is_shown_as_it_was():
    assert "It returned `(0, 0)`." in graded((FINISHED, "")).finding.evidence


@pytest.mark.slow
def test_no_model_is_taken_for_another_mistake_on_any_family_of_diagnostic_cases():
    part = suite_of(NAME).tasks[-1]
    table = part.diagnostics.table
    families = {case.family for case in table.cases}
    # The models' moves are read from the cached table, as running them again takes seconds.
    columns = [table.column(index) for index in range(len(table.cases))]
    moves = {NO_MOVE: None, **dict(enumerate(map(list, SQUARES)))}
    # A best value that starts at zero is one way to have no move when behind.
    alike = {"best-starts-at-zero": "no-move-when-behind"}
    for row, name in enumerate(table.names):
        runs = []
        for case, (behaviours, choices) in zip(table.cases, columns, strict=True):
            square = behaviours[choices[row]]["move" if case.expected.solved.moves else "finished"]
            runs.append(part.judge.assess(case, Run(Outcome.RETURNED, [moves[square], False, []])))
        for family in (None, *families):
            found = part.judge.recognise([e for e in runs if family in (None, e.case.family)])
            assert found in (None, name, alike.get(name)), (name, family)


@pytest.mark.parametrize(
    ("task", "name", "body"),
    [
        ("player", "turn-never-changes", "return X"),
        ("winner", "one-player-never-wins", "return X if right(board) == X else None"),
        ("winner", "misses-a-line", "return None if {*board[1]} in ({X}, {O}) else right(board)"),
        ("winner", "empty-line-counts", "return None if [None] * 3 in board else right(board)"),
        ("terminal", "empty-line-counts", "return [None] * 3 in board or right(board)"),
    ],
)
def test_a_rule_is_named_for_its_mistake(task, name, body):
    source = sample(NAME, "hye-jin") + f"\nright = {task}\ndef {task}(board): {body}\n"
    assert grade_task(suite_of(NAME), task, source).diagnosis == name
