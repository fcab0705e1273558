"""Answers in the forms that lab programs give them."""

from collections import deque
from types import SimpleNamespace

import pytest

from grader.contract.reading import last_number
from grader.domains.csp.worlds.answers import colouring, sudoku
from grader.domains.graphs.worlds.boards import GridPaths, PuzzlePaths
from grader.domains.graphs.worlds.paths import Paths
from grader.domains.queens.boards import read_board
from grader.domains.queens.printed import printed_boards

EDGES = {"S": {"A": 1, "G": 5}, "A": {"G": 2}, "G": {}}
SOLVED = [(3 * row + row // 3 + column) % 9 + 1 for row in range(9) for column in range(9)]
ROWS = [SOLVED[at : at + 9] for at in range(0, 81, 9)]


def node(*states):
    parent = node(*states[:-1]) if states[1:] else None
    return SimpleNamespace(state=states[-1], parent=parent)


@pytest.mark.parametrize("with_start", [True, False])
@pytest.mark.parametrize(
    "answer",
    [
        ["S", "A", "G"],
        deque("SAG"),
        (3, ["S", "A", "G"]),
        (["S", "A", "G"], 3),
        {"path": ["S", "A", "G"], "cost": 3},
        [("S", 0), ("A", 1), ("G", 3)],
        {"S": None, "A": "S", "G": "A"},
        node("S", "A", "G"),
        "S -> A -> G",
        "Path found: ['S', 'A', 'G']\nCost: 3",
        "Searching from S to G\nS\nA\nG\n",
        "Goal found!\nPath to be followed is: S->A->G\nCost required is 3",
        "S A G is the path to G",
        "Trying S G\nPath: S A G\nVisited: S G",
    ],
)
def test_a_path(answer, with_start):
    assert Paths(EDGES, "S", ["G"], with_start).path(answer) == ["S", "A", "G"]


@pytest.mark.parametrize(
    "answer", [None, False, [], (float("inf"), None), "No path from S to G", {"S": None, "A": "S"}]
)
def test_no_path(answer):
    assert Paths(EDGES, "S", ["G"]).path(answer) is None


def test_of_several_paths_the_last_counts_and_not_the_best():
    assert Paths(EDGES, "S", ["G"]).path("Path: S A G\nPath: S G") == ["S", "G"]


@pytest.mark.parametrize(
    "answer",
    ["S G A ", "BFS from S:\nS\nG\nA", "Visiting S\nVisiting G\nVisiting A", "SGA", list("SGA")],
)
def test_an_order_of_visits(answer):
    assert Paths(EDGES, "S", []).order(answer) == ["S", "G", "A"]


@pytest.mark.parametrize(
    "answer", [[(0, 0), (1, 0), (1, 1)], ["Down", "Right"], "DR", "(0, 0) -> (1, 0) -> (1, 1)"]
)
def test_a_path_through_a_grid(answer):
    assert GridPaths([".#", ".."], (0, 0), (1, 1)).path(answer) == [(0, 0), (1, 0), (1, 1)]


@pytest.mark.parametrize(
    "answer",
    [
        ["Right"],
        [8],
        [(2, 2)],
        ["1234567_8", "12345678_"],
        "Step 0\n1 2 3\n4 5 6\n7   8\n\nStep 1\n1 2 3\n4 5 6\n7 8  \n",
    ],
)
def test_a_path_through_the_puzzle(answer):
    start, goal = (1, 2, 3, 4, 5, 6, 7, 0, 8), (1, 2, 3, 4, 5, 6, 7, 8, 0)
    assert PuzzlePaths(start, goal).path(answer) == [start, goal]


def test_a_labelled_number_outranks_a_later_one():
    assert last_number("The optimal value is : -12\nTook 3 ms", "optimal") == -12


@pytest.mark.parametrize(
    "answer",
    [
        {"A": "red", "B": "blue"},
        ["red", "blue"],
        (True, [("A", "red"), ("B", "blue")]),
        "Region A gets colour red\nRegion B gets colour blue",
    ],
)
def test_a_colouring(answer):
    assert colouring(answer, "AB", ["blue", "red"], True) == {"A": "red", "B": "blue"}


@pytest.mark.parametrize(
    "answer",
    [ROWS, (True, ROWS), "".join(map(str, SOLVED)), "\n".join(f"| {row} |" for row in ROWS)],
)
def test_a_sudoku(answer):
    assert sudoku(answer) == SOLVED


@pytest.mark.parametrize(
    "line", ["Queen {0} is in column {1}", "({0}, {1})", "row {0} -> col {1}", "Q{0}: {1}"]
)
def test_one_queen_to_a_line_counted_from_one(line):
    text = "\n".join(line.format(*square) for square in enumerate([2, 4, 1, 3], 1))
    (board,) = printed_boards(text, 4)
    assert read_board(board, 4) == [(0, 1), (1, 3), (2, 0), (3, 2)]
